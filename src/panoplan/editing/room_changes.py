"""Giving a room a new outline or height, with its ids, openings and marks carried along."""

import itertools
from contextlib import suppress
from dataclasses import replace

import numpy as np

from panoplan.editing.openings import whole_openings, with_openings_fitted
from panoplan.editing.outline import Outline
from panoplan.editing.pointing import (
    distance_along,
    nearest_on_wall,
    nearest_wall,
    place_on_wall,
)
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, plan_longitude
from panoplan.geometry.polygon import cast_rays, clockwise_area, cross, inward_normals
from panoplan.geometry.room import Opening, Room

ON_THE_FLOOR = 0.02
UNMOVED = 1e-3
_SAME_WALL = np.cos(np.radians(20))
_FAR = 1.6
"""A wall that ends up this many times further from the camera, or nearer, is another wall."""
_OFF_ITS_WALL = 0.3
"""Of its distance from the camera: an opening that no wall is this near to is gone."""


def with_outline(room: Room, outline: Outline, follow_photo: bool = False) -> Room:
    """The room on a new outline, or a LayoutError if its walls would cross.

    Openings keep their size, or with `follow_photo` their place in the photo. A wall that was
    moved is no longer doubtful.
    """
    if clockwise_area(outline.polygon) <= 0:
        raise LayoutError("walls_cross", "the walls cross or touch each other")
    sources = outline.sources
    bare = Room(
        outline.polygon,
        room.camera_height,
        room.room_height,
        open_walls=frozenset(wall for wall, old in enumerate(sources) if old in room.open_walls),
        doubtful_walls=frozenset(
            wall
            for wall, old in enumerate(sources)
            if old in room.doubtful_walls and in_line(room, old, outline.polygon, wall)
        ),
        fixtures=room.fixtures,
        wall_ids=_wall_ids(room, outline),
        last_ids=room.last_ids,
    )
    carried = (_carry(whole, room, bare, sources, follow_photo) for whole in whole_openings(room))
    return with_openings_fitted(bare, list(filter(None, carried)))


def with_room_height(room: Room, height: float) -> Room:
    """The ceiling moves, and nothing else."""
    if height <= room.camera_height * 1.02:
        raise LayoutError("bad_heights", "the ceiling must be above the camera")
    bare = replace(room, room_height=height, openings=())
    return with_openings_fitted(bare, whole_openings(room))


def with_floor_level(room: Room, factor: float) -> Room:
    """Only the floor line moves in the photo: all else goes `factor` times as far away."""
    far = room.scaled(factor)
    drop = far.camera_height - room.camera_height

    def lowered(opening: Opening) -> Opening:
        bottom = 0.0 if abs(opening.bottom) < ON_THE_FLOOR else opening.bottom - drop
        return replace(opening, bottom=bottom, top=opening.top - drop)

    height = far.room_height - drop
    bare = replace(far, camera_height=room.camera_height, room_height=height, openings=())
    return with_openings_fitted(bare, list(map(lowered, whole_openings(far))))


def in_line(old: Room, source: int, polygon: Array, wall: int) -> bool:
    """Whether a wall of `polygon` lies on the line of the old room's wall `source`."""
    ends = np.take(polygon, [wall, wall + 1], axis=0, mode="wrap")
    direction = old.edges[source] / old.wall_lengths[source]
    return bool(np.abs(cross(ends - old.floor_polygon[source], direction)).max() < UNMOVED)


def _wall_ids(room: Room, outline: Outline) -> tuple[int, ...]:
    """Of the parts of a wall that was split, the first keeps its id, as its corner does."""
    free = dict(enumerate(room.wall_ids))
    unused = itertools.count(room.last_ids.wall + 1)
    return tuple(free.pop(old) if old in free else next(unused) for old in outline.sources)


def _carry(
    opening: Opening, old: Room, new: Room, sources: tuple[int | None, ...], follow_photo: bool
) -> Opening | None:
    """Where the opening belongs, even if that is past its wall's end. None if its wall is gone."""
    middle = old.point_on_wall(opening.wall, (opening.start + opening.end) / 2)
    successors = [wall for wall, source in enumerate(sources) if source == opening.wall]
    longitude, distance = plan_longitude(middle), np.hypot(*middle)
    unmoved = len(successors) == 1 and in_line(old, opening.wall, new.floor_polygon, successors[0])
    if follow_photo and not unmoved and cast_rays(old.floor_polygon, longitude)[1] == opening.wall:
        reach, in_sight = cast_rays(new.floor_polygon, longitude)
        if 1 / _FAR < reach / distance < _FAR and (in_sight in successors or not successors):
            with suppress(LayoutError):  # The photo can't place anything on a wall seen edge-on.
                return _at_same_pixels(opening, old, new, int(in_sight))
        elif opening.kind == "passage" and reach > distance:
            return None  # The room now goes on through it.
    wall = nearest_wall(new, middle, successors or None)
    parallel = (
        inward_normals(old.floor_polygon)[opening.wall] @ inward_normals(new.floor_polygon)[wall]
    )
    gap = np.hypot(*(nearest_on_wall(new, wall, middle) - middle))
    if not (successors and parallel > _SAME_WALL) and gap > _OFF_ITS_WALL * distance:
        return None
    start = distance_along(new, wall, middle) - opening.width / 2
    if abs(start - opening.start) < 1e-9:
        return replace(opening, wall=wall)
    return replace(opening, wall=wall, start=start, end=start + opening.width)


def _at_same_pixels(opening: Opening, old: Room, new: Room, wall: int) -> Opening:
    def seen(along: float, height: float) -> tuple[float, float]:
        ray = [*old.point_on_wall(opening.wall, along), height - old.camera_height]
        return place_on_wall(new, wall, ray)

    middle = (opening.start + opening.end) / 2
    start, end = sorted(seen(along, 0.0)[0] for along in (opening.start, opening.end))
    bottom = 0.0 if abs(opening.bottom) < ON_THE_FLOOR else seen(middle, opening.bottom)[1]
    top = seen(middle, opening.top)[1]
    return replace(opening, wall=wall, start=start, end=end, bottom=bottom, top=top)
