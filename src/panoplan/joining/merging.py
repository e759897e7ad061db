"""Merges photos into groups, the surest merge first, for as long as one is sure enough."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from panoplan.geometry.frame import Array, wrap_angle
from panoplan.joining.links import Links, Survey
from panoplan.joining.overlap import Outlines, neighbours
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import disagreement

MOST_TRIED, MOST_KEPT = 24, 4
MORE_SUPPORT = 0.8
CLASH, UNCONFIRMED, SIZE = 16.0, 3.0, 0.3
OTHER_STOREY = 10.0
"""Against a merge in which many photos are at odds. Seen along the stairs, two storeys match."""
_CLASHES, _STRANGERS, _MANY, _MUCH = 0.08, 0.2, 4, 0.3
IN_SIGHT = 0.2
_WITNESSES = 4
_SUREST = 1 - 1e-8
_MOST_SUPPORT = 6.0
"""Look-alike rooms match in many pairs, so no number of fair links outweighs one sure link."""
_BEYOND_DOUBT = 11.0


@dataclass(frozen=True, eq=False)
class Merge:
    """A way to bring the group `moved` into the frame of the group `fixed`."""

    fixed: int
    moved: int
    move: Offsets
    odds: float
    """In logs."""
    unscored: tuple[tuple[int, int], ...]
    """Pairs that would then see each other, and so can confirm or refute it."""


class Groups:
    """Every photo's group, named by one of its photos, and its pose in that group's frame."""

    def __init__(self, survey: Survey, caution: float = 0.0) -> None:
        """`caution` counts against every merge, in log odds."""
        self.survey, self.caution = survey, caution
        self.outlines = Outlines(survey.photos)
        self.labels = np.arange(len(survey.photos))
        self._rows = np.tile([0.0, 0, 0, 0, 1], (len(self.labels), 1))
        self._judged: dict[tuple[int, int], tuple[int, list[Merge]]] = {}
        self._climbs = False

    @property
    def poses(self) -> Offsets:
        return Offsets.from_rows(self._rows)

    @property
    def links(self) -> Links:
        """Those that may be used so far. A climb keeps the size that each of its ends has."""
        links, scales = self.survey.links, self._rows[:, 4]
        if not self._climbs:
            return links[~links.climbing]
        first, second = scales[links.first], scales[links.second]
        trust = self.outlines.confidences
        stretch = np.where(trust[links.second] > trust[links.first], second / first, 1)
        rows = links.offsets.rows
        climbs = np.column_stack([rows[:, 0], rows[:, 1:4] * stretch[:, None], second / first])
        rows = np.where(links.climbing[:, None], climbs, rows)
        return replace(links, offsets=Offsets.from_rows(rows))

    def allow_climbs(self) -> None:
        """Let groups merge over steps and stairs.

        That comes last because layouts from the stairs have no reliable size: a chain of them
        would pass a wrong one on to a whole storey.
        """
        self._climbs = True
        self._judged.clear()

    def members(self, group: int) -> Array:
        return np.flatnonzero(self.labels == group)

    def largest_first(self) -> list[int]:
        groups, sizes = np.unique(self.labels, return_counts=True)
        return groups[np.argsort(-sizes, kind="stable")].tolist()

    def inner_links(self, group: int) -> Links:
        """The links within a group that agree with its poses."""
        links, poses = self.links, self.poses
        links = links[(self.labels[links.first] == group) & (self.labels[links.second] == group)]
        posed = poses[links.first].inverse().then(poses[links.second])
        return _best_of_each_pair(links[disagreement(posed, links.offsets) < 1])

    def merge_all(self, least_odds: float, budget: int) -> None:
        """Pairs that could settle a merge are scored on the way, until `budget` in all are."""
        while merge := self._best_merge(least_odds):
            if merge.unscored and merge.odds < _BEYOND_DOUBT and len(self.survey.matches) < budget:
                self.survey.score(merge.unscored)
            else:
                self.apply(merge)

    def _best_merge(self, least_odds: float) -> Merge | None:
        links = self.links
        ends = np.sort(self.labels[np.array([links.first, links.second])], axis=0)
        apart = ends[0] != ends[1]
        codes, which = np.unique(
            ends[0, apart] * len(self.labels) + ends[1, apart], return_inverse=True
        )
        chances = links.chances[apart].clip(max=_SUREST)
        highest = np.zeros(len(codes))
        np.maximum.at(highest, which, chances)
        support = np.bincount(which, _support(chances), len(codes)) - _support(highest)
        # No merge can beat the sum of all its links, so most need never be judged.
        bounds = logit(highest) + MORE_SUPPORT * support
        best = None
        for index in np.argsort(-bounds, kind="stable"):
            if bounds[index] < (best.odds if best else least_odds):
                break
            merges = self.merges(*divmod(int(codes[index]), len(self.labels)))
            if merges[0].odds > (best.odds if best else least_odds):
                best = merges[0]
        return best

    def merges(self, one: int, other: int) -> list[Merge]:
        """The ways to join two groups, likeliest first. The smaller group is the one that moves."""
        sizes = [np.count_nonzero(self.labels == group) for group in (one, other)]
        fixed, moved = (one, other) if (sizes[0], -one) > (sizes[1], -other) else (other, one)
        scored = int(self.survey.scored[np.ix_(self.labels == fixed, self.labels == moved)].sum())
        if self._judged.get((fixed, moved), (None,))[0] != scored:
            self._judged[fixed, moved] = scored, self._judge(fixed, moved)
        return self._judged[fixed, moved][1]

    def _judge(self, fixed: int, moved: int) -> list[Merge]:
        links, poses = self.links.towards(self.members(moved)), self.poses
        links = links[(self.labels[links.first] == fixed) & (self.labels[links.second] == moved)]
        links = links[np.argsort(-links.chances, kind="stable")]
        tried = links[:MOST_TRIED]
        moves = poses[tried.first].then(tried.offsets).then(poses[tried.second].inverse())
        posed = poses[links.first].inverse().then(moves[:, None].then(poses[links.second]))
        agree = disagreement(posed, links.offsets) < 1
        merges: list[Merge] = []
        used = np.zeros(len(links), bool)
        for index in np.argsort(-(_support(links.chances) @ agree.T), kind="stable"):
            if not used[index] and len(merges) < MOST_KEPT:
                agreeing = _best_of_each_pair(links[agree[index] & ~used])
                merges.append(self._weigh(fixed, moved, moves[index], agreeing))
                used |= agree[index]
        odds = np.exp([merge.odds for merge in merges])
        rivals = np.log1p((odds.sum() - odds).clip(min=0))
        rated = [
            replace(merge, odds=merge.odds - cost)
            for merge, cost in zip(merges, rivals, strict=True)
        ]
        return sorted(rated, key=lambda merge: -merge.odds)

    def _weigh(self, fixed: int, moved: int, move: Offsets, agreeing: Links) -> Merge:
        ours, theirs, poses = self.members(fixed), self.members(moved), self.poses
        first, second, offsets = neighbours(poses[ours], move.then(poses[theirs]))
        first, second = ours[first], theirs[second]
        shared, clash = self.outlines.compare(first, second, offsets)
        trust = self.outlines.confidences[first] * self.outlines.confidences[second]
        chances = np.zeros(self.survey.scored.shape)
        chances[agreeing.first, agreeing.second] = agreeing.chances
        doubt = (1 - 2 * chances[first, second]).clip(min=0) * trust
        scored = self.survey.scored[first, second]
        unconfirmed = _few_largest(shared * doubt * scored)
        clashing = _few_largest(clash * doubt)
        best = agreeing.chances[0].clip(max=_SUREST)
        more = min(_support(agreeing.chances[1:]).sum(), _MOST_SUPPORT)
        odds = logit(best) + MORE_SUPPORT * more - CLASH * clashing - UNCONFIRMED * unconfirmed
        # Keypoints vouch for a climb, and a whole storey is just what it should lead to.
        odds -= self.caution + (0 if agreeing.climbing[0] else chance_match(len(theirs)))
        at_odds = (clash * doubt > _CLASHES) | (shared * doubt * scored > _STRANGERS)
        misfits = min(len(np.unique(side[at_odds])) for side in (first, second))
        if misfits >= _MANY and misfits > _MUCH * len(theirs):
            odds -= OTHER_STOREY
        in_sight = self.outlines.in_sight(first, second, offsets)
        wanted = np.argsort(-in_sight, kind="stable")[:_WITNESSES]
        wanted = wanted[(in_sight[wanted] > IN_SIGHT) & ~scored[wanted]]
        unscored = tuple(zip(first[wanted].tolist(), second[wanted].tolist(), strict=True))
        return Merge(fixed, moved, move, float(odds), unscored)

    def apply(self, merge: Merge) -> None:
        moved = self.members(merge.moved)
        self._rows[moved] = merge.move.then(self.poses[moved]).rows
        self.labels[moved] = merge.fixed
        changed = {merge.fixed, merge.moved}
        self._judged = {key: value for key, value in self._judged.items() if not changed & set(key)}
        self.relax(merge.fixed)

    def relax(self, group: int) -> None:
        """Spread the disagreement between a group's links over all of them, by least squares."""
        members, links = self.members(group), self.inner_links(group)
        ends = np.searchsorted(members, [links.first, links.second])
        weights = links.chances / (0.5 + np.abs(links.offsets.shift)) ** 2
        laplacian = np.eye(len(members)) * 1e-6
        for rows, columns, sign in ((0, 0, 1), (1, 1, 1), (0, 1, -1), (1, 0, -1)):
            np.add.at(laplacian, (ends[rows], ends[columns]), sign * weights)
        poses = self.poses
        misses = poses[links.first].then(links.offsets).rows - poses[links.second].rows
        misses[:, 0] = wrap_angle(misses[:, 0])
        pull = np.zeros((len(members), 5))
        np.add.at(pull, ends[1], weights[:, None] * misses)
        np.add.at(pull, ends[0], -weights[:, None] * misses)
        self._rows[members] += np.linalg.solve(laplacian, pull)
        self._rows[members, 1:] /= np.median(self._rows[members, 4])


def chance_match(photos: int) -> float:
    """Log odds against joining a part this large: among its many pairs, one may match by chance."""
    return SIZE * float(np.log(photos))


def _support(chances: Array) -> Array:
    return -np.log1p(-0.95 * chances)


def _few_largest(values: Array) -> float:
    """Photos of one room repeat each other's mistakes, so each further one counts for less."""
    largest = np.sort(values)[::-1][:8]
    return float(largest @ 0.7 ** np.arange(len(largest)))


def _best_of_each_pair(links: Links) -> Links:
    """The likeliest first."""
    links = links[np.argsort(-links.chances, kind="stable")]
    firsts = np.unique(links.first + 1j * links.second, return_index=True)[1]
    return links[np.sort(firsts)]
