"""Where the page says that the pointer is, and the base of every edit that it sends."""

from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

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
from panoplan.layout.layout import Layout

Coordinate = Annotated[float, Field(gt=-MAX_EXTENT, lt=MAX_EXTENT)]
Vector = tuple[Coordinate, Coordinate, Coordinate]
Index = Annotated[int, Field(ge=0)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Pointer(Message):
    """A point of the plan, or a ray: from the camera in the photo, from `origin` in 3D."""

    plan: tuple[Coordinate, Coordinate] | None = None
    ray: Vector | None = None
    origin: Vector = (0.0, 0.0, 0.0)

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


class Edit(Message):
    needs_revision: ClassVar[bool] = True
    """False if the edit means the same whatever happened to the room in the meantime."""

    def apply(self, layout: Layout, units: str) -> Layout:
        raise NotImplementedError


def existing(index: int, count: int, what: str) -> int:
    if index >= count:
        raise LayoutError(f"no_such_{what}", f"the room has no {what} with index {index}")
    return index
