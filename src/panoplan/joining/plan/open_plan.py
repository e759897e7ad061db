"""Takes away the walls that are all passage, so that an open plan is one space or open zones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Room
from panoplan.geometry.wall_table import Stretch, WallTable
from panoplan.joining.plan.faces import largest_part
from panoplan.joining.plan.openings import THICKEST_WALL
from panoplan.joining.plan.tidying import corners_of
from panoplan.layout.layout import RoomType

_JAMBS = 0.45
"""Metres of wall beside a passage, both sides together, that are too little to draw."""
_WIDEST_DOORWAY = 1.3
_LINTEL = 0.2
_TOUCHING = 0.003


def opened_up(rooms: Sequence[Room], types: Sequence[RoomType | None]) -> list[shapely.Polygon]:
    """The rooms' floors, meeting where only a passage parted them. Zones of one type are one."""
    table = WallTable(rooms)
    floors: dict[int, shapely.Polygon] = {index: room.shape for index, room in enumerate(rooms)}
    merged_into = list(range(len(rooms)))
    done: set[int] = set()
    for index, room in enumerate(rooms):
        for opening in room.openings:
            length = float(room.wall_lengths[opening.wall])
            if opening.kind != "passage" or length - opening.width > _JAMBS or opening.id in done:
                continue
            back = table.behind(Stretch(index, opening.wall, 0, length, 0), THICKEST_WALL)
            if back is None:
                continue
            is_doorway = (
                opening.width < _WIDEST_DOORWAY and opening.top < room.room_height - _LINTEL
            )
            if is_doorway and types[index] != types[back.room]:
                continue
            done.add(opening.id)
            own, other = merged_into[index], merged_into[back.room]
            ends = table.ends(back)
            across = inward_normals(room.floor_polygon)[opening.wall] * (back.gap + 0.05)
            threshold = shapely.Polygon([*ends, *(ends[::-1] + across)])
            joined = _united(floors[own], threshold)
            if own != other and types[index] == types[back.room]:
                joined = _united(joined, floors[other])
            else:
                other = own
            rest = shapely.union_all(
                [floor for key, floor in floors.items() if key not in (own, other)]
            )
            if joined.intersection(rest).area < 0.005:
                del floors[other]
                floors[own] = joined
                merged_into = [own if key == other else key for key in merged_into]
    return list(floors.values())


def _united(first: shapely.Polygon, second: shapely.Polygon) -> shapely.Polygon:
    grown = shapely.union_all(shapely.buffer([first, second], _TOUCHING, join_style="mitre"))
    return largest_part(grown.buffer(-_TOUCHING, join_style="mitre"))


def with_open_edges(floors: Sequence[shapely.Polygon]) -> list[tuple[Array, frozenset[int]]]:
    """Each floor's corners, with one added wherever a neighbour starts or stops touching it."""
    outlines = [corners_of(floor) for floor in floors]
    found = []
    for floor, corners in zip(floors, outlines, strict=True):
        touching = [
            index
            for index, other in enumerate(floors)
            if other is not floor and shapely.dwithin(floor, other, 2 * _TOUCHING)
        ]
        if touching:
            theirs = shapely.MultiPoint(np.concatenate([outlines[index] for index in touching]))
            ring = shapely.snap(shapely.LinearRing(corners), theirs, 3 * _TOUCHING)
            corners = shapely.get_coordinates(shapely.remove_repeated_points(ring, _TOUCHING))[:-1]
        middles = shapely.points((corners + np.roll(corners, -1, axis=0)) / 2)
        neighbours = shapely.GeometryCollection([floors[index] for index in touching])
        is_open = shapely.dwithin(middles, neighbours, 3 * _TOUCHING)
        found.append((corners, frozenset(np.flatnonzero(is_open).tolist())))
    return found


def with_railings(table: WallTable, index: int) -> Room:
    """A balcony, open wherever it has neither a door nor a room behind it."""
    room = table.rooms[index]
    others = shapely.union_all([other.shape for other in table.rooms if other is not room])
    walled = {opening.wall for opening in room.openings}
    for wall in room.walls:
        strip = shapely.LineString([wall.start, wall.end]).buffer(THICKEST_WALL, cap_style="flat")
        if strip.intersection(others).area > 0.1 * wall.length * THICKEST_WALL:
            walled.add(wall.index)
    return replace(room, open_walls=room.open_walls | (set(range(len(room.walls))) - walled))
