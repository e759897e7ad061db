"""Where the pointer is: in the plan, in the photo or in 3D."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from panoplan.editing.edit import Id, Message
from panoplan.editing.pointing import (
    distance_along,
    nearest_wall,
    place_on_wall,
    point_on_level,
    surface_point,
)
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, direction_to_angles
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import MAX_EXTENT, Room

Coordinate = Annotated[float, Field(gt=-MAX_EXTENT, lt=MAX_EXTENT)]
PlanPoint = tuple[Coordinate, Coordinate]
Vector = tuple[Coordinate, Coordinate, Coordinate]


class Pointer(Message):
    """A point of the plan, or a ray: from the camera in the photo, from `origin` in 3D."""

    plan: PlanPoint | None = None
    ray: Vector | None = None
    origin: Vector = (0.0, 0.0, 0.0)

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, given: object) -> object:
        """From Python, a bare (x, y) is a point of the plan."""
        return {"plan": tuple(given)} if isinstance(given, tuple | list | np.ndarray) else given

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.plan is None) == (self.ray is None):
            raise ValueError("give either plan or ray")
        return self

    @property
    def in_photo(self) -> bool:
        return self.ray is not None

    @property
    def heads_up(self) -> bool:
        return self.ray is not None and self.ray[2] > 0

    def in_plan(self, room: Room, ceiling: bool | None = None) -> Array:
        """A ray lands on the ceiling or the floor; by default, on the one that it heads for."""
        if self.ray is None:
            return np.array(self.plan)
        return point_on_level(room, self.ray, self.heads_up if ceiling is None else ceiling)

    def wall(self, room: Room) -> int:
        if self.ray is None:
            return nearest_wall(room, np.array(self.plan))
        wall = int(cast_rays(room.floor_polygon, direction_to_angles(self.ray)[0])[1])
        if wall < 0:
            raise LayoutError("off_wall", "there is no wall in that direction")
        return wall

    def on_wall(self, room: Room, wall: int) -> tuple[float, float]:
        """Along the wall, and above the floor. The plan shows the floor itself."""
        if self.ray is None:
            return distance_along(room, wall, np.array(self.plan)), 0.0
        return place_on_wall(room, wall, self.ray)

    def on_surface(self, room: Room) -> Array:
        if self.ray is None:
            return np.append(np.array(self.plan), -room.camera_height)
        return surface_point(room, self.origin, self.ray)


class CornerDot(Message):
    """A corner itself, at the floor or at the ceiling."""

    corner: Id
    ceiling: bool = False

    @property
    def heads_up(self) -> bool:
        return self.ceiling

    def in_plan(self, room: Room) -> Array:
        return room.floor_polygon[room.wall_index(self.corner)]

    def on_surface(self, room: Room) -> Array:
        return room.corners_3d()[room.wall_index(self.corner), 0 if self.ceiling else 1]


def landing_points(room: Room, pointers: Sequence[Pointer | CornerDot], tracing: bool) -> Array:
    """(N, 3). While tracing, the walls that are there do not count."""
    if not tracing:
        return np.reshape([pointer.on_surface(room) for pointer in pointers], (-1, 3))
    levels = {True: room.ceiling_z, False: -room.camera_height}
    points = [[*pointer.in_plan(room), levels[pointer.heads_up]] for pointer in pointers]
    return np.reshape(points, (-1, 3))
