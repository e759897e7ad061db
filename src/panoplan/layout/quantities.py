"""The figures and sentences that every drawing and table shares."""

import unicodedata
from dataclasses import dataclass

import shapely

from panoplan.geometry.room import Room, Wall
from panoplan.geometry.units import format_area, format_length, format_volume
from panoplan.layout.layout import Layout, ScaleBasis
from panoplan.layout.room_types import is_room

NOT_A_ROOM = "Not a room"
UNRELIABLE_VOLUME = {
    "sloped_ceiling": "sloped ceiling",
    "two_level_ceiling": "ceiling on two levels",
    "stairs": "stairs",
    "camera_in_doorway": "camera in a doorway",
}
"""The warnings that make the volume unreliable, each with its reason in a few words."""

_SKIRTING_HEIGHT = 0.05

_ESTIMATED_FROM: dict[ScaleBasis, str] = {
    "doors": "door heights",
    "pooled": "all the photos from this tripod",
}


@dataclass(frozen=True)
class WallQuantities:
    wall: Wall
    gross_area: float
    """Zero for an open edge."""
    openings_area: float
    skirting_length: float
    """Its length, less the openings that reach the floor. Zero for an open edge."""

    @property
    def net_area(self) -> float:
        return self.gross_area - self.openings_area


def wall_quantities(room: Room) -> list[WallQuantities]:
    quantities = []
    for wall in room.walls:
        gross = 0.0 if wall.open else wall.length * room.room_height
        holes = [each.box for each in room.openings if each.wall == wall.index]
        all_holes = shapely.union_all(holes)
        foot = shapely.LineString([(0, _SKIRTING_HEIGHT), (wall.length, _SKIRTING_HEIGHT)])
        skirting = 0.0 if wall.open else foot.difference(all_holes).length
        quantities.append(WallQuantities(wall, gross, min(all_holes.area, gross), skirting))
    return quantities


def is_precise(layout: Layout) -> bool:
    """Whether the scale supports centimetres. A guess at it is good to 10 cm at best."""
    return layout.scale.source == "measured"


def length_text(layout: Layout, metres: float, units: str = "metric") -> str:
    return format_length(metres, units, is_precise(layout))


def area_text(layout: Layout, square_metres: float, units: str = "metric") -> str:
    return format_area(square_metres, units, is_precise(layout))


def scale_uncertainty(layout: Layout) -> float | None:
    """For an estimated scale, half its 90% interval as a fraction of any length."""
    interval = layout.scale.camera_height_interval
    return interval and (interval[1] - interval[0]) / 2 / layout.room.camera_height


def scale_note(layout: Layout, units: str = "metric") -> str:
    """Where the scale came from, and how far to trust it."""
    room, scale = layout.room, layout.scale
    camera = length_text(layout, room.camera_height, units)
    if scale.source == "assumed":
        step, metres = ("4 inches", 0.1016) if units == "imperial" else ("10 cm", 0.1)
        return (
            f"Scale assumed, not measured: the camera is taken to be {camera} above the floor. "
            f"Each {step} of error changes every length by {metres / room.camera_height:.0%}."
        )
    if scale.source == "estimated":
        basis = _ESTIMATED_FROM.get(scale.basis, "usual ceiling and camera heights")
        note = f"Scale estimated from {basis}, not measured"
        if (spread := scale_uncertainty(layout)) is None:
            return f"{note}."
        spread = max(spread, 0.01)
        return f"{note}: lengths ±{spread:.0%}, areas ±{2 * spread:.0%} (90% interval)."
    measured: dict[ScaleBasis, str] = {
        "camera_height": f"the measured camera height, {camera}",
        "room_height": f"the measured room height, {length_text(layout, room.room_height, units)}",
        "wall_length": "a measured wall",
        "tripod": "a measurement in another room, photographed from the same tripod",
        "dataset": "the dataset's label",
    }
    return f"Scale from {measured.get(scale.basis, 'the lengths given in the layout file')}."


def volume_caveat(layout: Layout) -> str | None:
    """Why the volume is unreliable, if it is."""
    codes = {warning.code for warning in layout.warnings}
    return ", ".join(why for code, why in UNRELIABLE_VOLUME.items() if code in codes) or None


def has_figures(layout: Layout) -> bool:
    """A garden's sizes mean nothing, unless a person has drawn or checked its outline."""
    return is_room(layout) or layout.checked or layout.reshaped


def room_figures(layout: Layout, units: str = "metric") -> list[tuple[str, str]]:
    """The room's quantities, as (label, value) for a person to read."""
    if not has_figures(layout):
        return [("Floor area", NOT_A_ROOM)]
    room, precise = layout.room, is_precise(layout)
    volume = "Volume (unreliable)" if volume_caveat(layout) else "Volume"
    figures = [
        ("Floor area", area_text(layout, room.area, units)),
        ("Ceiling height", length_text(layout, room.room_height, units)),
        ("Perimeter", length_text(layout, room.perimeter, units)),
        ("Net wall area", area_text(layout, layout.net_wall_area, units)),
        (volume, format_volume(room.volume, units, precise)),
    ]
    return [(label, value if precise else f"≈ {value}") for label, value in figures]


def wall_status(wall: Wall) -> str:
    if wall.open:
        return "open edge"
    return ("seen" if wall.seen else "inferred") + (", doubtful" if wall.doubtful else "")


def cautions(layout: Layout) -> list[str]:
    """What a reader must know besides the scale."""
    messages = list(filter(None, (printable(warning.message) for warning in layout.warnings)))
    caveat = volume_caveat(layout)
    already_said = any("volume" in message for message in messages)
    notes = [f"The volume is unreliable: {caveat}."] if caveat and not already_said else []
    return notes + [message[0].upper() + message[1:] for message in messages]


def printable(text: str | None) -> str:
    """A person's text on one line, without the characters that XML, DXF or PDF can't hold."""
    kept = (
        " " if unicodedata.category(each) in ("Cc", "Cs") or each in "\ufffe\uffff" else each
        for each in unicodedata.normalize("NFC", text or "")
    )
    return " ".join("".join(kept).split())
