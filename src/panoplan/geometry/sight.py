"""What the camera can see of its own room."""

import numpy as np

from panoplan.geometry.frame import Array, plan_longitude
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Room

_RAY_EDGE_PAIRS = 2**20


def first_walls(room: Room, longitudes: Array) -> tuple[Array, Array]:
    """As `cast_rays`, in bounded memory however many rays and corners there are."""
    blocks = 1 + len(longitudes) * len(room.floor_polygon) // _RAY_EDGE_PAIRS
    hits = [cast_rays(room.floor_polygon, block) for block in np.array_split(longitudes, blocks)]
    distances, walls = zip(*hits, strict=True)
    return np.concatenate(distances), np.concatenate(walls)


def in_sight(room: Room, points: Array) -> Array:
    """Which plan points (N, 2) in the room or on its walls no wall hides."""
    distances, _ = first_walls(room, plan_longitude(points))
    return np.hypot(*points.T) <= distances * (1 + 1e-4)
