"""The names and sentences that a home's drawings, tables and models share."""

import statistics
from dataclasses import replace

import numpy as np

from panoplan.geometry.room import Opening, Wall
from panoplan.layout.home import Home, HomeRoom, Storey
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import (
    UNRELIABLE_VOLUME,
    area_text,
    cautions,
    is_precise,
    length_text,
    printable,
    scale_note,
    wall_status,
)
from panoplan.layout.spreading import is_lone_room

NOT_JOINED = "Not joined"
TAPED_MARK = "*"
TAPED_NOTE = f"{TAPED_MARK} This wall's length was taped."

_TYPE_NAMES = {"living": "Living room", "dining": "Dining room"}
_OPENING_LETTERS = {"door": "D", "window": "WN", "passage": "P"}


def room_name(room: Layout) -> str:
    """Its name, or else its type; empty if it has neither."""
    kind = room.type or ""
    return printable(room.name) or _TYPE_NAMES.get(kind, kind.capitalize())


def numbered_name(home: Home, room: HomeRoom) -> str:
    """With its id, as `R2 Kitchen`, since rooms may share a name. A lone room needs none."""
    if is_lone_room(home):
        return room_name(room)
    return f"R{room.id} {room_name(room)}".strip()


def part_name(home: Home, part: Storey) -> str:
    if part in home.loose:
        return NOT_JOINED
    return printable(part.name) or f"Storey {home.storeys.index(part) + 1}"


def home_name(home: Home) -> str:
    return room_name(home.rooms[0]) if is_lone_room(home) else printable(home.name)


def wall_name(wall: Wall) -> str:
    return f"W{wall.id}"


def opening_name(opening: Opening) -> str:
    return f"{_OPENING_LETTERS[opening.kind]}{opening.id}"


def walls_as_seen(part: Storey, room: HomeRoom) -> tuple[Wall, ...]:
    """A room's walls, each `seen` if any photo taken in the room shows it."""
    views = [
        room.walls if photo.position == (0, 0) else photo.sees(room.room).walls
        for photo in part.photos
        if photo.room == room.id
    ]
    return tuple(
        replace(wall, seen=any(view[wall.index].seen for view in views)) for wall in room.walls
    )


def wall_note(room: Layout, wall: Wall) -> str:
    """How the wall is known."""
    return wall_status(wall) + ", taped" * (wall.index in room.taped_walls)


def size_text(room: Layout, units: str) -> str:
    """Its length by its width, as `4.33 × 3.66 m`. They are marked `max` if it is no rectangle."""
    sides = np.ptp(room.room.turned(-room.room.direction).floor_polygon, axis=0)
    long, short = (length_text(room, side, units) for side in sorted(sides, reverse=True))
    return f"{long.removesuffix(' m')} × {short}" + " max" * int(room.area < 0.9 * sides.prod())


def rough_area_text(room: Layout, square_metres: float, units: str) -> str:
    """An area at the room's scale, with `≈` unless that was measured."""
    return ("" if is_precise(room) else "≈ ") + area_text(room, square_metres, units)


def home_scale_note(home: Home, units: str) -> str:
    """A room height that it quotes is the one that was typed, or else the commonest."""
    usual = statistics.mode(room.room_height for room in home.rooms)

    def rank(room: HomeRoom) -> tuple[bool, bool]:
        typed = any(known.of == "room_height" for known in room.measurements)
        return typed, room.room_height == usual

    return scale_note(max(home.rooms, key=rank), units)


def home_cautions(home: Home, with_volumes: bool = True) -> list[str]:
    """The home's warnings, then each of its rooms' once, with the rooms that it is about.

    Where no volumes are given, a room that a person has checked needs no warning about its own.
    """
    if is_lone_room(home):
        return cautions(home.rooms[0])
    about: dict[str, list[str]] = {}
    for room in home.rooms:
        others = tuple(note for note in room.warnings if note.code not in UNRELIABLE_VOLUME)
        is_settled = room.checked and not with_volumes
        for caution in cautions(replace(room, warnings=others) if is_settled else room):
            about.setdefault(caution, []).append(room_name(room) or f"Room {room.id}")
    own = filter(None, (printable(warning.message) for warning in home.warnings))
    return [
        *(message[0].upper() + message[1:] for message in own),
        *(f"{', '.join(names)}: {caution}" for caution, names in about.items()),
    ]


def warning_codes(home: Home) -> list[str]:
    warnings = [*home.warnings, *(warning for room in home.rooms for warning in room.warnings)]
    return list(dict.fromkeys(printable(warning.code) for warning in warnings))


def description(home: Home, units: str) -> str:
    """The scale and all the warnings, for a file's metadata."""
    codes = warning_codes(home)
    listed = [f"Warnings: {', '.join(codes)}."] if codes else []
    return " ".join([home_scale_note(home, units), *home_cautions(home), *listed])
