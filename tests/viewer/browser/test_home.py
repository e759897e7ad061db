"""Finishing a home: `small_home`, whose closet has a door and belongs beside the hall."""

import hashlib
import math
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from panoplan.benchmark.chromium import drop_files, wait_until_drawn
from panoplan.geometry.room import Leaf, Opening
from panoplan.layout.home import Home, Placement
from panoplan.layout.layout import PhotoReference

from .driving import drag, in_photo, pixels, press, type_in, wait_until_saved

WIDE = {"viewport": {"width": 1280, "height": 800}}
# As their rooms' photos see them.
FRONT_DOOR, CLOSET_DOOR = (0.28, -0.99, -0.4), (0, 1, -0.4)


@pytest.fixture
def home_file(small_home, tmp_path, make_photo):
    def with_photos(part):
        photos = []
        for photo in part.photos:
            path = make_photo(tmp_path / "photos" / f"{photo.name}.jpg", len(photo.name))
            digest = hashlib.sha256(path.read_bytes()).hexdigest()
            photos.append(replace(photo, photo=PhotoReference(path, digest)))
        return replace(part, photos=tuple(photos))

    ground, upstairs, loose = map(with_photos, small_home.parts)
    (closet,), (bedroom,) = loose.rooms, upstairs.rooms
    door = Opening("door", 1, 0.05, 0.95, 0, 2.05, id=4)
    loose = replace(
        loose,
        rooms=(replace(closet, room=replace(closet.room, openings=(door,))),),
        placements=(Placement("closet", "hall", (0.84, -1.96), 330, 0.6),),
    )
    doubtful = replace(bedroom.room, doubtful_walls=frozenset({1}))
    upstairs = replace(upstairs, rooms=(replace(bedroom, room=doubtful, name=None, type=None),))
    home = replace(small_home, storeys=(ground, upstairs), loose=(loose,), entrance=None)
    home.save(tmp_path / "out" / "home.json")
    return tmp_path / "out" / "home.json"


@pytest.fixture
def page(start, visit, home_file):
    return visit(start(home_file).url, **WIDE)


def middle(page, selector):
    page.wait_for_selector(selector, state="attached")
    script = """async (selector) => {
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
        const box = document.querySelector(selector).getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }"""
    return np.array(page.evaluate(script, selector))


def on_ground(page, x, y):
    """Where a point of the ground floor is in the plan, judged by its photos' spots."""
    hall, kitchen = (
        middle(page, f'#plan [data-photo="{name}"] .camera') for name in ("hall", "kitchen")
    )
    return hall + np.array([x - 1.3, 1 - y]) * (kitchen[0] - hall[0]) / 2.2


def go_to(page, room, title):
    page.click(f'#home-rooms [data-in-room="{room}"]')
    expect(page.locator("#name")).to_have_attribute("placeholder", title)


def room_of(home_file, number):
    return next(room for room in Home.load(home_file).rooms if room.id == number)


def test_rooms_photos_and_storeys_are_walked_through(start, visit, home_file):
    page = visit(start(home_file).url, webgl=True, **WIDE)
    caption = page.locator("#photo-caption")
    expect(caption).to_have_text("Hall · hall")
    expect(page.locator("#photo .beyond").first).to_be_attached()
    # The hall's far left corner is where its photo, turned by 30°, would show it.
    box = page.locator("#photo").bounding_box()
    right = (math.atan2(-1.3, 3) - math.radians(30)) / math.tau + 0.5
    corner = middle(page, '#photo [data-part="corner"][data-index="1"]')
    assert corner[0] == pytest.approx(box["x"] + right * box["width"], abs=1)

    page.click('#photo [data-photo="kitchen"]')
    expect(caption).to_have_text("Kitchen · kitchen")
    page.mouse.click(*on_ground(page, 3, 4.8))
    expect(page.locator("#photo-problem")).to_have_text("No photo was taken in this room.")
    ground_only = pixels(page, "room")
    page.click("#whole-house")
    assert (pixels(page, "room") != ground_only).any(axis=-1).mean() > 0.05
    page.click("#storeys >> text=First floor")
    expect(caption).to_have_text("Room 4 · bedroom")
    page.reload()
    expect(caption).to_have_text("Room 4 · bedroom")
    press(page, "ArrowLeft")
    expect(caption).to_have_text("Kitchen · kitchen")


def test_the_list_of_what_needs_a_look_is_worked_off(page, home_file):
    needs = page.locator("#needs button")
    expect(needs).to_have_text(["Join 1 loose room", "Check walls in 1 room", "Name 1 room"])
    needs.first.click()
    expect(page.locator('#suggestions [aria-pressed="true"]')).to_have_text("1. By Hall: likely")
    expect(page.locator("#plan .ghost")).to_be_visible()
    press(page, "Enter")
    expect(needs).to_have_count(2)
    page.click('[data-need="unnamed"]')
    expect(page.locator("#name")).to_have_attribute("placeholder", "Room 4")
    expect(page.locator("#name")).to_be_editable()
    page.keyboard.type("Loft\n")
    expect(needs).to_have_count(1)
    expect(page.locator("#name")).not_to_be_focused()
    needs.first.click()
    press(page, "Enter")
    expect(page.locator("#needs-nothing")).to_be_visible()
    assert not Home.load(home_file).loose
    assert (room_of(home_file, 4).name, room_of(home_file, 4).checked) == ("Loft", True)


def test_a_loose_room_is_joined_by_its_door_detached_and_dragged_back(page, home_file):
    def is_joined():
        expect(page.locator('[data-need="loose"]')).to_have_count(0)
        return {1, 5} in map(set, Home.load(home_file).storeys[0].connections.values())

    page.click('[data-need="loose"]')
    expect(page.locator("#plan .ghost")).to_be_visible()
    page.mouse.click(*in_photo(page, *CLOSET_DOOR, "loose-photo"))
    expect(page.locator("#loose-photo .tape")).to_have_text("This door")
    page.mouse.click(*in_photo(page, *FRONT_DOOR))
    assert is_joined()

    expect(page.locator("#name")).to_have_value("Closet")
    wait_until_drawn(page)
    page.mouse.click(*in_photo(page, *CLOSET_DOOR))
    page.click("text=Detach here")
    page.click('[data-need="loose"]')
    ghost = middle(page, "#plan .ghost .body")
    press(page, "r")
    drag(page, ghost, on_ground(page, 1.3, -1.3))
    expect(page.locator("#join-note")).to_have_text("Snapped door to door.")
    page.click("#join-here")
    assert is_joined()


def test_a_shared_wall_moves_for_both_rooms_unless_ctrl_is_held(page, home_file):
    before = home_file.read_bytes()
    drag(page, on_ground(page, 2, 3), on_ground(page, 2.5, 3), release=False)
    expect(page.locator("#plan .changed")).to_have_count(2)
    assert home_file.read_bytes() == before
    page.mouse.up()
    wait_until_saved(page)
    assert [room_of(home_file, n).area for n in (1, 2)] == pytest.approx([10, 10], abs=0.1)
    page.keyboard.down("Control")
    drag(page, on_ground(page, 2.5, 3), on_ground(page, 2.3, 3))
    page.keyboard.up("Control")
    assert [room_of(home_file, n).area for n in (1, 2)] == pytest.approx([9.2, 10], abs=0.1)
    press(page, "Control+z", "Control+z")
    assert room_of(home_file, 1).area == pytest.approx(8)

    # A window goes to the room that was clicked, and not to the current one.
    press(page, "w")
    page.mouse.click(*on_ground(page, 4, 0.05))
    expect(page.locator("#selection h2")).to_have_text("Window")
    assert [len(room_of(home_file, n).openings) for n in (1, 2)] == [2, 3]


def test_rooms_are_split_merged_drawn_moved_and_left_out(page, home_file):
    rows = page.locator("#home-rooms .room-row")
    press(page, "i")
    drag(page, on_ground(page, 1.8, 3.3), on_ground(page, 5.3, 3.3))
    expect(rows).to_have_count(6)
    assert room_of(home_file, 2).area == pytest.approx(9.7, abs=0.2)
    go_to(page, 2, "Kitchen")
    page.select_option("#merge-room", "6")
    expect(rows).to_have_count(5)
    assert room_of(home_file, 2).area == pytest.approx(12, abs=0.05)

    press(page, "b")
    drag(page, on_ground(page, 0, 4.12), on_ground(page, 1.5, 5.3))
    expect(rows).to_have_count(6)
    drawn = Home.load(home_file).storeys[0].rooms[-1]
    assert drawn.area == pytest.approx(1.77, abs=0.2)
    page.select_option("#move-room", label="A new storey")
    expect(page.locator("#storeys button")).to_have_count(3)
    press(page, "x")
    expect(rows).to_have_count(5)

    go_to(page, 1, "Hall")
    press(page, "g")
    drag(page, on_ground(page, 1.3, 1), on_ground(page, 1.3, 1.5))
    assert Home.load(home_file).photos[0].position == pytest.approx((1.3, 1.5), abs=0.03)


def test_storeys_photos_the_entrance_and_north_are_set(page, home_file):
    page.mouse.click(*in_photo(page, *FRONT_DOOR))
    page.click("text=Entrance >> visible=true")
    page.click('#panel-tabs [data-choice="home"]')
    type_in(page, "#home-name", "2 Mill Lane")
    page.click("text=Point north")
    drag(page, on_ground(page, 1, 3), on_ground(page, 3, 3))
    expect(page.locator("#plan .compass")).to_be_visible()
    page.click('#panel-tabs [data-choice="photo"]')
    page.click("#hide-photo")
    go_to(page, 4, "Room 4")
    page.click("#first-photo")
    page.click('#panel-tabs [data-choice="storey"]')
    type_in(page, "#storey-name", "Cellar")
    page.click("#slide-storey")
    expect(page.locator("#plan .other-storey")).to_have_count(4)  # Three rooms and the stairs.
    start = middle(page, "#plan .room-floor") - (40, 40)
    drag(page, start, start + np.array([70, 0]))
    page.click("#storey-down")
    expect(page.locator("#storeys button")).to_have_text(["Cellar", "Ground floor"])

    home = Home.load(home_file)
    assert (home.name, home.entrance, home.north) == ("2 Mill Lane", 2, 90)
    assert (home.first_photo, [photo.name for photo in home.photos if photo.hidden]) == (
        "bedroom",
        ["hall"],
    )
    assert home.storeys[0].rooms[0].floor_polygon[:, 0].min() > 0.5


def test_swings_and_fixtures_are_set_in_any_room_and_the_address_on_export(page, home_file):
    press(page, "a")
    page.mouse.click(*on_ground(page, 2.5, 1.3))
    press(page, "f")
    page.click('#tool-options [data-choice="kitchen_units"]')
    drag(page, on_ground(page, 2.6, 3.8), on_ground(page, 4.6, 3.8))
    expect(page.locator("body")).to_have_attribute("data-tool", "fixture")
    page.click("#export")
    page.fill("#address", "2 Mill Lane")
    with page.expect_download() as started:
        page.click('[data-format="csv"]')
    assert started.value.suggested_filename == "2 Mill Lane.csv"

    kitchen = Home.load(home_file).rooms[1].room
    assert kitchen.opening(1).leaf == Leaf("single", "end", "in")
    (units,) = kitchen.fixtures
    assert (units.width, units.depth, units.centre[1]) == pytest.approx((2, 0.6, 3.7), abs=0.05)


def test_a_shoot_dropped_on_the_empty_page_becomes_a_home(start, visit, repository, tmp_path):
    page = visit(start().url, drawn=False, **WIDE)
    expect(page.locator("#welcome")).to_be_visible()
    drop_files(page, *(repository / f"examples/home/{name}.jpg" for name in ("Hall", "Kitchen")))
    expect(page.locator("#building")).to_be_visible()
    expect(page.locator("#home-list")).to_contain_text("Kitchen", timeout=120_000)
    expect(page.locator("#building")).to_be_hidden()
    assert len(Home.load(tmp_path / "panoplan-rooms" / "home.json").photos) == 2
