"""A contact sheet of the worst rooms."""

import io
from pathlib import Path

import numpy as np
import pymupdf_fonts
from PIL import Image, ImageDraw, ImageFont

from panoplan.errors import SettingsError
from panoplan.evaluation.figure import (
    FIGURE_SIZE,
    INK,
    PREDICTION_TEXT,
    TRUTH,
    draw_example,
    scores_line,
)
from panoplan.evaluation.run import Evaluation
from panoplan.exports.images import jpeg_bytes, png_bytes
from panoplan.layout.quantities import printable

_HEADING, _CAPTION, _GAP = 64, 58, 16
_LONGEST_LINE = 110


def check_sheet_name(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise SettingsError("bad_option", "a contact sheet's name ends in .png or .jpg", path)


def sheet_bytes(evaluation: Evaluation, path: Path) -> bytes:
    """The sheet in the format that its name asks for."""
    check_sheet_name(path)
    sheet = draw_sheet(evaluation)
    return png_bytes(sheet) if path.suffix.lower() == ".png" else jpeg_bytes(np.asarray(sheet))


def draw_sheet(evaluation: Evaluation) -> Image.Image:
    report, examples = evaluation.report, evaluation.worst
    columns = 1 if len(examples) < 4 else 2
    width, height = FIGURE_SIZE[0] + _GAP, FIGURE_SIZE[1] + _CAPTION + _GAP
    size = columns * width + _GAP, -(-len(examples) // columns) * height + _HEADING
    sheet = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(sheet)
    # Pillow's own font has no accents, Greek or Cyrillic for the rooms' names.
    typeface = pymupdf_fonts.myfont("figo")

    def write(text: str, x: float, y: float, size: int, colour: tuple[int, int, int] = INK) -> None:
        font = ImageFont.truetype(io.BytesIO(typeface), size)
        draw.text((x, y), printable(text)[:_LONGEST_LINE], colour, font)

    counts = f"worst {len(examples)} of {report.overall.rooms:,} rooms"
    mean = f"mean 3D IoU {report.overall.iou_3d:.1f}"
    write(f"{report.label} on {report.dataset.name}: {counts}, {mean}", _GAP, _GAP, 28)
    write("truth", size[0] - 230, _GAP + 4, 24, TRUTH)
    write("prediction", size[0] - 146, _GAP + 4, 24, PREDICTION_TEXT)
    for index, example in enumerate(examples):
        x, y = _GAP + index % columns * width, _HEADING + index // columns * height
        write(example.sample.name, x, y + 4, 20)
        write(scores_line(example), x, y + 31, 18, (84, 92, 104))
        sheet.paste(draw_example(example), (x, y + _CAPTION))
    return sheet
