"""The technical drawing's pages: plans, then each room's tables and its walls' elevations."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.drawing.captions import (
    numbered_name,
    opening_name,
    part_name,
    wall_name,
    wall_note,
    walls_as_seen,
)
from panoplan.drawing.dimensions import MAX_DIMENSIONS
from panoplan.drawing.elevations import draw_elevation
from panoplan.drawing.page import MARGIN, Page
from panoplan.drawing.plan import Look
from panoplan.drawing.primitives import Label, bounds_of, placed, shortened
from panoplan.drawing.sheet import Sheets, technical_sheets
from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.layout.home import Home, HomeRoom, Storey
from panoplan.layout.quantities import area_text, length_text, room_figures, wall_quantities
from panoplan.layout.spreading import is_lone_room

_ROW_HEIGHT, _TEXT_SIZE = 5.4, 2.9
_COLUMNS = (0.0, 0.40, 0.52, 0.64, 0.76, 0.80)  # Shares of the width. Numbers end at theirs.
_ELEVATION_RATIOS = {"metric": (50, 100, 200, 500), "imperial": (48, 96, 192, 480)}
_ELEVATION_GAP = 7.0

Table = list[list[str]]
"""Its header first."""


def technical_pages(home: Home, look: Look, settings: SheetSettings) -> list[Page]:
    sheets = technical_sheets(home, look, settings)
    pages = sheets.apart()
    home = sheets.home
    if is_lone_room(home):
        return pages + _room_details(sheets, home.parts[0], home.rooms[0])
    flow = _Flow(sheets, "Quantities")
    for table in _take_off(home, look.units):
        flow.add_table(table)
    pages += flow.pages
    for part in home.parts:
        for room in part.rooms:
            photos = tuple(photo for photo in part.photos if photo.room == room.id)
            alone = replace(part, rooms=(room,), photos=photos)
            single = replace(home, storeys=(alone,), loose=(), warnings=())
            single = replace(single, north=None if part in home.loose else home.north)
            room_sheets = technical_sheets(single, look, settings)
            room_sheets.name = f"{numbered_name(home, room)}, {part_name(home, part)}"
            pages += room_sheets.apart() + _room_details(room_sheets, alone, room)
    return pages


def _room_details(sheets: Sheets, part: Storey, room: HomeRoom) -> list[Page]:
    flow = _Flow(sheets, "Quantities and elevations")
    for table in _room_tables(part, room, sheets.look.units):
        flow.add_table(table)
    flow.add_elevations(room, sheets.look.units)
    return flow.pages


def _take_off(home: Home, units: str) -> list[Table]:
    def row(name: str, rooms: Sequence[HomeRoom], height: str = "") -> list[str]:
        like = home.rooms[0]
        return [
            name,
            area_text(like, sum(room.area for room in rooms), units),
            area_text(like, sum(room.net_wall_area for room in rooms), units),
            length_text(like, sum(room.skirting_length for room in rooms), units),
            height,
        ]

    header = ["Floor, ceiling", "Net wall", "Skirting", "Height"]
    tables = []
    for part in home.parts:
        table = [[part_name(home, part), *header]]
        for room in part.rooms:
            height = length_text(room, room.room_height, units)
            note = "not counted" if not room.is_counted else ""
            table.append([*row(numbered_name(home, room), [room], height), note])
        tables.append(table)
    counted = [room for room in home.rooms if room.is_counted]
    return [*tables, [["Whole home", *header[:-1]], row("Total", counted)]]


def _room_tables(part: Storey, room: HomeRoom, units: str) -> list[Table]:
    def lengths(*values: float) -> list[str]:
        return [length_text(room, max(value, 0), units) for value in values]

    def areas(*values: float) -> list[str]:
        return [area_text(room, value, units) if value else "–" for value in values]

    figures = [*room_figures(room, units), ("Skirting", *lengths(room.skirting_length))]
    walls = [["Wall", "Length", "Gross area", "Openings", "Net area", "Status"]]
    for wall, amounts in zip(walls_as_seen(part, room), wall_quantities(room.room), strict=True):
        sizes = areas(amounts.gross_area, amounts.openings_area, amounts.net_area)
        walls.append([wall_name(wall), *lengths(wall.length), *sizes, wall_note(room, wall)])
    openings = [["Opening", "Width", "Height", "Above floor", "From corner"]]
    for opening in room.openings:
        host = wall_name(room.walls[opening.wall])
        sizes = lengths(opening.width, opening.height, opening.bottom, opening.start)
        openings.append([f"{opening_name(opening)}: {opening.kind.capitalize()} in {host}", *sizes])
    return [[["Room", ""], *map(list, figures)], walls, openings]


class _Flow:
    """Fills pages from the top, and starts a new one when one is full."""

    def __init__(self, sheets: Sheets, subtitle: str) -> None:
        self.pages: list[Page] = []
        self._sheets, self._subtitle = sheets, subtitle
        self._y = self._bottom = 0.0

    def add_table(self, table: Table) -> None:
        header, *rows = table
        for index, cells in enumerate(rows):
            if self._make_space(2 * _ROW_HEIGHT) or index == 0:
                self._add_row("figure", header)
            self._add_row("scale", cells)
        self._y -= _ROW_HEIGHT * bool(rows)

    def add_elevations(self, room: HomeRoom, units: str) -> None:
        built = sorted(
            (wall for wall in room.walls if not wall.open), key=lambda wall: -wall.length
        )
        walls = sorted(built[:MAX_DIMENSIONS], key=lambda wall: wall.index)
        if not walls:
            return
        width = self.pages[-1].text_width
        least = max(built[0].length / (width - 6), room.room_height / 100) * 1000
        ratio = next(
            (ratio for ratio in _ELEVATION_RATIOS[units] if ratio >= least), round(least + 1)
        )
        drawings = [draw_elevation(room, wall, units, ratio) for wall in walls]
        bounds = [bounds_of(marks) for marks in drawings]
        height = max(np.ptp(box[:, 1]) for box in bounds) + _ELEVATION_GAP / 2
        self._make_space(height + 2 * _ROW_HEIGHT)
        self._add_row("figure", [f"Elevations from inside, 1:{ratio}"])
        x = MARGIN
        for marks, (low, high) in zip(drawings, bounds, strict=True):
            if x + high[0] - low[0] > MARGIN + width:
                x, self._y = MARGIN, self._y - height
            self._make_space(height)
            self.pages[-1].marks += placed(marks, 1, np.array([x - low[0], self._y - high[1]]))
            x += high[0] - low[0] + _ELEVATION_GAP

    def _make_space(self, height: float) -> bool:
        """Whether that took a new page."""
        if self.pages and self._y - height >= self._bottom:
            return False
        page, self._bottom = self._sheets.blank_page(self._subtitle)
        self.pages.append(page)
        self._y = page.top - _ROW_HEIGHT / 2
        return True

    def _add_row(self, role: str, cells: list[str]) -> None:
        page = self.pages[-1]
        page.add_rule(self._y - _ROW_HEIGHT / 2, "tick" if role == "figure" else "rule")
        for column, (text, share) in enumerate(zip(cells, _COLUMNS, strict=False)):
            if column == 0 and len(cells) > 1:
                text = shortened(text, _TEXT_SIZE, 0.27 * page.text_width)
            at = (MARGIN + share * page.text_width, self._y)
            is_number = 1 <= column <= 4
            if text:
                page.marks.append(
                    Label(role, text, at, _TEXT_SIZE, anchor="end" if is_number else "start")
                )
        self._y -= _ROW_HEIGHT
