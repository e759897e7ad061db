"""The pairs that were scored so far, each pose with the chance that it is right."""

from collections.abc import Callable, Iterable, MutableMapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.judging import STEP, judge_pair
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import Pair, score_pair
from panoplan.joining.signature import Signature
from panoplan.joining.verifier import Judge
from panoplan.system.in_order import map_in_order

Cache = MutableMapping[str, bytes]
LEAST_CHANCE = 0.01


@dataclass(frozen=True, eq=False)
class Links:
    """Poses of second photos beside first ones. A pair of photos may have several."""

    first: Array
    second: Array
    offsets: Offsets
    chances: Array

    @classmethod
    def of(
        cls, photos: Sequence[Signature], first: int, second: int, pair: Pair, judge: Judge
    ) -> "Links":
        offsets, chances = judge_pair(photos[first], photos[second], pair, judge)
        ends = np.full((len(chances), 2), (first, second)).T
        return cls(ends[0], ends[1], offsets, chances)[chances > LEAST_CHANCE]

    @classmethod
    def joined(cls, parts: "list[Links]") -> "Links":
        ends = np.hstack([np.empty((2, 0), int), *([part.first, part.second] for part in parts)])
        chances = np.hstack([np.empty(0), *(part.chances for part in parts)])
        return cls(ends[0], ends[1], Offsets.joined([part.offsets for part in parts]), chances)

    def __len__(self) -> int:
        return len(self.chances)

    def __getitem__(self, index: object) -> "Links":
        return Links(*(part[index] for part in vars(self).values()))

    @property
    def climbing(self) -> Array:
        """Whether the two photos stand on different floors or steps."""
        return np.abs(self.offsets.step) > STEP

    def towards(self, ends: Array) -> "Links":
        """Each link turned round, if need be, so that it ends at one of the photos `ends`."""
        kept = np.isin(self.second, ends)
        rows = np.where(kept[:, None], self.offsets.rows, self.offsets.inverse().rows)
        first, second = np.where(kept, [self.first, self.second], [self.second, self.first])
        return Links(first, second, Offsets.from_rows(rows), self.chances)


class Survey:
    """Scores pairs of `photos` on request. The first of a pair is the one earlier in the list."""

    def __init__(
        self,
        photos: Sequence[Signature],
        judge: Judge,
        threads: int,
        cache: Cache,
        on_pair: Callable[[int], None],
    ) -> None:
        self.photos = photos
        self.matches: dict[tuple[int, int], Array] = {}
        self.scored = np.eye(len(photos), dtype=bool)
        self._judge, self._threads, self._cache = judge, threads, cache
        self._on_pair = on_pair
        self.links = Links.joined([])

    def score(self, pairs: Iterable[tuple[int, int]]) -> None:
        wanted = sorted({(min(pair), max(pair)) for pair in pairs if not self.scored[pair]})
        keys = [self._key(*pair) for pair in wanted]
        stored = [self._cache.get(key) for key in keys]
        found = [self.links]
        results = map_in_order(self._pair, zip(wanted, stored, strict=True), self._threads)
        for ends, key, known, pair in zip(wanted, keys, stored, results, strict=True):
            if known is None:
                self._cache[key] = pair.to_bytes()
            self.scored[ends] = self.scored[ends[::-1]] = True
            self.matches[ends] = pair.matches
            found.append(Links.of(self.photos, *ends, pair, self._judge))
            self._on_pair(len(self.matches))
        self.links = Links.joined(found)

    def _key(self, first: int, second: int) -> str:
        return sha256((self.photos[first].key + self.photos[second].key).encode()).hexdigest()

    def _pair(self, job: tuple[tuple[int, int], bytes | None]) -> Pair:
        ends, stored = job
        if stored is not None:
            return Pair.from_bytes(stored)
        return score_pair(self.photos[ends[0]], self.photos[ends[1]])
