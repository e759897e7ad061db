"""What a plan is made of. Y is up, and a role says what a thing is, not how it looks."""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
import shapely

from panoplan.drawing.styles import TEXT_STYLES
from panoplan.geometry.frame import Array


@dataclass(frozen=True, eq=False)
class Shape:
    """A filled area. Rings after the first are holes, and no ring repeats its first point."""

    role: str
    rings: tuple[Array, ...]
    room: int | None = None
    """For a floor, its room's id."""


@dataclass(frozen=True, eq=False)
class Line:
    role: str
    points: Array


@dataclass(frozen=True, eq=False)
class Label:
    role: str
    text: str
    position: tuple[float, float]
    """Halfway up the text's capitals, at its `anchor`."""
    size: float
    """The font's size."""
    angle: float = 0.0
    """Degrees counter-clockwise, never upside down."""
    anchor: Literal["start", "middle", "end"] = "middle"
    room: int | None = None
    """The id of the room that it names or measures."""

    @property
    def width(self) -> float:
        return text_width(self.text, self.size, TEXT_STYLES[self.role].bold)

    @property
    def box(self) -> shapely.Polygon:
        """The space that it needs."""
        width = self.width
        left = {"start": 0, "middle": -width / 2, "end": -width}[self.anchor] - 0.2 * self.size
        right, half = left + width + 0.4 * self.size, 0.55 * self.size
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        corners = np.array([[left, -half], [right, -half], [right, half], [left, half]])
        return shapely.polygons(corners @ [[cos, sin], [-sin, cos]] + self.position)


@dataclass(frozen=True, eq=False)
class Dimension:
    """A wall's length. CAD files draw it themselves; others draw its `lines` and `label`."""

    wall: int
    """Its index in the room that the label names."""
    start: Array
    end: Array
    offset: float
    """From the wall's face to the dimension line, positive outside the room."""
    label: Label
    lines: tuple[Line, ...]
    role: str = "dimension"


Mark = Shape | Line | Label
Primitive = Mark | Dimension

CAP_HEIGHT = 0.72
"""Of a font's size, in Helvetica and its like."""


def text_width(text: str, size: float, bold: bool = False) -> float:
    """An estimate that errs on the wide side, for Helvetica and its like."""
    return size * sum(map(_character_width, text)) * (1.08 if bold else 1)


@lru_cache(4096)
def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "MW@%":
        return 1.0
    if unicodedata.category(character) == "Mn":
        return 0.0
    if character in " .,:;'\"ijltfr()":
        return 0.32
    if character in "mw" or character.isupper():
        return 0.8
    return 0.57 if character.isascii() else 0.7


def wrapped(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Lines that fit the width, broken at spaces where the script has them."""
    lines, line, used = [], "", 0.0
    for character in text:
        line, used = line + character, used + text_width(character, size, bold)
        if used > width and len(line) > 1:
            cut = line.rfind(" ") + 1 or len(line) - 1
            lines.append(line[:cut].rstrip())
            line = line[cut:]
            used = text_width(line, size, bold)
    return [*lines, line] if line or not lines else lines


def shortened(text: str, size: float, width: float, bold: bool = False) -> str:
    first, *rest = wrapped(text, size, width, bold)
    return first + "…" * bool(rest)


def rectangle(role: str, left: float, bottom: float, right: float, top: float) -> Shape:
    return Shape(role, (np.array([[left, bottom], [right, bottom], [right, top], [left, top]]),))


def shapes_of(role: str, geometry: shapely.Geometry) -> list[Shape]:
    parts = [part for part in shapely.get_parts(geometry) if part.area > 1e-6]
    return [
        Shape(role, tuple(shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(part)))
        for part in parts
    ]


def outline_of(primitive: Primitive) -> shapely.Geometry:
    """The space that a primitive takes up."""
    if isinstance(primitive, Shape):
        return shapely.Polygon(primitive.rings[0], primitive.rings[1:])
    if isinstance(primitive, Line):
        return shapely.LineString(primitive.points)
    if isinstance(primitive, Label):
        return primitive.box
    return shapely.GeometryCollection([primitive.label.box, *map(outline_of, primitive.lines)])


def flattened(primitives: Iterable[Primitive]) -> list[Mark]:
    """With each dimension replaced by its lines and label."""
    flat: list[Mark] = []
    for primitive in primitives:
        flat += (
            [*primitive.lines, primitive.label] if isinstance(primitive, Dimension) else [primitive]
        )
    return flat


def bounds_of(primitives: Iterable[Primitive]) -> Array:
    """[[left, bottom], [right, top]] of everything drawn; all zero if that is nothing."""
    points = [
        shapely.get_coordinates(mark.box)
        if isinstance(mark, Label)
        else (mark.points if isinstance(mark, Line) else mark.rings[0])
        for mark in flattened(primitives)
    ]
    joined = np.concatenate(points or [np.zeros((1, 2))])
    return np.array([joined.min(axis=0), joined.max(axis=0)])


def placed(primitives: Iterable[Primitive], scale: float, shift: Array) -> list[Mark]:
    """Enlarged about the origin, then shifted."""
    marks: list[Mark] = []
    for mark in flattened(primitives):
        if isinstance(mark, Shape):
            marks.append(replace(mark, rings=tuple(ring * scale + shift for ring in mark.rings)))
        elif isinstance(mark, Line):
            marks.append(replace(mark, points=mark.points * scale + shift))
        else:
            x, y = np.array(mark.position) * scale + shift
            marks.append(replace(mark, position=(x, y), size=mark.size * scale))
    return marks
