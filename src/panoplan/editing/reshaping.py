"""Putting a changed room into its layout, without undoing what a person measured."""

from dataclasses import replace

from panoplan.editing.outline import Outline
from panoplan.editing.room_changes import with_outline
from panoplan.geometry.room import Room
from panoplan.layout.layout import Layout

_SAME_LENGTH = 2e-3


def with_room(layout: Layout, room: Room) -> Layout:
    """The model's confidence was in another shape, so it goes."""
    return replace(layout, room=room, confidence=None, edited=True)


def reshaped(layout: Layout, outline: Outline, in_photo: bool) -> Layout:
    """The layout on a new outline. A change made in the photo holds a measured wall's length."""
    room = with_outline(layout.room, outline, follow_photo=in_photo)
    return holding_measurement(layout, room, outline.sources, rescale=in_photo)


def holding_measurement(
    layout: Layout, room: Room, sources: tuple[int | None, ...], rescale: bool
) -> Layout:
    """The photo has no scale, so correcting the fit to it rescales to keep the one known length.

    A measured wall that ends up with another length no longer counts as measured.
    """
    old, scale = layout.room, layout.scale
    heirs = {
        sources.index(wall): float(old.wall_lengths[wall])
        for wall in scale.measured_walls
        if sources.count(wall) == 1
    }
    if rescale and scale.basis == "room_height" and not heirs:
        room = room.scaled(old.room_height / room.room_height)
    elif rescale and scale.basis == "wall_length" and len(heirs) == 1:
        ((wall, length),) = heirs.items()
        if len(sources) == len(old.floor_polygon):  # Otherwise the wall may have other ends now.
            room = room.scaled(length / room.wall_lengths[wall])
    kept = tuple(
        wall
        for wall, length in heirs.items()
        if abs(room.wall_lengths[wall] - length) < _SAME_LENGTH
    )
    return replace(with_room(layout, room), scale=replace(scale, measured_walls=kept))
