"""One fixture for each that a room's photos agree on, standing inside its room."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.frame import plan_longitude, plan_points
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Room
from panoplan.joining.plan.viewpoint import Viewpoint
from panoplan.layout.layout import RoomType
from panoplan.walls.fixtures import squared_facings

_AGREEMENT = 0.3
"""The share of the room's photos, by weight, that must see a fixture."""
_LONG = ("kitchen_units", "stairs")
_ONE_OF_A_KIND, _AISLE = 1.3, 0.5
"""Metres within which two reports are of one thing: between middles, and between long ones."""
_AGAINST_A_WALL = 0.35
_WET, _DRY = ("wc", "bath", "shower"), ("living", "dining", "kitchen", "balcony")
"""What passes for a bath in such a room is a sofa or an island."""


def with_fixtures(room: Room, kind: RoomType | None, views: Sequence[Viewpoint]) -> Room:
    """`views` are the photos that stand in the room."""
    unlikely = _WET if kind in _DRY else ()
    reports = [
        (float(view.weight_at(np.array(fixture.centre))), fixture)
        for view in views
        for fixture in view.placed.fixtures
        if fixture.kind not in unlikely
        and shapely.dwithin(room.shape, shapely.Point(fixture.centre), 0.1)
    ]
    reports.sort(key=lambda report: -report[0])
    kept: list[Fixture] = []
    for _, fixture in reports:
        alike = (
            weight
            for weight, other in reports
            if other.kind == fixture.kind and _overlap(fixture, other)
        )
        watching = sum(view.weight_at(np.array(fixture.centre)) for view in views)
        if sum(alike) < _AGREEMENT * watching:
            continue
        placed = _inside(room, fixture)
        if placed and not any(_overlap(placed, other) for other in kept):
            kept.append(placed)
    return replace(room, fixtures=tuple(kept))


def _overlap(first: Fixture, second: Fixture) -> bool:
    shapes = shapely.Polygon(first.corners), shapely.Polygon(second.corners)
    if first.kind == second.kind and first.kind not in _LONG:
        return bool(np.hypot(*np.subtract(first.centre, second.centre)) < _ONE_OF_A_KIND)
    shared = shapely.intersection(*shapes).area / min(shapely.area(shapes))
    if first.kind != second.kind or abs(np.cos(first.facing - second.facing)) < 0.7:
        share_a_corner = first.kind == second.kind == "kitchen_units"
        return bool(shared > (0.5 if share_a_corner else 0.15))
    return bool(shapely.dwithin(*shapes, _AISLE))


def _inside(room: Room, fixture: Fixture) -> Fixture | None:
    """Backed onto the wall that it is near, and slid or shortened to fit between its neighbours."""
    if not shapely.contains_xy(room.shape, *fixture.centre):
        return None
    facing = plan_longitude(squared_facings(plan_points(fixture.facing), room))
    fixture = replace(fixture, facing=float(facing))
    longitudes = fixture.facing + np.pi / 2 * np.arange(4)
    front, right, back, left = cast_rays(room.floor_polygon - fixture.centre, longitudes)[0]
    width, depth = min(fixture.width, left + right), min(fixture.depth, front + back)
    ahead = float(np.clip(0, depth / 2 - back, front - depth / 2))
    if fixture.kind != "stairs" and back - depth / 2 < _AGAINST_A_WALL:
        ahead = depth / 2 - back
    aside = float(np.clip(0, width / 2 - left, right - width / 2))
    shift = plan_points(longitudes[:2], [ahead, aside]).sum(axis=0)
    placed = replace(fixture, width=float(width), depth=float(depth), id=0).moved(shift)
    within = shapely.Polygon(placed.corners).intersection(room.shape).area
    return placed if within > 0.98 * width * depth else None
