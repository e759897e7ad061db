"""A wall between two rooms is one wall: what happens to one side happens to the other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from panoplan.editing.home_parts import floor_of, title
from panoplan.editing.openings import set_wall_open
from panoplan.editing.outline import Line, add_corner, put_wall_on, wall_line
from panoplan.editing.recutting import grown, on_floor, pieces
from panoplan.editing.reshaping import reshaped
from panoplan.editing.room_changes import in_line
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, plan_longitude, turn_plan, wrap_angle
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Room
from panoplan.geometry.wall_table import Stretch, WallTable
from panoplan.layout.home import HomeRoom

USUAL_THICKNESS = 0.12
THICKEST = 0.45
TOUCHING = -0.06
"""Metres: the least gap between two sides of one wall. Open edges have none."""
_TURNED = np.radians(3.5)
_SHORTEST_PART = 0.15
_OVERLAP = 0.02
"""Square metres that two rooms may share."""
_LEAST_LEFT = 0.4
"""Of a room's floor: with less than this left, it was not trimmed but covered."""


@dataclass(frozen=True)
class _Move:
    """The shift and turn that took a wall to its new line."""

    pivot: Array
    shift: Array
    turn: float

    def of(self, line: Line) -> Line:
        point = self.pivot + self.shift + turn_plan(line.point - self.pivot, self.turn)
        return Line(point, turn_plan(line.direction, self.turn))


def with_neighbours_following(
    rooms: Sequence[HomeRoom], index: int, new: HomeRoom
) -> list[HomeRoom]:
    """The rooms with `new` at `index`, and the far side of each wall that it moved or opened."""
    table, old = WallTable([room.room for room in rooms]), rooms[index].room
    result = [new if place == index else room for place, room in enumerate(rooms)]
    walls = {number: wall for wall, number in enumerate(new.room.wall_ids)}
    kept = {wall: walls[number] for wall, number in enumerate(old.wall_ids) if number in walls}
    moves = {
        wall: _move(old, wall, new.room, now)
        for wall, now in kept.items()
        if not in_line(old, wall, new.floor_polygon, now)
    }
    done: set[tuple[int, int]] = set()
    for wall, move in moves.items():
        waiting = table.across(index, wall, TOUCHING, THICKEST)
        while waiting:
            side = waiting.pop()
            if side.room == index or (side.room, side.wall) in done:
                continue
            beyond = table.across(side.room, side.wall, TOUCHING, THICKEST)
            # The other half of a wall that was split stays, and so must what lies behind it.
            stays = any(back.room == index and back.wall not in moves for back in beyond)
            number = rooms[side.room].room.wall_ids[side.wall]
            room = result[side.room]
            if stays or abs(move.turn) > _TURNED:
                grows = inward_normals(old.floor_polygon)[wall] @ move.shift < 0
                margin = max(side.gap, 0) * (1 if grows else -1) * stays
                room, number = split_off_wall(room, number, table.ends(side), margin)
            else:
                done.add((side.room, side.wall))
                waiting += beyond
            result[side.room] = _followed(room, number, move)
    for wall, now in kept.items():
        if (is_open := now in new.room.open_walls) != (wall in old.open_walls):
            for side in table.across(index, wall, TOUCHING, THICKEST):
                number = rooms[side.room].room.wall_ids[side.wall]
                room, number = split_off_wall(result[side.room], number, table.ends(side), 0)
                opened = set_wall_open(room.room, room.room.wall_index(number), is_open)
                result[side.room] = room.changed("details", room=opened)
    return result


def _move(old: Room, wall: int, new: Room, now: int) -> _Move:
    before, after = wall_line(old.floor_polygon, wall), wall_line(new.floor_polygon, now)
    pivot = old.point_on_wall(wall, old.wall_lengths[wall] / 2)
    turn = wrap_angle(plan_longitude(after.direction) - plan_longitude(before.direction))
    return _Move(pivot, after.nearest(pivot) - pivot, float(turn))


def _followed(room: HomeRoom, number: int, move: _Move) -> HomeRoom:
    if number not in room.room.wall_ids:  # It was a step, which another move has closed.
        return room
    wall = room.room.wall_index(number)
    try:
        line = move.of(wall_line(room.floor_polygon, wall))
        return reshaped(room, put_wall_on(room.room, wall, line))
    except LayoutError as cause:
        raise LayoutError(cause.code, f"the walls of {title(room)} would cross") from cause


def split_off_wall(room: HomeRoom, number: int, ends: Array, margin: float) -> tuple[HomeRoom, int]:
    """The room with the part of a wall between two points as a wall of its own, and its id."""
    if number not in room.room.wall_ids:
        return room, number
    wall = room.room.wall_index(number)
    line, length = wall_line(room.floor_polygon, wall), room.room.wall_lengths[wall]
    start, end = (ends - line.point) @ line.direction + [-margin, margin]
    if _SHORTEST_PART < end < length - _SHORTEST_PART - abs(margin):
        room = reshaped(room, add_corner(room.room, wall, end))
    if _SHORTEST_PART + abs(margin) < start < room.room.wall_lengths[wall] - _SHORTEST_PART:
        room = reshaped(room, add_corner(room.room, wall, start))
        return room, room.room.wall_ids[wall + 1]
    return room, number


def overlapped(room: HomeRoom, others: Sequence[HomeRoom]) -> list[HomeRoom]:
    return [other for other in others if _shared_floor(room, other) > _OVERLAP]


def _shared_floor(first: HomeRoom, second: HomeRoom) -> float:
    shapes = first.room.shape, second.room.shape
    return shapely.intersection(*shapes).area if shapely.intersects(*shapes) else 0.0


def clear_of(room: HomeRoom, others: Sequence[HomeRoom]) -> HomeRoom | None:
    """The room less what the others and their walls cover. None if that is most of it."""
    if not (covering := overlapped(room, others)):
        return room
    left = pieces(room.room.shape - grown(floor_of(covering), USUAL_THICKNESS))
    if not left or left[0].area < _LEAST_LEFT * room.area or left[0].interiors:
        return None
    return on_floor(room, left[0])


def with_way_made(
    old: Sequence[HomeRoom], rooms: Sequence[HomeRoom], index: int
) -> tuple[list[HomeRoom], list[HomeRoom]]:
    """The rooms with no new overlap, and those that were trimmed for that.

    The room at `index` keeps its floor, and then those that followed it.
    """
    result, trimmed = list(rooms), []
    changed = [
        place for place, room in enumerate(rooms) if room.room.shape is not old[place].room.shape
    ]
    settled = set()
    for keeper in sorted(changed, key=lambda place: place != index):
        settled.add(keeper)
        near = shapely.intersects(result[keeper].room.shape, [room.room.shape for room in result])
        for place in set(np.flatnonzero(near).tolist()) - settled:
            before = _shared_floor(old[keeper], old[place])
            if _shared_floor(result[keeper], result[place]) > before + _OVERLAP:
                cleared = clear_of(result[place], [result[keeper]])
                if cleared is None:
                    names = title(result[keeper]), title(result[place])
                    raise LayoutError("rooms_overlap", "{} would cover {}".format(*names))
                result[place] = cleared
                trimmed.append(cleared)
    return result, trimmed


def against_walls(room: HomeRoom, others: Sequence[HomeRoom], reach: float) -> HomeRoom:
    """The room with each wall that pokes up to `reach` into another room drawn back behind it."""
    for number in room.room.wall_ids:
        if not others or number not in room.room.wall_ids:
            continue
        wall = room.room.wall_index(number)
        table = WallTable([room.room, *(other.room for other in others)])
        sides = table.across(0, wall, -reach, THICKEST)
        if sides and (side := min(sides, key=lambda side: side.gap)).gap < _thinnest(table, side):
            is_open = side.wall in table.rooms[side.room].open_walls
            shift = (0 if is_open else USUAL_THICKNESS) - side.gap
            move = _Move(np.zeros(2), inward_normals(room.floor_polygon)[wall] * shift, 0.0)
            try:
                room = _followed(room, number, move)
            except LayoutError:
                continue  # It is trimmed instead.
    return room


def _thinnest(table: WallTable, side: Stretch) -> float:
    return -0.005 if side.wall in table.rooms[side.room].open_walls else 0.04
