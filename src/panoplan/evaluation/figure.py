"""A room drawn as in the papers: its boundaries on the photo, its strips, and its plan."""

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from panoplan.datasets.pixels import level_pixels
from panoplan.drawing.primitives import Shape
from panoplan.drawing.symbols import camera_symbol
from panoplan.errors import PanoplanError
from panoplan.evaluation.run import Example
from panoplan.exports.overlay import draw_outlines
from panoplan.geometry.frame import (
    Array,
    PhotoFrame,
    column_longitudes,
    plan_longitude,
    turn_plan,
    wrap_angle,
)
from panoplan.geometry.polygon import inward_normals
from panoplan.geometry.room import Room
from panoplan.geometry.visibility import nearest_walls

Colour = tuple[int, int, int]

TRUTH: Colour = (30, 100, 255)
PREDICTION: Colour = (0, 200, 90)
PREDICTION_TEXT: Colour = (0, 130, 60)
INK: Colour = (24, 28, 34)
_CAMERA: Colour = (225, 40, 40)
_BLANK: Colour = (226, 229, 234)

_WIDTH, _HEIGHT = 768, 384
_STRIP, _STRIP_COLUMNS = 13, 256
_STRIPS = ("depth", "normal", "gradient")
_MARGIN = 58
_SIDE = _HEIGHT + 2 * (len(_STRIPS) * _STRIP + 2)
FIGURE_SIZE = (_MARGIN + _WIDTH + _SIDE, _SIDE)


def draw_example(example: Example) -> Image.Image:
    """The truth is blue, with its strips above the photo. The answer is green, with its below."""
    truth, answer = example.sample.room, example.placed.room if example.placed else None
    figure = Image.new("RGB", FIGURE_SIZE, "white")
    figure.paste(_photo(example), (_MARGIN, (_SIDE - _HEIGHT) // 2))
    draw, font = ImageDraw.Draw(figure), ImageFont.load_default(12)
    farthest = float(np.hypot(*truth.floor_polygon.T).max())
    bottom = _SIDE - len(_STRIPS) * _STRIP
    for room, top, colour in ((truth, 0, TRUTH), (answer, bottom, PREDICTION_TEXT)):
        figure.paste(_strips(room, farthest), (_MARGIN, top))
        for index, name in enumerate(_STRIPS):
            draw.text((_MARGIN - 5, top + (index + 0.5) * _STRIP), name, colour, font, "rm")
    figure.paste(_plan(truth, answer), (_MARGIN + _WIDTH, 0))
    return figure


def _photo(example: Example) -> Image.Image:
    try:
        image = Image.fromarray(level_pixels(example.sample, _WIDTH))
    except PanoplanError:  # Saved predictions are scored without photos.
        image = Image.new("RGB", (_WIDTH, _HEIGHT), _BLANK)
    frame = PhotoFrame.whole(_WIDTH, _HEIGHT)
    image.paste(TRUTH, mask=_outline_mask(example.sample.room, frame))
    if placed := example.placed:
        tilted = replace(frame, levelling=placed.frame.levelling)
        image.paste(PREDICTION, mask=_outline_mask(placed.room, tilted))
    return image


def _outline_mask(room: Room, frame: PhotoFrame) -> Image.Image:
    layer = np.zeros((frame.height, frame.width, 3), np.uint8)
    draw_outlines(layer, room, frame)
    return Image.fromarray(layer.max(axis=2))


def _strips(room: Room | None, farthest: float) -> Image.Image:
    """Each column's distance to the wall, the wall's normal, and its turn to the next column's."""
    size = _WIDTH, len(_STRIPS) * _STRIP
    if room is None or not room.contains_camera:
        return Image.new("RGB", size, _BLANK)
    distance, wall = nearest_walls(room.floor_polygon, column_longitudes(_STRIP_COLUMNS))
    normal = plan_longitude(inward_normals(room.floor_polygon)[wall])
    turn = np.abs(wrap_angle(np.roll(normal, -1) - normal))
    shares = distance / farthest, normal / (2 * np.pi) + 0.5, turn / (np.pi / 2) * 0.9
    maps = cv2.COLORMAP_VIRIDIS, cv2.COLORMAP_TWILIGHT, cv2.COLORMAP_INFERNO
    rows = [
        cv2.applyColorMap((share.clip(0, 1) * 255).astype(np.uint8)[None], colours)[0, :, ::-1]
        for share, colours in zip(shares, maps, strict=True)
    ]
    return Image.fromarray(np.array(rows)).resize(size, Image.Resampling.NEAREST)


def _plan(truth: Room, prediction: Room | None) -> Image.Image:
    """Squared to the page, on a grid of the label's metres."""
    fine = 3  # Pillow's lines are not smoothed, so they are drawn large and reduced.
    side, turn = _SIDE * fine, -truth.direction
    rooms = [(truth, TRUTH), *([(prediction, PREDICTION)] if prediction else [])]
    polygons = [turn_plan(room.floor_polygon, turn) for room, _ in rooms]
    # A wild answer must not shrink the truth to a dot.
    reach = 3 * np.abs(polygons[0]).max()
    points = np.concatenate([*polygons, [[0, 0]]]).clip(-reach, reach)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 0.86 * side / (high - low).max()

    def to_pixels(plan: Array) -> list[tuple[float, float]]:
        pixels = ((plan - (low + high) / 2) * [scale, -scale] + side / 2).clip(-9 * side, 9 * side)
        return [(x, y) for x, y in pixels.tolist()]

    image = Image.new("RGB", (side, side), "white")
    draw = ImageDraw.Draw(image, "RGBA")
    step = 10 ** max(0, int(np.ceil(np.log10((high - low).max() / 25))))
    ((left, top),) = to_pixels(np.zeros((1, 2)))
    for offset in np.arange(0, side, step * scale).tolist():
        x, y = offset + left % (step * scale), offset + top % (step * scale)
        draw.line([(x, 0), (x, side)], _BLANK, fine)
        draw.line([(0, y), (side, y)], _BLANK, fine)
    for polygon, (_, colour) in zip(polygons, rooms, strict=True):
        draw.polygon(to_pixels(polygon), (*colour, 36))
    for polygon, (_, colour), width in zip(polygons, rooms, (4, 3), strict=False):
        draw.line(to_pixels(np.concatenate([polygon, polygon[:2]])), colour, width * fine, "curve")
    for mark in camera_symbol(np.zeros(2), side / 32 / scale, turn):
        if isinstance(mark, Shape):
            draw.polygon(to_pixels(mark.rings[0]), _CAMERA)
        else:
            draw.line(to_pixels(mark.points), _CAMERA, fine)
    font = ImageFont.load_default(12 * fine)
    draw.text((side - 6 * fine, side - 4 * fine), f"grid {step} m", INK, font, "rd")
    return image.reduce(fine)


def scores_line(example: Example) -> str:
    row = example.row
    if row.error is not None:
        return f"No answer: {row.error.message}"
    facts = [
        f"3D IoU {row.iou_3d:.1f}",
        f"2D IoU {row.iou_2d:.1f}",
        f"{row.corners} corners for {len(example.sample.room.floor_polygon)}",
        *([] if row.confidence is None else [f"confidence {row.confidence:.2f}"]),
        *([f"warned: {', '.join(row.warnings)}"] if row.warnings else []),
        *([f"tagged: {', '.join(row.tags)}"] if row.tags else []),
    ]
    return " · ".join(facts)
