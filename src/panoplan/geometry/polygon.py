"""Plan polygons (N, 2), first point not repeated. Edge i runs from corner i to corner i + 1."""

import numpy as np
from numpy.typing import ArrayLike

from panoplan.geometry.frame import Array, plan_longitude, plan_points, wrap_angle


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def next_corners(polygon: Array) -> Array:
    """Where each edge ends. Several times as quick as `np.roll`, which a drag notices."""
    return np.concatenate([polygon[1:], polygon[:1]])


def edge_vectors(polygon: Array) -> Array:
    return next_corners(polygon) - polygon


def clockwise_area(polygon: Array) -> float:
    """The area, negative if the polygon runs counter-clockwise from above."""
    return float(-cross(polygon, next_corners(polygon)).sum() / 2)


def as_clockwise(polygon: ArrayLike) -> Array:
    """The same polygon running clockwise, from the same first corner."""
    points = np.asarray(polygon, dtype=float)
    return points if clockwise_area(points) >= 0 else np.roll(points[::-1], 1, axis=0)


def inward_normals(polygon: Array) -> Array:
    """Unit normals of a clockwise polygon's edges."""
    edges = edge_vectors(polygon)
    return np.stack([edges[:, 1], -edges[:, 0]], axis=-1) / np.hypot(*edges.T)[:, None]


def dominant_direction(angles: Array, weights: Array) -> float:
    """The longitude in [-45°, 45°) that most weight is parallel or square to.

    The mode, not the mean: a slanted wall must not pull the square ones off their axes.
    """
    candidates = np.radians(np.arange(-45, 45, 0.5))
    offsets = wrap_angle(angles[None] - candidates[:, None], np.pi / 2)
    votes = weights * np.exp(-0.5 * (offsets / np.radians(2)) ** 2)
    best = int(votes.sum(axis=1).argmax())
    shift = (votes[best] * offsets[best]).sum() / max(votes[best].sum(), 1e-12)
    return float(wrap_angle(candidates[best] + shift, np.pi / 2))


def polygon_direction(polygon: Array) -> float:
    """The dominant direction of a polygon's edges, by length."""
    edges = edge_vectors(polygon)
    return dominant_direction(plan_longitude(edges), np.hypot(*edges.T))


def cast_rays(polygon: Array, longitudes: ArrayLike) -> tuple[Array, Array]:
    """Distance from the camera to the first edge at each longitude, and that edge's index.

    A ray that meets nothing, as only happens with the camera outside, gives (inf, -1).
    """
    rays = plan_points(longitudes)[..., None, :]
    edges = edge_vectors(polygon)
    with np.errstate(divide="ignore", invalid="ignore"):
        facing = cross(rays, edges)
        distance = cross(polygon, edges) / facing
        along = cross(polygon, rays) / facing
    distance = np.where((distance > 0) & (along >= -1e-9) & (along <= 1 + 1e-9), distance, np.inf)
    nearest = distance.min(axis=-1)
    return nearest, np.where(np.isfinite(nearest), distance.argmin(axis=-1), -1)


def visible_corners(polygon: Array) -> Array:
    """Which corners no wall hides from the camera."""
    distance, _ = cast_rays(polygon, plan_longitude(polygon))
    return distance >= np.hypot(*polygon.T) * (1 - 1e-6)
