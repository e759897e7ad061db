"""Fits freshly drawn rooms round rooms that must stay as they are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.geometry.room import Opening, Room
from panoplan.geometry.wall_table import Stretch, WallTable
from panoplan.joining.plan.open_plan import with_open_edges
from panoplan.joining.plan.openings import THICKEST_WALL, sides_of
from panoplan.joining.plan.tidying import SMALLEST_ROOM, clear_of
from panoplan.layout.home import HomeRoom

_SAME_ROOM = 0.5


def fitted_among(
    rooms: Sequence[HomeRoom], fixed: Sequence[HomeRoom], new: set[int]
) -> list[HomeRoom]:
    """All of them, without overlaps, and with each door in both its rooms.

    A fixed room gains a door only towards a room whose id is `new`: any other that it lacks, a
    person took away.
    """
    if not fixed:
        return list(rooms)
    holes = [*_holes(fixed, is_fixed=True), *_holes(rooms, is_fixed=False)]
    kept, floors = [], []
    for room in rooms:
        shape = room.room.shape
        shared = [(shape.intersection(other.room.shape).area, other) for other in fixed]
        if any(area > _SAME_ROOM * shape.area for area, _ in shared):
            continue
        floor = clear_of(
            shape,
            [
                other.room.shape
                for area, other in shared
                if area > 1e-3 or not other.room.open_walls
            ],
        )
        if floor.area > SMALLEST_ROOM:
            kept.append(room)
            floors.append(floor)
    outlines = with_open_edges([*floors, *(room.room.shape for room in fixed)])
    shapes = [
        Room(
            corners,
            room.camera_height,
            room.room_height,
            open_walls=open_walls,
            fixtures=room.room.fixtures,
        )
        for room, (corners, open_walls) in zip(kept, outlines, strict=False)
    ]
    every = [*kept, *fixed]
    table = WallTable([*shapes, *(room.room for room in fixed)])
    placed = [list(room.openings) for room in table.rooms]
    owners = {room.id: index for index, room in enumerate(every)}
    for owner, ends, hole, is_fixed in holes:
        if owner not in owners:
            continue
        if is_fixed:
            back = table.behind(
                Stretch(owners[owner], hole.wall, hole.start, hole.end, 0), THICKEST_WALL
            )
            sides = sides_of(table, ends, hole) if back else {}
            sides = {index: side for index, side in sides.items() if index < len(kept)}
        else:
            sides = sides_of(table, ends, hole)
            if max(sides, default=0) >= len(kept) and owner not in new:
                continue
        clashes = (
            side.id == other.id or side.overlaps(other)
            for index, side in sides.items()
            for other in placed[index]
        )
        if not any(clashes):
            for index, side in sides.items():
                placed[index].append(side)
    return [
        replace(room, room=replace(shape, openings=tuple(own)))
        for room, shape, own in zip(every, table.rooms, placed, strict=True)
    ]


def _holes(
    rooms: Sequence[HomeRoom], is_fixed: bool
) -> list[tuple[int, np.ndarray, Opening, bool]]:
    return [
        (room.id, room.room.opening_ends(hole), hole, is_fixed)
        for room in rooms
        for hole in room.openings
    ]
