"""Edits to corners, walls, the ceiling and the floor."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from panoplan.editing import outline as outlines
from panoplan.editing.openings import set_wall_open
from panoplan.editing.pointer import Edit, Index, Pointer, Vector, existing
from panoplan.editing.pointing import distance_to_wall
from panoplan.editing.reshaping import holding_measurement, reshaped
from panoplan.editing.room_changes import with_floor_level, with_room_height
from panoplan.geometry.room import MAX_CORNERS, Room
from panoplan.layout.layout import Layout


class CornerEdit(Edit):
    corner: Index

    def corner_of(self, room: Room) -> int:
        return existing(self.corner, len(room.floor_polygon), "corner")


class WallEdit(Edit):
    wall: Index

    def wall_of(self, room: Room) -> int:
        return existing(self.wall, len(room.floor_polygon), "wall")


def _refitted(layout: Layout, room: Room) -> Layout:
    return holding_measurement(layout, room, tuple(range(len(room.floor_polygon))), rescale=True)


class MoveCorner(CornerEdit):
    op: Literal["move_corner"]
    to: Pointer
    ceiling: bool = False
    snap: bool = True

    def apply(self, layout: Layout, units: str) -> Layout:
        room = layout.room
        point = self.to.in_plan(room, self.ceiling)
        outline = outlines.move_corner(room, self.corner_of(room), point, self.snap)
        return reshaped(layout, outline, self.to.in_photo)


class MoveWall(WallEdit):
    op: Literal["move_wall"]
    grab: Pointer
    to: Pointer
    ceiling: bool = False
    snap: bool = True

    def apply(self, layout: Layout, units: str) -> Layout:
        room = layout.room
        shift = self.to.in_plan(room, self.ceiling) - self.grab.in_plan(room, self.ceiling)
        outline = outlines.move_wall(room, self.wall_of(room), shift, self.snap)
        return reshaped(layout, outline, self.to.in_photo)


class MoveCeiling(WallEdit):
    """Puts a wall's ceiling line through a ray."""

    op: Literal["move_ceiling"]
    ray: Vector

    def apply(self, layout: Layout, units: str) -> Layout:
        room = layout.room
        _, height = Pointer(ray=self.ray).on_wall(room, self.wall_of(room))
        return _refitted(layout, with_room_height(room, height))


class MoveFloor(WallEdit):
    """Puts a wall's floor line through a ray, and leaves the ceiling lines where they are."""

    op: Literal["move_floor"]
    ray: Vector

    def apply(self, layout: Layout, units: str) -> Layout:
        room = layout.room
        distance = np.hypot(*Pointer(ray=self.ray).in_plan(room, ceiling=False))
        factor = float(distance / distance_to_wall(room, self.wall_of(room), self.ray))
        return _refitted(layout, with_floor_level(room, factor))


class AddCorner(Edit):
    op: Literal["add_corner"]
    at: Pointer
    wall: Index | None = None

    def apply(self, layout: Layout, units: str) -> Layout:
        room = layout.room
        wall = self.at.wall(room) if self.wall is None else self.wall
        along, _ = self.at.on_wall(room, existing(wall, len(room.floor_polygon), "wall"))
        return reshaped(layout, outlines.add_corner(room, wall, along), in_photo=False)


class RemoveCorner(CornerEdit):
    op: Literal["remove_corner"]

    def apply(self, layout: Layout, units: str) -> Layout:
        outline = outlines.remove_corner(layout.room, self.corner_of(layout.room))
        return reshaped(layout, outline, in_photo=False)


class RemoveWall(WallEdit):
    op: Literal["remove_wall"]

    def apply(self, layout: Layout, units: str) -> Layout:
        outline = outlines.remove_wall(layout.room, self.wall_of(layout.room))
        return reshaped(layout, outline, in_photo=False)


class SetWallOpen(WallEdit):
    op: Literal["set_open"]
    open: bool

    def apply(self, layout: Layout, units: str) -> Layout:
        room = set_wall_open(layout.room, self.wall_of(layout.room), self.open)
        return replace(layout, room=room, edited=True)


class SquareUp(Edit):
    op: Literal["square_up"]

    def apply(self, layout: Layout, units: str) -> Layout:
        return reshaped(layout, outlines.square_up(layout.room.floor_polygon), in_photo=True)


class Turn(Edit):
    """Turns the walls about the camera, clockwise."""

    op: Literal["turn"]
    degrees: Annotated[float, Field(ge=-180, le=180)]

    def apply(self, layout: Layout, units: str) -> Layout:
        return reshaped(layout, outlines.turn(layout.room, np.radians(self.degrees)), in_photo=True)


class Trace(Edit):
    """A new outline through clicked corners, each on the floor, on the ceiling or in the plan."""

    op: Literal["trace"]
    corners: Annotated[list[Pointer], Field(min_length=3, max_length=MAX_CORNERS)]
    snap: bool = True

    def apply(self, layout: Layout, units: str) -> Layout:
        points = [corner.in_plan(layout.room) for corner in self.corners]
        return reshaped(layout, outlines.trace(points, self.snap), in_photo=True)
