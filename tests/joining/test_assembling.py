"""From known places and outlines, with no photo or network."""

import hashlib
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from panoplan import Layout, PhotoError
from panoplan.drawing.captions import home_scale_note
from panoplan.errors import LayoutWarning
from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.room import Leaf, Opening, Room
from panoplan.joining.assembling import assemble
from panoplan.joining.placing import LoosePart, Part, Placing, Pose, Suggestion
from panoplan.joining.room_names import name_from_photos
from panoplan.joining.shot import Shot
from panoplan.layout.home import HomePhoto
from panoplan.layout.home_file import from_document
from panoplan.layout.layout import PhotoReference
from panoplan.layout.room_names import name_from_file

HEIGHT = 1.5
LEAF = Leaf("single", "start", "in")


def box(left, bottom, right, top, *openings, fixtures=()):
    corners = np.array([(left, bottom), (left, top), (right, top), (right, bottom)])
    return Room(corners, HEIGHT, 2.6, openings, fixtures=fixtures)


def door(wall, start, leaf=None):
    return Opening("door", wall, start, start + 0.8, 0, 2.05, leaf)


HALL = box(0, 0, 1.5, 7.12, door(2, 1.0), door(2, 5.32), door(0, 3.0))
FIRST = box(1.62, 0, 5.62, 3.5, door(0, 1.0, LEAF), Opening("window", 2, 1, 2.5, 0.9, 2.1))
SECOND = box(1.62, 3.62, 5.62, 7.12, door(0, 1.7))
BATH = box(
    -2.12, 2.5, -0.12, 4.5, door(2, 0.7), fixtures=(Fixture("wc", (-1.77, 3), 0.4, 0.7, np.pi / 2),)
)
SPOTS = {
    "a": (HALL, "hall", (0.7, 1.5), 10),
    "b": (HALL, "hall", (0.8, 5.5), 200),
    "c": (FIRST, "bedroom", (2.8, 1.4), 95),
    "d": (FIRST, "bedroom", (4.6, 2.3), 300),
    "e": (SECOND, "bedroom", (3.3, 5.6), 33),
    "f": (BATH, "bathroom", (-0.9, 3.5), 140),
}


def shot(name, size=1.0, spot=None, title=None, **fields):
    """What a photo sees. A `size` other than 1 is a misread floor line."""
    room, kind, position, heading = spot or SPOTS[name]
    seen = HomePhoto(name, position, heading, HEIGHT).sees(room)
    seen = replace(seen.scaled(size), camera_height=HEIGHT)
    photo = PhotoReference(None, hashlib.sha256(name.encode()).hexdigest())
    return Shot(name, Layout(seen, photo=photo, confidence=0.85, name=title, **fields), {kind: 0.9})


def part(shots, names, spots=SPOTS):
    poses = {}
    for index, one in enumerate(shots):
        if one.name in names:
            _, _, position, heading = spots[one.name]
            poses[index] = Pose(tuple(np.divide(position, HEIGHT)), np.radians(heading))
    return Part(poses)


def joined(names="abcdef", loose="", earlier=None, height=HEIGHT, shots=None, seen_elsewhere=""):
    shots = shots or [shot(name) for name in names + loose]
    suggestion = Suggestion(0, 0.0, (0, 0), 0.4, len(names), 0)
    repeating = frozenset(part(shots, seen_elsewhere).poses)
    apart = LoosePart(part(shots, loose), (suggestion,), "photo_between", repeating)
    placing = Placing((part(shots, names),), (apart,) if loose else ())
    home = assemble(shots, placing, height, earlier=earlier)
    return from_document(home.to_dict())


def named(home, name):
    return next(room for room in home.rooms if room.name == name)


def with_room(home, old, new):
    def swap(storey):
        return replace(storey, rooms=tuple(new if room is old else room for room in storey.rooms))

    return replace(home, storeys=tuple(map(swap, home.storeys)), loose=tuple(map(swap, home.loose)))


def assert_walls_between(home):
    for storey in home.storeys:
        for first, second in itertools.combinations(storey.rooms, 2):
            assert first.room.shape.distance(second.room.shape) > 0.045


def test_every_room_appears_once_and_each_door_joins_two():
    home = joined()
    areas = {room.name: room.area for room in home.rooms}
    assert areas == pytest.approx(
        {"Bedroom 1": 14, "Bedroom 2": 14, "Hall": 10.68, "Bathroom": 4}, rel=0.01
    )
    (storey,) = home.storeys
    assert len(storey.connections) == 3
    assert all(named(home, "Hall").id in rooms for rooms in storey.connections.values())
    leaves = {hole.leaf for room in home.rooms for hole in room.openings}
    assert leaves == {None, LEAF, LEAF.from_behind()}
    (wc,) = named(home, "Bathroom").room.fixtures
    assert wc.centre == pytest.approx((-1.77, 3), abs=0.01)
    assert [home.layout_of(photo).type for photo in home.photos] == [
        spot[1] for spot in SPOTS.values()
    ]


@given(st.lists(st.floats(0.88, 1.12), min_size=6, max_size=6))
def test_misread_floor_lines_still_give_rooms_with_walls_between(sizes):
    home = joined(shots=[shot(name, size) for name, size in zip(SPOTS, sizes, strict=True)])
    assert len(home.rooms) == 4
    assert_walls_between(home)
    assert min(*sizes, 0.98) ** 2 < home.area / 42.68 < max(*sizes, 1.02) ** 2


def test_one_badly_sized_photo_is_outvoted_and_walls_stay_in_line():
    home = joined(shots=[shot(name, 1.15 if name == "d" else 1) for name in SPOTS])
    first, second = (room for room in home.rooms if room.type == "bedroom")
    assert (first.area, second.area) == pytest.approx((14, 14), rel=0.025)
    assert first.floor_polygon[:, 0].max() == pytest.approx(second.floor_polygon[:, 0].max())


def test_a_slanted_wall_stays_slanted_in_a_turned_home():
    cut = Room(np.array([(0, 0), (0, 4), (3, 4), (5, 2), (5, 0)]), HEIGHT, 2.6).turned(0.3)
    spots = {"a": (cut, "living", (1.5, 1), 0), "b": (cut, "living", (3, 0.5), 77)}
    shots = [shot(name, spot=spot) for name, spot in spots.items()]
    (room,) = assemble(shots, Placing((part(shots, "ab", spots),)), HEIGHT).rooms
    assert room.room.shape.hausdorff_distance(cut.shape) < 0.01


def test_a_wall_that_is_all_passage_is_an_open_edge():
    kitchen = box(0, 0, 3, 3, Opening("passage", 2, 0, 3, 0, 2.6))
    living = box(3.1, 0, 8, 5, Opening("passage", 0, 0, 3, 0, 2.6))
    spots = {"a": (kitchen, "kitchen", (1.5, 1.5), 0), "b": (living, "living", (5, 2), 0)}
    shots = [shot(name, spot=spot) for name, spot in spots.items()]
    home = assemble(shots, Placing((part(shots, "ab", spots),)), HEIGHT)
    assert [[wall.length for wall in room.walls if wall.open] for room in home.rooms] == [
        [pytest.approx(3, abs=0.02)]
    ] * 2
    assert shapely.intersection(*(room.room.shape for room in home.rooms)).area < 0.01


def test_one_photo_is_a_home_of_its_own_room():
    (room,) = joined("c").rooms
    assert room.floor_polygon == pytest.approx(FIRST.floor_polygon)


def test_a_loose_room_counts_once_and_says_where_it_may_go():
    home = joined("abcde", loose="f")
    assert (home.area, home.loose_area) == pytest.approx((42.68, 4), rel=0.01)
    (placement,) = home.loose[0].placements
    assert (placement.photo, placement.beside, placement.heading) == ("f", "a", pytest.approx(130))
    assert "next to photo a" in home.loose[0].advice
    assert joined("abcef", loose="d", seen_elsewhere="d").loose_area == 0
    assert joined("abcf", loose="de", seen_elsewhere="d").loose_area == pytest.approx(14, rel=0.01)


def test_gardens_add_nothing():
    garden = (LayoutWarning("not_a_room", "no"),)
    home = joined(shots=[shot(name, warnings=garden if name == "f" else ()) for name in SPOTS])
    assert len(home.rooms) == 3
    with pytest.raises(PhotoError, match="none of the photos"):
        joined("f", shots=[shot("f", warnings=garden)])


def test_the_scale_comes_from_an_option_a_measurement_or_the_doors():
    shots = [shot(name) for name in SPOTS]
    placing = Placing((part(shots, "abcdef"),))
    estimated = assemble(shots, placing)
    assert (estimated.scale.source, estimated.camera_height) == (
        "estimated",
        pytest.approx(1.5, abs=0.03),
    )
    assert assemble(shots, placing, room_height=5.2).camera_height == pytest.approx(3)
    shots[2] = replace(shots[2], layout=shots[2].layout.rescaled(wall=0, length=3.15))
    assert assemble(shots, placing).camera_height == pytest.approx(1.35)


@pytest.mark.parametrize(
    ("names", "name"),
    [
        (["Kitchen 1", "Kitchen 2"], "Kitchen"),
        (["Bedroom 2"], "Bedroom 2"),
        (["Bedroom 2a", "Bedroom 2b"], "Bedroom 2"),
        (["Kitchen", "Dining"], "Kitchen / Dining"),
        ([], None),
    ],
)
def test_a_room_is_named_after_its_photos(names, name):
    assert name_from_photos(names) == name


def test_a_name_tells_the_type():
    home = joined(shots=[shot(name, title="Study" if name == "e" else None) for name in SPOTS])
    assert {room.name: room.type for room in home.rooms}.items() >= {
        ("Study", "office"),
        ("Bedroom", "bedroom"),
    }


def from_files(*stems):
    def saved_as(one, stem):
        path = Path(f"{stem}.jpg")
        photo = replace(one.layout.photo, path=path)
        return replace(one, layout=replace(one.layout, photo=photo, name=name_from_file(path)))

    return joined(shots=list(map(saved_as, map(shot, SPOTS), stems)))


@pytest.mark.parametrize(
    "stem", ["7 Park Terrace-{}", "2 Garden Terrace {}", "14 Hall Road ({})", "smith_flat_3_0{}"]
)
def test_an_address_in_every_file_names_no_room(stem):
    home = from_files(*(stem.format(number) for number in range(1, 7)))
    assert {room.name for room in home.rooms} == {room.name for room in joined().rooms}
    assert home.area == joined().area


def test_what_follows_the_address_names_the_room():
    rooms = "hall 1", "hall 2", "bedroom with balcony", "bedroom with balcony 2", "study", "wc"
    home = from_files(*(f"7 Park Terrace {room}" for room in rooms))
    assert {room.name for room in home.rooms} == {"Hall", "Bedroom with balcony", "Study", "Wc"}
    assert home.area == joined().area


def test_an_open_plan_names_its_kitchen_and_has_no_bath():
    units = Fixture("kitchen_units", (3.6, 3.2), 2.4, 0.6, np.pi)
    room = replace(FIRST, fixtures=(units, Fixture("bath", (4.0, 0.4), 1.7, 0.75, 0)))
    shots = [shot(name, spot=(room, "living", *SPOTS[name][2:])) for name in "cd"]
    (living,) = joined("cd", shots=shots).rooms
    assert living.name == "Living room / Kitchen"
    assert [fixture.kind for fixture in living.room.fixtures] == ["kitchen_units"]


def test_a_room_from_a_doubtful_picture_carries_its_warning():
    dark = (LayoutWarning("dark_photo", "It is dark."),)
    home = joined(shots=[shot(name, warnings=dark if name == "f" else ()) for name in SPOTS])
    assert [room.name for room in home.rooms if room.warnings == dark] == ["Bathroom"]


def test_a_rerun_keeps_names_and_corrected_rooms_and_adds_the_new_one():
    home = joined("abcd")
    home = with_room(home, room := named(home, "Bedroom"), room.renamed("Nursery"))
    hall = named(home, "Hall")
    longer = replace(
        hall.room,
        floor_polygon=np.where(hall.floor_polygon > 7, 7.5, hall.floor_polygon),
        openings=(),
    )
    home = replace(with_room(home, hall, hall.changed("outline", room=longer)), north=30.0)
    again = joined("abcdf", earlier=home)
    assert {room.name for room in again.rooms} == {"Nursery", "Hall", "Bathroom"}
    assert named(again, "Hall").floor_polygon == pytest.approx(longer.floor_polygon)
    assert again.north == 30
    # The doors that the person took away stay away, and the new room brings its own.
    assert list(again.storeys[0].connections.values()) == [(named(again, "Bathroom").id, hall.id)]
    assert_walls_between(again)


def test_a_rerun_keeps_a_join_by_hand_and_takes_a_new_height():
    home = joined("abcde", loose="f")
    (storey,), (apart,) = home.storeys, home.loose
    whole = replace(storey, rooms=storey.rooms + apart.rooms, photos=storey.photos + apart.photos)
    home = replace(home, storeys=(replace(whole, name="Cellar"),), loose=(), edited=True)
    again = joined("abcd", loose="f", earlier=home, height=1.65)
    assert (again.loose, again.storeys[0].name, len(again.rooms)) == ((), "Cellar", 3)
    assert named(again, "Bathroom").area == pytest.approx(4 * 1.1**2, rel=0.02)


def test_a_new_photo_joins_a_loose_room_unless_a_person_detached_it():
    home = joined("acde", loose="f")
    home = with_room(home, room := named(home, "Bathroom"), room.renamed("Shower"))
    assert named(again := joined(earlier=home), "Shower") in again.storeys[0].rooms
    detached = replace(home, loose=(replace(home.loose[0], advice=None),))
    assert named(again := joined(earlier=detached), "Shower") in again.loose[0].rooms


def test_a_measured_scale_outlasts_a_rerun_without_it():
    again = joined(earlier=joined(height=1.3), height=None)
    assert (again.camera_height, again.scale.source) == (1.3, "measured")


def replaced(one, **digests):
    photo = PhotoReference(None, "f" * 64, **digests)
    return replace(one, layout=replace(one.layout, photo=photo))


def joined_by_hand(shots=None):
    """With the bathroom renamed, and its photo hidden."""
    home = joined("abcde", loose="f", shots=shots)
    (storey,), (apart,) = home.storeys, home.loose
    rooms = (*storey.rooms, apart.rooms[0].renamed("Shower"))
    photos = (*storey.photos, replace(apart.photos[0], hidden=True))
    whole = replace(storey, rooms=rooms, photos=photos)
    return replace(home, storeys=(whole,), loose=(), edited=True)


def test_a_retouched_photo_keeps_its_join_its_rooms_name_and_stays_hidden():
    shots = [*map(shot, "abcde"), replaced(shot("f", 1.03))]
    again = joined("abcde", loose="f", shots=shots, earlier=joined_by_hand())
    assert named(again, "Shower") in again.storeys[0].rooms and not again.loose
    assert [(one.name, one.photo.sha256) for one in again.photos if one.hidden] == [("f", "f" * 64)]


def test_a_photo_shot_again_elsewhere_is_joined_afresh_and_stays_hidden():
    moved = shot("f", spot=(BATH, "bathroom", (-1.6, 3.0), 20))
    shots = [*map(shot, "abcde"), replaced(moved)]
    again = joined("abcde", loose="f", shots=shots, earlier=joined_by_hand())
    assert [(photo.name, photo.hidden) for photo in again.loose[0].photos] == [("f", True)]
    home = joined_by_hand()
    checked = with_room(home, room := named(home, "Shower"), replace(room, checked=True))
    again = joined("abcde", loose="f", shots=shots, earlier=checked)
    assert (len(again.rooms), again.area) == (5, pytest.approx(home.area, rel=0.01))


def test_a_photo_that_was_retagged_and_renamed_keeps_its_join():
    old = replaced(shot("f"), picture_sha256="1" * 64)
    photo = replace(old.layout.photo, sha256="2" * 64)
    earlier = joined_by_hand([*map(shot, "abcde"), old])
    shots = [*map(shot, "abcde"), replace(old, name="g", layout=replace(old.layout, photo=photo))]
    apart = LoosePart(Part({5: Pose((0, 0), 0)}), (), "open_door")
    again = assemble(shots, Placing((part(shots, "abcde"),), (apart,)), HEIGHT, earlier=earlier)
    assert (again.loose, again.photos[-1].name, again.photos[-1].hidden) == ((), "g", True)


def test_a_given_room_height_is_the_one_that_the_rooms_and_the_plan_show():
    shots = [shot(name, 0.98 if name in "cd" else 1) for name in "cdef"]
    low = replace(HALL, room_height=2.2), *SPOTS["a"][1:]
    shots.insert(0, shot("a", spot=low))
    home = assemble(shots, Placing((part(shots, "acdef"),)), room_height=2.7)
    heights = sorted(room.room_height for room in home.rooms)
    assert heights == [pytest.approx(2.3, abs=0.05), 2.7, 2.7, 2.7]
    assert "2.70 m" in home_scale_note(replace(home, storeys=(_lowest_first(home),)), "metric")


def _lowest_first(home):
    rooms = sorted(home.rooms, key=lambda room: room.room_height)
    return replace(home.storeys[0], rooms=tuple(rooms))
