"""Taking rooms that were joined wrongly out of their storey."""

from collections.abc import Collection
from contextlib import suppress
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
from panoplan.editing.openings import set_wall_open
from panoplan.editing.shared_openings import with_openings_renumbered
from panoplan.editing.shared_walls import (
    THICKEST,
    TOUCHING,
)
from panoplan.errors import LayoutError
from panoplan.geometry.wall_table import WallTable
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import UNRELIABLE_VOLUME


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
        links += [(room, other) for room, _, other in _open_edges(part)]
        sides = [_reached(start, links) for start in part.connections[self.opening]]
        if sides[0] == sides[1]:
            message = "those rooms are joined another way too; detach a room instead"
            raise LayoutError("joined_twice", message)
        areas = [sum(room.area for room in part.rooms if room.id in side) for side in sides]
        return _detached(home, sides[areas.index(min(areas))])


class DetachPhoto(HomeEdit):
    """For a photo that was taken for another view of a room that only looks like its own.

    It comes loose with the room of its own layout, which lies beside the home's file. Without one,
    it takes a copy of the room that it was in, less what was measured or checked there.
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
        loose = Storey("", (_as_seen(home, copy, photo),), (replace(photo, room=number),))
        home = replace(home, loose=(*home.loose, loose))
        rest = replace(part, photos=others)
        is_alone = part in home.loose and len(part.rooms) == len(others) == 1
        if is_alone and not (room.edited or room.checked):
            # Its outline was a blend of the two.
            rest = replace(rest, rooms=(replace(_as_seen(home, room, others[0]), name=room.name),))
        return HomeProposal(with_part(home, part, rest), added=("room", number))


def _as_seen(home: Home, room: HomeRoom, photo: HomePhoto) -> HomeRoom:
    """The room as a photo's own layout has it, if that is at hand. Its openings get new ids."""
    if layout := _own_layout(home, photo):
        height = layout.camera_height if layout.has_typed_scale else photo.camera_height
        seen = photo.places(layout.room.at_camera_height(height))
        room = replace(
            room,
            room=replace(seen, camera_height=home.camera_height),
            name=layout.name,
            type=layout.type,
            confidence=layout.confidence,
            warnings=tuple(note for note in layout.warnings if note.code in UNRELIABLE_VOLUME),
        )
    taken = {hole.id for hole in room.openings}
    return with_openings_renumbered([room], taken, last_opening_id(home))[0]


def _own_layout(home: Home, photo: HomePhoto) -> Layout | None:
    picture = photo.photo.picture_sha256
    for file in home.files_seen if picture else ():
        with suppress(LayoutError):
            layout = Layout.load(file.parent / f"{photo.name}.json")
            if layout.photo.picture_sha256 == picture:
                return layout
    return None


def _detached(home: Home, room_ids: Collection[int]) -> HomeProposal:
    after, _ = split_off(_walled_off(home, room_ids), room_ids)
    if not after.storeys:
        raise LayoutError("last_storey", "that would leave the home no storey")
    return HomeProposal(after)


def _walled_off(home: Home, room_ids: Collection[int]) -> Home:
    """An open edge between rooms that are parted would lead nowhere, so it becomes a wall."""
    part = locate(home, next(iter(room_ids)))[0]
    rooms = {room.id: room for room in part.rooms}
    for number, wall, other in _open_edges(part):
        if (number in room_ids) != (other in room_ids):
            closed = set_wall_open(rooms[number].room, wall, False)
            rooms[number] = replace(rooms[number], room=closed)
    return with_part(home, part, replace(part, rooms=tuple(rooms.values())))


def _open_edges(part: Storey) -> list[tuple[int, int, int]]:
    """Each one's room and wall, and the room beyond."""
    table = WallTable([room.room for room in part.rooms])
    return [
        (room.id, wall, part.rooms[side.room].id)
        for index, room in enumerate(part.rooms)
        for wall in room.room.open_walls
        for side in table.across(index, wall, TOUCHING, THICKEST)
    ]


def _reached(start: int, links: list[tuple[int, int]]) -> set[int]:
    reached = {start}
    while more := {room for link in links if reached & set(link) for room in link} - reached:
        reached |= more
    return reached
