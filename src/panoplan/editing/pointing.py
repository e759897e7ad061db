"""What a pointer in a picture of the room is pointing at."""

from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import ArrayLike

from panoplan.errors import LayoutError
from panoplan.geometry.frame import (
    Array,
    direction_to_angles,
    distance_at,
    height_at,
    plan_points,
)
from panoplan.geometry.polygon import cross, inward_normals
from panoplan.geometry.room import Room

# Nearer the horizon than this, one pixel is metres.
_LOWEST_ANGLE = np.radians(1.0)


def point_on_level(room: Room, ray: ArrayLike, ceiling: bool) -> Array:
    """The plan point where a ray from the camera meets the floor or the ceiling."""
    longitude, latitude = direction_to_angles(ray)
    z = room.ceiling_z if ceiling else -room.camera_height
    if latitude * np.sign(z) < _LOWEST_ANGLE:
        side = "ceiling lies above" if ceiling else "floor lies below"
        raise LayoutError("past_horizon", f"the {side} the horizon")
    return plan_points(longitude, distance_at(latitude, z))


def distance_to_wall(room: Room, wall: int, ray: ArrayLike) -> float:
    """The horizontal distance at which a ray from the camera meets a wall's endless plane."""
    edge = room.edges[wall]
    reach = float(cross(room.floor_polygon[wall], edge))
    facing = float(cross(plan_points(direction_to_angles(ray)[0]), edge))
    if reach * facing <= 0:
        raise LayoutError("off_wall", "that direction does not meet this wall")
    return reach / facing


def distance_along(room: Room, wall: int, point: ArrayLike) -> float:
    """How far a plan point lies along a wall from its first corner."""
    edge = room.edges[wall]
    return float((np.asarray(point) - room.floor_polygon[wall]) @ edge / room.wall_lengths[wall])


def place_on_wall(room: Room, wall: int, ray: ArrayLike) -> tuple[float, float]:
    """Where a ray from the camera meets a wall's plane: along the wall, and above the floor."""
    longitude, latitude = direction_to_angles(ray)
    distance = distance_to_wall(room, wall, ray)
    along = distance_along(room, wall, plan_points(longitude, distance))
    return along, float(height_at(latitude, distance)) + room.camera_height


def nearest_on_wall(room: Room, wall: int, point: ArrayLike) -> Array:
    along = np.clip(distance_along(room, wall, point), 0, room.wall_lengths[wall])
    return room.point_on_wall(wall, along)


def nearest_wall(room: Room, point: ArrayLike, among: Iterable[int] | None = None) -> int:
    walls = range(len(room.floor_polygon)) if among is None else among
    return min(walls, key=lambda wall: np.hypot(*(nearest_on_wall(room, wall, point) - point)))


def surface_point(room: Room, origin: ArrayLike, ray: ArrayLike) -> Array:
    """The first point at which a ray meets the inside of a wall, the floor or the ceiling.

    Surfaces seen from behind are passed through, as in a view from outside that cuts them away.
    """
    start, ray = np.asarray(origin, dtype=float), np.asarray(ray, dtype=float)
    polygon, edges = room.floor_polygon, room.edges
    level = room.ceiling_z if ray[2] > 0 else -room.camera_height
    with np.errstate(divide="ignore", invalid="ignore"):
        facing = cross(ray[:2], edges)
        steps = cross(polygon - start[:2], edges) / facing
        along = cross(polygon - start[:2], ray[:2]) / facing
        heights = start[2] + steps * ray[2] + room.camera_height
    on_wall = (along >= 0) & (along <= 1) & (heights >= 0) & (heights <= room.room_height)
    hits = steps[on_wall & (inward_normals(polygon) @ ray[:2] < 0)].tolist()
    if ray[2] != 0:
        step = (level - start[2]) / ray[2]
        if shapely.intersects_xy(room.shape, *(start + step * ray)[:2]):
            hits.append(step)
    ahead = [step for step in hits if step > 0]
    if not ahead:
        raise LayoutError("off_room", "that point is not on the floor, a wall or the ceiling")
    return start + min(ahead) * ray
