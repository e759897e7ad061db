"""Splitting, merging, drawing and removing the rooms of a home."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
import shapely
from pydantic import Field

from panoplan.editing.edit import Id
from panoplan.editing.home_notes import without_photos
from panoplan.editing.home_parts import (
    HomeEdit,
    HomeProposal,
    direction_of,
    locate,
    next_room_id,
    title,
    with_part,
    with_rooms,
)
from panoplan.editing.openings import set_wall_open
from panoplan.editing.outline import Line, put_wall_on, square_axis, square_up, wall_line
from panoplan.editing.pointer import PlanPoint
from panoplan.editing.recutting import SMALLEST_ROOM, grown, on_floor, pieces, united
from panoplan.editing.reshaping import reshaped
from panoplan.editing.shared_openings import with_doors_paired
from panoplan.editing.shared_walls import THICKEST, USUAL_THICKNESS, clear_of, split_off_wall
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, turn_plan
from panoplan.geometry.polygon import as_clockwise, cross, inward_normals
from panoplan.geometry.room import MAX_CORNERS, Room
from panoplan.geometry.wall_table import WallTable
from panoplan.layout.home import Home, HomeRoom
from panoplan.layout.measurements import Measurement
from panoplan.layout.storeys import stacked

_SQUARE_PULL = np.radians(10)
_PULL = 0.25
"""Metres: a drawn line this near to a corner or a wall goes to it."""


class SplitRoom(HomeEdit):
    """Cuts a room along a line, from wall to wall. The larger part keeps its name and id."""

    op: Literal["split_room"]
    room: Id
    start: PlanPoint
    end: PlanPoint
    wall: bool = False
    """A wall between the two, in place of an open edge."""
    snap: bool = True

    def propose(self, home: Home, units: str) -> HomeProposal:
        part, room = locate(home, self.room)
        chord = self._chord(room)
        # A hair's breadth parts the floor as well as a wall does.
        cut = chord.buffer(USUAL_THICKNESS / 2 if self.wall else 1e-6, cap_style="flat")
        floors = pieces(room.room.shape - cut)
        if len(floors) != 2:
            raise LayoutError("bad_split", "draw the line across the room, from wall to wall")
        blank = HomeRoom(room.room, room.scale, model=room.model, id=next_room_id(home))
        halves = [on_floor(room, floors[0]), on_floor(blank, floors[1])]
        halves = [self._with_cut(half, chord) for half in halves]
        halves = _sharing_measurements(room.measurements, halves)
        rooms = [halves[0] if old is room else old for old in part.rooms]
        changed = with_rooms(part, [*rooms, halves[1]])
        return HomeProposal(with_part(home, part, changed), added=("room", blank.id))

    def _chord(self, room: HomeRoom) -> shapely.LineString:
        """The line's run across the floor, a little longer at both ends."""
        start, end = np.array(self.start), np.array(self.end)
        middle, length = (start + end) / 2, np.hypot(*(end - start))
        if length < 0.05:
            raise LayoutError("bad_split", "draw the line across the room, from wall to wall")
        way = (end - start) / length
        if self.snap:
            square = square_axis(way, direction_of([room]), _SQUARE_PULL)
            way = way if square is None else square
            middle = self._through_corner(room, middle, way)
        reach = way * room.perimeter
        line = shapely.LineString([middle - reach, middle + reach])
        runs = shapely.get_parts(shapely.line_merge(line & grown(room.room.shape, -1e-4)))
        if not len(runs):
            raise LayoutError("bad_split", "that line misses the room")
        drawn = shapely.LineString([start, end]).buffer(_PULL)
        run = max(runs, key=lambda run: ((run & drawn).length, -run.distance(drawn)))
        along = (shapely.get_coordinates(run) - middle) @ way
        return shapely.LineString(middle + np.outer([along.min() - 0.05, along.max() + 0.05], way))

    def _through_corner(self, room: HomeRoom, middle: Array, way: Array) -> Array:
        """A line near a corner that juts into the room continues that corner's wall."""
        normals = inward_normals(room.floor_polygon)
        juts = cross(np.roll(normals, 1, axis=0), normals) > -0.1
        across = np.array([way[1], -way[0]])
        offsets = (room.floor_polygon - middle) @ across
        near = np.flatnonzero(juts & (np.abs(offsets) < _PULL))
        if not len(near):
            return middle
        corner = int(near[np.abs(offsets[near]).argmin()])
        # The new wall's face is flush with the old one's.
        facing = max(normals[[corner - 1, corner]] @ across, key=abs)
        behind = -np.round(facing) * USUAL_THICKNESS / 2 if self.wall else 0
        return middle + across * (offsets[corner] + behind)

    def _with_cut(self, half: HomeRoom, chord: shapely.LineString) -> HomeRoom:
        if self.wall:
            return half
        ends = shapely.get_coordinates(chord)
        ends = ends + np.outer([0.05, -0.05], (ends[1] - ends[0]) / chord.length)
        table = WallTable([half.room])
        for run in (ends, ends[::-1]):
            if stretch := table.under(run, 0.1):
                half, number = split_off_wall(half, half.room.wall_ids[stretch.wall], run, 0)
                opened = set_wall_open(half.room, half.room.wall_index(number), True)
                return replace(half, room=opened)
        return half


def _sharing_measurements(known: tuple[Measurement, ...], halves: list[HomeRoom]) -> list[HomeRoom]:
    """Each goes to the half in which it holds. The first half answers for the rest."""
    first, second = halves
    moving = tuple(each for each in known if each.holds(second.room) and each.of != "camera_height")
    staying = tuple(each for each in known if each not in moving or each.holds(first.room))
    return [replace(first, measurements=staying), replace(second, measurements=moving)]


class MergeRooms(HomeEdit):
    """Takes away the wall between two rooms. `room` keeps its name and id."""

    op: Literal["merge_rooms"]
    room: Id
    other: Id

    @property
    def moved_rooms(self) -> list[int]:
        return [self.room]

    def propose(self, home: Home, units: str) -> HomeProposal:
        (part, room), (other_part, other) = locate(home, self.room), locate(home, self.other)
        if room is other or part is not other_part:
            raise LayoutError("rooms_apart", "only two rooms that share a wall can be merged")
        between = {hole.id for hole in room.openings} & {hole.id for hole in other.openings}
        sides = [_without_openings(side, between) for side in (room, other)]
        merged = on_floor(sides[0], united(room, other, THICKEST), sides[1:])
        carried, slips = _carried_over(other, merged, between)
        own = [known for known in room.measurements if known.fixes_scale or known.id not in between]
        known = {each.subject: each for each in (*carried, *own)}
        merged = replace(
            merged,
            name=room.name or other.name,
            type=room.type or other.type,
            measurements=tuple(known.values()),
        )
        rooms = [merged if old is room else old for old in part.rooms if old is not other]
        return HomeProposal(with_part(home, part, with_rooms(part, rooms)), slips)


def _without_openings(room: HomeRoom, numbers: set[int]) -> HomeRoom:
    kept = tuple(hole for hole in room.openings if hole.id not in numbers)
    return replace(room, room=replace(room.room, openings=kept))


def _carried_over(
    other: HomeRoom, merged: HomeRoom, between: set[int]
) -> tuple[list[Measurement], tuple[str, ...]]:
    """The measurements of a room that hold in the merged one, and a sentence for each other."""
    carried, lost, table = [], [], WallTable([merged.room])
    for known in other.measurements:
        there = known
        if known.of == "wall":
            wall = other.walls[other.room.wall_index(known.id or 0)]
            stretch = table.under(np.array([wall.start, wall.end]), 0.1)
            there = replace(known, id=merged.room.wall_ids[stretch.wall] if stretch else None)
        if there.holds(merged.room):
            carried.append(there)
        elif known.fixes_scale or known.id not in between:
            lost.append(f"{title(other)}: what you measured of {known.title(other.room)} would go.")
    return carried, tuple(lost)


class DrawRoom(HomeEdit):
    """A room with no photo, on the storey that holds `onto`. Two corners give a rectangle."""

    op: Literal["draw_room"]
    onto: Id
    corners: Annotated[list[PlanPoint], Field(min_length=2, max_length=MAX_CORNERS)]
    snap: bool = True

    def propose(self, home: Home, units: str) -> HomeProposal:
        part = locate(home, self.onto)[0]
        height = float(np.median([room.room_height for room in part.rooms]))
        shape = Room(self._polygon(direction_of(part.rooms)), home.camera_height, height)
        room = HomeRoom(shape, home.scale, id=next_room_id(home)).changed("outline")
        if self.snap:
            room = _in_line_with(room, part.rooms)
        cleared = clear_of(room, part.rooms)
        if cleared is None:
            raise LayoutError("rooms_overlap", "most of that floor is another room's")
        rooms = with_doors_paired([*part.rooms, cleared], [room.id])
        return HomeProposal(with_part(home, part, with_rooms(part, rooms)), added=("room", room.id))

    def _polygon(self, direction: float) -> Array:
        corners = shapely.get_coordinates(
            shapely.remove_repeated_points(shapely.LineString(self.corners), 0.05)
        )
        if len(corners) == 2:
            (left, bottom), (right, top) = turn_plan(corners, -direction)
            box = [(left, bottom), (left, top), (right, top), (right, bottom)]
            corners = turn_plan(box, direction)
        if len(corners) > 3 and np.hypot(*(corners[0] - corners[-1])) < 0.05:
            corners = corners[:-1]
        if shapely.MultiPoint(corners).convex_hull.area < SMALLEST_ROOM:
            raise LayoutError("bad_polygon", "that is too small for a room")
        polygon = as_clockwise(corners)
        return square_up(polygon, _SQUARE_PULL, direction).polygon if self.snap else polygon


def _in_line_with(room: HomeRoom, others: tuple[HomeRoom, ...]) -> HomeRoom:
    """Each wall goes behind a neighbour's that it nearly meets, or in line with one beside it."""
    near = [other for other in others if shapely.dwithin(other.room.shape, room.room.shape, 0.6)]
    for number in room.room.wall_ids if near else ():
        if number not in room.room.wall_ids:
            continue
        wall = room.room.wall_index(number)
        inward = inward_normals(room.floor_polygon)[wall]
        line = wall_line(room.floor_polygon, wall)
        table = WallTable([room.room, *(other.room for other in near)])
        sides = table.across(0, wall, -_PULL, USUAL_THICKNESS + _PULL)
        shifts = [max(USUAL_THICKNESS - side.gap for side in sides)] if sides else []
        for other in () if sides else near:
            alike = inward_normals(other.floor_polygon) @ inward > 0.999
            offsets = (other.floor_polygon[alike] - line.point) @ inward
            shifts += offsets[np.abs(offsets) < _PULL].tolist()
        if shifts:
            moved = Line(line.point + inward * min(shifts, key=abs), line.direction)
            room = reshaped(room, put_wall_on(room.room, wall, moved))
    return room


class RemoveRoom(HomeEdit):
    """Leaves a room out of the home, with the photos that stand in it."""

    op: Literal["remove_room"]
    room: Id

    def propose(self, home: Home, units: str) -> HomeProposal:
        part, room = locate(home, self.room)
        rooms = tuple(other for other in part.rooms if other is not room)
        if len(home.rooms) == 1:
            raise LayoutError("last_room", "a home needs at least one room")
        names = [photo.name for photo in part.photos if photo.room == room.id or not rooms]
        after = without_photos(home, names)
        old = locate(after, room.id)[0]
        after = with_part(after, old, replace(old, rooms=rooms) if rooms else None)
        if not after.storeys:
            storey = replace(after.loose[0], placements=(), advice=None)
            after = replace(after, storeys=(storey,), loose=after.loose[1:])
        if len(after.storeys) < len(home.storeys):
            after = stacked(after)
        taped = [known for known in room.measurements if known.of == "wall"]
        slips = (f"What you measured in {title(room)} would go with it.",) if taped else ()
        return HomeProposal(after, slips)
