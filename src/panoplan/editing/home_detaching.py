"""Taking rooms that were joined wrongly out of their storey."""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from panoplan.editing.edit import Id
from panoplan.editing.home_parts import (
    HomeEdit,
    HomeProposal,
    last_opening_id,
    locate,
    locate_photo,
    next_room_id,
    with_part,
)
from panoplan.editing.shared_openings import with_openings_renumbered
from panoplan.editing.shared_walls import (
    THICKEST,
    TOUCHING,
)
from panoplan.errors import LayoutError
from panoplan.geometry.wall_table import WallTable
from panoplan.layout.home import Home, Storey


def split_off(home: Home, room_ids: Collection[int]) -> tuple[Home, Storey]:
    """The home with some rooms of one part, and their photos, as a loose part; and that part."""
    part = locate(home, next(iter(room_ids)))[0]
    if any(locate(home, number)[0] is not part for number in room_ids):
        raise LayoutError("rooms_apart", "those rooms are not on one storey")
    staying = tuple(room for room in part.rooms if room.id not in room_ids)
    taken = {hole.id for room in staying for hole in room.openings}
    leaving = [room for room in part.rooms if room.id in room_ids]
    loose = Storey(
        "",
        tuple(with_openings_renumbered(leaving, taken, last_opening_id(home))),
        tuple(photo for photo in part.photos if photo.room in room_ids or not staying),
    )
    photos = tuple(photo for photo in part.photos if photo.room not in room_ids)
    home = with_part(home, part, replace(part, rooms=staying, photos=photos) if staying else None)
    return replace(home, loose=(*home.loose, loose)), loose


class Detach(HomeEdit):
    """Makes some rooms, with their photos, a loose part."""

    op: Literal["detach"]
    rooms: Annotated[list[Id], Field(min_length=1, max_length=1000)]

    @property
    def moved_rooms(self) -> list[int]:
        return self.rooms

    def propose(self, home: Home, units: str) -> HomeProposal:
        return _detached(home, self.rooms)


class DetachAt(HomeEdit):
    """Detaches everything on the smaller side of a door."""

    op: Literal["detach_at"]
    opening: Id

    def propose(self, home: Home, units: str) -> HomeProposal:
        part = next((part for part in home.parts if self.opening in part.connections), None)
        if part is None:
            raise LayoutError("no_such_opening", "that opening joins no two rooms")
        links = [pair for number, pair in part.connections.items() if number != self.opening]
        links += _open_links(part)
        sides = [_reached(start, links) for start in part.connections[self.opening]]
        if sides[0] == sides[1]:
            message = "those rooms are joined another way too; detach a room instead"
            raise LayoutError("joined_twice", message)
        areas = [sum(room.area for room in part.rooms if room.id in side) for side in sides]
        return _detached(home, sides[areas.index(min(areas))])


class DetachPhoto(HomeEdit):
    """For a photo that was taken for another view of a room that only looks like its own.

    It comes loose with a copy of that room, less what was measured or checked there.
    """

    op: Literal["detach_photo"]
    photo: str

    def propose(self, home: Home, units: str) -> HomeProposal:
        part, photo = locate_photo(home, self.photo)
        room, number = locate(home, photo.room or 0)[1], next_room_id(home)
        others = tuple(other for other in part.photos if other is not photo)
        if all(other.room != room.id for other in others):
            return replace(_detached(home, [room.id]), added=("room", room.id))
        shared = tuple(known for known in room.measurements if known.of == "camera_height")
        copy = replace(room, id=number, name=None, checked=False, measurements=shared)
        taken = {hole.id for hole in room.openings}
        rooms = with_openings_renumbered([copy], taken, last_opening_id(home))
        loose = Storey("", tuple(rooms), (replace(photo, room=number),))
        home = with_part(home, part, replace(part, photos=others))
        return HomeProposal(replace(home, loose=(*home.loose, loose)), added=("room", number))


def _detached(home: Home, room_ids: Collection[int]) -> HomeProposal:
    after, _ = split_off(home, room_ids)
    if not after.storeys:
        raise LayoutError("last_storey", "that would leave the home no storey")
    return HomeProposal(after)


def _open_links(part: Storey) -> list[tuple[int, int]]:
    table = WallTable([room.room for room in part.rooms])
    return [
        (room.id, part.rooms[side.room].id)
        for index, room in enumerate(part.rooms)
        for wall in room.room.open_walls
        for side in table.across(index, wall, TOUCHING, THICKEST)
    ]


def _reached(start: int, links: list[tuple[int, int]]) -> set[int]:
    reached = {start}
    while more := {room for link in links if reached & set(link) for room in link} - reached:
        reached |= more
    return reached
