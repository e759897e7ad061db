"""Edits to what stands on the floor: sanitary ware, kitchen units and stairs."""

from dataclasses import replace
from typing import Literal

import numpy as np
import shapely

from panoplan.editing.edit import Degrees, Edit, Id, Proposal
from panoplan.editing.pointer import Pointer
from panoplan.editing.pointing import nearest_on_wall, nearest_wall
from panoplan.errors import LayoutError
from panoplan.geometry.fixtures import Fixture, FixtureKind
from panoplan.geometry.frame import Array, plan_longitude, wrap_angle
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Room
from panoplan.geometry.units import Length, parse_length
from panoplan.layout.layout import Layout

_USUAL_WIDTH_DEPTH: dict[FixtureKind, tuple[float, float]] = {
    "wc": (0.4, 0.68),
    "basin": (0.55, 0.42),
    "bath": (1.7, 0.72),
    "shower": (0.9, 0.9),
    "kitchen_units": (2.4, 0.6),
    "stairs": (0.9, 2.6),
}
_PULL = 0.15
"""Metres: a fixture this near to a wall is put against it."""
_PLACING_PULL = 0.6


def _with(layout: Layout, fixture: Fixture) -> Proposal:
    room = layout.room
    if not shapely.intersects_xy(room.shape, *fixture.centre):
        raise LayoutError("off_room", "a fixture must stand in its room")
    fixtures = {old.id: old for old in room.fixtures} | {fixture.id: fixture}
    room = replace(room, fixtures=tuple(fixtures.values()))
    changed = layout.changed("details", room=room)
    return Proposal(changed, added=None if fixture.id else ("fixture", room.fixtures[-1].id))


def _against_walls(fixture: Fixture, room: Room, pull: float) -> Fixture:
    """Pushed out of the walls that it overlaps, and drawn to those that it nearly touches."""
    normals = inward_normals(room.floor_polygon)
    moved: list[Array] = []
    reach = shapely.Polygon(fixture.corners).buffer(pull, join_style="mitre")

    def gap(wall: int) -> float:
        return float(((fixture.corners - room.floor_polygon[wall]) @ normals[wall]).min())

    for wall in sorted(range(len(normals)), key=gap):
        ends = room.walls[wall].start, room.walls[wall].end
        inside = (fixture.centre - room.floor_polygon[wall]) @ normals[wall] > -1e-6
        free = all(abs(normals[wall] @ normal) < 0.5 for normal in moved)
        if inside and free and reach.intersects(shapely.LineString(ends)):
            fixture = fixture.moved(-gap(wall) * normals[wall])
            moved.append(normals[wall])
    return fixture


class AddFixture(Edit):
    """One of the usual size, with its back to the nearest wall. Stairs run along that wall."""

    op: Literal["add_fixture"]
    kind: FixtureKind
    at: Pointer

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        point = self.at.on_surface(room)[:2]
        wall = nearest_wall(room, point)
        normal, foot = inward_normals(room.floor_polygon)[wall], nearest_on_wall(room, wall, point)
        width, depth = _USUAL_WIDTH_DEPTH[self.kind]
        facing, across = float(plan_longitude(normal)), depth
        if self.kind == "stairs":
            facing, across = float(wrap_angle(facing + np.pi / 2)), width
        else:
            width = min(width, float(room.wall_lengths[wall]))
        if np.hypot(*(point - foot)) < across / 2 + _PLACING_PULL:
            point = foot + normal * across / 2
        fixture = Fixture(self.kind, (float(point[0]), float(point[1])), width, depth, facing)
        return _with(layout, _against_walls(fixture, room, _PULL))


class FixtureEdit(Edit):
    fixture: Id


class MoveFixture(FixtureEdit):
    op: Literal["move_fixture"]
    grab: Pointer
    to: Pointer
    snap: bool = True

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        shift = self.to.in_plan(room, ceiling=False) - self.grab.in_plan(room, ceiling=False)
        moved = room.fixture(self.fixture).moved(shift)
        return _with(layout, _against_walls(moved, room, _PULL) if self.snap else moved)


class TurnFixture(FixtureEdit):
    """Clockwise about its centre."""

    op: Literal["turn_fixture"]
    degrees: Degrees

    def propose(self, layout: Layout, units: str) -> Proposal:
        old = layout.room.fixture(self.fixture)
        turned = replace(old, facing=float(wrap_angle(old.facing + np.radians(self.degrees))))
        return _with(layout, _against_walls(turned, layout.room, 1e-3))


class SizeFixture(FixtureEdit):
    """Its back stays where it is."""

    op: Literal["size_fixture"]
    size: Literal["width", "depth"]
    text: Length

    def propose(self, layout: Layout, units: str) -> Proposal:
        old, metres = layout.room.fixture(self.fixture), parse_length(self.text, "wall", units)
        new = replace(old, width=metres) if self.size == "width" else replace(old, depth=metres)
        new = new.moved((old.corners - new.corners)[[0, 3]].mean(axis=0))
        return _with(layout, _against_walls(new, layout.room, 1e-3))


class RemoveFixture(FixtureEdit):
    op: Literal["remove_fixture"]

    def propose(self, layout: Layout, units: str) -> Proposal:
        gone = layout.room.fixture(self.fixture)
        kept = tuple(fixture for fixture in layout.room.fixtures if fixture is not gone)
        return Proposal(layout.changed("details", room=replace(layout.room, fixtures=kept)))
