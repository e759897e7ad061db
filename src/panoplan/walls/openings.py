"""Puts the doors, windows and passages that the network saw onto the fitted walls."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from panoplan.geometry.frame import Array, column_longitudes, height_at, plan_points
from panoplan.geometry.polygon import cast_rays, cross, edge_vectors
from panoplan.geometry.room import OPENING_KINDS, Leaf, Opening, Room
from panoplan.walls.evidence import LEAF_KINDS, SWINGS, Evidence, LeafEvidence, OpeningEvidence

# Lengths are in camera heights, since the scale is not known yet.
NARROWEST = 0.18
LOWEST = 0.12
FEWEST_COLUMNS = 2
EDGE_CHANCE = 0.35
SURE_CHANCE = 0.55
"""An opening reaches as far as `EDGE_CHANCE`, and counts if some column of it reaches this."""
DISTINCT_KIND = 0.9
SLIMMEST_DOOR = 0.24
"""Width over height: half a metre for a usual door. A slimmer one is a cupboard's, or a sliver."""
SHORTEST_DOOR = 0.5
"""As a share of the room's height, unless the door is taller than the camera."""
SURE_LEAF = 0.6
SURE_SWING = 0.8


def _spans(labels: Array) -> list[Array]:
    """The columns of each run of one non-zero label, joined across the seam."""
    changes = np.flatnonzero(labels != np.roll(labels, 1))
    order = np.roll(np.arange(len(labels)), -changes[0] if len(changes) else 0)
    runs = groupby(order, key=labels.__getitem__)
    return [np.array(list(columns)) for label, columns in runs if label]


def _split_by_kind(columns: Array, seen: OpeningEvidence) -> list[Array]:
    """Parts a window from a door beside it, unless the network merely wavers between the two."""
    window = seen.kinds[1 + OPENING_KINDS.index("window"), columns] / (1 - seen.kinds[0, columns])
    cuts = np.flatnonzero(np.diff(window > 0.5)) + 1
    distinct = all(abs(part.mean() - 0.5) > DISTINCT_KIND - 0.5 for part in np.split(window, cuts))
    return np.split(columns, cuts) if distinct else [columns]


def _leaf(seen: LeafEvidence, columns: Array) -> Leaf | None:
    """How a door opens, as far as that can be seen."""
    kinds, swings = (chances[1:, columns].mean(axis=1) for chances in (seen.kinds, seen.swings))
    if kinds.max() < SURE_LEAF:
        return None
    leaf = Leaf(LEAF_KINDS[kinds.argmax()])
    if leaf.kind == "sliding" or swings.max() < SURE_SWING:
        return leaf
    opens = SWINGS[swings.argmax()]
    if leaf.kind == "double":
        return replace(leaf, opens=opens)
    on_right = seen.hinge[columns].mean()
    if max(on_right, 1 - on_right) < SURE_SWING:
        return leaf
    return replace(leaf, hinge="end" if on_right > 0.5 else "start", opens=opens)


def _is_plausible(opening: Opening, room: Room) -> bool:
    if min(opening.width / NARROWEST, opening.height / LOWEST) < room.camera_height:
        return False
    tall = opening.top >= min(SHORTEST_DOOR * room.room_height, 1.3 * room.camera_height)
    wide = opening.width >= SLIMMEST_DOOR * min(opening.top, 2 * room.camera_height)
    return opening.kind == "window" or (tall and wide)


def _opening(
    room: Room, evidence: Evidence, columns: Array, wall: int, distances: Array
) -> Opening | None:
    seen = evidence.openings
    assert seen is not None
    chances = seen.kinds[1:, columns]
    if chances.sum(axis=0).max() < SURE_CHANCE:
        return None
    kind = OPENING_KINDS[int(chances.sum(axis=1).argmax())]
    longitudes = column_longitudes(len(seen.top))
    half_column = np.pi / len(longitudes)
    rays = plan_points(longitudes[columns[[0, -1]]] + [-half_column, half_column])
    shares = cross(room.floor_polygon[wall], rays) / cross(
        rays, edge_vectors(room.floor_polygon)[wall]
    )
    start, end = shares.clip(0, 1) * room.wall_lengths[wall]
    rises = np.median(height_at(np.array([seen.bottom, seen.top])[:, columns], distances), axis=1)
    bottom, top = (rises + room.camera_height).clip(0, room.room_height)
    bottom = bottom if kind == "window" else 0.0
    leaf = _leaf(evidence.leaves, columns) if kind == "door" and evidence.leaves else None
    opening = Opening(kind, wall, float(start), float(end), float(bottom), float(top), leaf)
    return opening if len(columns) >= FEWEST_COLUMNS and _is_plausible(opening, room) else None


def with_openings(room: Room, evidence: Evidence) -> Room:
    """The room, which is in the evidence's frame, with the openings that the evidence shows."""
    seen = evidence.openings
    if seen is None or not room.contains_camera:
        return room
    distances, walls = cast_rays(room.floor_polygon, evidence.longitudes)
    found = (
        _opening(room, evidence, columns, int(walls[columns[0]]), distances[columns])
        for span in _spans(np.where(1 - seen.kinds[0] > EDGE_CHANCE, 1 + walls, 0))
        for columns in _split_by_kind(span, seen)
    )
    openings = sorted(filter(None, found), key=lambda each: (each.wall, each.start))
    return replace(room, openings=tuple(openings))
