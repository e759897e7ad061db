"""A door between two rooms is in both, under one id: what happens to one happens to its twin."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from panoplan.editing.home_parts import title
from panoplan.editing.openings import cut_to_wall, put_opening, remove_opening
from panoplan.editing.shared_walls import THICKEST
from panoplan.errors import LayoutError
from panoplan.geometry.room import Opening, Room
from panoplan.geometry.wall_table import Stretch, WallTable
from panoplan.layout.home import HomeRoom

DEEPEST_DOORWAY = 0.7
_UNMOVED = 1e-4


def with_twins_following(
    old: Sequence[HomeRoom], rooms: Sequence[HomeRoom], first: int
) -> list[HomeRoom]:
    """The rooms with each opening that changed changed on its other side too.

    Where both sides changed, that of the room at `first` counts.
    """
    result = list(rooms)
    done: set[int] = set()
    changed = [place for place, room in enumerate(rooms) if room.room is not old[place].room]
    table = WallTable([room.room for room in rooms])
    for index in sorted(changed, key=lambda place: place != first):
        was, now = old[index].room, result[index].room
        before, after = ({hole.id: hole for hole in room.openings} for room in (was, now))
        for number in (before.keys() | after.keys()) - done:
            hole, earlier = after.get(number), before.get(number)
            if hole and earlier and _in_place(was, earlier, now, hole):
                if _facts(hole) == _facts(earlier):
                    continue
                _update_twin(result, index, hole)
            elif hole is None and _hidden_by_open_edge(now, number):
                continue
            else:
                _replace_twin(result, table, index, number, strict=index == first)
            done.add(number)
    return result


def with_doors_paired(rooms: Sequence[HomeRoom], newcomers: Collection[int]) -> list[HomeRoom]:
    """The rooms with each door between a newcomer, by id, and a neighbour in both of them."""
    result, table = list(rooms), WallTable([room.room for room in rooms])
    for index in sorted(range(len(rooms)), key=lambda place: rooms[place].id in newcomers):
        for hole in rooms[index].openings:
            sides = [room for room in result if _twin_in(room, hole.id)]
            back = _behind(table, index, hole)
            if sides != [result[index]] or hole.kind == "window" or back is None:
                continue
            if rooms[index].id in newcomers or rooms[back.room].id in newcomers:
                with suppress(LayoutError):
                    result[back.room] = _with_twin(result, back, hole)
    return result


def with_openings_renumbered(
    rooms: Sequence[HomeRoom], taken: Collection[int], last: int
) -> list[HomeRoom]:
    """The rooms with a new id, above `last`, for each opening whose id is `taken`."""
    clashing = sorted({hole.id for room in rooms for hole in room.openings} & set(taken))
    new_ids = {number: last + 1 + place for place, number in enumerate(clashing)}
    return [renumbered(room, new_ids) for room in rooms]


def renumbered(room: HomeRoom, new_ids: dict[int, int]) -> HomeRoom:
    if not any(hole.id in new_ids for hole in room.openings):
        return room
    openings = tuple(replace(hole, id=new_ids.get(hole.id, hole.id)) for hole in room.openings)
    uncut = tuple(hole for hole in room.room.uncut_openings if hole.id not in new_ids)
    measurements = tuple(
        known if known.fixes_scale else replace(known, id=new_ids.get(known.id or 0, known.id))
        for known in room.measurements
    )
    shape = replace(room.room, openings=openings, uncut_openings=uncut)
    return replace(room, room=shape, measurements=measurements)


def _facts(hole: Opening) -> tuple[object, ...]:
    return hole.kind, hole.leaf, round(hole.bottom, 4), round(hole.top, 4)


def _in_place(old: Room, earlier: Opening, new: Room, hole: Opening) -> bool:
    return bool(np.abs(old.opening_ends(earlier) - new.opening_ends(hole)).max() < _UNMOVED)


def _hidden_by_open_edge(room: Room, number: int) -> bool:
    """Its twin is hidden too, and both come back with the wall."""
    return any(hole.id == number and hole.wall in room.open_walls for hole in room.uncut_openings)


def _twin_in(room: HomeRoom, number: int) -> Opening | None:
    return next((hole for hole in room.openings if hole.id == number), None)


def _behind(table: WallTable, index: int, hole: Opening) -> Stretch | None:
    """Where it comes out. A bare wall that is far behind is the back of a cupboard."""
    back = table.behind(Stretch(index, hole.wall, hole.start, hole.end, 0), DEEPEST_DOORWAY)
    if back is None or back.gap <= THICKEST:
        return back
    there = _from_behind(hole, back.wall, back.start, back.end)
    theirs = table.rooms[back.room].openings
    return back if any(other.id == hole.id or other.overlaps(there) for other in theirs) else None


def _from_behind(hole: Opening, wall: int, start: float, end: float) -> Opening:
    return replace(
        hole, wall=wall, start=start, end=end, leaf=hole.leaf and hole.leaf.from_behind()
    )


def _update_twin(rooms: list[HomeRoom], index: int, hole: Opening) -> None:
    for place, room in enumerate(rooms):
        if place != index and (twin := _twin_in(room, hole.id)):
            twin = cut_to_wall(_from_behind(hole, twin.wall, twin.start, twin.end), room.room)
            rooms[place] = room.changed("details", room=put_opening(room.room, twin))


def _replace_twin(
    rooms: list[HomeRoom], table: WallTable, index: int, number: int, strict: bool
) -> None:
    """Takes an opening's twin away, and gives it one in whichever room lies behind it now."""
    hole = _twin_in(rooms[index], number)
    back = _behind(table, index, hole) if hole else None
    for place, room in enumerate(rooms):
        if place not in (index, back and back.room) and _twin_in(room, number):
            rooms[place] = room.changed("details", room=remove_opening(room.room, number))
    if hole and back and back.wall not in rooms[back.room].room.open_walls:
        try:
            rooms[back.room] = _with_twin(rooms, back, hole)
        except LayoutError as cause:
            if strict:
                message = f"in {title(rooms[back.room])}, {cause.message}"
                raise LayoutError(cause.code, message) from cause


def _with_twin(rooms: Sequence[HomeRoom], back: Stretch, hole: Opening) -> HomeRoom:
    """An opening that the room has there already, and that leads nowhere, is this same one."""
    room = rooms[back.room]
    twin = cut_to_wall(_from_behind(hole, back.wall, back.start, back.end), room.room)
    own = _twin_in(room, hole.id)
    if own and _facts(own) == _facts(twin) and _in_place(room.room, own, room.room, twin):
        return room
    for other in room.openings:
        alone = sum(bool(_twin_in(each, other.id)) for each in rooms) == 1
        if own is None and alone and other.overlaps(twin):
            room, own = renumbered(room, {other.id: hole.id}), other
    return room.changed("details", room=put_opening(room.room, twin))
