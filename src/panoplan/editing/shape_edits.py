"""Edits to corners, walls, the ceiling and the floor."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from panoplan.editing import outline as outlines
from panoplan.editing import tracing
from panoplan.editing.edit import Edit, Id, Proposal
from panoplan.editing.openings import set_wall_open
from panoplan.editing.pointer import Pointer, Vector
from panoplan.editing.pointing import distance_to_wall
from panoplan.editing.reshaping import adjusted, reshaped, with_shape
from panoplan.editing.room_changes import with_floor_level, with_room_height
from panoplan.errors import LayoutError
from panoplan.geometry.frame import plan_longitude
from panoplan.geometry.polygon import cast_rays, inward_normals
from panoplan.geometry.room import MAX_CORNERS, Room
from panoplan.layout.layout import Layout

_ALREADY_SQUARE = 5e-3
_SHORTEST_PART = 0.02


class CornerEdit(Edit):
    corner: Id
    """The id of the wall that starts there."""

    def corner_of(self, room: Room) -> int:
        if self.corner not in room.wall_ids:
            raise LayoutError("no_such_corner", "that corner is not in the room")
        return room.wall_index(self.corner)


class WallEdit(Edit):
    wall: Id


class MoveCorner(CornerEdit):
    op: Literal["move_corner"]
    to: Pointer
    ceiling: bool = False
    snap: bool = True

    def propose(self, layout: Layout, units: str) -> Proposal:
        room, in_photo = layout.room, self.to.in_photo
        point = self.to.in_plan(room, self.ceiling)
        outline = outlines.move_corner(room, self.corner_of(room), point, self.snap)
        return Proposal(reshaped(layout, outline, in_photo), in_photo)


class MoveWall(WallEdit):
    op: Literal["move_wall"]
    grab: Pointer
    to: Pointer
    ceiling: bool = False
    snap: bool = True

    def propose(self, layout: Layout, units: str) -> Proposal:
        room, in_photo = layout.room, self.to.in_photo
        shift = self.to.in_plan(room, self.ceiling) - self.grab.in_plan(room, self.ceiling)
        outline = outlines.move_wall(room, room.wall_index(self.wall), shift, self.snap)
        return Proposal(reshaped(layout, outline, in_photo), in_photo)


class MoveCeiling(WallEdit):
    """Puts a wall's ceiling line through a ray."""

    op: Literal["move_ceiling"]
    ray: Vector

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        _, height = Pointer(ray=self.ray).on_wall(room, room.wall_index(self.wall))
        changed = with_shape(layout, with_room_height(room, height))
        return Proposal(changed, in_photo=True, aimed_at="ceiling")


class MoveFloor(WallEdit):
    """Puts a wall's floor line through a ray, and leaves the ceiling lines where they are."""

    op: Literal["move_floor"]
    ray: Vector

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        distance = np.hypot(*Pointer(ray=self.ray).in_plan(room, ceiling=False))
        factor = float(distance / distance_to_wall(room, room.wall_index(self.wall), self.ray))
        return Proposal(with_shape(layout, with_floor_level(room, factor)), in_photo=True)


class AddCorner(Edit):
    """Splits a wall. Under an opening, the corner goes to the opening's nearer side."""

    op: Literal["add_corner"]
    at: Pointer
    wall: Id | None = None

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        wall = self.at.wall(room) if self.wall is None else room.wall_index(self.wall)
        length = float(room.wall_lengths[wall])
        margin = min(_SHORTEST_PART, length / 2)
        aimed = min(max(self.at.on_wall(room, wall)[0], margin), length - margin)
        spans = [(hole.start, hole.end) for hole in room.openings if hole.wall == wall]
        places = [
            along
            for along in (aimed, *np.ravel(spans).tolist())
            if margin <= along <= length - margin
            if not any(start < along < end for start, end in spans)
        ]
        if not places:
            raise LayoutError("bad_opening", "an opening fills this wall; make it narrower first")
        along = min(places, key=lambda place: abs(place - aimed))
        split = reshaped(layout, outlines.add_corner(room, wall, along))
        notice = None if along == aimed else "The corner is beside the opening, which stays whole."
        return Proposal(split, notice=notice, added=("corner", split.room.wall_ids[wall + 1]))


class RemoveCorner(CornerEdit):
    op: Literal["remove_corner"]

    def propose(self, layout: Layout, units: str) -> Proposal:
        outline = outlines.remove_corner(layout.room, self.corner_of(layout.room))
        return Proposal(reshaped(layout, outline))


class RemoveWall(WallEdit):
    op: Literal["remove_wall"]

    def propose(self, layout: Layout, units: str) -> Proposal:
        outline = outlines.remove_wall(layout.room, layout.room.wall_index(self.wall))
        return Proposal(reshaped(layout, outline))


class SetWallOpen(WallEdit):
    op: Literal["set_open"]
    open: bool

    def propose(self, layout: Layout, units: str) -> Proposal:
        wall = layout.room.wall_index(self.wall)
        if self.open == (wall in layout.room.open_walls):
            return Proposal(layout)
        return Proposal(layout.changed("details", room=set_wall_open(layout.room, wall, self.open)))


class SquareUp(Edit):
    op: Literal["square_up"]

    def propose(self, layout: Layout, units: str) -> Proposal:
        outline = outlines.square_up(layout.floor_polygon)
        if np.abs(outline.polygon - layout.floor_polygon).max() < _ALREADY_SQUARE:
            return Proposal(layout, notice="The walls are as square as they can be made.")
        return Proposal(adjusted(layout, outline, follow_photo=True), in_photo=True, rough=True)


class Turn(Edit):
    """Turns the walls about the camera, clockwise."""

    op: Literal["turn"]
    degrees: Annotated[float, Field(ge=-180, le=180)]

    def propose(self, layout: Layout, units: str) -> Proposal:
        outline = outlines.turn(layout.room, np.radians(self.degrees))
        return Proposal(adjusted(layout, outline, follow_photo=True))


class Trace(Edit):
    """A new outline through clicked corners, each on the floor, on the ceiling or in the plan."""

    op: Literal["trace"]
    corners: Annotated[list[Pointer], Field(min_length=3, max_length=MAX_CORNERS)]
    snap: bool = True

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        in_photo = any(corner.in_photo for corner in self.corners)
        points = np.array([corner.in_plan(room) for corner in self.corners])
        on_ceiling = np.array([corner.heads_up for corner in self.corners])
        kept = tracing.without_repeats(points)
        points, factor = tracing.fitted_to_clicks(points[kept], on_ceiling[kept])
        traced = reshaped(layout, tracing.trace(room, points, self.snap), in_photo)
        new = traced.room
        for wall in _edges_left_open(room, new):
            new = set_wall_open(new, wall, True)
        if factor != 1:
            new = with_room_height(new, room.camera_height + room.ceiling_z * factor)
        if new is not traced.room:
            traced = traced.changed("outline", room=new, confidence=None)
        notice = None if factor == 1 else "The ceiling moved to fit the corners that you clicked."
        return Proposal(traced, in_photo, rough=True, notice=notice)


def _edges_left_open(old: Room, new: Room) -> list[int]:
    """The new walls that stand, as the camera sees them, where an edge had no wall."""
    middles = (new.floor_polygon + np.roll(new.floor_polygon, -1, axis=0)) / 2
    _, behind = cast_rays(old.floor_polygon, plan_longitude(middles))
    alike = (inward_normals(new.floor_polygon) * inward_normals(old.floor_polygon)[behind]).sum(1)
    return [
        wall
        for wall, source in enumerate(behind.tolist())
        if source in old.open_walls and alike[wall] > 0.9 and new.wall_ids[wall] not in old.wall_ids
    ]
