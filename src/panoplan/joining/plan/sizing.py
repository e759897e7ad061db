"""Resizes each photo's outline until it agrees with the others.

A photo's commonest error is the level of its floor, which scales its whole outline about the
camera. The cameras' places are known apart from that, so shared walls show the right size.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from panoplan.geometry.frame import Array
from panoplan.joining.plan.faces import USUAL_THICKNESS
from panoplan.joining.plan.sightings import sightings_from
from panoplan.joining.plan.viewpoint import Viewpoint

SIZE_SPREAD = 0.045
SHARED_SPREAD = 0.01
OUTLYING = 1.5
THICKNESS_SPREAD = 0.07
_SIDE_BY_SIDE = 0.3
_TOLERANCES = (4.0, 3.0, 2.0, 1.5, 1.0, 1.0, 1.0)
"""In standard errors. Narrowing them step by step lets a badly sized outline find its walls."""


def agree_on_sizes(views: Sequence[Viewpoint]) -> list[Viewpoint]:
    walls = sightings_from(views)
    positions = np.array([view.position for view in views])
    same, opposite = walls.pairs(0, reach=1.0), walls.pairs(np.pi, reach=0.8)
    first, second, shared = map(np.concatenate, zip(same, opposite, strict=True))
    is_opposite = np.arange(len(first)) >= len(same[0])
    kept = shared > _SIDE_BY_SIDE
    first, second, is_opposite = first[kept], second[kept], is_opposite[kept]

    misfit = walls.gaps(first, second) - USUAL_THICKNESS * is_opposite
    variance = walls.error[first] ** 2 + walls.error[second] ** 2
    variance += THICKNESS_SPREAD**2 * is_opposite
    reach = walls.point - positions[walls.owner]
    slopes = [(reach[rows] * walls.normal[first]).sum(axis=1) for rows in (first, second)]
    where = np.tile(np.arange(len(first)), 2), walls.owner[np.concatenate([first, second])]
    effect = sparse.csr_array(
        (np.concatenate([-slopes[0], slopes[1]]), where), shape=(len(first), len(views))
    )

    trust = np.array([view.trust for view in views])
    growth = np.zeros(len(views))
    for tolerance in _TOLERANCES:
        agreement = 1 / (1 + (misfit + effect @ growth) ** 2 / (variance * tolerance**2)) ** 2
        weights = agreement / _crowding(agreement, first, second) / variance
        weighted = effect.T @ sparse.diags_array(weights)
        prior = _prior(trust, growth)
        growth = np.linalg.solve((weighted @ effect).toarray() + prior, -weighted @ misfit)
    factors = 1 + growth.clip(-0.3, 0.3)
    return [view.resized(float(factor)) for view, factor in zip(views, factors, strict=True)]


def _prior(trust: Array, growth: Array) -> Array:
    """Outlines err a little together, and each by itself mostly a little but sometimes a lot."""
    own = growth - np.average(growth, weights=trust)
    spreads = (SIZE_SPREAD**2 / trust) * (1 + (own / (OUTLYING * SIZE_SPREAD)) ** 2)
    return np.linalg.inv(np.diag(spreads) + SHARED_SPREAD**2)


def _crowding(agreement: Array, first: Array, second: Array) -> Array:
    """A wall that ten photos see makes 45 pairs, but only nine facts."""
    rows = np.concatenate([first, second])
    partners = np.bincount(rows, np.tile(agreement, 2))
    return np.maximum((partners[first] + partners[second] + 2) / 4, 1)
