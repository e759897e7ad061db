"""One known length fixes the scale of a whole layout."""

from dataclasses import replace

from panoplan.errors import LayoutError, LengthError
from panoplan.geometry.units import PLAUSIBLE_METRES, Length, parse_length
from panoplan.layout.layout import Layout, Scale


def rescale(
    layout: Layout,
    *,
    camera_height: Length | None = None,
    room_height: Length | None = None,
    wall: int | None = None,
    length: Length | None = None,
    units: str = "metric",
) -> Layout:
    """The layout at the scale that one measurement gives: a height, or a `wall`'s `length`.

    Given both heights, the camera's fixes the scale and the ceiling moves to the room's.
    """
    room = layout.room
    any_height = camera_height is not None or room_height is not None
    if (wall is None) != (length is None) or any_height == (wall is not None):
        message = "give camera_height, room_height or both, or else a wall and its length"
        raise LengthError("no_single_length", message)
    if wall is not None and length is not None:
        if not 0 <= wall < len(room.wall_lengths):
            raise LayoutError("no_such_wall", f"the room has no wall with index {wall}")
        factor = parse_length(length, "wall", units) / float(room.wall_lengths[wall])
        _check_camera(room.camera_height * factor, length)
        scale = Scale("measured", "wall_length", measured_walls=(wall,))
        return replace(layout, room=room.scaled(factor), scale=scale)
    if camera_height is not None:
        room = room.at_camera_height(parse_length(camera_height, "camera_height", units))
    if room_height is not None:
        height = parse_length(room_height, "room_height", units)
        if camera_height is None:
            room = room.scaled(height / room.room_height)
            _check_camera(room.camera_height, room_height)
        elif height <= room.camera_height:
            message = f"the room height ({room_height}) must exceed the camera's ({camera_height})"
            raise LengthError("absurd_length", message)
        kept = (replace(it, top=min(it.top, height)) for it in room.openings if it.bottom < height)
        room = replace(room, room_height=height, openings=tuple(kept))
    scale = Scale("measured", "room_height" if camera_height is None else "camera_height")
    return replace(layout, room=room, scale=scale)


def _check_camera(camera_height: float, typed: Length) -> None:
    """A length can be fine in itself and absurd for this room, as with the wrong wall or unit."""
    low, high = PLAUSIBLE_METRES["camera_height"]
    # Twice the range that may be typed: tall halls are shot from poles and balconies.
    if not low / 2 <= camera_height <= high * 2:
        message = (
            f"{typed} would put the camera {camera_height:.3g} m above the floor; "
            "check the unit, and what was measured"
        )
        raise LengthError("absurd_length", message)
