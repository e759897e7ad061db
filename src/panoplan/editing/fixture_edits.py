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
from panoplan.geometry.frame import Array, plan_longitude, plan_points, wrap_angle
from panoplan.geometry.polygon import cast_rays, cross, inward_normals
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
_SHORTEST_DRAG = 0.25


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
    """One of the usual size at a click, or one that spans a drag from `at` to `to`.

    Its back is to the nearest wall. Stairs run along that wall, or else climb the way of the drag.
    """

    op: Literal["add_fixture"]
    kind: FixtureKind
    at: Pointer
    to: Pointer | None = None

    def propose(self, layout: Layout, units: str) -> Proposal:
        room = layout.room
        start, end = (pointer.on_surface(room)[:2] for pointer in (self.at, self.to or self.at))
        is_click = np.hypot(*(end - start)) < _SHORTEST_DRAG
        fixture = self._usual(room, start) if is_click else self._spanning(room, start, end)
        return _with(layout, _against_walls(fixture, room, _PULL))

    def _spanning(self, room: Room, start: Array, end: Array) -> Fixture:
        """A drag along a line gives only one of its sizes."""
        centre, usual = (start + end) / 2, _USUAL_WIDTH_DEPTH[self.kind]
        normal = inward_normals(room.floor_polygon)[nearest_wall(room, centre)]
        ways = plan_points(plan_longitude(normal) + np.array([0, 2, 1, 3]) * np.pi / 2)
        runs = ways @ (end - start)
        if self.kind == "stairs":
            way = ways[runs.argmax()]
        elif usual[0] > 2 * usual[1]:  # A long thing has its long side to the wall.
            across = ways[:2] if abs(runs[0]) < abs(runs[2]) else ways[2:]
            behind = cast_rays(room.floor_polygon - centre, plan_longitude(-across))[0]
            way = across[behind.argmin()]
        else:
            way = normal
        sizes = np.abs([cross(way, end - start), way @ (end - start)])
        width, depth = np.where(sizes < _SHORTEST_DRAG, usual, sizes).tolist()
        x, y = centre.tolist()
        return Fixture(self.kind, (x, y), width, depth, float(plan_longitude(way)))

    def _usual(self, room: Room, point: Array) -> Fixture:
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
        return Fixture(self.kind, (float(point[0]), float(point[1])), width, depth, facing)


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
