"""Turning a home square to the page, and laying its parts side by side."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from panoplan.geometry.frame import Array, plan_longitude
from panoplan.geometry.polygon import dominant_direction, edge_vectors
from panoplan.layout.home import Home, Storey

_CLEARANCE = 2.5  # Metres between parts, which leaves room for their walls and labels.


def is_lone_room(home: Home) -> bool:
    """Whether this is one photo's room with the camera at the origin, as `Home.of` makes it."""
    positions = [tuple(photo.position) for photo in home.photos]
    return len(home.rooms) == 1 and not home.loose and positions == [(0, 0)]


def squaring_turn(parts: Iterable[Storey]) -> float:
    """The least turn, in degrees clockwise, that puts the parts' main walls along the axes."""
    edges = [edge_vectors(room.floor_polygon) for part in parts for room in part.rooms]
    if not edges:
        return 0.0
    joined = np.concatenate(edges)
    return -math.degrees(dominant_direction(plan_longitude(joined), np.hypot(*joined.T)))


def turned(home: Home, degrees: float) -> Home:
    """Every part turned clockwise about its origin, and north with them."""
    return replace(
        home,
        storeys=tuple(storey.moved(degrees, (0, 0)) for storey in home.storeys),
        loose=tuple(part.moved(degrees, (0, 0)) for part in home.loose),
        north=None if home.north is None else (home.north + degrees) % 360,
    )


def squared(home: Home) -> Home:
    """The storeys turned together, so that they still stack, and each loose part by itself."""
    loose = tuple(part.moved(squaring_turn([part]), (0, 0)) for part in home.loose)
    return replace(turned(replace(home, loose=()), squaring_turn(home.storeys)), loose=loose)


def floor_bounds(parts: Iterable[Storey]) -> Array:
    """[[left, bottom], [right, top]] of the parts' rooms; all zero if they have none."""
    polygons = [room.floor_polygon for part in parts for room in part.rooms]
    corners = np.concatenate(polygons or [np.zeros((1, 2))])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def beside(fixed: Sequence[Storey], parts: Iterable[Storey]) -> tuple[Storey, ...]:
    """The parts in a row to the right of the `fixed` ones, level with their top."""
    right, top = floor_bounds(fixed)[1]
    row = []
    for part in parts:
        low, high = floor_bounds([part])
        row.append(part.moved(0, (right + _CLEARANCE - low[0], top - high[1])))
        right += _CLEARANCE + high[0] - low[0]
    return tuple(row)


def with_loose_beside(home: Home) -> Home:
    """The home in one frame: its loose parts stand clear of it, on the lowest floor's level."""
    loose = (replace(part, elevation=0.0) for part in home.loose)
    return replace(home, loose=beside(home.storeys, loose))
