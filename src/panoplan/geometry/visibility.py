"""What the camera sees of a plan polygon that holds it."""

import numpy as np

from panoplan.geometry.frame import Array, plan_longitude, plan_points
from panoplan.geometry.polygon import cast_rays, cross, edge_vectors

_PAST_CORNER = 1e-6
"""Radians: a ray this far beside a corner finds whatever the corner hides."""
_RAY_EDGE_PAIRS = 1 << 18
"""At a time, which bounds the memory."""


def wholly_visible(polygon: Array) -> bool:
    """Whether every edge of a clockwise polygon faces the camera, so that none hides another."""
    return bool((cross(polygon, np.roll(polygon, -1, axis=0)) < 0).all())


def nearest_walls(polygon: Array, longitudes: Array) -> tuple[Array, Array]:
    """As `cast_rays`, but in linear time for a traced outline, with its corner in every column."""
    if not wholly_visible(polygon):
        batches = np.array_split(longitudes, 1 + len(longitudes) * len(polygon) // _RAY_EDGE_PAIRS)
        distances, walls = zip(*(cast_rays(polygon, each) for each in batches), strict=True)
        return np.concatenate(distances), np.concatenate(walls)
    corners = plan_longitude(polygon)
    starts = (corners - corners[0]) % (2 * np.pi)
    wall = np.searchsorted(starts, (longitudes - corners[0]) % (2 * np.pi), side="right") - 1
    edges = edge_vectors(polygon)[wall]
    return cross(polygon[wall], edges) / cross(plan_points(longitudes), edges), wall


def visible_polygon(polygon: Array) -> Array:
    """The floor in sight, clockwise. Where a corner hides a wall, an edge runs along its ray."""
    if wholly_visible(polygon):
        return polygon
    corners = np.sort(plan_longitude(polygon))
    rays = corners[:, None] + [-_PAST_CORNER, _PAST_CORNER]
    distance, wall = (each.reshape(-1, 2) for each in nearest_walls(polygon, rays.ravel()))
    points = plan_points(rays, distance)
    changes = wall[:, 0] != wall[:, 1]
    occludes = changes & (np.abs(np.log(distance[:, 0] / distance[:, 1])) > 1e-3)
    # Two corners on one ray would each give the same pair of points.
    first = np.diff(corners, prepend=-np.inf) > 2 * _PAST_CORNER
    return points[np.stack([changes, occludes], axis=1) & first[:, None]]
