"""Typed lengths. The first one sets the scale; a later one moves its own wall or the ceiling."""

from dataclasses import replace
from typing import ClassVar, Literal

from panoplan.editing.outline import ways_to_length
from panoplan.editing.pointer import Edit
from panoplan.editing.reshaping import reshaped, with_room
from panoplan.editing.room_changes import with_room_height
from panoplan.editing.shape_edits import WallEdit
from panoplan.editing.tripod import has_own_measurement
from panoplan.errors import LayoutError
from panoplan.geometry.units import parse_length
from panoplan.layout.layout import Layout
from panoplan.layout.rescaling import rescale
from panoplan.layout.scale_estimate import pool_scale


def wall_sets_scale(layout: Layout, wall: int) -> bool:
    """Typing the one measured length again corrects it, so that rescales too."""
    scale = layout.scale
    retyped = scale.basis == "wall_length" and scale.measured_walls == (wall,)
    return retyped or not has_own_measurement(layout)


def height_sets_scale(layout: Layout) -> bool:
    retyped = layout.scale.basis == "room_height" and not layout.scale.measured_walls
    return retyped or not has_own_measurement(layout)


class TypeWallLength(WallEdit):
    op: Literal["type_wall"]
    text: str
    rescale: bool = False
    """Take this length for the scale, in place of an earlier measurement."""

    def apply(self, layout: Layout, units: str) -> Layout:
        wall = self.wall_of(layout.room)
        if self.rescale or wall_sets_scale(layout, wall):
            return replace(rescale(layout, wall=wall, length=self.text, units=units), edited=True)
        measured = tuple(dict.fromkeys((*layout.scale.measured_walls, wall)))
        results, refusals = [], []
        for outline in ways_to_length(layout.room, wall, parse_length(self.text, "wall", units)):
            try:
                moved = reshaped(layout, outline, in_photo=False)
            except LayoutError as error:
                refusals.append(error)
                continue
            if len(outline.sources) == len(layout.room.floor_polygon):
                kept = {wall, *moved.scale.measured_walls}
                walls = tuple(each for each in measured if each in kept)
                results.append(replace(moved, scale=replace(moved.scale, measured_walls=walls)))
        if not results:
            raise refusals[0]
        return max(results, key=lambda each: len(each.scale.measured_walls))


class TypeRoomHeight(Edit):
    op: Literal["type_room_height"]
    text: str
    rescale: bool = False

    def apply(self, layout: Layout, units: str) -> Layout:
        if self.rescale or height_sets_scale(layout):
            return replace(rescale(layout, room_height=self.text, units=units), edited=True)
        height = parse_length(self.text, "room_height", units)
        return with_room(layout, with_room_height(layout.room, height))


class TypeCameraHeight(Edit):
    """The camera's height is the scale, so it always rescales."""

    needs_revision: ClassVar[bool] = False
    op: Literal["type_camera_height"]
    text: str

    def apply(self, layout: Layout, units: str) -> Layout:
        return replace(rescale(layout, camera_height=self.text, units=units), edited=True)


class EstimateScale(Edit):
    """From the doors and the ceiling as they now are. A measured room stays as it is."""

    op: Literal["estimate_scale"]

    def apply(self, layout: Layout, units: str) -> Layout:
        return replace(pool_scale([layout])[0], edited=True)
