"""One panorama's record in a ZInD home."""

from typing import Any

import numpy as np
from pydantic import Field, StrictBool

from panoplan.datasets.documents import Document, Pair, Positive, without_repeats
from panoplan.errors import DatasetError, LayoutWarning
from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import as_clockwise, edge_vectors, inward_normals
from panoplan.geometry.room import MAX_CORNERS, Opening, OpeningKind, Room

_MIRROR = np.array([-1.0, 1.0])
_ON_WALL = 0.05
"""Metres by which an opening may stand off its wall."""
_MAX_OPENING_POINTS = 3 * 256


class ZindLayout(Document):
    vertices: list[Pair] = Field(min_length=3, max_length=MAX_CORNERS)
    doors: list[Pair] = Field([], max_length=_MAX_OPENING_POINTS)
    windows: list[Pair] = Field([], max_length=_MAX_OPENING_POINTS)
    openings: list[Pair] = Field([], max_length=_MAX_OPENING_POINTS)
    internal: list[Any] = Field([])


class _Placement(Document):
    scale: Positive
    translation: Pair | None = None
    rotation: float | None = None
    """Degrees."""


class ZindRecord(Document):
    """Lengths are in the panorama's own unit, which is usually the camera's height."""

    image_path: str = Field(min_length=1, max_length=255, pattern=r"^[^\x00]*$")
    label: str | None = Field(None, max_length=200)
    camera_height: Positive = 1.0
    ceiling_height: Positive
    is_primary: StrictBool | None = None
    is_inside: StrictBool = True
    is_ceiling_flat: StrictBool = True
    floor_plan_transformation: _Placement | None = None

    @property
    def tags(self) -> tuple[str, ...]:
        facts = {
            "primary": self.is_primary is True,
            "secondary": self.is_primary is False,
            "camera_outside": not self.is_inside,
            "ceiling_not_flat": not self.is_ceiling_flat,
        }
        return tuple(tag for tag, holds in facts.items() if holds)


def zind_room(
    record: ZindRecord, layout: ZindLayout, metres: float
) -> tuple[Room, tuple[LayoutWarning, ...]]:
    """The room at `metres` to the unit, and notes on what the label holds beyond it."""
    vertices = without_repeats(np.array(layout.vertices))
    heights = record.camera_height * metres, record.ceiling_height * metres
    bare = Room(as_clockwise(vertices * _MIRROR * metres), *heights)
    notes = []
    if len(vertices) < len(layout.vertices):
        notes.append(LayoutWarning("repeated_corner", "A corner given twice is counted once."))
    if layout.internal:
        notes.append(LayoutWarning("islands_left_out", "Islands inside the room are left out."))
    lists: dict[OpeningKind, list[Pair]] = {
        "door": layout.doors,
        "window": layout.windows,
        "passage": layout.openings,
    }
    placed: list[Opening | None] = []
    for kind, points in lists.items():
        if len(points) % 3:
            raise DatasetError("bad_label", f"its {kind}s don't come in threes: end, end, heights")
        for triple in np.array(points).reshape(-1, 3, 2) * metres:
            heights_above_floor = triple[2] + bare.camera_height
            placed.append(_on_wall(bare, kind, triple[:2] * _MIRROR, heights_above_floor))
    if lost := placed.count(None):
        message = f"Openings that lie on none of the walls are left out: {lost}."
        notes.append(LayoutWarning("opening_left_out", message))
    return Room(bare.floor_polygon, *heights, tuple(filter(None, placed))), tuple(notes)


def _on_wall(room: Room, kind: OpeningKind, ends: Array, heights: Array) -> Opening | None:
    """An opening on the wall that holds most of it. A visible layout's walls may hold only part."""
    polygon, lengths = room.floor_polygon, room.wall_lengths
    offsets = ends[:, None] - polygon
    off_wall = np.abs((offsets * inward_normals(polygon)).sum(axis=-1)).max(axis=0)
    along = (offsets * edge_vectors(polygon)).sum(axis=-1) / lengths
    start, end = np.sort(along, axis=0).clip(0, lengths)
    held = np.where(off_wall <= _ON_WALL, end - start - off_wall, 0)
    wall = int(held.argmax())
    bottom, top = np.sort(heights).clip(0, room.room_height).tolist()
    if held[wall] < 0.01 or top - bottom < 0.01:
        return None
    return Opening(kind, wall, float(start[wall]), float(end[wall]), bottom, top)
