"""Spends a fixed number of pairs for each photo where they are likeliest to join something."""

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.choosing import resemblance
from panoplan.joining.links import Survey
from panoplan.joining.merging import IN_SIGHT, Groups
from panoplan.joining.overlap import neighbours
from panoplan.layout.layout import ROOM_TYPES

PAIRS_PER_PHOTO = 13
SURE_ENOUGH = 0.7
"""The log odds at which two groups are merged in the end."""
_FIRST_PARTNERS = 4
_ROUNDS = ((5.0, 0.5), (5.0, 0.62), (3.5, 0.72), (2.0, 0.8))
"""The odds needed for a merge, and then the share of the budget that may be spent on more pairs.

Doubtful merges wait until the pairs that might offer a better one are scored.
"""
_BEFORE_CLIMBS = 2.0
_NEAREST_PARTNERS = 5
_KITCHEN, _SURE_KITCHEN = ROOM_TYPES.index("kitchen"), 0.6
_TWO_HOMES = 2.5
"""Against every join, where there are two kitchens. Flats in one block fit each other's doors."""


def pair_budget(photos: int) -> int:
    return min(PAIRS_PER_PHOTO * photos, photos * (photos - 1) // 2)


def gather(survey: Survey) -> Groups:
    groups, count = Groups(survey), len(survey.photos)
    budget = PAIRS_PER_PHOTO * count
    if pair_budget(count) < budget:
        survey.score(zip(*np.triu_indices(count, 1), strict=True))
    else:
        alike = resemblance(survey.photos)
        partners = np.argsort(-np.where(survey.scored, -np.inf, alike), axis=1, kind="stable")
        survey.score(
            (photo, other) for photo in range(count) for other in partners[photo, :_FIRST_PARTNERS]
        )
        for odds, share in _ROUNDS:
            groups.merge_all(odds, budget)
            _score_across(groups, alike, round(share * budget) - len(survey.matches))
        # Look-alike rooms may have merged before the pairs that tell them apart were scored.
        groups.merge_all(_BEFORE_CLIMBS, budget)
        _score_within(groups, (budget - len(survey.matches)) // 2)
        groups = Groups(survey)
    groups.merge_all(_BEFORE_CLIMBS, budget)
    if _kitchens(groups) > 1:
        groups = Groups(survey, _TWO_HOMES)
        groups.merge_all(SURE_ENOUGH, budget)
    groups.allow_climbs()
    groups.merge_all(SURE_ENOUGH, budget)
    _score_within(groups, budget - len(survey.matches))
    return groups


def _kitchens(groups: Groups) -> int:
    """How many groups have one. A lone photo may be a second view of another's."""
    cooks = np.array([photo.types[_KITCHEN] > _SURE_KITCHEN for photo in groups.survey.photos])
    return sum(len(groups.members(group)) > 1 for group in np.unique(groups.labels[cooks]))


def _score_across(groups: Groups, alike: Array, count: int) -> None:
    """The most alike pairs between groups, in turns, so that a lone photo gets its share."""
    wanted = ~groups.survey.scored & (groups.labels[:, None] != groups.labels)
    turns = np.full(alike.shape, np.inf)
    for group in groups.largest_first()[1:]:
        members = groups.members(group)
        rows, columns = np.nonzero(wanted[members])
        order = np.argsort(-alike[members[rows], columns], kind="stable")
        turns[members[rows[order]], columns[order]] = np.arange(len(order)) / np.sqrt(len(members))
    _score_first(groups.survey, turns, count)


def _score_within(groups: Groups, count: int) -> None:
    """Each photo with those nearest to it in its group, whose keypoints make the group rigid."""
    turns = np.full(groups.survey.scored.shape, np.inf)
    for group in groups.largest_first():
        members = groups.members(group)
        first, second, offsets = neighbours(groups.poses[members], groups.poses[members])
        in_sight = np.zeros((len(members), len(members)))
        in_sight[first, second] = groups.outlines.in_sight(members[first], members[second], offsets)
        ranks = np.argsort(np.argsort(-in_sight, axis=1, kind="stable"), axis=1)
        wanted = (ranks <= _NEAREST_PARTNERS) & (in_sight > IN_SIGHT)
        turns[np.ix_(members, members)] = np.where(wanted, ranks, np.inf)
    _score_first(groups.survey, turns, count)


def _score_first(survey: Survey, turns: Array, count: int) -> None:
    turns = np.minimum(turns, turns.T)
    first, second = np.nonzero(np.triu(np.isfinite(turns) & ~survey.scored))
    chosen = np.argsort(turns[first, second], kind="stable")[: max(count, 0)]
    survey.score(zip(first[chosen], second[chosen], strict=True))
