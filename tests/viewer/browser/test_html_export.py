"""The HTML export."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from panoplan.exports.exporters import export_bytes
from panoplan.exports.options import ExportOptions

from .driving import MARKUP, pixels


@pytest.mark.parametrize("with_photo", [True, False])
def test_the_html_export_shows_the_room_offline(visit, tmp_path, record_of, with_photo):
    Image.new("RGB", (512, 256), (200, 30, 30)).save(tmp_path / "red.png")
    record = record_of(tmp_path / "red.png", name=MARKUP)
    data = export_bytes(record, "html", ExportOptions(with_photo=with_photo))
    assert (b"data:image/jpeg" in data) == with_photo
    assert len(data) < 260_000
    assert str(tmp_path).encode() not in data
    (tmp_path / "room.html").write_bytes(data)
    page = visit((tmp_path / "room.html").as_uri(), webgl=True)
    expect(page.locator("h1")).to_have_text(MARKUP)
    lengths = page.locator('#plan [data-part="length"]')
    expect(lengths).to_have_text(["4.0 m", "3.0 m", "1.5 m", "2.0 m", "2.5 m", "5.0 m"])
    expect(page.locator("footer")).to_contain_text("Scale assumed")
    red, green, blue = pixels(page, "room").T
    assert (red - blue > 20).mean() > 0.08  # The floor at least, in either finish.
    assert ((red - green > 120).mean() > 0.1) == with_photo


def test_a_swipe_on_a_phone_scrolls_and_the_plan_stays_in_sight(visit, tmp_path, record):
    (tmp_path / "room.html").write_bytes(export_bytes(record, "html", ExportOptions()))
    phone = {"viewport": {"width": 390, "height": 660}, "has_touch": True, "is_mobile": True}
    page = visit((tmp_path / "room.html").as_uri(), **phone)
    plan, floor = page.locator("#plan"), page.locator('#plan [data-role="floor"]')
    session = page.context.new_cdp_session(page)

    def floor_place():
        page.evaluate("new Promise(requestAnimationFrame)")
        return [floor.bounding_box()[axis] - plan.bounding_box()[axis] for axis in "xy"]

    def swipe(x, y, right, down):
        for step in range(7):
            touch = {"x": x + right * step / 6, "y": y + down * step / 6}
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [touch]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    before = floor_place()
    swipe(300, 640, -250, 0)
    swipe(200, 640, 0, -300)
    page.wait_for_function("scrollY > 200")
    assert floor_place() == pytest.approx(before, abs=1)

    plan.hover()
    page.mouse.down()
    page.mouse.move(5000, 0, steps=2)
    assert before[0] + 50 < floor_place()[0] < plan.bounding_box()["width"]


def test_without_scripts_the_plan_still_shows(visit, tmp_path, record):
    (tmp_path / "room.html").write_bytes(export_bytes(record, "html", ExportOptions()))
    page = visit((tmp_path / "room.html").as_uri(), drawn=False, java_script_enabled=False)
    assert page.locator("#still svg").is_visible() and page.locator("#views").is_hidden()
