"""What follows from the order of a home's parts: their default names, and their floors' levels."""

import re
from dataclasses import replace

import numpy as np

from panoplan.layout.home import Home, Storey

FLOOR_THICKNESS = 0.3
"""Metres between a ceiling and the floor above, where no photo on the stairs measured it."""
_GIVEN_BY_US = re.compile(r"(Floor|Not joined)( \d+)?|")


def is_named(part: Storey) -> bool:
    """By a person."""
    return not _GIVEN_BY_US.fullmatch(part.name)


def with_parts_numbered(home: Home) -> Home:
    """Our own names follow the parts' order. A person's stay."""
    storeys, loose = _numbered(home.storeys, "Floor"), _numbered(home.loose, "Not joined")
    return replace(home, storeys=storeys, loose=loose)


def _numbered(parts: tuple[Storey, ...], word: str) -> tuple[Storey, ...]:
    return tuple(
        part if is_named(part) else replace(part, name=f"{word} {number}")
        for number, part in enumerate(parts, 1)
    )


def stacked(home: Home) -> Home:
    """Each storey on the ceiling of the one below."""
    storeys, elevation = [], 0.0
    for storey in home.storeys:
        storeys.append(replace(storey, elevation=elevation))
        heights = [room.room_height for room in storey.rooms] or [0.0]
        elevation += float(np.median(heights)) + FLOOR_THICKNESS
    return replace(home, storeys=tuple(storeys))
