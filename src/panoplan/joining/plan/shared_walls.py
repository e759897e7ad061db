"""Walls of different outlines that may be one wall, seen from the same side or from both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.plan.faces import USUAL_THICKNESS
from panoplan.joining.plan.sightings import sightings_from
from panoplan.joining.plan.viewpoint import Viewpoint

THICKNESS_SPREAD = 0.07
_SIDE_BY_SIDE = 0.3


@dataclass(frozen=True, eq=False)
class SharedWalls:
    """One row to a pair of walls, in metres."""

    walls: Array
    """(2, P), numbered over all the outlines."""
    owners: Array
    """(2, P): the outlines that they belong to."""
    normals: Array
    """(P, 2), out of the first wall's room."""
    misfits: Array
    """How much further along its normal the second wall lies than it should."""
    variances: Array
    by_growth: Array
    """(2, P): what the misfit gains as either outline grows about its camera."""

    @classmethod
    def of(cls, views: Sequence[Viewpoint]) -> "SharedWalls":
        walls = sightings_from(views)
        same, opposite = walls.pairs(0, reach=1.0), walls.pairs(np.pi, reach=0.8)
        first, second, shared = map(np.concatenate, zip(same, opposite, strict=True))
        kept = shared > _SIDE_BY_SIDE
        is_opposite = (np.arange(len(first)) >= len(same[0]))[kept]
        rows = np.array([first[kept], second[kept]])
        normals = walls.normal[rows[0]]
        reach = walls.point - np.array([view.position for view in views])[walls.owner]
        return cls(
            rows,
            walls.owner[rows],
            normals,
            walls.gaps(*rows) - USUAL_THICKNESS * is_opposite,
            (walls.error[rows] ** 2).sum(axis=0) + THICKNESS_SPREAD**2 * is_opposite,
            (reach[rows] * normals).sum(axis=-1) * [[-1], [1]],
        )

    def weights(self, misfits: Array, tolerance: float) -> Array:
        """Of each pair, in a least-squares fit. `tolerance` is in standard errors."""
        agreement = 1 / (1 + misfits**2 / (self.variances * tolerance**2)) ** 2
        # A wall that ten photos see makes 45 pairs, but only nine facts.
        partners = np.bincount(self.walls.ravel(), np.tile(agreement, 2))
        crowding = np.maximum((partners[self.walls].sum(axis=0) + 2) / 4, 1)
        return agreement / crowding / self.variances
