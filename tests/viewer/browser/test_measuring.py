"""Typed lengths, the tape and the folder's scale."""

import numpy as np
import pytest
from playwright.sync_api import expect

from panoplan.layout.layout_file import read_layout

from .driving import drag, in_photo, knob, press, type_in, wait_until_saved


def measured(page):
    return page.locator(".field:has(.badge.good:visible) label")


def test_measurements_hold_or_the_page_asks(start, visit, folder):
    page = visit(start(folder).url)

    def room():
        return read_layout(folder / "a.json").room

    type_in(page, '[data-wall="0"]', "4.25")
    type_in(page, "#room-height", "2.70")
    type_in(page, '[data-wall="0"]', "4.52")
    expect(measured(page)).to_have_text(["Room height", "Wall 1"])
    assert (room().wall_lengths[0], room().room_height) == pytest.approx((4.52, 2.7))

    type_in(page, '[data-wall="0"]', "7.5")
    expect(page.locator("#question")).to_contain_text("7.5")
    press(page, "Enter", "Enter")
    expect(page.locator('[data-wall="0"]')).to_have_value("4.52 m")
    assert room().wall_lengths[0] == pytest.approx(4.52)

    corner = knob(page, "plan", 1)
    drag(page, corner, corner + np.array([0, 15]))
    expect(page.locator("#question-changes")).to_contain_text("4.52 m")
    page.click('#question [value="yes"]')
    expect(measured(page)).to_have_text(["Room height"])
    assert room().wall_lengths[0] < 4.4

    page.click(".badge.good button:visible")
    expect(measured(page)).to_have_count(0)


def test_the_buttons_of_a_length_need_no_retyping_and_no_mouse(start, visit, folder):
    page = visit(start(folder).url)
    page.click('#plan [data-part="length"][data-index="0"]')
    page.click("text=Set the scale")
    expect(measured(page)).to_have_text(["Wall 1"])

    page.click('#plan [data-part="length"][data-index="5"]')
    page.keyboard.type("5.5")
    press(page, "Tab", "Tab")
    expect(page.locator("text=Rescale instead")).to_be_focused()
    press(page, "Enter")
    page.click('#question [value="yes"]')
    expect(page.locator("#camera-height")).to_have_value("1.65 m")


def test_the_tape_snaps_to_corner_dots_in_the_photo_and_in_3d(start, visit, folder):
    page = visit(start(folder).url)
    type_in(page, "#camera-height", "1.5")
    press(page, "m")
    page.mouse.click(*np.add(in_photo(page, -2, 2.5, -1.5), (2, 3)))
    page.mouse.click(*np.add(in_photo(page, 3, -1.5, -1.5), (-2, 3)))
    expect(page.locator("#plan .tape")).to_have_text("6.40 m")
    for side in ("floor", "ceiling"):
        dot = page.locator(f'#room [data-index="1"][data-side="{side}"]')
        dot.click(position={"x": 15, "y": 14})
    expect(page.locator("#room .tape")).to_have_text("2.60 m")


def test_rescaling_the_folder_gives_counts_and_is_one_step(start, visit, folder, make_photo):
    make_photo(folder / "loft" / "d.jpg", 3)
    page = visit(start(folder).url)
    type_in(page, "#camera-height", "1.3")
    page.check("#everywhere")
    page.click("#share-scale")
    expect(page.locator("#toasts")).to_contain_text("3 ")
    assert read_layout(folder / "loft" / "d.json").camera_height == pytest.approx(1.3)
    page.click("#undo")
    wait_until_saved(page)
    press(page, "ArrowRight")
    expect(page.locator("#name")).to_have_attribute("placeholder", "b")
    expect(page.locator("#camera-height")).to_have_value("1.5 m")


def test_a_type_a_door_s_swing_and_fixtures_are_set_by_hand(start, visit, folder):
    page = visit(start(folder).url)
    page.select_option("#room-type", "bathroom")
    page.mouse.click(*in_photo(page, -2, -0.55, -0.5))
    page.click('[data-choice="single"]')
    wait_until_saved(page)
    page.click("text=Other way")
    press(page, "f")
    page.click('[data-choice="bath"]')
    page.mouse.click(*in_photo(page, -0.5, 2.2, -1.5))
    expect(page.locator("#selection h2")).to_have_text("Bath")
    type_in(page, '[data-size="width"]', "1.5")
    press(page, "r")
    saved = read_layout(folder / "a.json")
    (bath,), leaf = saved.room.fixtures, saved.room.openings[0].leaf
    assert (saved.type, leaf.kind, leaf.opens) == ("bathroom", "single", "out")
    assert (bath.kind, bath.width, bath.facing) == ("bath", 1.5, pytest.approx(-np.pi / 2))
