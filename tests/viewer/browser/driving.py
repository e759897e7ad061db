"""Finding things on the page, and acting on them."""

import io
import math

import numpy as np
from PIL import Image

MARKUP = '<img src=x onerror="throw 1"></script>'


def in_photo(page, x, y, z, view="photo"):
    """Where a point of the room is on the screen, in the flat view as it opens."""
    box = page.locator(f"#{view}").bounding_box()
    scale = box["width"] / math.tau
    return (
        box["x"] + box["width"] / 2 + math.atan2(x, y) * scale,
        box["y"] + box["height"] / 2 - math.atan2(z, math.hypot(x, y)) * scale,
    )


def knob(page, view, corner):
    """The middle of a corner's handle, once what was asked for has been drawn."""
    script = """async (selector) => {
        await new Promise(requestAnimationFrame);
        const box = document.querySelector(selector).getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }"""
    return np.array(page.evaluate(script, f'#{view} [data-part="corner"][data-index="{corner}"]'))


def in_plan(page, x, y):
    """For `l_room` while its first two corners are where they began."""
    first, second = knob(page, "plan", 0), knob(page, "plan", 1)
    return first + np.array([x + 2, -(y + 1.5)]) * (first[1] - second[1]) / 4


def wait_until_saved(page):
    page.wait_for_selector('body:not([data-saving="true"]), dialog[open]')


def drag(page, start, end, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    if release:
        page.mouse.up()
        wait_until_saved(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        wait_until_saved(page)


def type_in(page, selector, text):
    page.fill(selector, text)
    press(page, "Enter")


def trace(page, *corners):
    for corner in corners:
        page.mouse.click(*in_plan(page, *corner))


def download(page, format):
    page.click("#export")
    with page.expect_download() as started:
        page.click(f'[data-format="{format}"]')
    return started.value.suggested_filename, started.value.path().read_bytes()


def pixels(page, view):
    shot = page.locator(f"#{view}").screenshot()
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).astype(int)
