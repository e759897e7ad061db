"""Joining a loose part to a storey."""

import math
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from panoplan.editing.edit import Degrees, Id, Message
from panoplan.editing.home_detaching import split_off
from panoplan.editing.home_parts import (
    HomeEdit,
    HomeProposal,
    centre_of,
    direction_of,
    floor_of,
    last_opening_id,
    locate,
    locate_photo,
    title,
    with_part,
    with_rooms,
)
from panoplan.editing.home_rooms import Standpoint, edit_room
from panoplan.editing.opening_edits import AddOpening
from panoplan.editing.openings import slid_along_wall, usual_opening
from panoplan.editing.pointer import PlanPoint, Pointer, Vector
from panoplan.editing.shared_openings import with_doors_paired, with_openings_renumbered
from panoplan.editing.shared_walls import (
    USUAL_THICKNESS,
    against_walls,
    clear_of,
)
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, plan_longitude, turn_plan, wrap_angle
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Opening
from panoplan.geometry.wall_table import WallTable
from panoplan.layout.home import Home, HomeRoom, Storey

SQUARE_PULL = 15.0
"""Degrees: a part that is this nearly square to its storey is turned square."""
_DOOR_PULL = 0.7
_WALL_PULL = 0.25
_POKING = 0.5
_BESIDE_DOOR = 0.25
_IN_THE_WAY = 1.0  # Square metres.


def joined(home: Home, part: Storey, moved: Storey, host: Storey) -> HomeProposal:
    """`part` goes, and its rooms and photos, as `moved` has them, become the host's.

    The host's rooms stay. A newcomer gives way to them, or goes if it shows one of them again.
    """
    taken = {hole.id for room in host.rooms for hole in room.openings}
    newcomers, repeats = [], []
    for room in with_openings_renumbered(moved.rooms, taken, last_opening_id(home)):
        if clear_of(room, host.rooms) is None:
            repeats.append(room)
        else:
            fitted = against_walls(room, host.rooms, _POKING)
            newcomers.append(replace(clear_of(fitted, host.rooms) or fitted, may_repeat=False))
    rooms = with_doors_paired([*host.rooms, *newcomers], {room.id for room in newcomers})
    grown = with_rooms(replace(host, photos=host.photos + moved.photos), rooms)
    slips = tuple(
        f"{title(room)} lies on a room of {host.name or 'the storey'}, so only its photos are kept."
        for room in repeats
        if not room.may_repeat
    )
    return HomeProposal(with_part(with_part(home, part, None), host, grown), slips)


def turned_about(part: Storey, pivot: Array, degrees: float, target: Array) -> Storey:
    """Turned clockwise about a point, which ends up at `target`."""
    return part.moved(degrees, target - turn_plan(pivot, math.radians(degrees)))


def squared(part: Storey, degrees: float, to: Storey) -> float:
    """The nearest turn that leaves a part square to another, if it is near."""
    skew = math.degrees(direction_of(part.rooms) - direction_of(to.rooms)) + degrees
    skew = float(wrap_angle(skew, 90))
    return degrees - skew if abs(skew) <= SQUARE_PULL else degrees


def _doorway(room: HomeRoom, door: Opening) -> tuple[Array, Array]:
    """A door's middle, and the way out through it."""
    middle = room.room.opening_ends(door).mean(axis=0)
    return middle, -inward_normals(room.floor_polygon)[door.wall]


def _free_doors(part: Storey) -> list[tuple[Array, Array]]:
    used = part.connections
    return [
        _doorway(room, hole)
        for room in part.rooms
        for hole in room.openings
        if hole.kind != "window" and hole.id not in used
    ]


def _snapped(part: Storey, host: Storey, pivot: Array, may_turn: bool) -> tuple[Storey, str | None]:
    """Shifted so that two doors that nearly meet do, with a quarter turn if that takes one.

    Failing that, shifted so that two walls meet.
    """
    their_doors = _free_doors(host)
    for degrees in (0, 90, 270, 180) if may_turn else (0,):
        turned = turned_about(part, pivot, degrees, pivot) if degrees else part
        shifts = [
            theirs + outward * USUAL_THICKNESS - own
            for own, way in _free_doors(turned)
            for theirs, outward in their_doors
            if way @ outward < -0.97
        ]
        shift = min(shifts, key=lambda shift: float(np.hypot(*shift)), default=None)
        if shift is not None and np.hypot(*shift) < _DOOR_PULL:
            return turned.moved(0, shift), "Snapped door to door."
    table = WallTable([room.room for room in (*part.rooms, *host.rooms)])
    pulls = [
        (side.width, inward * (USUAL_THICKNESS - side.gap))
        for index, room in enumerate(part.rooms)
        for wall, inward in enumerate(inward_normals(room.floor_polygon))
        for side in table.across(index, wall, -_WALL_PULL, USUAL_THICKNESS + _WALL_PULL)
        if side.room >= len(part.rooms)
    ]
    total = np.zeros(2)
    for _, pull in sorted(pulls, key=lambda pull: -pull[0]):
        if abs(pull @ total) <= 0.1 * np.hypot(*pull) * np.hypot(*total):
            total = total + pull
    return part.moved(0, total), "Snapped wall to wall." if pulls else None


class AcceptPlacement(HomeEdit):
    """Joins a loose part where one of its `placements` suggests."""

    op: Literal["accept_placement"]
    room: Id
    index: Annotated[int, Field(ge=0)] = 0

    @property
    def moved_rooms(self) -> list[int]:
        return [self.room]

    def _moved(self, home: Home) -> tuple[Storey, Storey, Storey]:
        part = locate(home, self.room)[0]
        if self.index >= len(part.placements):
            raise LayoutError("no_such_placement", "there is no such suggestion for that room")
        place = part.placements[self.index]
        own, (host, beside) = locate_photo(home, place.photo)[1], locate_photo(home, place.beside)
        target = beside.position + turn_plan(place.position, math.radians(beside.heading))
        degrees = beside.heading + place.heading - own.heading
        if abs((square := squared(part, degrees, host)) - degrees) < 4:
            degrees = square
        return part, turned_about(part, np.array(own.position), degrees, target), host

    def propose(self, home: Home, units: str) -> HomeProposal:
        return joined(home, *self._moved(home))

    def preview(self, home: Home, units: str) -> HomeProposal:
        return _laid_over(home, *self._moved(home))


def _laid_over(
    home: Home, part: Storey, moved: Storey, host: Storey, notice: str | None = None
) -> HomeProposal:
    """As `joined`, but no room changes its shape. It names the rooms that are in the way."""
    both = replace(host, rooms=host.rooms + moved.rooms, photos=host.photos + moved.photos)
    floor = floor_of(moved.rooms)
    under = [title(room) for room in host.rooms if (room.room.shape & floor).area > _IN_THE_WAY]
    notes = [notice, f"It lies over {' and '.join(under)}." if under else None]
    notice = " ".join(filter(None, notes)) or None
    return HomeProposal(with_part(with_part(home, part, None), host, both), notice=notice)


class PlacePart(HomeEdit):
    """Turns the part that holds `room`, and puts that room's centre `at` a point of a storey.

    If the room is on that storey already, it moves alone.
    """

    op: Literal["place_part"]
    room: Id
    onto: Id
    at: PlanPoint
    degrees: Degrees = 0.0
    snap: bool = True

    @property
    def moved_rooms(self) -> list[int]:
        return [self.room, self.onto]

    def propose(self, home: Home, units: str) -> HomeProposal:
        return self._placed(home, join=True)

    def preview(self, home: Home, units: str) -> HomeProposal:
        return self._placed(home, join=False)

    def _placed(self, home: Home, join: bool) -> HomeProposal:
        (part, room), host = locate(home, self.room), locate(home, self.onto)[0]
        is_loose = part is not host
        if not is_loose:
            other = next((other for other in part.rooms if other is not room), None)
            if other is None:
                moved = turned_about(part, centre_of(room), self.degrees, np.array(self.at))
                return HomeProposal(with_part(home, part, moved))
            home, part = split_off(home, [room.id])
            host = locate(home, other.id)[0]
        degrees = squared(part, self.degrees, host) if self.snap else self.degrees
        moved = turned_about(part, centre_of(room), degrees, np.array(self.at))
        moved, notice = (
            _snapped(moved, host, np.array(self.at), is_loose) if self.snap else (moved, None)
        )
        if join:
            return joined(home, part, moved, host)
        return _laid_over(home, part, moved, host, notice)


class DoorOfRoom(Message):
    room: Id
    opening: Id


class DoorInPhoto(Message):
    """A click on a door. If the room has none there, one is added."""

    photo: str
    ray: Vector


class JoinDoors(HomeEdit):
    """Says that two doors are the two sides of one. The loose part, or the smaller, moves."""

    op: Literal["join_doors"]
    door: DoorOfRoom | DoorInPhoto
    to: DoorOfRoom | DoorInPhoto

    def propose(self, home: Home, units: str) -> HomeProposal:
        door, to = _found(home, self.door), _found(home, self.to)
        home, first = _added(home, door, to, units)
        home, second = _added(home, to, first, units)
        sides = [(*locate(home, door.room), door.opening) for door in (first, second)]
        sides.sort(key=lambda side: (side[0] in home.storeys, side[0].area))
        (part, room, number), (host, other, other_number) = sides
        if room is other:
            raise LayoutError("same_room", "both doors are in one room; click one in each room")
        if part is host:
            # It was joined in the wrong place, so it moves alone.
            room, other = sorted((room, other), key=lambda side: side.area)
            number, other_number = (
                first.opening if side.id == first.room else second.opening for side in (room, other)
            )
            place = room.openings.index(room.room.opening(number))
            home, part = split_off(home, [room.id])
            (room,), host = part.rooms, locate(home, other.id)[0]
            number = room.openings[place].id
        own, way = _doorway(room, room.room.opening(number))
        theirs, outward = _doorway(other, other.room.opening(other_number))
        degrees = math.degrees(float(plan_longitude(-outward) - plan_longitude(way)))
        moved = turned_about(part, own, degrees, theirs + outward * USUAL_THICKNESS)
        return joined(home, part, moved, host)


def _aimed_at(home: Home, click: DoorInPhoto) -> tuple[Standpoint, int, float]:
    """The room, the wall, and how far along that."""
    number = locate_photo(home, click.photo)[1].room
    at, pointer = Standpoint.of(home, number or 0, click.photo), Pointer(ray=click.ray)
    wall = pointer.wall(at.view.room)
    return at, wall, pointer.on_wall(at.view.room, wall)[0]


def _found(home: Home, door: DoorOfRoom | DoorInPhoto) -> DoorOfRoom | DoorInPhoto:
    """The opening that a click was on, if there is one."""
    if isinstance(door, DoorOfRoom):
        return door
    at, wall, along = _aimed_at(home, door)
    away = {
        hole.id: max(hole.start - along, along - hole.end)
        for hole in at.room.openings
        if hole.wall == wall
    }
    nearest = min(away, key=away.__getitem__, default=None)
    if nearest is None or away[nearest] > _BESIDE_DOOR:
        return door
    return DoorOfRoom(room=at.room.id, opening=nearest)


def _added(
    home: Home, door: DoorOfRoom | DoorInPhoto, other: DoorOfRoom | DoorInPhoto, units: str
) -> tuple[Home, DoorOfRoom]:
    """Where a click was on bare wall, the wall gets an opening like its `other` side."""
    if isinstance(door, DoorOfRoom):
        return home, door
    at, wall, along = _aimed_at(home, door)
    like = usual_opening("door", wall, along)
    if isinstance(other, DoorOfRoom):
        like = locate(home, other.room)[1].room.opening(other.opening)
    room, half = at.room.room, like.width / 2
    hole = slid_along_wall(replace(like, wall=wall, start=along - half, end=along + half), room)
    # A hair from the corners, where the next wall would be as near.
    ends = (room.point_on_wall(wall, place) for place in (hole.start + 1e-6, hole.end - 1e-6))
    start, end = (Pointer(plan=end.tolist()) for end in ends)
    home = edit_room(at, AddOpening(op="add_opening", kind=like.kind, at=start, to=end), units).home
    return home, DoorOfRoom(room=at.room.id, opening=last_opening_id(home))
