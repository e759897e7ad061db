"""Quantities as CSV: a row for the room, then one for each wall and each opening."""

import csv
import io
import re

from panoplan.exports.options import ExportOptions
from panoplan.geometry.units import FOOT
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import (
    cautions,
    is_precise,
    printable,
    scale_note,
    wall_quantities,
    wall_status,
)

# Each number's column, and the power of length that it is in.
_POWERS = {
    "length": 1,
    "height": 1,
    "bottom": 1,
    "perimeter": 1,
    "floor_area": 2,
    "wall_area": 2,
    "openings_area": 2,
    "net_wall_area": 2,
    "volume": 3,
}
_FORMULA_START = re.compile(r"(?:^|;)(?=[ \"]*[-+=@＝＋－＠])")


def write_csv(layout: Layout, options: ExportOptions) -> bytes:
    room, walls = layout.room, wall_quantities(layout.room)
    unit, size = ("ft", FOOT) if options.units == "imperial" else ("m", 1.0)
    decimals = 2 if is_precise(layout) and unit == "m" else 1
    name = inert(printable(layout.name))
    stream = io.StringIO()
    writer = csv.writer(stream)
    columns = [f"{key}_{unit}{power if power > 1 else ''}" for key, power in _POWERS.items()]
    writer.writerow(["room", "item", "wall", *columns, "scale_source", "note"])

    def row(item: str, wall: int | None, note: str, **values: float) -> None:
        numbers = [
            f"{values[key] / size**power:z.{decimals}f}" if key in values else ""
            for key, power in _POWERS.items()
        ]
        number = "" if wall is None else wall + 1
        writer.writerow([name, item, number, *numbers, layout.scale.source, note])

    row(
        "room",
        None,
        inert(" ".join([scale_note(layout, options.units), *cautions(layout)])),
        height=room.room_height,
        perimeter=room.perimeter,
        floor_area=room.area,
        wall_area=sum(each.gross_area for each in walls),
        openings_area=sum(each.openings_area for each in walls),
        net_wall_area=sum(each.net_area for each in walls),
        volume=room.volume,
    )
    for each in walls:
        row(
            "wall",
            each.wall.index,
            wall_status(each.wall),
            length=each.wall.length,
            height=room.room_height,
            wall_area=each.gross_area,
            openings_area=each.openings_area,
            net_wall_area=each.net_area,
        )
    for it in room.openings:
        row(it.kind, it.wall, "", length=it.width, height=it.height, bottom=it.bottom)
    # Without the BOM, Excel misreads every character outside ASCII.
    return stream.getvalue().encode("utf-8-sig")


def inert(text: str) -> str:
    """Text that no spreadsheet runs as a formula, even one that splits cells at semicolons."""
    return _FORMULA_START.sub(r"\g<0>'", text)
