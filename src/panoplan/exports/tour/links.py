"""Where a visitor can go from each stop. Every stop can be reached from every other."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import shapely

from panoplan.drawing.captions import NOT_JOINED
from panoplan.exports.tour.stops import Level, Stop, Tour
from panoplan.geometry.frame import Array, plan_points
from panoplan.geometry.room import Opening
from panoplan.layout.home import HomeRoom

LinkKind = Literal["walk", "door", "stairs", "jump"]
"""To a spot in sight; through a door; to the next storey; or by no known way."""

_MOST_WALKS = 10
_DOORWAY = 0.4  # Metres from a door's middle, within which one stands in it.
_HIGHEST_SILL = 0.5
_SIGN_HEIGHT = 1.1
_SIGN_DISTANCE = 2.0
_STAIRS_REACH = 5.0
_DETOUR = 100.0  # Metres that a way counts for if it is out of sight, or leaves its part.


@dataclass(frozen=True, eq=False)
class Link:
    kind: LinkKind
    to: Stop
    at: Array
    """(3,): where it is marked."""
    text: str
    door: Array | None = None
    """(4, 3): the corners of the doorway that it leads through."""


Links = dict[Stop, list[Link]]


def link_stops(tour: Tour) -> Links:
    links: Links = {}
    for part in tour.home.storeys:
        stops = [stop for stop in tour.stops if stop.part is part]
        doors = _Doors(stops, part.rooms)
        links |= {stop: [*_walks(stop, stops), *doors.links_from(stop)] for stop in stops}
    storeys = [level for level in tour.levels if not level.is_loose]
    for lower, upper in pairwise(storeys):
        for stop, link in _stairs(lower, upper, tour.stops):
            links[stop].append(link)
    _join_up(links)
    return links


def _walks(stop: Stop, stops: list[Stop]) -> list[Link]:
    walks: list[Link] = []
    for other in sorted(stops, key=lambda other: stop.distance_to(other.foot)):
        if len(walks) == _MOST_WALKS:
            break
        if other is not stop and stop.level.is_clear(stop.foot, other.foot):
            walks.append(Link("walk", other, other.foot, other.name))
    return walks


def _nearest(stops: list[Stop], point: Array) -> Stop:
    """One that sees the point comes before any that does not."""
    return min(
        stops,
        key=lambda stop: (
            stop.distance_to(point) + _DETOUR * (not stop.level.is_clear(stop.foot, point))
        ),
    )


class _Doors:
    """The doors and passages that join a part's rooms."""

    def __init__(self, stops: list[Stop], rooms: tuple[HomeRoom, ...]) -> None:
        self._stops = stops
        self._sides: dict[int, list[HomeRoom]] = {}
        for room in rooms:
            for opening in room.openings:
                if opening.kind != "window" and opening.bottom < _HIGHEST_SILL:
                    self._sides.setdefault(opening.id, []).append(room)

    def links_from(self, stop: Stop) -> Iterator[Link]:
        if (room := stop.room) is None:
            return
        for opening, beyond in self._exits(room):
            corners = _corners(room, opening) + np.array([0, 0, stop.part.elevation])
            middle = corners.mean(axis=0)
            if stop.distance_to(middle) < _DOORWAY or not stop.level.is_clear(stop.foot, middle):
                continue
            if to := self._first_beyond(room, opening, beyond):
                at = np.array([*middle[:2], stop.part.elevation + _SIGN_HEIGHT])
                yield Link("door", to, at, to.name, corners)

    def _exits(self, room: HomeRoom) -> Iterator[tuple[Opening, HomeRoom]]:
        for opening in room.openings:
            for other in self._sides.get(opening.id, ()):
                if other is not room:
                    yield opening, other

    def _first_beyond(self, start: HomeRoom, opening: Opening, beyond: HomeRoom) -> Stop | None:
        """Rooms that have no stop are walked through."""
        passed, waiting = {start, beyond}, deque([(opening.id, beyond)])
        while waiting:
            door, room = waiting.popleft()
            if inside := [stop for stop in self._stops if stop.room is room]:
                entry = next(opening for opening in room.openings if opening.id == door)
                return _nearest(inside, _corners(room, entry).mean(axis=0))
            for way_out, other in self._exits(room):
                if other not in passed:
                    passed.add(other)
                    waiting.append((way_out.id, other))
        return None


def _corners(room: HomeRoom, opening: Opening) -> Array:
    """Above the room's floor."""
    outline = shapely.get_coordinates(opening.box)[:4]
    return np.array([[*room.room.point_on_wall(opening.wall, along), z] for along, z in outline])


def _flights(level: Level) -> list[Array]:
    """Where its stairs are: as drawn, or else the rooms of that type."""
    fixtures = [fixture for room in level.rooms for fixture in room.room.fixtures]
    drawn = [np.array(fixture.centre) for fixture in fixtures if fixture.kind == "stairs"]
    shapes = (room.room.shape for room in level.rooms if room.type == "stairs")
    return drawn or [np.array(shape.point_on_surface().coords[0]) for shape in shapes]


def _stairs(lower: Level, upper: Level, stops: list[Stop]) -> Iterator[tuple[Stop, Link]]:
    """From the nearest stop to each flight, and from every other that sees it close by."""
    for here, there in ((lower, upper), (upper, lower)):
        starts, ends = ([stop for stop in stops if stop.level is side] for side in (here, there))
        if not (starts and ends):
            return
        theirs = _flights(there)
        for flight in _flights(here) or theirs:
            landing = min(theirs, key=lambda other: math.dist(other, flight), default=flight)
            to, nearest = _nearest(ends, landing), _nearest(starts, flight)
            at = np.array([*flight, here.elevation + _SIGN_HEIGHT * (1 if here is lower else 0.5)])
            for stop in starts:
                is_close = stop.distance_to(flight) < _STAIRS_REACH
                if stop is nearest or (is_close and here.is_clear(stop.foot, flight)):
                    yield stop, Link("stairs", to, _in_view(stop, at), _way_to(stop, to))


def _in_view(stop: Stop, point: Array) -> Array:
    """A mark under one's feet would be missed, so it moves into the stop's best view."""
    if stop.distance_to(point) > 2 * _DOORWAY:
        return point
    return np.array([*(stop.foot[:2] + plan_points(stop.bearing, _SIGN_DISTANCE)), point[2]])


def _way_to(stop: Stop, to: Stop) -> str:
    if to.level.is_loose and to.part is not stop.part:
        return f"{NOT_JOINED}: {to.name}"
    if stop.level.is_loose and to.level is not stop.level:
        return f"{to.level.name}: {to.name}"
    if to.level is not stop.level:
        return f"{'Up' if to.level.elevation > stop.level.elevation else 'Down'} to {to.level.name}"
    return to.name


def _join_up(links: Links) -> None:
    """Adds the shortest jumps that let a visitor get to every stop, and back."""
    stops = list(links)
    feet = np.reshape([stop.foot for stop in stops], (-1, 3))
    parts = np.array([id(stop.part) for stop in stops])
    is_loose = np.array([stop.level.is_loose for stop in stops])
    costs = np.linalg.norm(feet[:, None] - feet, axis=-1) + _DETOUR * (parts[:, None] != parts)
    costs += _DETOUR * (is_loose[:, None] != is_loose)
    while stops:
        onward = {stop: [link.to for link in own] for stop, own in links.items()}
        back: dict[Stop, list[Stop]] = {stop: [] for stop in stops}
        for stop, ends in onward.items():
            for end in ends:
                back[end].append(stop)
        joined = _reached(stops[0], onward) & _reached(stops[0], back)
        is_joined = np.array([stop in joined for stop in stops])
        if is_joined.all():
            return
        across = np.where(is_joined[:, None] & ~is_joined, costs, np.inf)
        pair = [stops[index] for index in np.unravel_index(across.argmin(), across.shape)]
        for stop, to in (pair, pair[::-1]):
            if to not in onward[stop]:
                at = np.array([*to.foot[:2], stop.part.elevation + _SIGN_HEIGHT])
                links[stop].append(Link("jump", to, _in_view(stop, at), _way_to(stop, to)))


def _reached(start: Stop, ways: Mapping[Stop, list[Stop]]) -> set[Stop]:
    reached, waiting = {start}, [start]
    while waiting:
        found = set(ways[waiting.pop()]) - reached
        reached |= found
        waiting += found
    return reached
