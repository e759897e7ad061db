"""A measurement is a fact, and only a person changes it."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan.editing.edits import NeedsConfirmation, apply_edit
from panoplan.errors import LayoutError, LengthError
from panoplan.geometry.room import Room
from panoplan.layout.layout import Layout, Scale
from panoplan.layout.rescaling import rescale, with_option_heights

ESTIMATED = Scale("estimated", "doors", (1.4, 1.6))
BOX = Layout(Room([(-1.5, -1.6), (-1.5, 1.8), (1.8, 1.8), (1.8, -1.6)], 1.5, 2.6), ESTIMATED)


@pytest.fixture
def room(l_room):
    return Layout(l_room, ESTIMATED, model="toy@0", confidence=0.8)


def taped(layout, **lengths):
    for name, text in lengths.items():
        layout = apply_edit(layout, "type_wall", wall=int(name[1:]), text=text)
    return layout


def asked(layout, op, **arguments):
    with pytest.raises(NeedsConfirmation) as question:
        apply_edit(layout, op, **arguments)
    return question.value.changes


def test_the_first_length_rescales_and_later_ones_move_their_walls(room):
    first = taped(room, w1="440 cm")
    assert (first.area, first.camera_height) == pytest.approx((17 * 1.21, 1.65))
    assert (first.confidence, first.reshaped) == (0.8, False)
    last = apply_edit(taped(first, w6="6"), "type_room_height", text="2,5 m")
    assert last.room.wall_lengths[[0, 5]] == pytest.approx([4.4, 6])
    assert (last.camera_height, last.room_height) == pytest.approx((1.65, 2.5))
    assert last.taped_walls == {0, 5} and all(wall.square for wall in last.walls)


def test_a_height_and_a_window_hold_while_the_one_wall_is_corrected_or_dragged(room):
    room = apply_edit(taped(room, w1="4.25"), "type_room_height", text="2.70")
    room = apply_edit(room, "size_opening", opening=2, size="width", text="1.40")
    room = Layout.load(room.to_bytes("json"))
    retyped = taped(room, w1="4.52")
    dragged = apply_edit(room, "move_corner", corner=2, to={"ray": [-2, 3, -1.5]})
    for layout, wall in ((retyped, 4.52), (dragged, 4.25)):
        sizes = layout.walls[0].length, layout.room_height, layout.room.opening(2).width
        assert sizes == pytest.approx((wall, 2.7, 1.4))
    assert retyped.area == pytest.approx(17 * (4.52 / 4) ** 2)
    assert dragged.camera_height == pytest.approx(1.5 * 4.25 / 4.5)


def test_the_ceiling_dragged_rescales_to_keep_a_lone_height_and_otherwise_asks(room):
    room = apply_edit(room, "type_room_height", text="2.6")
    drag = {"wall": 1, "ray": [-2, 0, 1.75]}
    after = apply_edit(room, "move_ceiling", **drag)
    assert (after.room_height, after.camera_height) == pytest.approx((2.6, 1.2))
    assert asked(taped(room, w1=4), "move_ceiling", **drag) == (
        "The ceiling's height, measured as 2.60 m, would become 3.25 m.",
    )


def test_the_cameras_height_names_the_taped_walls_that_it_would_change(room):
    room = taped(room, w1=4, w6=5)
    assert asked(room, "type_camera_height", text="1.2", units="metric") == (
        "Wall W1, measured as 4.00 m, would become 3.20 m.",
        "Wall W6, measured as 5.00 m, would become 4.00 m.",
    )
    agreed = apply_edit(room, "type_camera_height", text="1.2", confirm=True)
    assert (agreed.taped_walls, agreed.scale.basis) == (set(), "camera_height")
    nearly = apply_edit(room, "type_camera_height", text="1.53")
    assert (nearly.taped_walls, nearly.camera_height) == ({0, 5}, 1.53)


def test_all_four_walls_hold_though_they_make_no_rectangle():
    room = taped(BOX, w1="3.38", w2="3.37", w3="3.51", w4="3.25")
    assert room.room.wall_lengths == pytest.approx([3.38, 3.37, 3.51, 3.25], abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_every_wall_taped_to_within_3_percent_holds(room, seed):
    rng = np.random.default_rng(seed)
    room = room if seed % 2 else BOX
    lengths = room.room.wall_lengths * rng.uniform(0.97, 1.03, len(room.walls))
    for wall in rng.permutation(len(lengths)).tolist():
        room = apply_edit(room, "type_wall", wall=wall + 1, text=float(lengths[wall]))
    assert room.room.wall_lengths == pytest.approx(lengths, abs=1e-4)
    assert len(room.taped_walls) == len(lengths)


def test_a_taped_wall_holds_through_a_trace_in_the_photo():
    room = taped(BOX, w1="3.50")
    corners = [{"ray": [*corner, -1.35]} for corner in BOX.floor_polygon[::-1].tolist()]
    traced = apply_edit(room, "trace", corners=corners)
    assert (traced.walls[0].length, traced.taped_walls) == (pytest.approx(3.5), {0})


def test_measured_goes_when_its_measurement_does():
    room, drag = taped(BOX, w1="3.50"), {"wall": 2, "grab": (0, 0), "to": (0, 0.35)}
    assert "3.85 m" in asked(room, "move_wall", **drag)[0]
    assert apply_edit(room, "move_wall", **drag, confirm=True).scale_source == "assumed"
    assert apply_edit(room, "forget_measurement", of="wall", id=1).scale_source == "assumed"
    document = room.to_dict()
    document["floor_polygon"][1][1] += 0.3
    assert Layout.load(document).scale_source == "assumed"


def test_slips_are_questioned():
    room = taped(BOX, w1="3.40")
    (slip,) = asked(room, "type_wall", wall=2, text="33.8")
    assert slip == "33.80 m is far from the 3.30 m that wall W2 has now."
    (slip,) = asked(room, "type_room_height", text="96", units="imperial")
    assert slip.startswith("96' 0\" is far from the 8' 6\"") and "96 in" in slip
    horizon = {"wall": 2, "grab": {"ray": [0, 1.8, -1.5]}, "to": {"ray": [0, 1, -0.02]}}
    assert "The floor would go" in asked(BOX, "move_wall", **horizon)[0]
    assert "The floor would go" in asked(BOX, "move_floor", wall=2, ray=[0, 1, -0.02])[0]
    with pytest.raises(LengthError, match="camera 48' 11\" above"):
        apply_edit(BOX, "type_wall", wall=1, text="33.8 m", units="imperial")


def test_an_option_gives_way_to_a_new_one_but_not_a_typed_length(room):
    named = rescale(room, camera_height=1.6).renamed("Hall")
    named = apply_edit(named, "size_opening", opening=1, size="width", text="0.8")
    again = with_option_heights(Layout.load(named.to_dict()), 1.45, None)
    assert (again.name, again.camera_height, round(again.openings[0].width, 9)) == (
        "Hall",
        1.45,
        0.8,
    )
    assert with_option_heights(again, 1.45, None).to_dict() == again.to_dict()
    by_hand = Layout.load(named.to_dict() | {"room_height": 2.9})
    for typed in (taped(named, w1=4.3), named.rescaled(camera_height=1.3), by_hand):
        assert with_option_heights(typed, 1.45, None) is typed


metres = st.floats(-5, 5)
steps = st.tuples(st.integers(0, 10), st.integers(0, 50), metres, metres, st.booleans())


@given(st.lists(steps, max_size=12))
def test_no_run_of_edits_changes_a_measurement_unasked_or_gives_an_id_twice(l_room, run):
    layout = apply_edit(taped(Layout(l_room), w1=4.1), "type_room_height", text=2.7)
    layout = apply_edit(layout, "size_opening", opening=2, size="width", text=1.4)
    gone = set()
    for kind, number, x, y, flag in run:
        wall = layout.room.wall_ids[number % len(layout.walls)]
        to = {"ray": [x, y, -1.5]} if flag else (x, y)
        op, arguments = [
            ("move_corner", {"corner": wall, "to": to, "snap": number % 2 == 0}),
            ("move_wall", {"wall": wall, "grab": (0, 0), "to": (x / 5, y / 5)}),
            ("add_corner", {"at": to}),
            ("remove_corner", {"corner": wall}),
            ("remove_wall", {"wall": wall}),
            ("square_up", {}),
            ("turn", {"degrees": x}),
            ("move_floor", {"wall": wall, "ray": [x, y, -1.5]}),
            ("type_wall", {"wall": wall, "text": abs(x) + 1}),
            ("type_camera_height", {"text": 1.5 + x / 50}),
            ("add_opening", {"kind": "window", "at": to}),
        ][kind]
        before = layout
        with suppress(LayoutError, LengthError):
            layout = apply_edit(layout, op, **arguments)
        assert {known.subject for known in before.measurements} <= {
            known.subject for known in layout.measurements if known.holds(layout.room)
        }
        assert layout.room.contains_camera and not gone & set(layout.room.wall_ids)
        gone |= set(before.room.wall_ids) - set(layout.room.wall_ids)
    assert Layout.load(layout.to_dict()).to_dict() == layout.to_dict()
