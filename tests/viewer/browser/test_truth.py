"""What the page says of saving, of dropped photos and of the list is true."""

import re

from playwright.sync_api import expect

from panoplan.benchmark.chromium import drop_files, wait_until_drawn
from panoplan.errors import LayoutWarning
from panoplan.viewer import downloads

from .driving import download, press, type_in

WIDE = {"viewport": {"width": 1280, "height": 640}}


def titles(page):
    return page.locator(".room-row .title")


def test_a_name_that_was_not_saved_does_not_stay_on_show(start, visit, folder):
    editor = start(folder)
    page = visit(editor.url)
    page.clock.install()
    held = []
    page.route("**/api/**", lambda route: held.append(route))
    page.fill("#name", "Hall")
    page.keyboard.press("Enter")
    expect(page.locator("#saved-state")).to_have_text("Saving to")
    while len(held) < 2:
        page.clock.run_for(1000)
    page.clock.run_for(5000)
    expect(page.locator("#offline")).to_contain_text("not answering. Your last change is not saved")

    editor.stop()
    for route in held:
        route.abort()
    page.unroute("**/api/**")
    expect(page.locator("#offline")).to_contain_text("has stopped. Your last change is not saved")
    expect(page.locator("#offline-command")).to_contain_text("panoplan view")
    expect(page.locator("#toasts")).to_contain_text("“Hall” was not saved")
    expect(page.locator("#name")).to_have_value("")


def test_dropped_photos_show_progress_and_none_goes_missing_unsaid(
    start, visit, tmp_path, make_photo
):
    photos = [make_photo(tmp_path / "card" / f"room{n}.jpg", n) for n in (10, 2, 1)]
    notes = [tmp_path / "card" / f"notes{n}.txt" for n in range(6)]
    for path in notes:
        path.write_text("no photo")
    page = visit(start().url, drawn=False, **WIDE)
    expect(page.locator("#welcome")).to_be_visible()
    page.route(re.compile("name=room1.jpg"), lambda route: None, times=1)
    drop_files(page, *photos)
    expect(page.locator("#drop-text")).to_have_text("Adding photos: 2 of 3")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.click("#drop-text")
    page.reload()
    assert asked == ["beforeunload"]
    expect(page.locator("#drop-refusals li")).to_have_text([re.compile("^room1.jpg was not")])

    wait_until_drawn(page)
    drop_files(page, *notes, photos[2])
    expect(titles(page)).to_have_text(["room1", "room2", "room10"])
    expect(page.locator("#drop-text")).to_have_text("6 not added, 1 added")
    expect(page.locator("#drop-refusals li").first).to_be_in_viewport()


def test_rooms_can_be_skipped_or_left_out(start, visit, folder, model, make_photo):
    (folder / "0-broken.jpg").write_text("no photo")
    make_photo(folder / "garden.jpg", 3)
    model.changes |= {
        "garden": {"confidence": 0.2, "warnings": (LayoutWarning("not_a_room", "Outdoors."),)},
        "b": {"confidence": 0.5},
    }
    page = visit(start(folder).url, **WIDE)
    name = page.locator("#name")
    page.select_option("#sort", "confidence")
    for key, next_room in (
        ("ArrowRight", "garden"),
        ("Enter", "b"),
        ("Enter", "a"),
        ("Enter", "c"),
    ):
        expect(name).to_have_attribute("placeholder", next_room)
        expect(name).to_be_enabled()
        press(page, key)
    expect(page.locator("#toasts")).to_contain_text("but for 1 that you skipped")
    expect(page.locator("#progress-text")).to_have_text("3 of 4 checked")
    titles(page).first.click()
    expect(name).to_be_enabled()
    expect(page.locator("#area")).to_have_text("Not a room")
    press(page, "x")
    expect(page.locator("#progress-text")).to_have_text("3 of 3 checked")
    expect(page.locator(".room-row .badge")).to_have_text(["left out", "refused"])


def test_units_and_order_outlast_the_run_and_new_photos_appear(start, visit, folder, make_photo):
    page = visit(start(folder).url, **WIDE)
    page.click("#imperial")
    page.select_option("#sort", "confidence")
    page.close()

    page = visit(start(folder).url)
    expect(page.locator("#sort")).to_have_value("confidence")
    type_in(page, '[data-wall="0"]', "13 4")
    expect(page.locator('[data-wall="0"]')).to_have_value("13' 4\"")
    make_photo(folder / "the top floor of 14 Station Road R0010012.jpg", 3)
    end = titles(page).last.locator("span").last
    expect(end).to_have_text("0010012")
    expect(end).to_be_in_viewport(ratio=1)


def test_downloads_take_the_room_s_name_and_a_missing_extra_is_said(
    start, visit, folder, monkeypatch
):
    monkeypatch.setattr(downloads, "find_spec", lambda name: None)
    page = visit(start(folder).url)
    type_in(page, "#name", "Front room")
    page.click("#export")
    type_in(page, "#address", "2 Mill Lane")
    press(page, "Escape")
    name, plan = download(page, "svg")
    assert (name, b">2 Mill Lane<" in plan) == ("Front room.svg", True)
    page.click("#export")
    expect(page.locator('[data-format="ifc"]')).to_be_disabled()
    expect(page.locator("#formats .needs")).to_contain_text("panoplan[ifc]")
