"""Typed lengths. The first one sets the scale; a later one moves its own wall or the ceiling."""

from dataclasses import replace
from typing import ClassVar, Literal

from panoplan.errors import LayoutError
from panoplan.formats.record import LayoutRecord
from panoplan.formats.rescaling import rescale
from panoplan.geometry.editing import with_room_height
from panoplan.geometry.editing_outline import ways_to_length
from panoplan.geometry.units import parse_length
from panoplan.inference.scale import pool_scale
from panoplan.viewer.pointer import Edit
from panoplan.viewer.reshaping import reshaped, with_room
from panoplan.viewer.shape_edits import WallEdit
from panoplan.viewer.tripod import has_own_measurement


def wall_sets_scale(record: LayoutRecord, wall: int) -> bool:
    """Typing the one measured length again corrects it, so that rescales too."""
    scale = record.scale
    retyped = scale.basis == "wall_length" and scale.measured_walls == (wall,)
    return retyped or not has_own_measurement(record)


def height_sets_scale(record: LayoutRecord) -> bool:
    retyped = record.scale.basis == "room_height" and not record.scale.measured_walls
    return retyped or not has_own_measurement(record)


class TypeWallLength(WallEdit):
    op: Literal["type_wall"]
    text: str
    rescale: bool = False
    """Take this length for the scale, in place of an earlier measurement."""

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        wall = self.wall_of(record.room)
        if self.rescale or wall_sets_scale(record, wall):
            return replace(rescale(record, wall=wall, length=self.text, units=units), edited=True)
        measured = tuple(dict.fromkeys((*record.scale.measured_walls, wall)))
        results, refusals = [], []
        for outline in ways_to_length(record.room, wall, parse_length(self.text, "wall", units)):
            try:
                moved = reshaped(record, outline, in_photo=False)
            except LayoutError as error:
                refusals.append(error)
                continue
            if len(outline.sources) == len(record.room.floor_polygon):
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

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        if self.rescale or height_sets_scale(record):
            return replace(rescale(record, room_height=self.text, units=units), edited=True)
        height = parse_length(self.text, "room_height", units)
        return with_room(record, with_room_height(record.room, height))


class TypeCameraHeight(Edit):
    """The camera's height is the scale, so it always rescales."""

    needs_revision: ClassVar[bool] = False
    op: Literal["type_camera_height"]
    text: str

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        return replace(rescale(record, camera_height=self.text, units=units), edited=True)


class EstimateScale(Edit):
    """From the doors and the ceiling as they now are. A measured room stays as it is."""

    op: Literal["estimate_scale"]

    def apply(self, record: LayoutRecord, units: str) -> LayoutRecord:
        return replace(pool_scale([record])[0], edited=True)
