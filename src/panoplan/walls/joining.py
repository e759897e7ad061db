"""Joins the wall lines that the camera sees into a polygon, adding the corners that it can't."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from panoplan.errors import FitError
from panoplan.geometry.frame import Array, plan_longitude, plan_points, wrap_angle
from panoplan.geometry.polygon import clockwise_area, cross, edge_vectors

MEETING_TOLERANCE = np.radians(8.0)
PARALLEL = np.radians(3.0)
GRAZING = np.radians(88.0)
STRAIGHT = np.radians(0.2)


@dataclass(frozen=True)
class WallLine:
    """A wall's line in plan. It is seen from `start` clockwise until the next wall's start."""

    normal: float
    """Longitude of the line's nearest point to the camera."""
    distance: float
    start: float
    square: bool = True

    def point_at(self, longitude: float) -> Array:
        off_normal = min(abs(float(wrap_angle(longitude - self.normal))), GRAZING)
        return plan_points(longitude, self.distance / np.cos(off_normal))


def _crossing(first: WallLine, second: WallLine) -> Array | None:
    if abs(np.sin(first.normal - second.normal)) < np.sin(PARALLEL):
        return None
    normals = plan_points([first.normal, second.normal])
    return np.linalg.solve(normals, [first.distance, second.distance])


def _hidden_walls(near: WallLine, far: WallLine, longitude: float, axis: float) -> list[Array]:
    """The corners from the near wall's occluding end to the far wall, by square walls."""
    edge, resumes = near.point_at(longitude), far.point_at(longitude)
    away = near.normal
    if not near.square:
        # Of the room's two axes that lead away, the one on the near wall's side stays hidden.
        side = 1 if far.start == longitude else -1
        away = longitude - side * ((side * (longitude - axis)) % (np.pi / 2))
    heading, far_normal = plan_points(away), plan_points(far.normal)
    if heading @ far_normal > 0.5:
        return [edge, edge + heading * (far.distance - edge @ far_normal) / (heading @ far_normal)]
    return [edge, edge + heading * ((resumes - edge) @ heading), resumes]


def _joins(before: WallLine, after: WallLine, axis: float) -> list[list[Array]]:
    """Ways to get from one wall to the next, best first. The last follows the camera's ray."""
    end, start = before.point_at(after.start), after.point_at(after.start)
    joins = []
    crossing = _crossing(before, after)
    if crossing is not None:
        off_ray = abs(wrap_angle(plan_longitude(crossing) - after.start))
        if off_ray <= MEETING_TOLERANCE:
            joins.append([crossing])
    if before.square or after.square:
        if end @ end < start @ start:
            joins.append(_hidden_walls(before, after, after.start, axis))
        else:
            joins.append(_hidden_walls(after, before, after.start, axis)[::-1])
    return [*joins, [end, start]]


def _polygon(joins: list[list[Array]]) -> Array:
    """The joins' corners, less those that repeat or lie on a straight wall."""
    polygon = np.array([point for join in joins for point in join])
    lengths = np.hypot(*edge_vectors(polygon).T)
    polygon = polygon[lengths > 1e-4 * lengths.sum()]
    edges = edge_vectors(polygon)
    edges /= np.maximum(np.hypot(*edges.T), 1e-12)[:, None]
    return polygon[np.abs(cross(np.roll(edges, 1, axis=0), edges)) > STRAIGHT]


def _surrounds_camera(polygon: Array) -> bool:
    if len(polygon) < 3 or not np.isfinite(polygon).all() or clockwise_area(polygon) <= 0:
        return False
    shape = shapely.Polygon(polygon)
    return bool(shape.is_valid and shapely.contains_xy(shape, 0.0, 0.0))


def join_walls(lines: list[WallLine]) -> Array:
    """A simple clockwise polygon round the camera, from walls in clockwise order."""
    if len(lines) < 2:
        raise FitError("no_fit", "too few walls were found to close a room")
    axis = next((line.normal for line in lines if line.square), 0.0)
    options = [_joins(before, after, axis) for before, after in pairwise([lines[-1], *lines])]
    if _surrounds_camera(best := _polygon([each[0] for each in options])):
        return best
    # Joins along rays can't cross, so start from those and improve each that allows it.
    chosen = [each[-1] for each in options]
    for index, each in enumerate(options):
        for join in each[:-1]:
            trial = [*chosen[:index], join, *chosen[index + 1 :]]
            if _surrounds_camera(_polygon(trial)):
                chosen = trial
                break
    if not _surrounds_camera(polygon := _polygon(chosen)):
        raise FitError("no_fit", "the walls that were found do not close round the camera")
    return polygon
