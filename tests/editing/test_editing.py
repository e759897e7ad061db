from dataclasses import replace

import numpy as np
import pytest

from panoplan.editing import outline as outlines
from panoplan.editing.openings import put_opening, set_wall_open
from panoplan.editing.pointing import place_on_wall, point_on_level, surface_point
from panoplan.editing.room_changes import with_floor_level, with_outline, with_room_height
from panoplan.editing.tracing import trace
from panoplan.errors import LayoutError
from panoplan.geometry.frame import column_longitudes, turn_plan
from panoplan.geometry.room import Opening, Room

BOX = Room(np.array([(-2, -1.5), (-2, 2.5), (3, 2.5), (3, -1.5)]), 1.5, 2.6)


def assert_corners(outline, expected):
    """The same walk round the room, from any corner."""
    polygon, expected = outline.polygon, np.array(expected, dtype=float)
    first = np.hypot(*(polygon - expected[0]).T).argmin()
    np.testing.assert_allclose(np.roll(polygon, -first, axis=0), expected, atol=1e-6)


@pytest.mark.parametrize("yaw", [0.0, 0.6, -2.0])
def test_a_snapped_corner_takes_its_two_walls_along(yaw):
    moved = outlines.move_corner(BOX.turned(yaw), 2, turn_plan([4, 3], yaw))
    assert_corners(moved, turn_plan([(-2, -1.5), (-2, 3), (4, 3), (4, -1.5)], yaw))


def test_an_unsnapped_corner_moves_alone_and_snaps_back_to_square():
    slanted = outlines.move_corner(BOX, 2, [4, 3], snap=False)
    assert_corners(slanted, [(-2, -1.5), (-2, 2.5), (4, 3), (3, -1.5)])
    back = outlines.move_corner(with_outline(BOX, slanted), 2, [3.05, 2.45])
    assert_corners(back, BOX.floor_polygon)


def test_a_wall_moves_only_square_to_itself():
    assert_corners(outlines.move_wall(BOX, 1, [0.7, 0.5]), [(-2, -1.5), (-2, 3), (3, 3), (3, -1.5)])


def test_dragging_half_a_split_wall_makes_a_step_and_dragging_it_back_removes_it(l_room):
    split = with_outline(BOX, outlines.add_corner(BOX, 1, 3.0))
    assert_corners(outlines.move_wall(split, 2, [0, -1.5]), l_room.floor_polygon)
    assert_corners(outlines.move_wall(l_room, 3, [0, 1.48]), BOX.floor_polygon)


def test_the_first_half_of_the_first_wall_can_step_too():
    split = with_outline(BOX, outlines.add_corner(BOX, 0, 1.0))
    stepped = [(-3, -1.5), (-3, -0.5), (-2, -0.5), (-2, 2.5), (3, 2.5), (3, -1.5)]
    assert_corners(outlines.move_wall(split, 0, [-1, 0]), stepped)


def test_removing_a_corner_then_its_slanted_wall_fills_the_notch(l_room):
    chamfered = with_outline(l_room, outlines.remove_corner(l_room, 3))
    assert chamfered.area == pytest.approx(18.5)
    assert_corners(outlines.remove_wall(chamfered, 2), BOX.floor_polygon)


def test_removing_a_step_joins_the_shorter_wall_to_the_longer(l_room):
    assert_corners(outlines.remove_wall(l_room, 2), BOX.floor_polygon)


@pytest.mark.parametrize("first", range(8))
def test_removing_the_end_of_a_niche_removes_the_niche(first):
    corners = [(-2, -1.5), (-2, 2.5), (0, 2.5), (0, 3), (1, 3), (1, 2.5), (3, 2.5), (3, -1.5)]
    room = Room(np.roll(corners, -first, axis=0), 1.5, 2.6)
    assert_corners(outlines.remove_wall(room, (3 - first) % 8), BOX.floor_polygon)


def test_a_room_keeps_enough_walls_to_be_closed():
    triangle = Room(np.array([(-2, -1), (0, 2), (2, -1)]), 1.5, 2.6)
    for attempt in (
        lambda: outlines.remove_corner(triangle, 0),
        lambda: outlines.remove_wall(BOX, 0),
    ):
        with pytest.raises(LayoutError) as refusal:
            attempt()
        assert refusal.value.code == "too_few_corners"


@pytest.mark.parametrize(
    ("wall", "shift", "code"),
    [(3, [0, -3], "walls_cross"), (0, [9, 0], "walls_cross")],
)
def test_impossible_rooms_are_refused(l_room, wall, shift, code):
    with pytest.raises(LayoutError) as refusal:
        with_outline(l_room, outlines.move_wall(l_room, wall, shift))
    assert refusal.value.code == code


def test_a_rough_trace_comes_out_square_and_keeps_a_slanted_wall(rng):
    true = turn_plan([(-2, -1.5), (-2, 2.5), (2, 2.5), (3, 1.5), (3, -1.5)], 0.4)
    rough = true + rng.normal(0, 0.04, true.shape)
    room = with_outline(BOX, trace(BOX, rough[::-1]))
    assert sorted(wall.square for wall in room.walls) == [False, True, True, True, True]
    assert room.area == pytest.approx(19.5, abs=0.5)
    assert room.direction == pytest.approx(0.4, abs=0.02)


def test_every_way_to_a_length_gives_that_length(l_room):
    ways = [with_outline(l_room, way) for way in outlines.ways_to_length(l_room, 1, 3.4)]
    assert [way.wall_lengths[1] for way in ways] == pytest.approx([3.4] * 2)
    # The further wall gives way, unless the nearer one is doubtful.
    assert ways[0].floor_polygon[:2, 0] == pytest.approx([-2.4, -2.4])
    doubted = replace(l_room, doubtful_walls=frozenset({2}))
    assert outlines.ways_to_length(doubted, 1, 3.4)[0].polygon[2:4, 0] == pytest.approx([1.4, 1.4])


def test_openings_keep_their_size_in_the_plan_and_their_pixels_in_the_photo(l_room):
    outline = outlines.move_wall(l_room, 0, [-1, 0])  # From 2 m away to 3.
    door = with_outline(l_room, outline).openings[0]
    assert (door.start, door.end, door.top) == pytest.approx((0.5, 1.4, 2.05))
    door, window = with_outline(l_room, outline, follow_photo=True).openings
    assert (door.start, door.end, door.bottom, door.top) == pytest.approx((0, 1.35, 0, 2.325))
    assert (window.start, window.end, window.bottom) == pytest.approx((1.0, 2.5, 0.9))


def test_an_opening_goes_with_its_wall_and_a_passage_with_the_wall_dragged_through_it(l_room):
    room = replace(
        l_room, openings=(Opening("window", 1, 2.0, 2.9, 1, 2), Opening("passage", 0, 1, 2, 0, 2))
    )
    cut = with_outline(room, trace(room, np.array([(-2, -1.5), (-2, 1), (3, 1), (3, -1.5)])))
    assert [each.kind for each in cut.openings] == ["passage"]
    through = with_outline(room, outlines.move_wall(room, 0, [-3, 0]), follow_photo=True)
    assert [each.kind for each in through.openings] == ["window"]


def test_marks_and_openings_follow_their_walls_to_new_numbers(l_room):
    room = replace(l_room, open_walls=frozenset({4}), doubtful_walls=frozenset({1, 3}))
    split = with_outline(room, outlines.add_corner(room, 0, 0.3))
    assert (split.open_walls, split.doubtful_walls) == ({5}, {2, 4})
    assert [(each.wall, round(each.start, 6)) for each in split.openings] == [(1, 0.2), (6, 1.0)]
    assert with_outline(room, outlines.move_wall(room, 1, [0, 0.3])).doubtful_walls == {3}


def test_a_lower_ceiling_cuts_openings(l_room):
    assert [each.top for each in with_room_height(l_room, 2.0).openings] == [2.0, 2.0]
    with pytest.raises(LayoutError, match="above the camera"):
        with_room_height(l_room, 1.4)


def test_moving_the_floor_leaves_the_ceiling_lines_where_they_are(l_room):
    moved = with_floor_level(l_room, 1.2)
    before, after = (it.boundary_latitudes(column_longitudes(64)) for it in (l_room, moved))
    np.testing.assert_allclose(after[0], before[0])
    np.testing.assert_allclose(np.tan(after[1]) * 1.2, np.tan(before[1]))
    assert (moved.camera_height, moved.openings[0].bottom) == (1.5, 0)
    assert moved.openings[0].top == pytest.approx(1.5 + 0.55 * 1.2)


def test_openings_neither_overlap_nor_stand_on_an_open_edge(l_room):
    with pytest.raises(LayoutError, match="overlap a door"):
        put_opening(l_room, Opening("window", 0, 1.0, 2.0, 1.0, 2.0))
    opened = set_wall_open(l_room, 0, True)
    assert [each.kind for each in opened.openings] == ["window"]
    with pytest.raises(LayoutError, match="open edge"):
        put_opening(opened, l_room.openings[0])


def test_rays_land_where_they_point(l_room):
    assert point_on_level(l_room, [2, 1, -3], ceiling=False) == pytest.approx([1, 0.5])
    assert point_on_level(l_room, [2, 1, 2.2], ceiling=True) == pytest.approx([1, 0.5])
    assert place_on_wall(l_room, 0, [-1, 0.5, 0.25]) == pytest.approx((2.5, 2.0))
    assert surface_point(l_room, [0, 0, 0], [1, 0, 0.1]) == pytest.approx([3, 0, 0.3])
    assert surface_point(l_room, [0, 0, 0], [1, 0, -1]) == pytest.approx([1.5, 0, -1.5])
    # From outside, the near wall is cut away and the far one is hit.
    assert surface_point(l_room, [9, 0, 0], [-1, 0, 0]) == pytest.approx([-2, 0, 0])
    with pytest.raises(LayoutError, match="below the horizon"):
        point_on_level(l_room, [1, 0, 0.1], ceiling=False)


def test_a_wall_dragged_past_a_corner_and_a_door_takes_both_away():
    room = with_outline(BOX, outlines.add_corner(BOX, 0, 0.3))
    room = put_opening(room, Opening("door", 3, 3.1, 3.9, 0, 2))
    shorter = outlines.move_wall(room, 4, [0, 1])
    assert_corners(shorter, [(-2, -0.5), (-2, 2.5), (3, 2.5), (3, -0.5)])
    assert with_outline(room, shorter).openings == ()
