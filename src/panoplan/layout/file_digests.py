"""Digests in a layout file, which show what a person changed in a text editor.

Numbers count to a tenth of a millimetre, so that a program that rewrites them is no editor.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, replace

from panoplan.geometry.room import Room
from panoplan.layout.home import Home
from panoplan.layout.layout import Change, Layout
from panoplan.layout.measurements import Measurable, Measurement, with_measurement

_HEIGHTS: tuple[Measurable, ...] = ("camera_height", "room_height")
_CHANGES: dict[str, Change] = {"outline": "outline", "notes": "notes"}


def whole_digest(room: Room, name: str | None) -> str:
    """Files that users hold depend on this formula, so it never changes."""
    numbers = [*room.floor_polygon.ravel(), room.camera_height, room.room_height]
    for opening in room.openings:
        numbers += [opening.wall, opening.start, opening.end, opening.bottom, opening.top]
    kinds = [opening.kind for opening in room.openings]
    return _digest([_rounded(numbers), kinds, sorted(map(int, room.open_walls)), name])


def arrangement_digest(home: Home) -> str:
    """Of which rooms and photos each part holds, and where the photos stand."""
    parts = [
        [
            part.name,
            [room.id for room in part.rooms],
            [[photo.name, *_rounded([*photo.position, photo.heading])] for photo in part.photos],
        ]
        for part in home.parts
    ]
    return _digest([len(home.storeys), parts])


def part_digests(layout: Layout) -> dict[str, str]:
    room = layout.room
    details = [
        sorted(map(int, room.open_walls)),
        [
            [hole.kind, hole.leaf and astuple(hole.leaf), *_rounded(astuple(hole)[1:6])]
            for hole in room.openings
        ],
        [[fixture.kind, *_rounded(fixture.corners.ravel())] for fixture in room.fixtures],
    ]
    return {
        "outline": _digest(_rounded(room.floor_polygon.ravel())),
        "details": _digest(details),
        "notes": _digest([layout.name, layout.type]),
        **{height: _digest(_rounded([getattr(room, height)])) for height in _HEIGHTS},
    }


def with_changes_by_hand(
    layout: Layout, whole: str | None, parts: Mapping[str, str], written_ceiling: float | None
) -> Layout:
    """The layout, marked with whatever differs from the digests that its file was written with.

    A file with no `parts` shows a new ceiling only against the one that its volume implies.
    """
    if not parts:
        if whole in (None, whole_digest(layout.room, layout.name)):
            return layout
        named = whole == whole_digest(layout.room, None)
        if named:
            return layout.changed("notes")
        if written_ceiling and abs(written_ceiling - layout.room_height) > 1e-3:
            layout = _with_typed(layout, "room_height")
        return layout.changed("outline", "details")
    for part, digest in part_digests(layout).items():
        if parts.get(part, digest) != digest:
            layout = layout.changed(_CHANGES.get(part, "details"))
            if part in _HEIGHTS:
                layout = _with_typed(layout, part)
    return layout


def _with_typed(layout: Layout, height: Measurable) -> Layout:
    typed = Measurement(height, getattr(layout.room, height))
    return replace(layout, measurements=with_measurement(layout.measurements, typed))


def _rounded(numbers: Iterable[float]) -> list[int]:
    return [round(float(number) * 1e4) for number in numbers]


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]
