"""A new outline from clicked corners, and which of the old walls its walls are."""

import numpy as np

from panoplan.editing.outline import SNAP_ANGLE, Outline, square_up
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, plan_longitude, wrap_angle
from panoplan.geometry.polygon import as_clockwise, edge_vectors, polygon_direction
from panoplan.geometry.room import Room

_SAME_CLICK = 0.02
"""Of its distance from the camera: a click this near to the one before is the same corner."""
_SAME_UPRIGHT = np.radians(1.0)
_CEILING_FACTORS = np.geomspace(0.4, 2.5, 241)
_SAME_DIRECTION = np.radians(25)
_SAME_ENDS = 0.35
"""Of the angle that a wall fills, as seen from the camera."""


def fitted_to_clicks(points: Array, on_ceiling: Array) -> tuple[Array, float]:
    """The corners, and how many times further above the camera the ceiling really is.

    A click on the ceiling lands too near or too far while the ceiling is wrong. The clicks on the
    floor tell by how much: from a corner that was clicked at both, or from the right angles.
    """
    following = np.roll(points, -1, axis=0)
    apart = np.abs(wrap_angle(plan_longitude(following) - plan_longitude(points)))
    twice = (apart < _SAME_UPRIGHT) & (on_ceiling != np.roll(on_ceiling, -1))
    if twice.any() and len(points) - twice.sum() >= 3:
        ratios = np.hypot(*following[twice].T) / np.hypot(*points[twice].T)
        factor = float(np.median(np.where(on_ceiling[twice], ratios, 1 / ratios)))
        kept = ~(on_ceiling & (twice | np.roll(twice, 1)))
        points, on_ceiling = points[kept], on_ceiling[kept]
    else:
        factor = _squaring_factor(points, on_ceiling)
    return points * np.where(on_ceiling, factor, 1.0)[:, None], factor


def without_repeats(points: Array) -> Array:
    """Which clicks to keep: a double click, or a last one on the first corner, adds no corner."""
    gaps = np.hypot(*edge_vectors(points).T)
    kept = gaps > _SAME_CLICK * np.hypot(*points.T)
    if kept.sum() < 3:
        raise LayoutError("too_few_corners", "a room needs at least three corners")
    return kept


def _squaring_factor(points: Array, on_ceiling: Array) -> float:
    """1, unless another ceiling makes clearly more walls square."""
    if on_ceiling.all() or not on_ceiling.any():
        return 1.0

    def skews(factor: float) -> Array:
        polygon = points * np.where(on_ceiling, factor, 1.0)[:, None]
        longitudes = plan_longitude(edge_vectors(polygon))
        return np.abs(wrap_angle(longitudes - polygon_direction(polygon), np.pi / 2))

    def cost(factor: float) -> float:
        misfit = np.minimum(skews(factor) / SNAP_ANGLE, 1.5) ** 2
        return float(misfit.sum() + 0.5 * abs(np.log(factor)))

    best = float(min(_CEILING_FACTORS, key=cost))
    before, after = (int((skews(factor) > SNAP_ANGLE).sum()) for factor in (1.0, best))
    return best if before - after >= 2 or (before > after == 0) else 1.0


def trace(room: Room, points: Array, snap: bool = True) -> Outline:
    """An outline through corners that go round the room either way."""
    polygon = as_clockwise(points)
    if np.hypot(*edge_vectors(polygon).T).min() < 1e-6:
        raise LayoutError("bad_polygon", "two neighbouring corners are at the same place")
    if snap:
        polygon = square_up(polygon, SNAP_ANGLE).polygon
    sources = _same_walls_in_photo(room.floor_polygon, polygon)
    # The first wall stays the first, so that a table's rows keep their order.
    first = sources.index(0) if 0 in sources else 0
    return Outline(np.roll(polygon, -first, axis=0), (*sources[first:], *sources[:first]))


def _same_walls_in_photo(old: Array, new: Array) -> list[int | None]:
    """For each new wall, the old one that runs the same way between much the same two columns."""
    old_starts, new_starts = plan_longitude(old), plan_longitude(new)
    starts_apart = np.abs(wrap_angle(new_starts[:, None] - old_starts))
    apart = starts_apart + np.roll(starts_apart, (-1, -1), axis=(0, 1))
    filled = np.abs(wrap_angle(np.roll(old_starts, -1) - old_starts))
    old_ways, new_ways = (plan_longitude(edge_vectors(polygon)) for polygon in (old, new))
    parallel = np.abs(wrap_angle(new_ways[:, None] - old_ways)) < _SAME_DIRECTION
    alike = parallel & (apart < np.maximum(_SAME_ENDS * filled, np.radians(5)))
    sources: list[int | None] = [None] * len(new)
    for wall, source in sorted(np.argwhere(alike).tolist(), key=lambda pair: apart[*pair]):
        if sources[wall] is None and source not in sources:
            sources[wall] = source
    return sources
