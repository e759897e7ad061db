"""A stray click or key does no harm, and an edit reaches only what it was aimed at."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from panoplan.geometry.room import Opening
from panoplan.layout.layout_file import read_layout

from .driving import drag, in_photo, in_plan, knob, press, trace, type_in, wait_until_saved

BOX = [(-1.5, -1), (-1.5, 2), (2.5, 2), (2.5, -1)]


def test_a_double_click_on_a_length_low_in_the_panel_removes_nothing(start, visit, folder):
    page = visit(start(folder).url)
    field = page.locator('[data-wall="5"]')
    field.scroll_into_view_if_needed()
    box = field.bounding_box()
    assert box["y"] > 520
    page.mouse.dblclick(box["x"] + 30, box["y"] + 10)
    expect(field).to_be_focused()
    expect(page.locator("#selection")).to_be_hidden()
    expect(page.locator('#plan .wall.selected[data-index="5"]')).to_be_attached()
    press(page, "Escape", "Backspace")
    assert not (folder / "a.json").exists()


def test_a_second_enter_checks_nothing(start, visit, folder):
    page = visit(start(folder).url)
    for selector, text in (("#room-height", "2.7"), ("#name", "Hall")):
        type_in(page, selector, text)
        expect(page.locator(selector)).not_to_be_focused()
        press(page, "Enter")
    press(page, "t")
    trace(page, *BOX)
    press(page, "Enter")
    expect(page.locator("#walls input")).to_have_count(4)
    press(page, "Enter")
    expect(page.locator("#toasts")).to_contain_text("press Enter once more")
    assert not read_layout(folder / "a.json").checked

    press(page, "v", "Enter")
    expect(page.locator("#name")).to_have_attribute("placeholder", "b")
    assert read_layout(folder / "a.json").checked


def test_a_trace_outlasts_other_keys_and_ends_with_a_double_click(start, visit, folder):
    page = visit(start(folder).url)
    type_in(page, "#name", "Hall")
    press(page, "t")
    trace(page, *BOX[:3], (0, 0))
    expect(page.locator("#plan .spot")).to_have_count(4)
    press(page, "Control+z", "ArrowRight", "q", "d")
    expect(page.locator("#toasts")).to_contain_text("Finish the trace")
    expect(page.locator("#plan .spot")).to_have_count(3)
    page.mouse.dblclick(*in_plan(page, *BOX[3]))
    expect(page.locator("#walls input")).to_have_count(4)
    saved = read_layout(folder / "a.json")
    assert (saved.name, saved.room.area) == ("Hall", pytest.approx(12, abs=0.3))


def test_two_quick_deletes_remove_one_opening(start, visit, folder):
    page = visit(start(folder).url)
    page.mouse.click(*in_plan(page, -2, -0.55))
    page.keyboard.press("Delete")
    press(page, "Delete")
    assert [opening.kind for opening in read_layout(folder / "a.json").room.openings] == ["window"]


def test_the_end_of_an_opening_at_a_corner_moves_alone(start, visit, folder, model, l_room):
    model.changes["a"] = {"room": replace(l_room, openings=(Opening("door", 0, 0, 1.2, 0, 2),))}
    page = visit(start(folder).url)
    up = np.array([0, -9])
    drag(page, knob(page, "plan", 0) + up, in_plan(page, -2, -1.1) + up)
    room = read_layout(folder / "a.json").room
    np.testing.assert_allclose(room.floor_polygon, l_room.floor_polygon)
    assert room.openings[0].start == pytest.approx(0.4, abs=0.04)


def test_a_level_drag_and_a_double_click_each_add_one_usual_opening(start, visit, folder):
    page = visit(start(folder).url)
    press(page, "d")
    drag(page, in_photo(page, -1, 2.5, -0.5), in_photo(page, -0.1, 2.5, -0.5))
    press(page, "w")
    page.mouse.dblclick(*in_photo(page, 3, 0, 0))
    wait_until_saved(page)
    door, window = read_layout(folder / "a.json").room.openings[2:]
    assert (door.width, door.height) == pytest.approx((0.9, 2.05), abs=0.06)
    assert window.kind == "window"
    press(page, "Escape")
    expect(page.locator("#room .frame")).to_have_count(4)


def test_an_opening_behind_a_wall_is_dotted_in_the_photo(start, visit, folder, model, l_room):
    deep = l_room.moved((-2, 0))
    model.changes["a"] = {"room": replace(deep, openings=(Opening("door", 2, 0.2, 1.1, 0, 2),))}
    page = visit(start(folder).url)
    expect(page.locator("#photo .door.behind[data-side]")).to_have_count(4)
    expect(page.locator("#photo .glass")).to_have_count(0)


def test_undoing_another_tab_s_edit_is_asked_about(start, visit, folder):
    page = visit(start(folder).url)
    type_in(visit(page.url), "#name", "Hall")
    expect(page.locator("#name")).to_have_value("Hall")
    press(page, "Control+z")
    expect(page.locator("#question")).to_contain_text("another tab")
    press(page, "Enter")
    expect(page.locator("#question")).to_be_hidden()
    assert read_layout(folder / "a.json").name == "Hall"
