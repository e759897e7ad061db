"""The take-off as CSV: a row for each room, its walls and its openings, then a home's totals."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from panoplan.drawing.captions import (
    home_cautions,
    home_scale_note,
    opening_name,
    part_name,
    room_name,
    wall_note,
    walls_as_seen,
    warning_codes,
)
from panoplan.drawing.walls import area_within_outer_walls
from panoplan.exports.options import ExportOptions
from panoplan.geometry.room import Leaf
from panoplan.geometry.units import FOOT
from panoplan.layout.home import Home, HomeRoom, Storey
from panoplan.layout.quantities import cautions, is_precise, printable, wall_quantities
from panoplan.layout.spreading import is_lone_room

# Each column, and for a measure the power of length that it is in.
_COLUMNS = {
    "room": 0,
    "item": 0,
    "wall": 0,
    "length": 1,
    "height": 1,
    "bottom": 1,
    "perimeter": 1,
    "floor_area": 2,
    "wall_area": 2,
    "openings_area": 2,
    "net_wall_area": 2,
    "volume": 3,
    "scale_source": 0,
    "note": 0,
    "ceiling_area": 2,
    "skirting": 1,
    "from_corner": 1,
    "opening": 0,
    "leads_to": 0,
    "storey": 0,
    "room_id": 0,
    "area_within_outer_walls": 2,
    "warnings": 0,
}
_FORMULA_START = re.compile(r"(?:^|;)(?=[ \"]*[-+=@＝＋－＠])")

Row = dict[str, str | float]


def write_csv(home: Home, options: ExportOptions) -> bytes:
    unit, size = ("ft", FOOT) if options.units == "imperial" else ("m", 1.0)
    # An inch is 0.083 ft. A home's rows must add up to its totals, however rough its scale.
    decimals = 2 if is_precise(home.rooms[0]) or not is_lone_room(home) else 1

    def cell(value: str | float, power: int) -> str:
        if isinstance(value, str) or not power:
            return inert(str(value))
        number = value / size**power
        is_small_area = power == 2 and 0 < number < 1  # A closet's would be out by a percent.
        return f"{number:z.{decimals + is_small_area * (decimals > 1)}f}"

    stream = io.StringIO()
    writer = csv.writer(stream)
    suffixes = ["", f"_{unit}", f"_{unit}2", f"_{unit}3"]
    writer.writerow(key + suffixes[power] for key, power in _COLUMNS.items())
    for row in _rows(home, options.units):
        row["scale_source"] = home.scale.source
        writer.writerow(cell(row.get(key, ""), power) for key, power in _COLUMNS.items())
    # Without the BOM, Excel misreads every character outside ASCII.
    return stream.getvalue().encode("utf-8-sig")


def inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula, even one that splits cells at semicolons."""
    return _FORMULA_START.sub(r"\g<0>'", text)


def _rows(home: Home, units: str) -> Iterator[Row]:
    scale, is_lone = home_scale_note(home, units), is_lone_room(home)
    for part in home.parts:
        storey = "" if is_lone else part_name(home, part)
        for room in part.rooms:
            place: Row = {"room": _name(home, room), "room_id": room.id, "storey": storey}
            notes = [scale] if is_lone else ["Not in the totals."] * (not room.is_counted)
            yield (
                place
                | _amounts([room])
                | {
                    "item": "room",
                    "height": room.room_height,
                    "note": " ".join([*notes, *cautions(room)]),
                    "warnings": " ".join(printable(warning.code) for warning in room.warnings),
                }
            )
            yield from (place | row for row in _wall_rows(part, room))
            yield from (place | row for row in _opening_rows(home, part, room))
    if is_lone:
        return
    outer_areas = [area_within_outer_walls(part) for part in home.parts]
    for part, outer in zip(home.parts, outer_areas, strict=True):
        yield _amounts([room for room in part.rooms if room.is_counted]) | {
            "item": "storey",
            "storey": part_name(home, part),
            "area_within_outer_walls": outer,
        }
    yield _amounts([room for room in home.rooms if room.is_counted]) | {
        "item": "total",
        "area_within_outer_walls": sum(outer_areas),
        "note": " ".join([scale, *home_cautions(home)]),
        "warnings": " ".join(warning_codes(home)),
    }


def _name(home: Home, room: HomeRoom) -> str:
    return room_name(room) or ("" if is_lone_room(home) else f"Room {room.id}")


def _amounts(rooms: Sequence[HomeRoom]) -> Row:
    walls = [wall for room in rooms for wall in wall_quantities(room.room)]
    area = sum(room.area for room in rooms)
    return {
        "perimeter": sum(room.perimeter for room in rooms),
        "floor_area": area,
        "ceiling_area": area,
        "wall_area": sum(wall.gross_area for wall in walls),
        "openings_area": sum(wall.openings_area for wall in walls),
        "net_wall_area": sum(wall.net_area for wall in walls),
        "skirting": sum(wall.skirting_length for wall in walls),
        "volume": sum(room.volume for room in rooms),
    }


def _wall_rows(part: Storey, room: HomeRoom) -> Iterator[Row]:
    for wall, amounts in zip(walls_as_seen(part, room), wall_quantities(room.room), strict=True):
        yield {
            "item": "wall",
            "wall": wall.id,
            "note": wall_note(room, wall),
            "length": wall.length,
            "height": room.room_height,
            "wall_area": amounts.gross_area,
            "openings_area": amounts.openings_area,
            "net_wall_area": amounts.net_area,
            "skirting": amounts.skirting_length,
        }


def _opening_rows(home: Home, part: Storey, room: HomeRoom) -> Iterator[Row]:
    connections = part.connections
    for opening in room.openings:
        joined = connections.get(opening.id, ())
        others = (other for other in part.rooms if other.id in joined and other is not room)
        yield {
            "item": opening.kind,
            "opening": opening_name(opening),
            "wall": room.room.wall_ids[opening.wall],
            "length": opening.width,
            "height": opening.height,
            "bottom": opening.bottom,
            "from_corner": opening.start,
            "leads_to": next((_name(home, other) for other in others), ""),
            "note": _leaf_note(opening.leaf) if opening.leaf else "",
        }


def _leaf_note(leaf: Leaf) -> str:
    hinge = leaf.hinge and f"hinged {'left' if leaf.hinge == 'start' else 'right'}"
    return ", ".join(filter(None, [leaf.kind, hinge, leaf.opens and f"opens {leaf.opens}"]))
