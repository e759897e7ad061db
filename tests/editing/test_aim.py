"""An edit changes what it was aimed at, and nothing else."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from panoplan.editing.edits import apply_edit
from panoplan.errors import LayoutError, LayoutWarning
from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.room import Leaf, Room
from panoplan.layout.layout import Layout

BOX = Layout(Room([(-2, -1.5), (-2, 2.5), (3, 2.5), (3, -1.5)], 1.5, 2.6))


@pytest.fixture
def room(l_room):
    doubts = (LayoutWarning("low_confidence", "Unsure."), LayoutWarning("stairs", "Stairs."))
    shape = replace(l_room, doubtful_walls=frozenset({1, 3}))
    return Layout(shape, model="toy@0", confidence=0.4, warnings=doubts)


def places(layout):
    """Each opening's two ends in the plan, and its heights."""
    at = layout.room.point_on_wall
    return {
        hole.id: np.round(
            [*at(hole.wall, hole.start), *at(hole.wall, hole.end), hole.bottom, hole.top], 6
        ).tolist()
        for hole in layout.openings
    }


@pytest.mark.parametrize(
    "corners",
    [
        [(-2, -1.5), (-2, 2.5), (2, 2.5), (3.07, -1.5)],
        [(-2, -1.5), (-2, 2.5), (-1, 2.5), (0, 2.8), (1, 2.8), (2, 2.5), (3, 2.5), (3, -1.5)],
    ],
)
def test_a_snapped_trace_keeps_a_slanted_wall_and_a_bay(corners):
    traced = apply_edit(BOX, "trace", corners=corners)
    assert traced.floor_polygon == pytest.approx(np.array(corners), abs=1e-6)


@pytest.mark.parametrize("on_ceiling", [(0,), (0, 1), (1, 3), (0, 1, 2)])
def test_a_trace_from_ceiling_and_floor_finds_the_ceiling(on_ceiling):
    clicks = [
        {"ray": [x, y, 1.5 if corner in on_ceiling else -1.5]}
        for corner, (x, y) in enumerate(BOX.floor_polygon.tolist())
    ]
    traced = apply_edit(BOX, "trace", corners=clicks)
    assert (traced.area, traced.room_height) == pytest.approx((20, 3), rel=0.01)


def test_a_corner_clicked_twice_or_at_both_ends_is_one_corner():
    clicks = [{"ray": [x, y, -1.5]} for x, y in BOX.floor_polygon.tolist()]
    traced = apply_edit(BOX, "trace", corners=[{"ray": [-2, -1.5, 1.3]}, *clicks, clicks[-1]])
    assert (len(traced.walls), traced.area, traced.room_height) == pytest.approx((4, 20, 2.8))


def test_retracing_keeps_ids_and_open_edges(room):
    room = apply_edit(room, "set_open", wall=5, open=True)
    traced = apply_edit(room, "trace", corners=list(np.roll(room.floor_polygon * 1.05, 2, axis=0)))
    assert [(wall.id, wall.open) for wall in traced.walls] == [(n, n == 5) for n in range(1, 7)]


@pytest.mark.parametrize("side", [3, 5])
def test_deleting_the_side_of_a_wide_nook_removes_the_nook(side):
    corners = [(-2, -1.5), (-2, 2.5), (-1, 2.5), (-1, 3), (2, 3), (2, 2.5), (3, 2.5), (3, -1.5)]
    after = apply_edit(Layout(Room(corners, 1.5, 2.6)), "remove_wall", wall=side)
    assert (after.area, len(after.walls)) == (pytest.approx(20), 4)


def test_splitting_a_wall_under_a_window_moves_nothing(room):
    split = apply_edit(room, "add_corner", at=(1.5, -1.5))
    assert places(split) == places(room)
    assert (split.room.wall_ids, split.confidence) == ((1, 2, 3, 4, 5, 6, 7), 0.4)
    assert split.floor_polygon[-1] == pytest.approx([2, -1.5])


def test_openings_come_back_whole_when_the_ceiling_or_a_wall_does(room):
    low = apply_edit(room, "move_ceiling", wall=1, ray=[-2, 0, 0.4])
    assert [hole.top for hole in low.openings] == pytest.approx([1.9, 1.9])
    back = apply_edit(Layout.load(low.to_dict()), "move_ceiling", wall=1, ray=[-2, 0, 1.1])
    assert places(back) == places(room)
    near = apply_edit(room, "move_wall", wall=5, grab=(3, 0), to=(1.3, 0))
    assert places(near) != places(room)
    assert places(apply_edit(near, "move_wall", wall=5, grab=(1.3, 0), to=(3, 0))) == places(room)
    here, there = {"ray": [-2, 0, -1.5]}, {"ray": [-3, 0, -1.5]}
    far = apply_edit(room, "move_wall", wall=1, grab=here, to=there)
    assert places(apply_edit(far, "move_wall", wall=1, grab=there, to=here)) == places(room)
    opened = apply_edit(room, "set_open", wall=1, open=True)
    assert places(apply_edit(opened, "set_open", wall=1, open=False)) == places(room)


def test_an_opening_is_removed_once_and_its_id_is_not_given_again(room):
    room = Layout.load(apply_edit(room, "remove_opening", opening=2).to_dict())
    room = apply_edit(room, "add_opening", kind="window", at=(0, 2.5))
    with pytest.raises(LayoutError, match="not in the room"):
        apply_edit(room, "remove_opening", opening=2)
    assert [hole.id for hole in room.openings] == [1, 3]


def test_unchecking_brings_back_the_doubts_except_about_a_wall_that_moved(room):
    checked = Layout.load(apply_edit(room, "set_checked", checked=True).to_dict())
    assert (checked.room.doubtful_walls, len(checked.warnings)) == (set(), 1)
    unchecked = apply_edit(checked, "set_checked", checked=False)
    assert (unchecked.room.doubtful_walls, unchecked.confidence) == ({1, 3}, 0.4)
    assert set(unchecked.warnings) == set(room.warnings)
    moved = apply_edit(checked, "move_wall", wall=2, grab=(0, 0), to=(0, 0.3))
    assert apply_edit(moved, "set_checked", checked=False).room.doubtful_walls == {3}


def test_squaring_a_square_room_changes_nothing(room):
    assert apply_edit(room, "square_up") is room


@pytest.mark.parametrize(("kind", "heights"), [("door", (0, 2.05)), ("window", (0.9, 2.1))])
@pytest.mark.parametrize("level", [-0.6, 0.1, 0.5])
def test_a_level_drag_gives_the_width_and_the_usual_heights(kind, heights, level):
    drag = {"at": {"ray": [0, 2.5, level]}, "to": {"ray": [1, 2.5, level + 0.02]}}
    (hole,) = apply_edit(BOX, "add_opening", kind=kind, **drag).openings
    assert (hole.width, hole.bottom, hole.top) == pytest.approx((1, *heights))


@pytest.mark.parametrize(
    ("op", "arguments"),
    [
        ("move_wall", {"wall": 1, "grab": {"ray": [-2, 0, -1.5]}, "to": {"ray": [-2.2, 0, -1.5]}}),
        ("move_corner", {"corner": 1, "to": (-2.2, -1.7)}),
        ("move_floor", {"wall": 1, "ray": [-2.1, 0, -1.5]}),
        ("remove_wall", {"wall": 3}),
        ("turn", {"degrees": 2}),
        ("type_wall", {"wall": 2, "text": 3.2}),
        ("move_opening", {"opening": 1, "grab": (-2, 0), "to": (-2, 0.2)}),
        ("trace", {"corners": [(-2, -1.5), (-2, 2.5), (3, 2.5), (3, -1.5)]}),
    ],
)
def test_every_edit_keeps_ids_leaves_fixtures_and_other_programs_keys(room, op, arguments):
    room = apply_edit(room, "set_leaf", opening=1, leaf={"hinge": "end", "opens": "in"})
    document = apply_edit(room, "add_fixture", kind="wc", at=(0, 2.4)).to_dict()
    document |= {"listing_id": {"mls": 7}, "tags": ["empty"]}
    for part in (document["photo"], document["walls"][0], document["openings"][1]):
        part["note"] = "theirs"
    after = apply_edit(Layout.load(document), op, **arguments)
    assert [(hole.id, hole.leaf) for hole in after.openings] == [
        (1, Leaf("single", "end", "in")),
        (2, None),
    ]
    saved = after.to_dict()
    assert (saved["listing_id"], saved["tags"]) == ({"mls": 7}, ["empty"])
    parts = saved["photo"], saved["walls"][0], saved["openings"][1]
    assert [part["note"] for part in parts] == ["theirs"] * 3
    assert [(fixture["id"], fixture["kind"]) for fixture in saved["fixtures"]] == [(1, "wc")]


def test_a_fixture_stands_against_its_wall_however_it_is_changed():
    room = apply_edit(BOX, "add_fixture", kind="bath", at=(2.3, 2.4))
    assert room.room.fixture(1).corners.max(axis=0) == pytest.approx([3, 2.5])
    room = apply_edit(room, "size_fixture", fixture=1, size="depth", text="80 cm")
    room = apply_edit(room, "move_fixture", fixture=1, grab=(0, 0), to=(-2, -0.1))
    (bath,) = room.room.fixtures
    assert bath == Fixture("bath", pytest.approx((0.15, 2.1)), 1.7, 0.8, bath.facing, 1)
    turned = apply_edit(room, "turn_fixture", fixture=1, degrees=90).room.fixture(1)
    assert turned.corners[:, 1].max() == pytest.approx(2.5)
    assert apply_edit(room, "remove_fixture", fixture=1).room.fixtures == ()


@pytest.mark.parametrize(
    ("op", "arguments", "code"),
    [
        ("move_wall", {"wall": 1, "grab": (0, 0), "to": (2.5, 0)}, "camera_outside"),
        ("remove_wall", {"wall": 9}, "no_such_wall"),
        ("remove_wall", {}, "bad_edit"),
        ("demolish", {}, "bad_edit"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(op, arguments, code):
    with pytest.raises(LayoutError) as refusal:
        apply_edit(BOX, op, **arguments)
    assert refusal.value.code == code


def test_editing_needs_no_server():
    script = "import sys, panoplan.editing.edits; print({'starlette', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("kind", "start", "end", "bounds", "degrees"),
    [
        ("stairs", (1, 1), (-1.5, 0), (-1.5, 0, 1, 1), -90),
        ("stairs", (0, -1), (0, 2), (-0.45, -1, 0.45, 2), 0),
        ("kitchen_units", (2.9, -1), (2.9, 2), (2.4, -1, 3, 2), -90),
        ("bath", (-1.9, -1.4), (-1.2, 0.3), (-2, -1.5, -1.3, 0.2), 90),
    ],
)
def test_a_dragged_fixture_spans_the_drag(kind, start, end, bounds, degrees):
    (fixture,) = apply_edit(BOX, "add_fixture", kind=kind, at=start, to=end).room.fixtures
    assert (*fixture.corners.min(axis=0), *fixture.corners.max(axis=0)) == pytest.approx(bounds)
    assert np.degrees(fixture.facing) == pytest.approx(degrees, abs=1e-6)


def test_a_door_swings_to_where_it_is_pointed():
    room = apply_edit(BOX, "add_opening", kind="door", at=(0, 2.5))
    for at, hinge, opens in [
        ((0.3, 3), "end", "out"),
        ((-0.3, 2), "start", "in"),
        ({"ray": (-0.3, 2.5, 0)}, "start", "out"),
    ]:
        room = apply_edit(room, "swing_door", at=at)
        assert room.openings[0].leaf == Leaf("single", hinge, opens)
    with pytest.raises(LayoutError, match="beside a door"):
        apply_edit(room, "swing_door", at=(0, -1))
