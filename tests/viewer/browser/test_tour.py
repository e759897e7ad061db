import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from panoplan.geometry.frame import PhotoFrame, pose_rotation, yaw_rotation
from panoplan.layout.layout import PhotoReference

PHONE = {"viewport": {"width": 360, "height": 560}, "has_touch": True, "reduced_motion": "reduce"}


def with_compass_photos(part, folder):
    """Tilted photos in which each pixel's colour is 128 + 100 × its direction in the home."""
    photos, frame = [], PhotoFrame(512, 256, 256, 0, pose_rotation(20, -35))
    level = frame.to_directions(np.arange(512), np.arange(256)[:, None])
    for spot in part.photos:
        directions = level @ yaw_rotation(np.radians(spot.heading)).T
        path = folder / f"{spot.name}.png"
        Image.fromarray((128 + 100 * directions).round().astype(np.uint8)).save(path)
        photos.append(replace(spot, photo=PhotoReference(path), frame=frame))
    return replace(part, photos=tuple(photos))


def looking(page):
    """The direction that the middle of the view shows."""
    shot = page.screenshot(clip={"x": 180, "y": 280, "width": 1, "height": 1})
    return (np.array(Image.open(io.BytesIO(shot)).getpixel((0, 0))[:3]) - 128) / 100


def test_a_visitor_walks_through_a_home_on_a_phone(visit, small_home, tmp_path):
    storeys = tuple(with_compass_photos(part, tmp_path) for part in small_home.storeys)
    loose = (with_compass_photos(small_home.loose[0], tmp_path),)
    home = replace(small_home, storeys=storeys, loose=loose, first_photo="hall")
    page = visit(home.save(tmp_path / "home.html").as_uri(), webgl=True, **PHONE)
    page.add_style_tag(content="#signs, .overlay { opacity: 0 }")
    body, place = page.locator("body"), page.locator("#place")
    expect(place).to_have_text("Hall")
    ahead = looking(page)
    assert ahead[1] > 0.85, "the view is along the hall"
    assert ahead[2] == pytest.approx(-0.12, abs=0.04), "the photo is level"

    page.locator(".sign.door").dispatch_event("click")
    expect(body).to_have_attribute("data-drawn", "walk 1")
    expect(place).to_have_text("Kitchen")
    assert looking(page) == pytest.approx(ahead, abs=0.04), "a walk keeps the heading"

    page.keyboard.press("PageUp")
    expect(place).to_have_text("Bedroom")
    page.get_by_role("button", name="Not joined").tap()
    expect(place).to_have_text("Closet")
    expect(page.locator("#notice")).to_contain_text("Not joined")

    page.get_by_role("button", name="Doll’s house").tap()
    expect(body).to_have_attribute("data-drawn", "house 3")
    page.touchscreen.tap(180, 280)
    expect(body).to_have_attribute("data-drawn", "walk 3")
