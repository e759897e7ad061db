"""A room's edges as the curves that they make in its photo."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.room import Opening, Room
from panoplan.geometry.sight import in_sight

LINE_COLOURS = {
    "wall": (0, 230, 140),
    "corner": (0, 230, 140),
    "doubtful": (255, 176, 32),
    "open": (255, 255, 255),
    "door": (255, 92, 122),
    "window": (56, 182, 255),
    "passage": (196, 140, 255),
}


@dataclass(frozen=True, eq=False)
class Outline:
    kind: str
    """wall, doubtful, open, corner, or an opening's kind."""
    points: Array
    """(N, 3) in the layout's frame, close enough in angle to be joined by straight lines."""
    visible: Array
    """(N,): False where a nearer wall is in the way."""


def wall_corners(room: Room, wall: int) -> Array:
    """(4, 3), clockwise from the top left as seen from inside."""
    return _rectangle(room, wall, 0, float(room.wall_lengths[wall]), 0, room.room_height)


def opening_corners(room: Room, opening: Opening) -> Array:
    """(4, 3), clockwise from the top left as seen from inside."""
    return _rectangle(room, opening.wall, opening.start, opening.end, opening.bottom, opening.top)


def trace(corners: Array, step: float) -> Array:
    """Points along the straight lines through `corners`, at most `step` radians apart."""
    pieces = []
    for start, end in pairwise(corners):
        near, far = math.hypot(*start), math.hypot(*end)
        angle = math.acos(max(-1.0, min(1.0, start @ end / (near * far))))
        turns = np.linspace(0, angle, math.ceil(angle / step), endpoint=False)[:, None]
        # The sine rule gives the share of the line that each equal turn has passed.
        before, after = near * np.sin(turns), far * np.sin(angle - turns)
        pieces.append(start + (end - start) * before / np.maximum(before + after, 1e-12))
    return np.concatenate([*pieces, corners[-1:]])


def room_outlines(room: Room, step: float) -> list[Outline]:
    """Each wall's ceiling and floor line, the upright at each corner, and each opening."""
    paths: list[tuple[str, Array]] = []
    for wall in room.walls:
        corners = wall_corners(room, wall.index)
        kind = "open" if wall.open else "doubtful" if wall.doubtful else "wall"
        paths += [(kind, corners[:2]), (kind, corners[2:])]
        # A traced outline has a corner in every column, and no upright to speak of.
        if len(room.walls) <= 64:
            paths.append(("corner", corners[[0, 3]]))
    for each in room.openings:
        if each.wall not in room.open_walls:
            paths.append((each.kind, opening_corners(room, each)[[0, 1, 2, 3, 0]]))
    traced = [trace(corners, step) for _, corners in paths]
    visible = in_sight(room, np.concatenate(traced)[:, :2])
    parts = np.split(visible, np.cumsum([len(points) for points in traced])[:-1])
    return [Outline(path[0], *each) for path, *each in zip(paths, traced, parts, strict=True)]


def _rectangle(room: Room, wall: int, start: float, end: float, bottom: float, top: float) -> Array:
    left, right = room.point_on_wall(wall, start), room.point_on_wall(wall, end)
    low, high = bottom - room.camera_height, top - room.camera_height
    return np.array([[*left, high], [*right, high], [*right, low], [*left, low]])
