"""The walls and openings drawn over the user's own photo, as it was taken."""

import io
import itertools
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from panoplan.drawing.captions import TAPED_MARK, description, room_name
from panoplan.drawing.page import Page
from panoplan.drawing.primitives import shortened, text_width
from panoplan.exports.images import png_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.outlines import LINE_COLOURS, room_outlines, wall_corners
from panoplan.exports.photo_pixels import EXPORT_WIDTH, photo_pixels
from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.geometry.room import Room
from panoplan.geometry.sight import in_sight
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import cautions, length_text, scale_note

_DARK = (24, 28, 34)
_MOST_CAUTIONS = 4
_SHIFT = 4  # Fractional bits in OpenCV's coordinates.
_STEP = np.radians(0.6)


def write_png(layout: Layout, options: ExportOptions) -> bytes:
    pixels, frame = _own_pixels(photo_pixels(layout, options), layout.frame)
    draw_outlines(pixels, layout.room, frame)
    image = Image.fromarray(pixels)
    _write_lengths(image, layout, frame, options.units)
    _write_caption(image, [*cautions(layout)[:_MOST_CAUTIONS], scale_note(layout, options.units)])
    if name := room_name(layout):
        _write_name(image, name)
    return png_bytes(image, description(Home.of(layout), options.units))


def draw_outlines(pixels: Array, room: Room, frame: PhotoFrame) -> None:
    """Draw on RGB pixels of the frame's size. Lines behind a nearer wall are dashed."""
    thickness = 1 + frame.width // 700
    strokes: dict[tuple[str, bool], list[Array]] = {}
    for outline in room_outlines(room, _STEP):
        points = frame.to_pixels(outline.points)
        points[:, 0] = np.unwrap(points[:, 0], period=frame.width)
        solid = outline.visible[:-1] & outline.visible[1:] & (outline.kind != "open")
        first = 0
        for is_solid, run in itertools.groupby(solid.tolist()):
            last = first + len(list(run))
            dashes = (points[start : min(start + 2, last) + 1] for start in range(first, last, 4))
            pieces = [points[first : last + 1]] if is_solid else dashes
            for piece in pieces:
                strokes.setdefault((outline.kind, is_solid), []).extend(
                    _wrapped(piece, frame.width)
                )
            first = last
    for (kind, is_solid), lines in sorted(strokes.items(), key=lambda item: item[0][1]):
        width = thickness if is_solid and kind != "corner" else max(1, thickness - 1)
        cv2.polylines(pixels, lines, False, LINE_COLOURS[kind], width, cv2.LINE_AA, _SHIFT)


def _wrapped(points: Array, width: int) -> list[Array]:
    """A line in OpenCV's fixed point, once for each side of the seam that it reaches."""
    turns = range(
        int((points[:, 0].min() - 4) // width), int((points[:, 0].max() + 4) // width) + 1
    )
    return [((points - [turn * width, 0]) * 2**_SHIFT).round().astype(np.int32) for turn in turns]


def _own_pixels(sphere: Array, frame: PhotoFrame) -> tuple[Array, PhotoFrame]:
    """A copy of the photo's own rows, at most EXPORT_WIDTH wide, and the frame at that size."""
    width = min(frame.width, EXPORT_WIDTH)
    height = max(1, round(frame.height * width / frame.width))
    shrink = height / frame.height
    small = replace(
        frame,
        width=width,
        height=height,
        sphere_height=frame.sphere_height * shrink,
        top=frame.top * shrink,
    )
    if sphere.shape[:2] == (height, width) and small.top == 0:
        return sphere.copy(), small
    across, down = sphere.shape[1] / width, sphere.shape[0] / small.sphere_height
    to_sphere = np.array([[across, 0, (across - 1) / 2], [0, down, (small.top + 0.5) * down - 0.5]])
    flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
    return cv2.warpAffine(sphere, to_sphere, (width, height), flags=flags, borderMode=border), small


def _write_lengths(image: Image.Image, layout: Layout, frame: PhotoFrame, units: str) -> None:
    """On the ceiling line of each wall whose middle is in sight, unless a longer one's is there."""
    room, size = layout.room, max(10, image.width // 85)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    walls = sorted(room.walls, key=lambda wall: -wall.length)[:24]
    middles = np.array([wall_corners(room, wall.index)[:2].mean(axis=0) for wall in walls])
    places = frame.to_pixels(middles).tolist()
    taped = layout.taped_walls
    taken: list[tuple[float, float, float]] = []
    for wall, (x, y), visible in zip(walls, places, in_sight(room, middles[:, :2]), strict=True):
        text = length_text(layout, wall.length, units) + TAPED_MARK * (wall.index in taped)
        half = draw.textlength(text, font) / 2 + 0.5 * size
        x, y = min(max(x, half), image.width - half), min(max(y, size), image.height - size)
        clash = any(abs(x - u) < half + reach and abs(y - v) < 1.6 * size for u, v, reach in taken)
        if visible and not clash:
            taken.append((x, y, half))
            box = x - half, y - 0.75 * size, x + half, y + 0.75 * size
            draw.rounded_rectangle(box, 0.3 * size, _DARK)
            draw.text((x, y), text, "white", font, "mm")


def _write_caption(image: Image.Image, lines: list[str]) -> None:
    size = max(7, image.width // 110)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    for row, line in enumerate(reversed(lines)):
        text, bottom = shortened(line, size, 1.1 * image.width), image.height - 1.8 * size * row
        draw.rectangle(
            (0, bottom - 1.8 * size, draw.textlength(text, font) + 1.6 * size, bottom), _DARK
        )
        draw.text((0.8 * size, bottom - 0.9 * size), text, "white", font, "lm")


@cache
def _typeface() -> bytes:
    import pymupdf_fonts

    return pymupdf_fonts.myfont("figo")


def _write_name(image: Image.Image, name: str) -> None:
    """At the top left. Beyond Latin, Greek and Cyrillic, Pillow can't set text on every system."""
    size = max(10, image.width // 60)
    name = shortened(name, size, 0.9 * image.width, bold=True)
    if max(name.rstrip("…") or " ") < "\u0500":
        draw, font = ImageDraw.Draw(image), ImageFont.truetype(io.BytesIO(_typeface()), size)
        draw.rectangle((0, 0, draw.textlength(name, font) + size, 1.8 * size), _DARK)
        draw.text((0.5 * size, 0.9 * size), name, "white", font, "lm")
        return
    from panoplan.exports.pdf import page_picture

    strip = Page(text_width(name, size, bold=True) + size, 1.8 * size)
    strip.write("title", name, 0.5 * size, 0.9 * size, size)
    letters = page_picture(strip, round(max(strip.width, strip.height))).convert("L")
    image.paste(ImageOps.colorize(letters, "white", _DARK))
