"""Edits that are possible, but more likely a slip of the hand than meant."""

import numpy as np

from panoplan.geometry.frame import plan_longitude, wrap_angle
from panoplan.geometry.room import Room
from panoplan.geometry.units import Length, format_area, format_length, suggest_unit
from panoplan.layout.measurements import Measurement

# How many times larger or smaller a thing may become without a question.
_RESCALED = 1.5
_MOVED = 1.3
_DRAGGED_AREA = 2.5
_SMALL_STEP = 0.4
"""Metres: a typed length this near to the room's own is never doubted."""
_SKEW = np.radians(6)


def typing_slips(
    typed: Length, known: Measurement, room: Room, rescales: bool, units: str
) -> tuple[str, ...]:
    """A typed length that is far from what the room has."""
    now = known.in_room(room) or known.metres
    limit = _RESCALED if rescales else _MOVED
    near = not rescales and abs(known.metres - now) < _SMALL_STEP
    if near or not _is_far(known.metres, now, limit):
        return ()
    slip = (
        f"{format_length(known.metres, units)} is far from the {format_length(now, units)} "
        f"that {known.title(room)} has now"
    )
    return (f"{slip}{suggest_unit(str(typed).strip(), now / limit, now * limit, units)}.",)


def skewing_slips(old: Room, new: Room) -> tuple[str, ...]:
    """Measured lengths that fit together only in a crooked room."""
    before, after = (plan_longitude(room.edges) for room in (old, new))
    turns = np.abs(wrap_angle(after - before))
    if turns.max() <= _SKEW:
        return ()
    wall, degrees = new.wall_ids[int(turns.argmax())], np.degrees(turns.max())
    return (f"To fit all the measured walls, wall W{wall} would turn by {degrees:.0f}°.",)


def dragging_slips(old: Room, new: Room, units: str) -> tuple[str, ...]:
    """Near the horizon a few pixels are many metres."""
    slips = []
    rescaled = _is_far(new.camera_height, old.camera_height, _RESCALED)
    if rescaled or new.area > _DRAGGED_AREA * old.area:
        before, after = (format_area(room.area, units) for room in (old, new))
        slips.append(f"The floor would go from {before} to {after}.")
    if _is_far(new.room_height, old.room_height, _RESCALED):
        before, after = (format_length(room.room_height, units) for room in (old, new))
        slips.append(f"The ceiling's height would go from {before} to {after}.")
    return tuple(slips)


def _is_far(value: float, other: float, limit: float) -> bool:
    return not 1 / limit <= value / other <= limit
