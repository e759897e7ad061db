"""Correcting rooms, from the drop to the download."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from panoplan.benchmark.chromium import drop_files, wait_until_drawn
from panoplan.benchmark.viewer import drag_milliseconds
from panoplan.errors import LayoutWarning
from panoplan.geometry.frame import PhotoFrame, pose_rotation
from panoplan.layout.layout_file import read_layout, write_layout

from .driving import (
    MARKUP,
    download,
    drag,
    in_photo,
    in_plan,
    knob,
    pixels,
    press,
    wait_until_saved,
)


def test_drop_drag_type_reload_and_download(start, visit, folder, tmp_path):
    page = visit(start().url, drawn=False, webgl=True)
    expect(page.locator("#welcome")).to_contain_text(str(tmp_path / "panoplan-rooms"))
    drop_files(page, folder / "a.jpg")
    wait_until_drawn(page)
    expect(page.locator("#area")).to_have_text("≈ 17 m²")

    room_before = pixels(page, "room")
    drag(page, in_photo(page, -2, 2.5, -1.5), in_photo(page, -3, 3.5, -1.5), release=False)
    # Every view follows while the button is still down, and nothing is saved yet.
    expect(page.locator('#plan [data-part="length"][data-index="0"]')).to_have_text("5.0 m")
    expect(page.locator("#area")).to_have_text("≈ 25 m²")
    assert (pixels(page, "room") != room_before).any(axis=-1).mean() > 0.1
    assert not (tmp_path / "panoplan-rooms" / "a.json").exists()
    page.mouse.up()
    wait_until_saved(page)

    page.click('#plan [data-part="length"][data-index="5"]')
    page.keyboard.type("""21' 8"\n""")
    expect(page.locator("#scale-source")).to_have_text("measured")
    page.reload()
    wait_until_drawn(page)
    expect(page.locator('[data-wall="5"]')).to_have_value("6.60 m")

    name, data = download(page, "json")
    layout, factor = json.loads(data), 6.604 / 6
    corners = np.array([(-3, -1.5), (-3, 3.5), (1, 3.5), (1, 1), (3, 1), (3, -1.5)]) * factor
    assert (name, layout["scale_source"]) == ("a.json", "measured")
    assert layout["walls"][5]["length"] == pytest.approx(6.604, abs=1e-6)
    np.testing.assert_allclose(layout["floor_polygon"], corners, atol=0.02)
    assert layout["room_height"] == pytest.approx(2.6 * factor, abs=0.01)
    assert b"6.60" in download(page, "csv")[1]


def test_walls_the_ceiling_refusals_and_undo(start, visit, folder):
    page = visit(start(folder).url)

    def room():
        return read_layout(folder / "a.json").room

    drag(page, in_photo(page, 3, 0, 1.1), in_photo(page, 3, 0, 1.5))
    assert (room().room_height, room().area) == pytest.approx((3.0, 17), abs=0.02)
    drag(page, in_plan(page, 3, 0), in_plan(page, 3.4, 0))
    assert room().area == pytest.approx(18, abs=0.05)

    before = (folder / "a.json").read_bytes()
    drag(page, in_plan(page, 2, 1), in_plan(page, 2, -1.8), release=False)
    expect(page.locator("#ring.refused")).to_be_visible()
    page.mouse.up()
    expect(page.locator("#tip")).to_contain_text("walls cross")
    expect(page.locator("#area")).to_have_text("≈ 18 m²")
    assert (folder / "a.json").read_bytes() == before

    page.keyboard.down("Alt")
    drag(page, knob(page, "plan", 2), in_plan(page, 0.5, 2.5))
    page.keyboard.up("Alt")
    assert [wall.square for wall in room().walls] == [True, True, False, True, True, True]
    press(page, "Control+z", "Control+z", "Control+z", "Control+Shift+z")
    assert (room().room_height, room().area) == pytest.approx((3.0, 17), abs=0.02)

    page.mouse.dblclick(*in_plan(page, -1, 2.5))
    expect(page.locator("#walls input")).to_have_count(7)
    page.mouse.click(*knob(page, "plan", 2))
    press(page, "Delete")
    page.mouse.click(*in_plan(page, 3, 0))
    press(page, "o")
    assert (len(room().walls), room().open_walls) == (6, {4})

    page.fill("#camera-height", "160")
    press(page, "Enter")
    expect(page.locator("#heights .problem:visible")).to_contain_text("160 cm")
    assert room().camera_height == 1.5
    page.click("#undo")
    expect(page.locator("#camera-height")).to_have_value("1.5 m")
    expect(page.locator("#heights .problem:visible")).to_have_count(0)


def test_openings_the_tape_tracing_and_units(start, visit, folder):
    page = visit(start(folder).url)
    press(page, "w")
    drag(page, in_photo(page, -1, 2.5, 0.6), in_photo(page, 0.5, 2.5, -0.5))
    window = read_layout(folder / "a.json").room.openings[2]
    sizes = (window.wall, window.start, window.end, window.bottom, window.top)
    assert (window.kind, sizes) == ("window", pytest.approx((1, 1, 2.5, 1, 2.1), abs=0.02))
    page.fill('[data-size="width"]', "90cm")
    press(page, "Enter")
    assert read_layout(folder / "a.json").room.openings[2].width == pytest.approx(0.9)
    press(page, "Delete", "d")
    page.mouse.click(*in_plan(page, 3, 0))
    wait_until_saved(page)
    openings = read_layout(folder / "a.json").room.openings
    assert [(it.kind, it.wall) for it in openings] == [("door", 0), ("window", 5), ("door", 4)]

    page.click("#imperial")
    expect(page.locator('[data-wall="0"]')).to_have_value("13' 0\"")
    page.click("#metric")
    expect(page.locator('[data-wall="0"]')).to_have_value("4.0 m")
    press(page, "m")
    page.mouse.click(*in_photo(page, -2, 1, 0.5))
    page.mouse.click(*in_plan(page, 2, -1))
    expect(page.locator("#room .tape")).to_have_text("4.9 m")  # √(4² + 2² + 2²)

    press(page, "t")
    for corner in [(-2, -2, -1.5), (-2, 2, 1.1), (2, 2, 1.1), (2, -2, -1.5)]:
        page.mouse.click(*in_photo(page, *corner))
    press(page, "Enter")
    expect(page.locator("#walls input")).to_have_count(4)
    assert read_layout(folder / "a.json").room.area == pytest.approx(16, abs=0.3)


def test_a_folder_from_the_least_confident_in_two_tabs(start, visit, folder, model, l_room):
    model.changes["b"] = {"confidence": 0.6}
    model.changes["c"] = {
        "confidence": 0.4,
        "room": replace(l_room, doubtful_walls=frozenset({1})),
        "warnings": (LayoutWarning("stairs", MARKUP),),
    }
    editor = start(folder)
    page = visit(editor.url)
    page.click('[data-command="list"]')
    page.select_option("#sort", "confidence")
    expect(page.locator(".room-row")).to_have_text(["cunclear", "bunclear", "amostly clear"])
    expect(page.locator("#name")).to_have_attribute("placeholder", "c")
    expect(page.locator("#cautions")).to_contain_text(MARKUP)
    expect(page.locator("#figures")).to_contain_text("Volume (unreliable)")
    expect(page.locator("#advice")).to_contain_text("Check wall 2")
    expect(page.locator("#scale-note")).to_contain_text("±7%")
    expect(page.locator('#plan [data-role="doubtful"]')).to_have_count(1)
    expect(page.locator('#photo .doubtful[data-index="1"]').first).to_be_attached()

    other = visit(page.url)
    other.fill("#name", MARKUP)
    press(other, "Enter")
    expect(page.locator("#name")).to_have_value(MARKUP)
    other.close()
    press(page, "Enter")
    expect(page.locator("#name")).to_have_attribute("placeholder", "b")
    expect(page.locator(".room-row").first).to_have_text(MARKUP)
    expect(page.locator("#progress-text")).to_have_text("1 of 3 checked")
    saved = read_layout(folder / "c.json")
    assert (saved.name, saved.checked) == (MARKUP, True)

    editor.stop()
    expect(page.locator("#offline")).to_be_visible()


def test_a_tilted_photo_is_shown_level_and_not_mirrored(start, visit, tmp_path, record_of):
    frame = PhotoFrame(512, 256, 256, 0.0, pose_rotation(12, -9))
    level = frame.to_directions(np.arange(512)[None], np.arange(256)[:, None])
    # Each pixel's colour is its own level direction.
    Image.fromarray(np.uint8(127.5 + 127 * level)).save(tmp_path / "sky.png")
    write_layout(record_of(tmp_path / "sky.png", frame=frame), tmp_path / "sky.json")
    page = visit(start(tmp_path / "sky.json").url, webgl=True)
    shown, box = pixels(page, "photo"), page.locator("#photo").bounding_box()
    for point in np.array([(3, -0.5, -0.7), (-2, 1.5, 0.6), (0.3, 2.5, -0.8)]):
        x, y = np.subtract(in_photo(page, *point), (box["x"], box["y"])).astype(int)
        assert shown[y, x] == pytest.approx(127.5 + 127 * point / np.linalg.norm(point), abs=6)

    # In the look-around too, a corner is drawn where the photo shows it, and can be dragged.
    press(page, "l")
    at = knob(page, "photo", 1)
    x, y = (at - (box["x"], box["y"]) + (0, 9)).astype(int)
    corner = np.array([-2, 2.5, -1.5])
    expected = 127.5 + 127 * corner / np.linalg.norm(corner)
    assert pixels(page, "photo")[y, x] == pytest.approx(expected, abs=10)
    drag(page, at, at + np.array([0, 12]))
    assert 12 < read_layout(tmp_path / "sky.json").room.area < 16.5


def test_the_command_serves_a_room_that_can_be_dragged(browser, folder, tmp_path, make_model):
    # It raises unless the room is drawn and every move of the drag is answered.
    script, total, wait = drag_milliseconds(
        browser, folder / "a.jpg", tmp_path / "out", str(make_model()), 3
    )
    assert 0 < script < total and wait > 0
    assert not (tmp_path / "out").exists()
