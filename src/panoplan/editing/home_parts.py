"""Finding things in a home, and putting changed ones back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from panoplan.editing.edit import Message, Part
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, plan_longitude
from panoplan.geometry.polygon import dominant_direction
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey


@dataclass(frozen=True)
class HomeProposal:
    """An edited home, whose measurements may not hold yet."""

    home: Home
    slips: tuple[str, ...] = ()
    """Reasons to ask before going ahead."""
    notice: str | None = None
    added: tuple[Part, int] | None = None


class HomeEdit(Message):
    """A change to a home as a whole. It names a storey or a loose part by any room in it."""

    def propose(self, home: Home, units: str) -> HomeProposal:
        raise NotImplementedError

    def preview(self, home: Home, units: str) -> HomeProposal:
        """What to show while it is being dragged."""
        return self.propose(home, units)

    @property
    def moved_rooms(self) -> Sequence[int]:
        """The ids of the rooms that a person would want to see afterwards."""
        return ()


def locate(home: Home, room_id: int) -> tuple[Storey, HomeRoom]:
    for part in home.parts:
        for room in part.rooms:
            if room.id == room_id:
                return part, room
    raise LayoutError("no_such_room", "that room is not in the home")


def locate_photo(home: Home, name: str) -> tuple[Storey, HomePhoto]:
    for part in home.parts:
        for photo in part.photos:
            if photo.name == name:
                return part, photo
    raise LayoutError("no_such_photo", f"the home has no photo {name}")


def title(room: HomeRoom) -> str:
    return room.name or f"Room {room.id}"


def centre_of(room: HomeRoom) -> Array:
    return np.array(room.room.shape.centroid.coords[0])


def floor_of(rooms: Iterable[HomeRoom]) -> shapely.Geometry:
    return shapely.union_all([room.room.shape for room in rooms])


def direction_of(rooms: Sequence[HomeRoom]) -> float:
    """The main direction of some rooms' walls, exactly along one of them."""
    edges = np.concatenate([room.room.edges for room in rooms])
    longitudes, lengths = plan_longitude(edges), np.hypot(*edges.T)
    skews = np.sin(2 * (longitudes - dominant_direction(longitudes, lengths)))
    return float(longitudes[np.abs(skews).argmin()])


def last_opening_id(home: Home) -> int:
    return max((room.room.last_ids.opening for room in home.rooms), default=0)


def next_room_id(home: Home) -> int:
    return max((room.id for room in home.rooms), default=0) + 1


def with_part(home: Home, old: Storey, new: Storey | None) -> Home:
    """`new` takes the place of `old`. With None, the part goes."""

    def swapped(parts: tuple[Storey, ...]) -> tuple[Storey, ...]:
        return tuple(filter(None, (new if part is old else part for part in parts)))

    return replace(home, storeys=swapped(home.storeys), loose=swapped(home.loose))


def with_rooms(part: Storey, rooms: Sequence[HomeRoom]) -> Storey:
    """The part with these rooms. A photo that its room lost goes to the one that holds it."""
    shapes = {room.id: room.room.shape for room in rooms}
    same = {room.id for room in set(rooms) & set(part.rooms)}

    def housed(photo: HomePhoto) -> HomePhoto:
        if photo.room in same:
            return photo
        away = shapely.distance(list(shapes.values()), shapely.Point(photo.position))
        distances = dict(zip(shapes, away.tolist(), strict=True))
        nearest = min(distances, key=lambda number: (distances[number], number != photo.room))
        stays = photo.room in shapes and distances[nearest] > 0
        return photo if stays else replace(photo, room=nearest)

    return replace(part, rooms=tuple(rooms), photos=tuple(map(housed, part.photos)))
