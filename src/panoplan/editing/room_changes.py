"""Giving a room a new outline or height, with its openings and marks carried along."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from panoplan.editing.openings import cut_to_wall, is_sliver, overlap, slid_onto_wall
from panoplan.editing.outline import Outline
from panoplan.editing.pointing import (
    distance_along,
    nearest_on_wall,
    nearest_wall,
    place_on_wall,
)
from panoplan.errors import LayoutError
from panoplan.geometry.frame import plan_longitude
from panoplan.geometry.polygon import cast_rays, clockwise_area, cross, edge_vectors, inward_normals
from panoplan.geometry.room import Opening, Room

_ON_THE_FLOOR = 0.02
_UNMOVED = 1e-3
_SAME_WALL = np.cos(np.radians(20))
_FAR = 0.6  # Of the distance from the camera.


def with_outline(room: Room, outline: Outline, follow_photo: bool = False) -> Room:
    """The room on a new outline, or a LayoutError if its walls would cross.

    Openings keep their size, or with `follow_photo` their place in the photo. A wall that was
    moved is no longer doubtful.
    """
    if clockwise_area(outline.polygon) <= 0:
        raise LayoutError("walls_cross", "the walls cross or touch each other")
    sources = outline.sources
    bare = Room(outline.polygon, room.camera_height, room.room_height)
    if room.contains_camera and not bare.contains_camera:
        raise LayoutError("camera_outside", "the camera must stay inside the room")
    open_walls = {wall for wall, source in enumerate(sources) if source in room.open_walls}
    doubtful = {
        wall
        for wall, source in enumerate(sources)
        if source in room.doubtful_walls and _in_line(room, source, bare, wall)
    }
    carried = (_carry(each, room, bare, sources, follow_photo) for each in room.openings)
    return replace(
        bare,
        openings=_that_fit(each for each in carried if each and each.wall not in open_walls),
        open_walls=frozenset(open_walls),
        doubtful_walls=frozenset(doubtful),
    )


def with_room_height(room: Room, height: float) -> Room:
    """The ceiling moves, and nothing else."""
    if height <= room.camera_height * 1.02:
        raise LayoutError("bad_heights", "the ceiling must be above the camera")
    cut = (cut_to_wall(each, room.wall_lengths[each.wall], height) for each in room.openings)
    return replace(room, room_height=height, openings=_that_fit(cut))


def with_floor_level(room: Room, factor: float) -> Room:
    """Only the floor line moves in the photo: all else goes `factor` times as far away."""
    camera, far = room.camera_height, room.scaled(factor)
    drop = far.camera_height - camera
    height = far.room_height - drop

    def lowered(each: Opening) -> Opening:
        bottom = 0.0 if each.bottom < _ON_THE_FLOOR else each.bottom - drop
        moved = replace(each, bottom=bottom, top=each.top - drop)
        return cut_to_wall(moved, far.wall_lengths[each.wall], height)

    openings = _that_fit(map(lowered, far.openings))
    return replace(far, camera_height=camera, room_height=height, openings=openings)


def _that_fit(openings: Iterable[Opening]) -> tuple[Opening, ...]:
    kept: list[Opening] = []
    for each in openings:
        if not is_sliver(each) and not any(overlap(each, other) for other in kept):
            kept.append(each)
    return tuple(kept)


def _in_line(old: Room, source: int, new: Room, wall: int) -> bool:
    ends = np.take(new.floor_polygon, [wall, wall + 1], axis=0, mode="wrap")
    direction = edge_vectors(old.floor_polygon)[source] / old.wall_lengths[source]
    return bool(np.abs(cross(ends - old.floor_polygon[source], direction)).max() < _UNMOVED)


def _carry(
    opening: Opening, old: Room, new: Room, sources: tuple[int | None, ...], follow_photo: bool
) -> Opening | None:
    """None if the wall that held the opening is gone."""
    middle = old.point_on_wall(opening.wall, (opening.start + opening.end) / 2)
    heirs = [wall for wall, source in enumerate(sources) if source == opening.wall]
    longitude, distance = plan_longitude(middle), np.hypot(*middle)
    if follow_photo and cast_rays(old.floor_polygon, longitude)[1] == opening.wall:
        reach, in_sight = cast_rays(new.floor_polygon, longitude)
        if abs(reach - distance) < _FAR * distance and (in_sight in heirs or not heirs):
            with suppress(LayoutError):  # The photo can't place anything on a wall seen edge-on.
                return _at_same_pixels(opening, old, new, int(in_sight))
        elif opening.kind == "passage" and reach > distance:
            return None  # The room now goes on through it.
    wall = nearest_wall(new, middle, heirs or None)
    parallel = (
        inward_normals(old.floor_polygon)[opening.wall] @ inward_normals(new.floor_polygon)[wall]
    )
    gap = np.hypot(*(nearest_on_wall(new, wall, middle) - middle))
    if not (heirs and parallel > _SAME_WALL) and gap > _FAR * distance / 2:
        return None
    start = distance_along(new, wall, middle) - opening.width / 2
    moved = replace(opening, wall=wall, start=start, end=start + opening.width)
    return slid_onto_wall(moved, new.wall_lengths[wall], new.room_height)


def _at_same_pixels(opening: Opening, old: Room, new: Room, wall: int) -> Opening:
    def seen(along: float, height: float) -> tuple[float, float]:
        ray = [*old.point_on_wall(opening.wall, along), height - old.camera_height]
        return place_on_wall(new, wall, ray)

    middle = (opening.start + opening.end) / 2
    start, end = sorted(seen(along, 0.0)[0] for along in (opening.start, opening.end))
    bottom = 0.0 if opening.bottom < _ON_THE_FLOOR else seen(middle, opening.bottom)[1]
    moved = Opening(opening.kind, wall, start, end, bottom, seen(middle, opening.top)[1])
    return cut_to_wall(moved, new.wall_lengths[wall], new.room_height)
