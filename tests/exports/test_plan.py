from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely

from panoplan.drawing.plan import Look, draw_plan
from panoplan.drawing.primitives import Dimension, Label, Shape, flattened, outline_of
from panoplan.drawing.sheet import technical_sheets
from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.drawing.walls import build_walls, wall_pieces
from panoplan.exports.exporters import export_bytes
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import column_longitudes, plan_points
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Leaf, Room
from panoplan.layout.home import Home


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
        home = Home.of(replace(record, room=room))
        marks = technical_sheets(home, Look(units), SheetSettings()).on_one_sheet().marks
        labels = [mark for mark in marks if isinstance(mark, Label)]
        assert sum(label.role == "dimension" for label in labels) == len(room.walls)
        walls = [outline_of(it) for it in marks if it.role in ("wall", "inferred", "doubtful")]
        boxes = [label.box for label in labels]
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
        assert not shapely.intersects(shapely.union_all(walls), boxes).any()
        assert shapely.box(5, 5, 205, 292).contains(boxes + walls).all()


def test_no_wall_stands_in_the_room_or_makes_a_spike(record, awkward_room):
    for room in (awkward_room, *map(jagged_room, range(4))):
        rooms = Home.of(replace(record, room=room)).rooms
        walls = build_walls(rooms, 0.12)
        assert (walls.solid & room.shape).area < 1e-6
        assert room.shape.buffer(0.3).contains(walls.solid)
        pieces = wall_pieces(rooms, walls).values()
        assert sum(piece.area for piece in pieces) == pytest.approx(walls.solid.area, rel=0.01)


@pytest.mark.parametrize(
    ("leaf", "leaves", "swings"),
    [
        (None, [[(-2.06, -1.0), (-2.06, -0.1)]], 0),
        (Leaf("single", None, "in"), [[(-2.06, -1.0), (-2.06, -0.1)]], 0),
        (Leaf("single", "start", "in"), [[(-2, -1.0), (-1.1, -1.0)]], 1),
        (Leaf("single", "end", "out"), [[(-2.12, -0.1), (-3.02, -0.1)]], 1),
        (Leaf("double", None, "in"), [[(-2, -1.0), (-1.55, -1.0)], [(-2, -0.1), (-1.55, -0.1)]], 2),
        (Leaf("sliding"), [[(-2.08, -1), (-2.08, -0.5)], [(-2.04, -0.6), (-2.04, -0.1)]], 0),
    ],
)
def test_a_door_swings_only_as_it_is_known_to(record, l_room, leaf, leaves, swings):
    room = replace(l_room, openings=(replace(l_room.openings[0], leaf=leaf),))
    drawn = draw_plan(replace(record, room=room)).primitives
    found = np.array([line.points for line in drawn if line.role == "door"])
    assert found == pytest.approx(np.array(leaves), abs=0.01)
    assert sum(line.role == "swing" for line in drawn) == swings


def test_a_traced_outline_of_hundreds_of_edges_is_drawn(record, l_room, photographed):
    longitudes = column_longitudes(256)
    corners = plan_points(longitudes, cast_rays(l_room.floor_polygon, longitudes)[0])
    traced = photographed(replace(record, room=Room(corners, 1.5, 2.6)))
    assert b"some walls are not dimensioned" in export_bytes(traced, "svg", ExportOptions())
    assert export_bytes(traced, "glb", ExportOptions())[:4] == b"glTF"
    assert any(each.role == "area" for each in flattened(draw_plan(traced).primitives))
