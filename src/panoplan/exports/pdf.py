"""The floor plan on A4 at a standard scale, followed by its tables of quantities."""

import io
import threading
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import FILL_EVEN_ODD, Canvas

from panoplan.drawing.primitives import Label, Line
from panoplan.drawing.sheet import (
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    STYLES,
    Mark,
    compose_sheet,
    footnotes,
    heading,
)
from panoplan.exports.options import ExportOptions
from panoplan.exports.pdf_text import can_set, draw_label
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import (
    area_text,
    length_text,
    printable,
    room_figures,
    wall_quantities,
    wall_status,
)

STANDARD_RATIOS = {
    "metric": [20, 25, *(step * 10**power for power in range(1, 6) for step in (5, 10, 20))],
    # Inches to the foot: 3/4, 1/2, 3/8, 1/4, 3/16, 1/8, 1/16; then the engineer's scales.
    "imperial": [
        16,
        24,
        32,
        48,
        64,
        96,
        192,
        *(240 * 10**p * n for p in range(4) for n in (1, 2, 5)),
    ],
}

_ROW_HEIGHT = 6.0
_TABLE_TOP = 256.0
_COLUMNS = (MARGIN, 68.0, 94.0, 120.0, 146.0, 156.0)
# ReportLab's fonts are global, and subsetting one moves its file position.
_FONTS_IN_USE = threading.Lock()


def write_pdf(layout: Layout, options: ExportOptions) -> bytes:
    name = printable(layout.name)
    shown = layout if can_set(name) else replace(layout, name=None)
    sheet = compose_sheet(shown, options.units, STANDARD_RATIOS[options.units], numbered=True)
    stream = io.BytesIO()
    with _FONTS_IN_USE:
        canvas = Canvas(stream, (PAGE_WIDTH * mm, PAGE_HEIGHT * mm), invariant=True)
        canvas.setTitle(name or sheet.title)
        canvas.setAuthor("")
        canvas.setSubject(f"Floor plan, scale 1:{sheet.ratio:.0f} at A4")
        canvas.setCreator("panoplan")
        canvas.setViewerPreference("DisplayDocTitle", "true")
        canvas.setViewerPreference("PrintScaling", "None")  # "Fit to page" would spoil the scale.
        for marks in (sheet.marks, *_table_pages(layout, options.units, sheet.title)):
            canvas.scale(mm, mm)
            for mark in marks:
                _draw(canvas, mark)
            canvas.showPage()
        canvas.save()
    return stream.getvalue()


def _draw(canvas: Canvas, mark: Mark) -> None:
    if isinstance(mark, Label):
        draw_label(canvas, mark)
        return
    style, path = STYLES[mark.role], canvas.beginPath()
    for first, *rest in (mark.points,) if isinstance(mark, Line) else mark.rings:
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        if not isinstance(mark, Line):
            path.close()
    canvas.setFillColor(style.fill or "white")
    canvas.setStrokeColor(style.stroke or "white")
    canvas.setLineWidth(style.width)
    canvas.setDash(list(style.dash))
    canvas.drawPath(path, int(bool(style.stroke)), int(bool(style.fill)), FILL_EVEN_ODD)


def _tables(layout: Layout, units: str) -> list[list[list[str]]]:
    """Each table's rows, its header first."""

    def lengths(*values: float) -> list[str]:
        return [length_text(layout, value, units) for value in values]

    def areas(*values: float) -> list[str]:
        return [area_text(layout, value, units) if value else "–" for value in values]

    room = [["Room", ""], *map(list, room_figures(layout, units))]
    walls = [["Wall", "Length", "Gross area", "Openings", "Net area", "Status"]] + [
        [
            f"W{each.wall.index + 1}",
            *lengths(each.wall.length),
            *areas(each.gross_area, each.openings_area, each.net_area),
            wall_status(each.wall),
        ]
        for each in wall_quantities(layout.room)
    ]
    openings = [["Opening", "Width", "Height", "Above floor", "From corner"]] + [
        [
            f"{each.kind.capitalize()} in W{each.wall + 1}",
            *lengths(each.width, each.height, max(each.bottom, 0), max(each.start, 0)),
        ]
        for each in layout.room.openings
    ]
    return [table for table in (room, walls, openings) if len(table) > 1]


def _table_pages(layout: Layout, units: str, title: str) -> Iterator[list[Mark]]:
    notes, bottom = footnotes(layout, units)
    page, y = [*heading(title, "Quantities"), *notes], _TABLE_TOP
    for header, *rows in _tables(layout, units):
        for index, cells in enumerate(rows):
            full = y - 2 * _ROW_HEIGHT < bottom
            if full:
                yield page
                page, y = [*heading(title, "Quantities, continued"), *notes], _TABLE_TOP
            if full or index == 0:
                page += _row("figure", header, y)
                y -= _ROW_HEIGHT
            page += _row("scale", cells, y)
            y -= _ROW_HEIGHT
        y -= _ROW_HEIGHT
    yield page


def _row(role: str, cells: list[str], y: float) -> list[Mark]:
    under = y - _ROW_HEIGHT / 2
    ends = np.array([[MARGIN, under], [PAGE_WIDTH - MARGIN, under]])
    marks: list[Mark] = [Line("tick" if role == "figure" else "rule", ends)]
    for column, (text, x) in enumerate(zip(cells, _COLUMNS, strict=False)):
        marks.append(Label(role, text, (x, y), 3.2, anchor="end" if 1 <= column <= 4 else "start"))
    return marks
