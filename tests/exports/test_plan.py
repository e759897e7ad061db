from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely

from panoplan.drawing.footprints import wall_footprints
from panoplan.drawing.plan import draw_plan
from panoplan.drawing.primitives import Dimension, Label, Shape, flattened, outline_of
from panoplan.drawing.sheet import PAGE_HEIGHT, PAGE_WIDTH, compose_sheet
from panoplan.exports.exporters import export_bytes
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import column_longitudes, plan_points
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Room


def jagged_room(seed: int) -> Room:
    rng = np.random.default_rng(seed)
    longitudes = column_longitudes(12) + rng.uniform(-0.23, 0.23, 12)
    return Room(plan_points(longitudes, rng.uniform(1.5, 3.5, 12)), 1.5, 2.6)


def test_the_plan_is_squared_and_not_mirrored(record, l_room):
    plan = draw_plan(record)
    assert plan.room.floor_polygon == pytest.approx(l_room.floor_polygon, abs=1e-6)
    texts = [each.label.text for each in plan.primitives if isinstance(each, Dimension)]
    assert texts == ["4.00 m", "3.00 m", "1.50 m", "2.00 m", "2.50 m", "5.00 m"]


def test_every_kind_of_wall_and_opening_is_marked(record, awkward_room):
    roles = {each.role for each in draw_plan(replace(record, room=awkward_room)).primitives}
    assert roles >= {"wall", "inferred", "doubtful", "open", "door", "window", "passage", "camera"}


def test_walls_have_gaps_at_their_openings(record):
    shapes = [each for each in draw_plan(record).primitives if isinstance(each, Shape)]
    walls = shapely.union_all([outline_of(each) for each in shapes if each.role == "wall"])
    assert walls.area == pytest.approx((18 + 4 * 0.12 - 0.9 - 1.5) * 0.12, abs=1e-3)
    assert not walls.contains(shapely.Point(-2.06, -0.55))


@pytest.mark.parametrize("units", ["metric", "imperial"])
def test_every_wall_is_dimensioned_and_no_text_overlaps(record, awkward_room, units):
    corridor = Room(np.array([[-0.4, -9], [-0.4, 9], [0.4, 9], [0.4, -9]]), 1.5, 2.6)
    for room in (awkward_room, corridor, *map(jagged_room, range(4))):
        marks = compose_sheet(replace(record, room=room), units).marks
        labels = [mark for mark in marks if isinstance(mark, Label)]
        assert sum(label.role == "dimension" for label in labels) == len(room.walls)
        walls = [outline_of(it) for it in marks if it.role in ("wall", "inferred", "doubtful")]
        boxes = [label.box for label in labels]
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
        assert not shapely.intersects(shapely.union_all(walls), boxes).any()
        assert shapely.box(5, 5, PAGE_WIDTH - 5, PAGE_HEIGHT - 5).contains(boxes + walls).all()


def test_no_wall_stands_in_the_room(awkward_room):
    for room in (awkward_room, *map(jagged_room, range(4))):
        footprints = wall_footprints(room)
        assert len(footprints) == len(room.walls) - len(room.open_walls)
        for footprint in footprints.values():
            assert footprint.is_valid
            assert footprint.area > 0
            assert (footprint & room.shape).area < 1e-9


def test_a_traced_outline_of_hundreds_of_edges_is_drawn(record, l_room, photographed):
    longitudes = column_longitudes(256)
    corners = plan_points(longitudes, cast_rays(l_room.floor_polygon, longitudes)[0])
    traced = photographed(replace(record, room=Room(corners, 1.5, 2.6)))
    assert b"some walls are not dimensioned" in export_bytes(traced, "svg", ExportOptions())
    assert export_bytes(traced, "glb", ExportOptions())[:4] == b"glTF"
    assert any(each.role == "area" for each in flattened(draw_plan(traced).primitives))
