"""Edits to doors, windows and passages."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from panoplan.editing.edit import Edit, Id, Proposal
from panoplan.editing.holding import without
from panoplan.editing.openings import (
    SMALLEST_OPENING,
    cut_to_wall,
    fits_wall,
    put_opening,
    remove_opening,
    slid_along_wall,
    usual_opening,
)
from panoplan.editing.pointer import Pointer
from panoplan.errors import LayoutError
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Leaf, Opening, OpeningKind, Room
from panoplan.geometry.units import Length, format_length, parse_length
from panoplan.layout.layout import Layout
from panoplan.layout.measurements import Measurement, OpeningSize, resized, with_measurement

# A drag that rises less than both of these is level, and gives only the width.
_LEVEL_METRES, _LEVEL_SLOPE = 0.25, 0.2
_LOWEST_LINTEL = 1.75
_SWING_REACH = 1.2


def _with(layout: Layout, opening: Opening) -> Proposal:
    if layout.room.opening(opening.id) == opening:
        return Proposal(layout)
    room = put_opening(layout.room, opening)
    return Proposal(layout.changed("details", room=room), aimed_at="opening")


class AddOpening(Edit):
    """One of the usual size at a click, or one that spans a drag from `at` to `to`."""

    op: Literal["add_opening"]
    kind: OpeningKind
    at: Pointer
    to: Pointer | None = None

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        wall = self.at.wall(room)
        along, height = self.at.on_wall(room, wall)
        opening = usual_opening(self.kind, wall, along)
        to_along, to_height = (self.to or self.at).on_wall(room, wall)
        if abs(to_along - along) < SMALLEST_OPENING:
            opening = slid_along_wall(opening, room)
        else:
            opening = replace(opening, start=min(along, to_along), end=max(along, to_along))
        if self.to is not None and self.to.in_photo:
            opening = _at_dragged_heights(opening, *sorted((height, to_height)))
        room = put_opening(room, cut_to_wall(opening, room))
        added = room.openings[-1].id
        return Proposal(layout.changed("details", room=room), added=("opening", added))


def _at_dragged_heights(opening: Opening, low: float, high: float) -> Opening:
    level = high - low < max(_LEVEL_METRES, _LEVEL_SLOPE * opening.width)
    if opening.kind != "window":
        return replace(opening, top=high) if high > _LOWEST_LINTEL and not level else opening
    if not level:
        return replace(opening, bottom=low, top=high)
    return replace(opening, bottom=min(opening.bottom, low), top=max(opening.top, high))


class OpeningEdit(Edit):
    opening: Id


class MoveOpening(OpeningEdit):
    """Slides the whole opening, or one of its sides."""

    op: Literal["move_opening"]
    side: Literal["start", "end", "bottom", "top"] | None = None
    grab: Pointer
    to: Pointer

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        old = room.opening(self.opening)
        grabbed, now = (pointer.on_wall(room, old.wall) for pointer in (self.grab, self.to))
        along, up = now[0] - grabbed[0], now[1] - grabbed[1]
        if self.side is None:
            free = min(max(up, -old.bottom), room.room_height - old.top)
            up = free if old.kind == "window" else 0.0
        moved = replace(
            old,
            start=old.start + along * (self.side in (None, "start")),
            end=old.end + along * (self.side in (None, "end")),
            bottom=old.bottom + up * (self.side in (None, "bottom")),
            top=old.top + up * (self.side in (None, "top")),
        )
        fit = slid_along_wall if self.side is None else cut_to_wall
        return _with(layout, fit(moved, room))


class SizeOpening(OpeningEdit):
    op: Literal["size_opening"]
    size: OpeningSize
    text: Length

    def propose(self, layout: Layout, units: str) -> Proposal:
        old = layout.room.opening(self.opening)
        typed = Measurement(self.size, parse_length(self.text, "opening", units), old.id)
        measurements = with_measurement(layout.measurements, typed)
        own = (known for known in measurements if not known.fixes_scale and known.id == old.id)
        sizes: dict[str, float] = {known.of: known.metres for known in own}
        new = resized(
            old, layout.room, sizes if self.size == "width" else {"start": old.start} | sizes
        )
        if not fits_wall(new, layout.room):
            length = format_length(typed.metres, units)
            raise LayoutError(
                "bad_opening", f"with {length}, the {old.kind} would not fit its wall"
            )
        return _with(layout.changed("details", measurements=measurements), new)


class SetOpeningKind(OpeningEdit):
    op: Literal["set_kind"]
    kind: OpeningKind

    def propose(self, layout: Layout, units: str) -> Proposal:
        old = layout.room.opening(self.opening)
        bottom = old.bottom if self.kind == "window" else 0.0
        leaf = old.leaf if self.kind == "door" else None
        return _with(layout, replace(old, kind=self.kind, bottom=bottom, leaf=leaf))


class SetLeaf(OpeningEdit):
    """How a door opens."""

    op: Literal["set_leaf"]
    leaf: Leaf | None

    def propose(self, layout: Layout, units: str) -> Proposal:
        old = layout.room.opening(self.opening)
        if old.kind != "door":
            raise LayoutError("bad_opening", f"a {old.kind} has no leaf; make it a door first")
        return _with(layout, replace(old, leaf=self.leaf))


class SwingDoor(Edit):
    """Hangs the nearest door at its end that is nearer to a point, and opens it to that side.

    A photo shows one side only, so there the door opens into the room, and out if it did already.
    """

    op: Literal["swing_door"]
    at: Pointer

    def propose(self, layout: Layout, units: str) -> Proposal:
        room, point = layout.room, self.at.on_surface(layout.room)[:2]
        away, door = nearest_door(room, point)
        if door is None or away > max(door.width, _SWING_REACH):
            raise LayoutError("no_such_opening", "click beside a door, near its hinge")
        ends = room.opening_ends(door)
        is_start = math.dist(point, ends[0]) < math.dist(point, ends[1])
        leaf = Leaf("single", "start" if is_start else "end", "in")
        if door.leaf and door.leaf.kind == "double":
            leaf = replace(door.leaf, opens="in")
        is_behind = (point - ends[0]) @ inward_normals(room.floor_polygon)[door.wall] < 0
        if leaf == door.leaf if self.at.in_photo else is_behind:
            leaf = replace(leaf, opens="out")
        return _with(layout, replace(door, leaf=leaf))


def nearest_door(room: Room, point: ArrayLike) -> tuple[float, Opening | None]:
    """How far its middle is from a point of the plan, and the door."""
    doors = (hole for hole in room.openings if hole.kind == "door")
    found = [(np.hypot(*(room.opening_ends(door).mean(axis=0) - point)), door) for door in doors]
    return min(found, key=lambda pair: pair[0], default=(math.inf, None))


class RemoveOpening(OpeningEdit):
    op: Literal["remove_opening"]

    def propose(self, layout: Layout, units: str) -> Proposal:
        return Proposal(without_opening(layout, layout.room.opening(self.opening).id))


def without_opening(layout: Layout, opening_id: int) -> Layout:
    """What was measured of it goes with it."""
    sizes = (known for known in layout.measurements if not known.fixes_scale)
    layout = without(layout, [known for known in sizes if known.id == opening_id])
    return layout.changed("details", room=remove_opening(layout.room, opening_id))
