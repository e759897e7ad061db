"""The pairs that were scored so far, each pose with the chance that it is right."""

from collections.abc import Callable, Iterable, MutableMapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import Pair, score_pair
from panoplan.joining.signature import Signature
from panoplan.joining.verifier import Verifier
from panoplan.system.in_order import map_in_order

Cache = MutableMapping[str, bytes]
LEAST_CHANCE = 0.01
STEP = 0.1
"""The least difference in level that counts, in camera heights."""


@dataclass(frozen=True, eq=False)
class Links:
    """Poses of second photos beside first ones. A pair of photos may have several."""

    first: Array
    second: Array
    offsets: Offsets
    chances: Array

    def __len__(self) -> int:
        return len(self.chances)

    def __getitem__(self, index: object) -> "Links":
        return Links(*(part[index] for part in vars(self).values()))

    @property
    def climbing(self) -> Array:
        """Whether the two photos stand on different floors or steps."""
        return np.abs(self.offsets.step) > STEP

    def towards(self, is_second: Array) -> "Links":
        """Each link turned round, if need be, so that it ends at a photo marked in `is_second`."""
        kept = is_second[self.second]
        rows = np.where(kept[:, None], self.offsets.rows, self.offsets.inverse().rows)
        ends = np.where(kept, [self.first, self.second], [self.second, self.first])
        return Links(ends[0], ends[1], Offsets.from_rows(rows), self.chances)


class Survey:
    """Scores pairs of `photos` on request. The first of a pair is the one earlier in the list."""

    def __init__(
        self,
        photos: Sequence[Signature],
        verifier: Verifier,
        threads: int,
        cache: Cache,
        on_pair: Callable[[int], None],
    ) -> None:
        self.photos = photos
        self.matches: dict[tuple[int, int], Array] = {}
        self.scored = np.eye(len(photos), dtype=bool)
        self._verifier, self._threads, self._cache = verifier, threads, cache
        self._on_pair = on_pair
        self._table = np.empty((0, 8))
        self.links = self._links()

    def score(self, pairs: Iterable[tuple[int, int]]) -> None:
        wanted = sorted({(min(pair), max(pair)) for pair in pairs if not self.scored[pair]})
        keys = [self._key(*pair) for pair in wanted]
        stored = [self._cache.get(key) for key in keys]
        tables = [self._table]
        results = map_in_order(self._pair, zip(wanted, stored, strict=True), self._threads)
        for ends, key, known, pair in zip(wanted, keys, stored, results, strict=True):
            if known is None:
                self._cache[key] = pair.to_bytes()
            self.scored[ends] = self.scored[ends[::-1]] = True
            self.matches[ends] = pair.matches
            chances = self._verifier.chances(pair.features)
            table = np.column_stack([np.tile(ends, (len(chances), 1)), pair.offsets.rows, chances])
            tables.append(table[chances > LEAST_CHANCE])
            self._on_pair(len(self.matches))
        self._table = np.vstack(tables)
        self.links = self._links()

    def _key(self, first: int, second: int) -> str:
        return sha256((self.photos[first].key + self.photos[second].key).encode()).hexdigest()

    def _pair(self, job: tuple[tuple[int, int], bytes | None]) -> Pair:
        ends, stored = job
        if stored is not None:
            return Pair.from_bytes(stored)
        return score_pair(self.photos[ends[0]], self.photos[ends[1]])

    def _links(self) -> Links:
        first, second = self._table[:, :2].T.astype(int)
        return Links(first, second, Offsets.from_rows(self._table[:, 2:7]), self._table[:, 7])
