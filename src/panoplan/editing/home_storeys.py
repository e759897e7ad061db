"""Moving rooms between storeys, and naming, ordering and aligning the storeys."""

import itertools
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
import shapely
from pydantic import Field

from panoplan.editing.edit import Degrees, Id, Name
from panoplan.editing.home_detaching import split_off
from panoplan.editing.home_joining import joined, squared, turned_about
from panoplan.editing.home_parts import (
    HomeEdit,
    HomeProposal,
    direction_of,
    floor_of,
    locate,
    with_part,
)
from panoplan.editing.pointer import PlanPoint
from panoplan.editing.recutting import grown
from panoplan.editing.shared_walls import overlapped
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, plan_longitude, turn_plan, wrap_angle
from panoplan.geometry.polygon import edge_vectors, inward_normals
from panoplan.layout.home import Home, Storey
from panoplan.layout.storeys import stacked

_BESIDE = 1.0
_WALL_PULL = 0.2
_SAME_FIT = 0.02
"""Of the overlap: a storey is not turned or moved for a gain as small as this."""


def _storey(home: Home, room_id: int) -> Storey:
    part = locate(home, room_id)[0]
    if part not in home.storeys:
        raise LayoutError("not_a_storey", "that room is loose; join it, or make it a storey")
    return part


def _centre(part: Storey) -> Array:
    return np.array(floor_of(part.rooms).centroid.coords[0])


def _reference(home: Home, storey: Storey) -> Storey | None:
    """The storey that this one is lined up with: the one below, or for the lowest the next."""
    place = home.storeys.index(storey)
    others = [*home.storeys[:place][::-1], *home.storeys[place + 1 :]]
    return next((other for other in others if other.rooms), None)


class MoveToStorey(HomeEdit):
    """Moves rooms, with their photos, to the storey that holds `onto`, or to a new top one."""

    op: Literal["move_to_storey"]
    rooms: Annotated[list[Id], Field(min_length=1, max_length=1000)]
    onto: Id | None = None

    @property
    def moved_rooms(self) -> list[int]:
        return self.rooms

    def propose(self, home: Home, units: str) -> HomeProposal:
        source = locate(home, self.rooms[0])[0]
        if self.onto is not None and _storey(home, self.onto) is source:
            return HomeProposal(home)
        was_loose, count = source in home.loose, len(home.storeys)
        home, part = split_off(home, self.rooms)
        if self.onto is None:
            rooms = tuple(replace(room, may_repeat=False) for room in part.rooms)
            storey = replace(part, rooms=rooms)
            if was_loose and home.storeys and home.storeys[-1].rooms:
                storey = _aligned(storey, home.storeys[-1])
            home = with_part(home, part, None)
            return HomeProposal(stacked(replace(home, storeys=(*home.storeys, storey))))
        host, moved, notice = _storey(home, self.onto), part, None
        if was_loose or any(overlapped(room, host.rooms) for room in part.rooms):
            moved, notice = _beside(part, host), "It lies beside the plan. Drag it into place."
        home = joined(home, part, moved, host).home
        return HomeProposal(home if len(home.storeys) == count else stacked(home), notice=notice)


def _beside(part: Storey, host: Storey) -> Storey:
    part = _turned_square(part, host)
    (left, bottom, _, _), theirs = (floor_of(each.rooms).bounds for each in (part, host))
    return part.moved(0, [theirs[2] + _BESIDE - left, theirs[1] - bottom])


def _turned_square(part: Storey, to: Storey) -> Storey:
    skew = np.degrees(wrap_angle(direction_of(part.rooms) - direction_of(to.rooms), np.pi / 2))
    return turned_about(part, _centre(part), -float(skew), _centre(part))


class RenameStorey(HomeEdit):
    op: Literal["rename_storey"]
    room: Id
    name: Name

    def propose(self, home: Home, units: str) -> HomeProposal:
        part, name = locate(home, self.room)[0], " ".join(self.name.split())
        same = name == part.name
        return HomeProposal(home if same else with_part(home, part, replace(part, name=name)))


class OrderStorey(HomeEdit):
    op: Literal["order_storey"]
    room: Id
    position: Annotated[int, Field(ge=0)]
    """0 is the lowest."""

    def propose(self, home: Home, units: str) -> HomeProposal:
        storey = _storey(home, self.room)
        storeys = [other for other in home.storeys if other is not storey]
        storeys.insert(self.position, storey)
        same = tuple(storeys) == home.storeys
        return HomeProposal(home if same else stacked(replace(home, storeys=tuple(storeys))))


class MoveStorey(HomeEdit):
    """Turns a storey about its centre and shifts it. It snaps to the walls of the one below."""

    op: Literal["move_storey"]
    room: Id
    grab: PlanPoint = (0.0, 0.0)
    to: PlanPoint = (0.0, 0.0)
    degrees: Degrees = 0.0
    snap: bool = True

    def propose(self, home: Home, units: str) -> HomeProposal:
        storey = _storey(home, self.room)
        below = _reference(home, storey) if self.snap else None
        degrees = squared(storey, self.degrees, below) if below else self.degrees
        centre = _centre(storey)
        moved = turned_about(storey, centre, degrees, centre + np.subtract(self.to, self.grab))
        return _carrying(home, storey, _on_walls(moved, below) if below else moved)


def _carrying(home: Home, storey: Storey, moved: Storey) -> HomeProposal:
    """The storeys above go along, unless this is the lowest, which is lined up with them."""
    place = home.storeys.index(storey)
    before, after = (part.rooms[0].room for part in (storey, moved))
    degrees = float(np.degrees(plan_longitude(after.edges[0]) - plan_longitude(before.edges[0])))
    for above in home.storeys[place + 1 :] if place else ():
        carried = turned_about(above, before.floor_polygon[0], degrees, after.floor_polygon[0])
        home = with_part(home, above, carried)
    return HomeProposal(with_part(home, storey, moved))


def _on_walls(storey: Storey, below: Storey) -> Storey:
    """Shifted a little along each axis, so that the most wall stands on wall."""
    axes = turn_plan(np.eye(2), direction_of(below.rooms))
    shift = np.zeros(2)
    for axis in axes:
        gaps, weights = [], []
        for way in (axis, -axis):
            (own, lengths), (theirs, their_lengths) = (
                _faces(part, way) for part in (storey, below)
            )
            gaps.append((theirs - own[:, None]).ravel() * (way @ axis))
            weights.append(np.minimum(lengths[:, None], their_lengths).ravel())
        gap, weight = np.concatenate(gaps), np.concatenate(weights)
        gap, weight = gap[np.abs(gap) < _WALL_PULL], weight[np.abs(gap) < _WALL_PULL]
        if len(gap):
            shift += axis * gap[((np.abs(gap - gap[:, None]) < 0.02) @ weight + weight).argmax()]
    return storey.moved(0, shift)


def _faces(part: Storey, way: Array) -> tuple[Array, Array]:
    """How far along `way` each wall that faces that way lies, and its length."""
    polygons = [room.floor_polygon for room in part.rooms]
    facing = np.concatenate([inward_normals(polygon) for polygon in polygons]) @ way > 0.999
    edges = np.concatenate([edge_vectors(polygon) for polygon in polygons])[facing]
    return (np.concatenate(polygons)[facing] + edges / 2) @ way, np.hypot(*edges.T)


class AlignStorey(HomeEdit):
    """Turns and shifts a storey to where it best covers the one below, stairs over stairs."""

    op: Literal["align_storey"]
    room: Id

    def propose(self, home: Home, units: str) -> HomeProposal:
        storey = _storey(home, self.room)
        if (below := _reference(home, storey)) is None:
            return HomeProposal(home, notice="There is no other storey to line it up with.")
        return _carrying(home, storey, _aligned(storey, below))


def _aligned(storey: Storey, below: Storey) -> Storey:
    """Tries each quarter turn, with the outlines' sides or middles together, or the stairs."""
    angle = np.degrees(direction_of(below.rooms))
    level, storey = below.moved(-angle, [0, 0]), _turned_square(storey, below).moved(-angle, [0, 0])
    footprint, their_stairs = _footprint(level), _stairs(level)
    best, best_fit = storey, -1.0
    for degrees in (0, 180, 90, 270):
        turned = turned_about(storey, _centre(storey), degrees, _centre(storey))
        own, stairs = _footprint(turned), _stairs(turned)
        low, high = np.subtract(footprint.bounds, own.bounds).reshape(2, 2)
        sides = itertools.product(*np.array([low, high, (low + high) / 2]).T)
        for shift in [
            (0, 0),
            *sides,
            *(theirs - ours for ours in stairs for theirs in their_stairs),
        ]:
            there = shapely.transform(own, lambda points, shift=shift: points + shift)
            fit = there.intersection(footprint).area / min(own.area, footprint.area)
            apart = [
                np.hypot(*(ours + shift - theirs)) for ours in stairs for theirs in their_stairs
            ]
            fit += 0.2 * np.exp(-min(apart, default=np.inf) / 1.5)
            if fit > best_fit + _SAME_FIT:
                best, best_fit = turned.moved(0, np.asarray(shift)), fit
    return _on_walls(best.moved(angle, [0, 0]), below)


def _footprint(part: Storey) -> shapely.Geometry:
    indoors = [room for room in part.rooms if room.type != "balcony"] or part.rooms
    return grown(grown(floor_of(indoors), 0.25), -0.25)


def _stairs(part: Storey) -> list[Array]:
    flights = [
        np.array(fixture.centre)
        for room in part.rooms
        for fixture in room.room.fixtures
        if fixture.kind == "stairs"
    ]
    wells = (room.room.shape.centroid for room in part.rooms if room.type == "stairs")
    return flights or [np.array(centre.coords[0]) for centre in wells]
