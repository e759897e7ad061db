"""Adding, changing and removing doors, windows and passages."""

from collections.abc import Sequence
from dataclasses import replace

from panoplan.errors import LayoutError
from panoplan.geometry.room import Opening, OpeningKind, Room

SMALLEST_OPENING = 0.1
"""Metres, in width and in height."""

_SLACK = 1e-6
_USUAL_WIDTH_BOTTOM_TOP: dict[OpeningKind, tuple[float, float, float]] = {
    "door": (0.85, 0.0, 2.05),
    "window": (1.2, 0.9, 2.1),
    "passage": (1.4, 0.0, 2.1),
}


def usual_opening(kind: OpeningKind, wall: int, middle: float) -> Opening:
    width, bottom, top = _USUAL_WIDTH_BOTTOM_TOP[kind]
    return Opening(kind, wall, middle - width / 2, middle + width / 2, bottom, top)


def slid_along_wall(opening: Opening, room: Room) -> Opening:
    """The opening slid sideways onto its wall, and cut only where it must be."""
    length = float(room.wall_lengths[opening.wall])
    start = max(min(opening.start, length - opening.width), 0.0)
    return cut_to_wall(replace(opening, start=start, end=start + opening.width), room)


def cut_to_wall(opening: Opening, room: Room) -> Opening:
    """The part of the opening that lies on its wall; it may be empty."""
    length = float(room.wall_lengths[opening.wall])
    start, end = (min(max(along, 0.0), length) for along in (opening.start, opening.end))
    bottom, top = (min(max(up, 0.0), room.room_height) for up in (opening.bottom, opening.top))
    return replace(opening, start=start, end=end, bottom=bottom, top=top)


def fits_wall(opening: Opening, room: Room) -> bool:
    beyond = opening.end - room.wall_lengths[opening.wall], opening.top - room.room_height
    return max(-opening.start, -opening.bottom, *beyond) <= _SLACK


def is_sliver(opening: Opening) -> bool:
    return min(opening.width, opening.height) < SMALLEST_OPENING - _SLACK


def whole_openings(room: Room) -> list[Opening]:
    """Each opening as it was before it was cut or shifted; then those that are hidden."""
    count = len(room.floor_polygon)
    uncut = {opening.id: opening for opening in room.uncut_openings if opening.wall < count}
    shown = [uncut.pop(opening.id, opening) for opening in room.openings]
    return [*shown, *uncut.values()]


def with_openings_fitted(room: Room, whole: Sequence[Opening]) -> Room:
    """The room with as much of these openings as its walls hold. It remembers the rest."""
    fitted: dict[int, Opening] = {}
    by_wall: dict[int, list[Opening]] = {}
    for opening in sorted(whole, key=lambda opening: not fits_wall(opening, room)):
        if opening.wall in room.open_walls:
            continue
        ways = [opening]
        if not fits_wall(opening, room):
            # One that lies wholly past the wall's end has no place on what is left.
            cut = cut_to_wall(opening, room)
            ways = [] if is_sliver(cut) else [slid_along_wall(opening, room), cut]
        beside = by_wall.setdefault(opening.wall, [])
        for way in ways:
            if not any(map(way.overlaps, beside)) or way in room.openings:
                fitted[opening.id] = way
                beside.append(way)
                break
    return replace(
        room,
        openings=tuple(fitted[opening.id] for opening in whole if opening.id in fitted),
        uncut_openings=tuple(opening for opening in whole if fitted.get(opening.id) is not opening),
    )


def put_opening(room: Room, opening: Opening) -> Room:
    """Adds an opening, or puts it in place of the one with its id."""
    if opening.wall in room.open_walls:
        raise LayoutError("bad_opening", f"an open edge has no wall to hold a {opening.kind}")
    if is_sliver(opening):
        raise LayoutError("bad_opening", f"the {opening.kind} would be too small")
    for other in room.openings:
        if other.id != opening.id and opening.overlaps(other):
            raise LayoutError("bad_opening", f"the {opening.kind} would overlap a {other.kind}")
    openings = {old.id: old for old in room.openings} | {opening.id: opening}
    uncut = tuple(old for old in room.uncut_openings if old.id != opening.id)
    return replace(room, openings=tuple(openings.values()), uncut_openings=uncut)


def remove_opening(room: Room, opening_id: int) -> Room:
    return replace(
        room,
        openings=tuple(old for old in room.openings if old.id != opening_id),
        uncut_openings=tuple(old for old in room.uncut_openings if old.id != opening_id),
    )


def set_wall_open(room: Room, wall: int, is_open: bool) -> Room:
    """An open edge has no wall, so its openings are hidden until it has one again."""
    open_walls = room.open_walls | {wall} if is_open else room.open_walls - {wall}
    return with_openings_fitted(replace(room, open_walls=open_walls), whole_openings(room))
