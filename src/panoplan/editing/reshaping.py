"""Putting a changed room into its layout."""

from dataclasses import replace

import numpy as np

from panoplan.editing.outline import Outline
from panoplan.editing.room_changes import UNMOVED, in_line, with_outline
from panoplan.geometry.room import Room
from panoplan.layout.rescaling import AnyLayout


def with_shape(layout: AnyLayout, room: Room) -> AnyLayout:
    """The model's confidence was in another shape, so it goes, unless the shape is the same."""
    old = layout.room
    same_area = abs(old.area - room.area) < UNMOVED * old.perimeter  # The quick test first.
    same_floor = same_area and old.shape.hausdorff_distance(room.shape) < UNMOVED
    if not same_floor or abs(old.room_height - room.room_height) >= UNMOVED:
        return layout.changed("outline", room=room, confidence=None)
    if old.wall_ids == room.wall_ids and _same_corners(old, room):
        return layout
    return layout.changed("details", room=room)


def reshaped(layout: AnyLayout, outline: Outline, follow_photo: bool = False) -> AnyLayout:
    """The layout on a new outline. A wall that moves is not in doubt again after unchecking."""
    old = layout.room
    room = with_outline(old, outline, follow_photo)
    settled = tuple(
        room.wall_ids[wall]
        for wall, source in enumerate(outline.sources)
        if source is not None and old.wall_ids[source] in layout.settled.walls
        if in_line(old, source, room.floor_polygon, wall)
    )
    changed = with_shape(layout, room)
    if changed is layout:
        return layout
    return replace(changed, settled=replace(layout.settled, walls=settled))


def adjusted(layout: AnyLayout, outline: Outline, follow_photo: bool = False) -> AnyLayout:
    """As `reshaped`, when no one wall was aimed at: each stays as doubtful as it was."""
    room = with_outline(layout.room, outline, follow_photo)
    return with_shape(layout, replace(room, doubtful_walls=layout.room.doubtful_walls))


def _same_corners(old: Room, new: Room) -> bool:
    return bool(np.abs(old.floor_polygon - new.floor_polygon).max() < UNMOVED)
