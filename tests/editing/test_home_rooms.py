"""A room's edits in a home: shared walls and doors move for both rooms, and measurements hold."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan.editing.edits import NeedsConfirmation
from panoplan.editing.home_edits import apply_home_edit as edit
from panoplan.errors import LayoutError, LayoutWarning, LengthError
from panoplan.geometry.room import Leaf
from panoplan.layout.home_file import from_document


def room(home, number):
    return next(room for room in home.rooms if room.id == number)


def bounds(home, number):
    return pytest.approx(room(home, number).room.shape.bounds, abs=2e-3)


def span(home, number, opening):
    """From the lower y to the higher."""
    shape = room(home, number).room
    return sorted(shape.opening_ends(shape.opening(opening))[:, 1].round(3).tolist())


def tape(home, number, wall, text, **more):
    return edit(home, "type_wall", in_room=number, wall=wall, text=text, **more)


def test_a_shared_wall_moves_for_every_room_along_it(flat):
    after = edit(flat, "move_wall", in_room=2, wall=1, grab=(2.12, 1), to=(2.62, 1))
    assert bounds(after, 1) == (0, 0, 2.5, 7.12)
    assert (bounds(after, 2), bounds(after, 3)) == ((2.62, 0, 6.12, 3), (2.62, 3.12, 6.12, 7.12))
    assert after.storeys[0].connections == flat.storeys[0].connections
    assert [room.reshaped for room in after.rooms] == [True, True, True, False]
    alone = edit(flat, "move_wall", in_room=2, alone=True, wall=1, grab=(0, 0), to=(0.1, 0))
    assert [room.edited for room in alone.rooms] == [False, True, False, False]


@pytest.mark.parametrize(
    ("photo", "grab", "to"),
    [("kitchen", [-1.5, 0, -1.5], [-2, 0, -1.5]), ("sink", [0, 2, -1.2], [0, 2.5, -1.2])],
)
def test_a_wall_is_dragged_in_any_photo_of_its_room(flat, photo, grab, to):
    drag = {"wall": 2, "grab": {"ray": grab}, "to": {"ray": to}}
    after = edit(flat, "move_wall", in_room=2, in_photo=photo, **drag)
    assert (bounds(after, 2), bounds(after, 3)) == ((2.12, 0, 6.12, 3.5), (2.12, 3.62, 6.12, 7.12))
    assert {room.camera_height for room in after.rooms} == {1.5}


@pytest.mark.parametrize("shift", [0.5, -0.5])
def test_half_a_split_wall_makes_a_step_in_both_rooms(flat, shift):
    split = edit(flat, "add_corner", in_room=2, at=(4, 3))
    after = edit(split, "move_wall", in_room=2, wall=5, grab=(5, 3), to=(5, 3 + shift))
    kitchen, bedroom = (room(after, number).room for number in (2, 3))
    assert (len(kitchen.walls), len(bedroom.walls)) == (6, 6)
    assert kitchen.shape.distance(bedroom.shape) == pytest.approx(0.12)
    assert kitchen.area + bedroom.area == pytest.approx(28 - 0.06)


def test_a_shared_door_is_added_moved_hung_and_removed_on_both_sides(flat):
    moved = edit(flat, "move_opening", in_room=2, opening=1, grab=(2, 1), to=(2, 1.5))
    assert span(moved, 1, 1) == span(moved, 2, 1) == [1.5, 2.3]
    hung = edit(moved, "set_leaf", in_room=1, opening=1, leaf={"hinge": "start", "opens": "in"})
    assert room(hung, 2).room.opening(1).leaf == Leaf("single", "end", "out")
    added = edit(flat, "add_opening", in_room=3, kind="passage", at=(4, 3.12))
    assert added.storeys[0].connections[6] == (2, 3)
    removed = edit(flat, "remove_opening", in_room=1, opening=1)
    assert [hole.id for hole in room(removed, 2).openings] == [4]


def test_a_door_slid_along_the_hall_leads_to_the_room_behind_it(flat):
    after = edit(flat, "move_opening", in_room=1, opening=1, grab=(2, 1), to=(2, 3.5))
    assert after.storeys[0].connections[1] == (1, 3)


def test_an_open_edge_opens_just_the_part_of_the_wall_behind_it(flat):
    opened = edit(flat, "set_open", in_room=2, wall=1, open=True)
    assert [wall.length for wall in room(opened, 1).walls if wall.open] == pytest.approx([3])
    closed = edit(opened, "set_open", in_room=2, wall=1, open=False)
    assert closed.storeys[0].connections == flat.storeys[0].connections
    assert not room(closed, 1).room.open_walls


def test_a_room_traced_into_its_neighbour_trims_it_but_may_not_cover_it(flat):
    corners = [(2.12, 0), (2.12, 3), (5, 3), (5, 4), (6.12, 4), (6.12, 0)]
    after = edit(flat, "trace", in_room=2, corners=corners)
    assert room(after, 2).room.shape.distance(room(after, 3).room.shape) == pytest.approx(0.12)
    with pytest.raises(LayoutError, match="Bedroom"):
        edit(flat, "move_wall", in_room=2, wall=2, grab=(0, 0), to=(0, 4.5))


def test_turning_the_walls_in_a_photo_turns_the_photo(flat):
    after = edit(flat, "turn", in_room=2, in_photo="kitchen", degrees=2)
    assert (after.photos[1].heading, after.rooms) == (88, flat.rooms)


def test_one_taped_length_scales_the_home_and_more_correct_it(flat):
    first = tape(flat, 2, 2, "4.40")
    assert (first.area, first.camera_height) == pytest.approx((flat.area * 1.21, 1.65))
    assert first.photos[1].position == pytest.approx((4.4, 1.65))
    assert {room.scale_source for room in first.rooms} == {"measured"}
    assert tape(first, 2, 2, "4.20").area == pytest.approx(flat.area * 1.05**2)
    second = tape(first, 1, 1, 7.12 * 1.1 * 1.03)
    assert second.camera_height == pytest.approx(1.65 * 1.019, rel=1e-3)
    third = tape(second, 3, 3, 4.0)
    assert third.camera_height == second.camera_height
    assert [len(room.taped_walls) for room in from_document(third.to_dict()).rooms] == [1, 1, 1, 0]
    shapes = [room.room.shape for room in third.storeys[0].rooms]
    assert all(0.13 < one.distance(two) < 0.14 for one, two in combinations(shapes, 2))


def test_a_warning_about_the_scale_goes_with_that_scale(flat):
    warned = replace(flat, warnings=(LayoutWarning("scale_disagrees", "Check the height."),))
    assert edit(warned, "rename", in_room=1, name="Lobby").warnings == warned.warnings
    assert edit(warned, "type_camera_height", in_room=1, text=1.4).warnings == ()


def test_a_neighbours_measurement_holds_or_is_named(flat):
    taped = edit(tape(flat, 3, 3, 4), "type_room_height", in_room=1, text=2.5)
    with pytest.raises(NeedsConfirmation, match="Bedroom: Wall W3, measured as 4"):
        edit(taped, "move_wall", in_room=2, wall=2, grab=(0, 0), to=(0, 0.4))
    longer = tape(taped, 2, 3, 3.4)
    assert (bounds(longer, 2), bounds(longer, 3)) == (
        (2.12, -0.4, 6.12, 3),
        bounds(flat, 3).expected,
    )
    assert room(tape(taped, 3, 3, 4.4), 1).room_height == 2.5
    agreed = edit(taped, "type_camera_height", in_room=1, text=1.2, confirm=True)
    assert (agreed.camera_height, room(agreed, 3).taped_walls) == (1.2, set())
    with pytest.raises(NeedsConfirmation, match="camera's height, measured as 1") as question:
        tape(agreed, 3, 3, 4, rescale=True)
    assert len(question.value.changes) == 1
    assert (
        edit(agreed, "forget_measurement", in_room=2, of="camera_height").scale.basis
        == "room_height"
    )


metres = st.floats(-1.5, 1.5)
steps = st.tuples(st.integers(0, 13), st.integers(0, 50), st.integers(0, 50), metres, metres)


@given(st.lists(steps, max_size=8))
def test_any_run_of_edits_leaves_a_home_that_saves_and_keeps_its_measurements(flat, run):
    home = tape(flat, 3, 2, 4.1)
    for kind, pick, number, x, y in run:
        own, other = (home.rooms[index % len(home.rooms)] for index in (pick, number))
        wall = own.room.wall_ids[number % len(own.walls)]
        point = own.floor_polygon[number % len(own.walls)] + [x, y]
        middle = np.array(own.room.shape.centroid.coords[0])
        op, arguments = [
            ("move_corner", {"corner": wall, "to": point, "snap": pick % 2 == 0}),
            ("move_wall", {"wall": wall, "grab": (0, 0), "to": (x, y)}),
            ("add_corner", {"at": point}),
            ("remove_wall", {"wall": wall}),
            ("set_open", {"wall": wall, "open": x > 0}),
            ("add_opening", {"kind": "door", "at": point}),
            (
                "type_wall",
                {"wall": wall, "text": own.room.wall_lengths[number % len(own.walls)] + x / 4},
            ),
            ("split_room", {"room": own.id, "start": point, "end": middle, "wall": x > 0}),
            ("merge_rooms", {"room": own.id, "other": other.id}),
            ("draw_room", {"onto": own.id, "corners": [point, 2 * point - middle]}),
            ("detach", {"rooms": [own.id]}),
            (
                "place_part",
                {"room": other.id, "onto": own.id, "at": 2 * point - middle, "degrees": 60 * x},
            ),
            ("move_to_storey", {"rooms": [own.id], "onto": other.id if x > 0 else None}),
            ("remove_room", {"room": own.id}),
        ][kind]
        taped = sum(len(room.taped_walls) for room in home.rooms)
        with suppress(LayoutError, LengthError):
            home = edit(home, op, in_room=own.id, **arguments)
        assert sum(len(room.taped_walls) for room in home.rooms) >= taped
        ids = [hole.id for room in home.rooms for hole in room.openings]
        assert len(ids) - len(set(ids)) == sum(len(part.connections) for part in home.parts)
        for part in home.parts:
            for one, two in combinations(part.rooms, 2):
                assert one.room.shape.intersection(two.room.shape).area < 0.1
    assert from_document(home.to_dict()).area == pytest.approx(home.area)
