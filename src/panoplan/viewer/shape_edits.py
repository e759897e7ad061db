"""Edits to corners, walls, the ceiling and the floor."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from panoplan.formats.record import LayoutRecord
from panoplan.geometry import editing_outline as outlines
from panoplan.geometry.editing import with_floor_level, with_room_height
from panoplan.geometry.editing_openings import set_wall_open
from panoplan.geometry.editing_pointing import distance_to_wall
from panoplan.geometry.room import MAX_CORNERS, Room
from panoplan.viewer.pointer import Edit, Index, Pointer, Vector, existing
from panoplan.viewer.reshaping import holding_measurement, reshaped


class CornerEdit(Edit):
    corner: Index

    def corner_of(self, room: Room) -> int:
        return existing(self.corner, len(room.floor_polygon), "corner")


class WallEdit(Edit):
    wall: Index

    def wall_of(self, room: Room) -> int:
        return existing(self.wall, len(room.floor_polygon), "wall")


def _refitted(record: LayoutRecord, room: Room) -> LayoutRecord:
    return holding_measurement(record, room, tuple(range(len(room.floor_polygon))), rescale=True)


class MoveCorner(CornerEdit):
    op: Literal["move_corner"]
    to: Pointer
    ceiling: bool = False
    snap: bool = True

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        room = record.room
        point = self.to.in_plan(room, self.ceiling)
        outline = outlines.move_corner(room, self.corner_of(room), point, self.snap)
        return reshaped(record, outline, self.to.in_photo)


class MoveWall(WallEdit):
    op: Literal["move_wall"]
    grab: Pointer
    to: Pointer
    ceiling: bool = False
    snap: bool = True

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        room = record.room
        shift = self.to.in_plan(room, self.ceiling) - self.grab.in_plan(room, self.ceiling)
        outline = outlines.move_wall(room, self.wall_of(room), shift, self.snap)
        return reshaped(record, outline, self.to.in_photo)


class MoveCeiling(WallEdit):
    """Puts a wall's ceiling line through a ray."""

    op: Literal["move_ceiling"]
    ray: Vector

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        room = record.room
        _, height = Pointer(ray=self.ray).on_wall(room, self.wall_of(room))
        return _refitted(record, with_room_height(room, height))


class MoveFloor(WallEdit):
    """Puts a wall's floor line through a ray, and leaves the ceiling lines where they are."""

    op: Literal["move_floor"]
    ray: Vector

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        room = record.room
        distance = np.hypot(*Pointer(ray=self.ray).in_plan(room, ceiling=False))
        factor = float(distance / distance_to_wall(room, self.wall_of(room), self.ray))
        return _refitted(record, with_floor_level(room, factor))


class AddCorner(Edit):
    op: Literal["add_corner"]
    at: Pointer
    wall: Index | None = None

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        room = record.room
        wall = self.at.wall(room) if self.wall is None else self.wall
        along, _ = self.at.on_wall(room, existing(wall, len(room.floor_polygon), "wall"))
        return reshaped(record, outlines.add_corner(room, wall, along), in_photo=False)


class RemoveCorner(CornerEdit):
    op: Literal["remove_corner"]

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        outline = outlines.remove_corner(record.room, self.corner_of(record.room))
        return reshaped(record, outline, in_photo=False)


class RemoveWall(WallEdit):
    op: Literal["remove_wall"]

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        outline = outlines.remove_wall(record.room, self.wall_of(record.room))
        return reshaped(record, outline, in_photo=False)


class SetWallOpen(WallEdit):
    op: Literal["set_open"]
    open: bool

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        room = set_wall_open(record.room, self.wall_of(record.room), self.open)
        return replace(record, room=room, edited=True)


class SquareUp(Edit):
    op: Literal["square_up"]

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        return reshaped(record, outlines.square_up(record.room.floor_polygon), in_photo=True)


class Turn(Edit):
    """Turns the walls about the camera, clockwise."""

    op: Literal["turn"]
    degrees: Annotated[float, Field(ge=-180, le=180)]

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        return reshaped(record, outlines.turn(record.room, np.radians(self.degrees)), in_photo=True)


class Trace(Edit):
    """A new outline through clicked corners, each on the floor, on the ceiling or in the plan."""

    op: Literal["trace"]
    corners: Annotated[list[Pointer], Field(min_length=3, max_length=MAX_CORNERS)]
    snap: bool = True

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        points = [corner.in_plan(record.room) for corner in self.corners]
        return reshaped(record, outlines.trace(points, self.snap), in_photo=True)
