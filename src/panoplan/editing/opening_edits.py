"""Edits to doors, windows and passages."""

from dataclasses import replace
from typing import Literal

from panoplan.editing.openings import (
    cut_to_wall,
    put_opening,
    remove_opening,
    slid_onto_wall,
    usual_opening,
)
from panoplan.editing.pointer import Edit, Index, Pointer, existing
from panoplan.errors import LayoutError
from panoplan.geometry.room import Opening, OpeningKind, Room
from panoplan.geometry.units import parse_length
from panoplan.layout.layout import Layout


def _wall_size(room: Room, wall: int) -> tuple[float, float]:
    return float(room.wall_lengths[wall]), room.room_height


def _with(layout: Layout, opening: Opening, index: int | None = None) -> Layout:
    return replace(layout, room=put_opening(layout.room, opening, index), edited=True)


class AddOpening(Edit):
    """One of the usual size at a click, or one that spans a drag from `at` to `to`."""

    op: Literal["add_opening"]
    kind: OpeningKind
    at: Pointer
    to: Pointer | None = None

    def apply(self, layout: Layout, units: str) -> Layout:
        room = layout.room
        wall = self.at.wall(room)
        along, height = self.at.on_wall(room, wall)
        opening = usual_opening(self.kind, wall, along)
        if self.to is None:
            return _with(layout, slid_onto_wall(opening, *_wall_size(room, wall)))
        to_along, to_height = self.to.on_wall(room, wall)
        opening = replace(opening, start=min(along, to_along), end=max(along, to_along))
        if self.to.in_photo:
            bottom = min(height, to_height) if self.kind == "window" else 0.0
            opening = replace(opening, bottom=bottom, top=max(height, to_height))
        return _with(layout, cut_to_wall(opening, *_wall_size(room, wall)))


class OpeningEdit(Edit):
    opening: Index

    def opening_of(self, room: Room) -> Opening:
        return room.openings[existing(self.opening, len(room.openings), "opening")]


class MoveOpening(OpeningEdit):
    """Slides the whole opening, or one of its sides."""

    op: Literal["move_opening"]
    side: Literal["start", "end", "bottom", "top"] | None = None
    grab: Pointer
    to: Pointer

    def apply(self, layout: Layout, units: str) -> Layout:
        room = layout.room
        old = self.opening_of(room)
        grabbed, now = (each.on_wall(room, old.wall) for each in (self.grab, self.to))
        along, up = now[0] - grabbed[0], now[1] - grabbed[1]
        if self.side is None and old.kind != "window":
            up = 0.0
        moved = replace(
            old,
            start=old.start + along * (self.side in (None, "start")),
            end=old.end + along * (self.side in (None, "end")),
            bottom=old.bottom + up * (self.side in (None, "bottom")),
            top=old.top + up * (self.side in (None, "top")),
        )
        fit = slid_onto_wall if self.side is None else cut_to_wall
        return _with(layout, fit(moved, *_wall_size(room, old.wall)), self.opening)


class SizeOpening(OpeningEdit):
    op: Literal["size_opening"]
    size: Literal["width", "height", "bottom", "start"]
    text: str

    def apply(self, layout: Layout, units: str) -> Layout:
        old = self.opening_of(layout.room)
        value = parse_length(self.text, "opening", units)
        length, height = _wall_size(layout.room, old.wall)
        match self.size:
            case "width":
                start = max(min((old.start + old.end - value) / 2, length - value), 0)
                new = replace(old, start=start, end=start + value)
            case "start":
                new = replace(old, start=value, end=value + old.width)
            case "height":
                new = replace(old, top=old.bottom + value)
            case "bottom":
                new = replace(old, bottom=value, top=value + old.height)
        if new.end > length + 1e-6 or new.top > height + 1e-6:
            message = f"with {self.text.strip()}, the {old.kind} would not fit on its wall"
            raise LayoutError("bad_opening", message)
        return _with(layout, new, self.opening)


class SetOpeningKind(OpeningEdit):
    op: Literal["set_kind"]
    kind: OpeningKind

    def apply(self, layout: Layout, units: str) -> Layout:
        old = self.opening_of(layout.room)
        bottom = old.bottom if self.kind == "window" else 0.0
        return _with(layout, replace(old, kind=self.kind, bottom=bottom), self.opening)


class RemoveOpening(OpeningEdit):
    op: Literal["remove_opening"]

    def apply(self, layout: Layout, units: str) -> Layout:
        self.opening_of(layout.room)
        return replace(layout, room=remove_opening(layout.room, self.opening), edited=True)
