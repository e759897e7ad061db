"""Adding, changing and removing doors, windows and passages."""

from dataclasses import replace

import numpy as np

from panoplan.errors import LayoutError
from panoplan.geometry.room import Opening, OpeningKind, Room

SMALLEST_OPENING = 0.1
"""Metres, in width and in height."""

_USUAL_WIDTH_BOTTOM_TOP: dict[OpeningKind, tuple[float, float, float]] = {
    "door": (0.85, 0.0, 2.05),
    "window": (1.2, 0.9, 2.1),
    "passage": (1.4, 0.0, 2.1),
}


def usual_opening(kind: OpeningKind, wall: int, middle: float) -> Opening:
    width, bottom, top = _USUAL_WIDTH_BOTTOM_TOP[kind]
    return Opening(kind, wall, middle - width / 2, middle + width / 2, bottom, top)


def slid_onto_wall(opening: Opening, length: float, height: float) -> Opening:
    """The opening slid inside a wall of this size, and shrunk only if it must be."""
    width, rise = min(opening.width, length), min(opening.height, height)
    start = float(np.clip(opening.start, 0, length - width))
    bottom = float(np.clip(opening.bottom, 0, height - rise))
    return replace(opening, start=start, end=start + width, bottom=bottom, top=bottom + rise)


def cut_to_wall(opening: Opening, length: float, height: float) -> Opening:
    """The part of the opening that lies on a wall of this size; it may be empty."""
    start, end = np.clip([opening.start, opening.end], 0, length).tolist()
    bottom, top = np.clip([opening.bottom, opening.top], 0, height).tolist()
    return replace(opening, start=start, end=end, bottom=bottom, top=top)


def is_sliver(opening: Opening) -> bool:
    return min(opening.width, opening.height) < SMALLEST_OPENING


def overlap(first: Opening, second: Opening) -> bool:
    across = min(first.end, second.end) - max(first.start, second.start)
    up = min(first.top, second.top) - max(first.bottom, second.bottom)
    return first.wall == second.wall and min(across, up) > 1e-3


def put_opening(room: Room, opening: Opening, index: int | None = None) -> Room:
    """Adds an opening, or puts it in place of the one at `index`."""
    index = len(room.openings) if index is None else index
    before, after = room.openings[:index], room.openings[index + 1 :]
    if opening.wall in room.open_walls:
        raise LayoutError("bad_opening", f"an open edge has no wall to hold a {opening.kind}")
    if is_sliver(opening):
        raise LayoutError("bad_opening", f"the {opening.kind} would be too small")
    for other in before + after:
        if overlap(opening, other):
            raise LayoutError("bad_opening", f"the {opening.kind} would overlap a {other.kind}")
    return replace(room, openings=(*before, opening, *after))


def remove_opening(room: Room, index: int) -> Room:
    return replace(room, openings=room.openings[:index] + room.openings[index + 1 :])


def set_wall_open(room: Room, wall: int, is_open: bool) -> Room:
    """An open edge has no wall, so its openings go with it."""
    if not is_open:
        return replace(room, open_walls=room.open_walls - {wall})
    openings = tuple(each for each in room.openings if each.wall != wall)
    return replace(room, open_walls=room.open_walls | {wall}, openings=openings)
