"""Joining, detaching, storeys, splitting and merging, and a home's notes."""

from dataclasses import replace

import pytest

from panoplan.editing.edits import NeedsConfirmation
from panoplan.editing.home_edits import apply_home_edit as edit
from panoplan.errors import LayoutError
from panoplan.layout.home import Home
from panoplan.layout.home_file import from_document
from panoplan.layout.layout import Layout, PhotoReference
from tests.editing.conftest import box
from tests.editing.test_home_rooms import bounds, room, span, tape

BY_DOORS = {"door": {"room": 1, "opening": 3}, "to": {"room": 4, "opening": 5}}
# From the hall's photo, which faces 30°, door 3 lies at (-1, -1.6) in the storey's frame.
BY_CLICKS = {
    "door": {"photo": "bath", "ray": [0.1, 1, -0.2]},
    "to": {"photo": "hall", "ray": [-0.066, -1.886, 0]},
}


def photos(part):
    return {photo.name: photo.room for photo in part.photos}


@pytest.mark.parametrize(
    ("op", "arguments"),
    [
        ("join_doors", BY_DOORS),
        ("join_doors", BY_CLICKS),
        ("place_part", {"room": 4, "onto": 2, "at": (-1.4, 1.7), "degrees": 82}),
        ("place_part", {"room": 4, "onto": 2, "at": (-1.4, 1.7)}),
    ],
)
def test_a_loose_room_is_joined_door_to_door(flat, op, arguments):
    after = edit(flat, op, **arguments)
    assert bounds(after, 4) == (-2.12, 0.4, -0.12, 2.4)
    assert (after.loose, after.storeys[0].connections[3], after.edited) == ((), (1, 4), True)
    assert [hole.id for hole in room(after, 4).openings] == [3]
    assert (after.photos[-1].position, after.photos[-1].heading) == (
        pytest.approx((-1.12, 1.4)),
        90,
    )


def test_a_suggestion_is_accepted_squarely_and_clear_of_the_hall(flat):
    after = edit(flat, "accept_placement", room=4)
    assert bounds(after, 4) == (-2.05, 0.45, -0.05, 2.45)
    assert after.storeys[0].connections[3] == (1, 4)


def test_a_click_where_no_door_was_found_adds_one(flat):
    clicks = BY_CLICKS | {"to": {"photo": "bedroom", "ray": [0, 1, 0]}}
    after = edit(flat, "join_doors", **clicks)
    assert bounds(after, 4) == (3, 7.24, 5, 9.24)
    assert after.storeys[0].connections[6] == (3, 4)


def test_a_room_dropped_on_another_asks_and_gives_it_its_photos(flat):
    drop = {"room": 4, "onto": 1, "at": (4, 5)}
    with pytest.raises(NeedsConfirmation, match="Bath lies on a room"):
        edit(flat, "place_part", **drop)
    after = edit(flat, "place_part", **drop, confirm=True)
    assert (len(after.rooms), photos(after.storeys[0])["bath"]) == (3, 3)


def test_a_wrong_join_is_detached_at_its_door_and_can_be_joined_again(flat):
    loose = edit(edit(flat, "join_doors", **BY_DOORS), "detach_at", opening=3)
    (part,) = loose.loose
    assert (part.name, photos(part), part.advice) == ("Not joined 1", {"bath": 4}, None)
    assert [hole.id for hole in part.rooms[0].openings] == [6]
    again = edit(loose, "join_doors", door={"room": 4, "opening": 6}, to={"room": 1, "opening": 3})
    assert bounds(again, 4) == (-2.12, 0.4, -0.12, 2.4)
    with pytest.raises(LayoutError, match="no storey"):
        edit(flat, "detach", rooms=[1, 2, 3])


def test_a_room_joined_at_the_wrong_door_moves_to_the_right_one(flat):
    after = edit(flat, "join_doors", door={"room": 2, "opening": 1}, to={"room": 1, "opening": 3})
    assert (after.storeys[0].connections[3], bounds(after, 1)) == ((1, 2), (0, 0, 2, 7.12))
    assert room(after, 2).room.shape.bounds[2] == pytest.approx(-0.12)


def test_rooms_move_between_storeys_which_are_named_ordered_and_aligned(flat):
    two = edit(flat, "move_to_storey", rooms=[3])
    assert [(part.name, part.elevation) for part in two.storeys] == [
        ("Floor 1", 0),
        ("Floor 2", 2.9),
    ]
    assert photos(two.storeys[1]) == {"bedroom": 3}
    ordered = edit(
        edit(two, "rename_storey", room=3, name="Cellar"), "order_storey", room=3, position=0
    )
    assert [(part.name, part.elevation) for part in ordered.storeys] == [
        ("Cellar", 0),
        ("Floor 2", 2.9),
    ]
    away = edit(two, "move_storey", room=3, to=(9, 9), degrees=20, snap=False)
    aligned = edit(away, "align_storey", room=3).storeys[1].rooms[0].room
    assert aligned.shape.within(
        flat.rooms[0].room.shape.union(room(flat, 2).room.shape).envelope.buffer(1e-6)
    )
    assert (
        bounds(edit(two, "move_storey", room=3, to=(0.1, 0.05), degrees=4), 3)
        == bounds(flat, 3).expected
    )
    back = edit(two, "move_to_storey", rooms=[3], onto=1)
    assert (len(back.storeys), back.storeys[0].connections[2]) == (1, (1, 3))
    beside = edit(flat, "move_to_storey", rooms=[4], onto=1)
    assert bounds(beside, 4) == (7.12, 0, 9.12, 2)


@pytest.mark.parametrize("wall", [False, True])
def test_a_room_is_split_and_merged_again(flat, wall):
    taped = tape(flat, 2, 3, 3)
    split = edit(taped, "split_room", room=2, start=(5.1, 0.3), end=(4.9, 2.7), wall=wall)
    half = 0.06 * wall
    assert (bounds(split, 2), bounds(split, 5)) == ((2.12, 0, 5 - half, 3), (5 + half, 0, 6.12, 3))
    assert [len(room(split, number).room.open_walls) for number in (2, 5)] == [not wall] * 2
    assert (photos(split.storeys[0])["sink"], room(split, 5).name) == (5, None)
    assert ([hole.id for hole in room(split, 5).openings], len(room(split, 5).taped_walls)) == (
        [4],
        1,
    )
    merged = room(edit(split, "merge_rooms", room=2, other=5), 2)
    assert (merged.area, len(merged.walls), len(merged.taped_walls)) == (
        pytest.approx(12, abs=0.01),
        4,
        1,
    )
    assert [hole.id for hole in merged.openings] == [1, 4] and not merged.room.open_walls


def test_a_window_that_a_split_runs_through_is_cut_and_not_moved(flat):
    split = edit(flat, "split_room", room=2, start=(3, 1.2), end=(5, 1.2))
    assert span(split, 2, 4) == [1.2, 2]


def test_merging_takes_away_the_wall_and_its_door(flat):
    after = edit(flat, "merge_rooms", room=2, other=1)
    merged = room(after, 2)
    assert (merged.area, len(merged.walls)) == (pytest.approx(14.24 + 12 + 0.36, abs=0.01), 6)
    assert (after.storeys[0].connections, photos(after.storeys[0])["hall"]) == ({2: (2, 3)}, 2)
    with pytest.raises(LayoutError, match="share a wall"):
        edit(flat, "merge_rooms", room=2, other=4)


def test_a_drawn_room_lines_up_with_its_neighbour_and_takes_its_door(flat):
    after = edit(flat, "draw_room", onto=1, corners=[(0.05, 0.1), (-1.5, 2.5)])
    assert bounds(after, 5) == (-1.5, 0, -0.12, 2.5)
    assert (after.storeys[0].connections[3], room(after, 5).only_notes_changed) == ((1, 5), False)
    with pytest.raises(LayoutError, match="another room's"):
        edit(flat, "draw_room", onto=1, corners=[(3, 4), (5, 6)])


def test_a_photo_or_a_room_is_left_out(flat):
    noted = edit(edit(flat, "set_first_photo", photo="sink"), "set_entrance", opening=5)
    after = edit(edit(noted, "remove_photo", photo="sink"), "remove_room", room=4)
    assert [(photo.name, photo.code) for photo in after.left_out] == [
        ("sink", "left_out_by_hand"),
        ("bath", "left_out_by_hand"),
    ]
    assert (after.loose, after.first_photo, after.entrance, len(after.rooms)) == ((), None, None, 3)


def test_notes_are_set_and_saved_and_change_no_shape(flat):
    home = edit(edit(flat, "rename_home", name=" 12  Elm Row"), "set_north", degrees=-30)
    home = edit(edit(home, "set_entrance", opening=3), "hide_photo", photo="sink")
    home = edit(
        edit(home, "set_type", in_room=2, type="kitchen"), "rename", in_room=2, name="Galley"
    )
    home = edit(home, "add_fixture", in_room=1, kind="stairs", at=(0.2, 5))
    home = from_document(edit(home, "move_photo", photo="sink", to=(5, 5), degrees=10).to_dict())
    assert (home.name, home.north, home.entrance) == ("12 Elm Row", 330, 3)
    assert (home.photos[2].hidden, home.photos[2].room, home.photos[2].heading) == (True, 3, 10)
    assert (room(home, 2).name, room(home, 2).type, room(home, 2).only_notes_changed) == (
        "Galley",
        "kitchen",
        True,
    )
    assert room(home, 1).room.fixtures[0].centre == pytest.approx((0.45, 5))
    assert edit(home, "set_north", degrees=330) is home


def test_a_photo_of_a_look_alike_room_comes_loose_with_a_copy_of_it(small_home):
    both = edit(small_home, "move_photo", photo="kitchen", to=(1, 3))
    both = edit(both, "type_room_height", in_room=1, text=2.65)
    after = edit(both, "detach_photo", photo="kitchen")
    (copy,) = after.loose[-1].rooms
    assert (photos(after.storeys[0]), photos(after.loose[-1])) == ({"hall": 1}, {"kitchen": 6})
    assert (copy.area, copy.name) == (pytest.approx(room(after, 1).area), None)
    assert "room_height" not in {known.of for known in copy.measurements}
    assert not {hole.id for hole in copy.openings} & {1, 2, 3}
    alone = edit(small_home, "detach_photo", photo="kitchen")
    assert [room.id for room in alone.loose[-1].rooms] == [2]


def test_a_new_type_drops_only_a_name_that_was_the_old_type(small_home):
    for name, left in (("Hall 2", None), ("Great hall", "Great hall")):
        named = edit(small_home, "rename", in_room=1, name=name)
        assert room(edit(named, "set_type", in_room=1, type="living"), 1).name == left


def test_a_room_that_is_nudged_on_its_storey_is_not_turned(small_home):
    # A quarter turn would put the kitchen's door on the hall's front door.
    after = edit(small_home, "place_part", room=2, onto=1, at=(2.05, -2.15), confirm=True)
    left, _, right, _ = room(after, 2).room.shape.bounds
    assert right - left == pytest.approx(3, abs=0.01)


def test_a_detached_photo_takes_the_room_of_its_own_layout(flat, tmp_path):
    reference = PhotoReference(None, "a" * 64, "b" * 64)
    storey = flat.storeys[0]
    spots = tuple(replace(photo, photo=reference) for photo in storey.photos)
    saved = replace(flat, storeys=(replace(storey, photos=spots),), files_seen={})
    home = Home.load(saved.save(tmp_path / "home.json"))
    own = box(1, None, -1, -1, 1, 2).room
    Layout(own, photo=reference, type="utility").save(tmp_path / "sink.json")
    (loose,) = edit(home, "detach_photo", photo="sink").loose[-1].rooms
    # The layout took the camera to be 1.5 m up, and the home knows that it was 1.2.
    assert (loose.room.shape.bounds, loose.type) == (pytest.approx((4.7, 0.2, 6.3, 2.6)), "utility")
    assert loose.camera_height == 1.5


def test_rooms_that_are_parted_get_back_the_wall_between_them(flat):
    opened = edit(flat, "set_open", in_room=2, wall=1, open=True)
    assert room(opened, 1).room.open_walls
    assert not any(each.room.open_walls for each in edit(opened, "detach", rooms=[2]).rooms)


def test_a_missed_side_of_a_doorway_is_added_like_the_other(flat):
    wide = edit(flat, "set_kind", in_room=4, opening=5, kind="passage")
    wide = edit(wide, "size_opening", in_room=4, opening=5, size="width", text=1.2)
    after = edit(wide, "join_doors", **BY_CLICKS | {"to": {"photo": "bedroom", "ray": [0, 1, 0]}})
    (hole,) = room(after, 4).openings
    assert (hole.kind, hole.width) == ("passage", pytest.approx(1.2, abs=1e-4))


def test_a_cupboard_door_does_not_come_out_in_the_room_behind(flat):
    after = edit(flat, "draw_room", onto=1, corners=[(-0.6, 0), (-3, 3)], snap=False)
    assert room(after, 5).openings == ()


def test_the_storeys_above_go_along_with_one_that_is_moved(small_home):
    three = edit(small_home, "move_to_storey", rooms=[5])
    moved = edit(three, "move_storey", room=4, to=(2, 1), degrees=90, snap=False)
    before, after = (
        home.storeys[1].photos[0].sees(room(home, 5).room).floor_polygon for home in (three, moved)
    )
    assert after == pytest.approx(before)
    assert moved.storeys[0].rooms == three.storeys[0].rooms


def test_a_name_gives_the_room_its_type(flat):
    assert room(edit(flat, "rename", in_room=2, name="Master bath"), 2).type == "bathroom"
    assert edit(flat, "rename", in_room=2, name="Garage").area == pytest.approx(flat.area - 12)
