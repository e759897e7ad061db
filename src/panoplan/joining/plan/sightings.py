"""Every wall of every outline as one table, with the pairs that may be the same wall."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import (
    Array,
    column_longitudes,
    plan_longitude,
    plan_points,
    wrap_angle,
)
from panoplan.geometry.polygon import cast_rays, inward_normals
from panoplan.joining.plan.viewpoint import Viewpoint

SQUARE = np.radians(5)
PARALLEL = np.radians(9)
_RAYS = column_longitudes(360)
_WIDE = 30  # Rays. A wider wall is placed no better.
_UNSEEN_ERROR = 0.5


@dataclass(frozen=True, eq=False)
class Sightings:
    """One row to a wall, in the order of the outlines and of their walls."""

    owner: Array
    facing: Array
    """The longitude of the normal that points out of the room."""
    point: Array
    """(N, 2): where the wall is best known."""
    ends: Array
    """(N, 2, 2)."""
    error: Array
    """How far the wall may be from `point`."""

    @property
    def normal(self) -> Array:
        return plan_points(self.facing)

    def pairs(self, turn: float, reach: float) -> tuple[Array, Array, Array]:
        """Walls of different outlines that face `turn` apart, within `reach` of one line.

        Gives the two rows, and the length along which they lie side by side.
        """
        apart = np.abs(wrap_angle(self.facing[:, None] - self.facing + turn))
        first, second = np.nonzero(np.triu(apart < PARALLEL) & (self.owner[:, None] != self.owner))
        near = np.abs(self.gaps(first, second)) < reach
        first, second = first[near], second[near]
        along = plan_points(self.facing[first] + np.pi / 2)[:, None]
        spans = [np.sort((self.ends[rows] * along).sum(axis=-1)) for rows in (first, second)]
        shared = np.minimum(spans[0][:, 1], spans[1][:, 1]) - np.maximum(
            spans[0][:, 0], spans[1][:, 0]
        )
        return first, second, shared

    def gaps(self, first: Array, second: Array) -> Array:
        """How far each `second` wall lies behind its `first`."""
        return ((self.point[second] - self.point[first]) * self.normal[first]).sum(axis=-1)


def outward_facings(polygon: Array) -> Array:
    """Each wall's facing, put on an axis where it nearly is."""
    facing = plan_longitude(-inward_normals(polygon))
    skew = wrap_angle(facing, np.pi / 2)
    return np.where(np.abs(skew) < SQUARE, facing - skew, facing)


def wall_ends(polygon: Array) -> Array:
    return np.stack([polygon, np.roll(polygon, -1, axis=0)], axis=1)


def stack_sightings(
    polygons: Sequence[Array], points: Sequence[Array], errors: Sequence[Array]
) -> Sightings:
    return Sightings(
        np.repeat(np.arange(len(polygons)), [len(polygon) for polygon in polygons]),
        np.concatenate([outward_facings(polygon) for polygon in polygons]),
        np.concatenate(points),
        np.concatenate([wall_ends(polygon) for polygon in polygons]),
        np.concatenate(errors),
    )


def sightings_from(views: Sequence[Viewpoint]) -> Sightings:
    points, errors = zip(*map(_best_points, views), strict=True)
    return stack_sightings([view.placed.floor_polygon for view in views], points, errors)


def _best_points(view: Viewpoint) -> tuple[Array, Array]:
    """A photo places near and wide walls best, and only guesses at hidden ones."""
    room = view.room
    distances, walls = cast_rays(room.floor_polygon, _RAYS)
    points = wall_ends(room.floor_polygon).mean(axis=1)
    errors = np.full(len(points), _UNSEEN_ERROR)
    for wall in np.unique(walls[walls >= 0]):
        rays = walls == wall
        points[wall] = plan_points(_RAYS[rays], distances[rays]).mean(axis=0)
        distance = distances[rays].mean()
        error = 0.03 + 0.012 * distance + 0.003 * distance**2
        error *= np.sqrt(_WIDE / min(rays.sum(), _WIDE))
        errors[wall] = min(error * (1.6 if wall in room.doubtful_walls else 1), _UNSEEN_ERROR)
    return points + view.position, errors / np.sqrt(view.trust)
