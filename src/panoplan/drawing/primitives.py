"""What a plan is made of. Y is up, and a role says what a thing is, not how it looks."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from panoplan.geometry.frame import Array


@dataclass(frozen=True, eq=False)
class Shape:
    """A filled area. Rings after the first are holes, and no ring repeats its first point."""

    role: str
    rings: tuple[Array, ...]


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

    @property
    def box(self) -> shapely.Polygon:
        """The space that it needs."""
        width = text_width(self.text, self.size)
        left = {"start": 0, "middle": -width / 2, "end": -width}[self.anchor] - 0.2 * self.size
        right, half = left + width + 0.4 * self.size, 0.55 * self.size
        cos, sin = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        corners = np.array([[left, -half], [right, -half], [right, half], [left, half]])
        return shapely.Polygon(corners @ [[cos, sin], [-sin, cos]] + self.position)


@dataclass(frozen=True, eq=False)
class Dimension:
    """A wall's length. CAD files draw it themselves; others draw its `lines` and `label`."""

    wall: int
    start: Array
    end: Array
    offset: float
    """From the wall's face to the dimension line, positive outside the room."""
    label: Label
    lines: tuple[Line, ...]
    role: str = "dimension"


Primitive = Shape | Line | Label | Dimension

CAP_HEIGHT = 0.72
"""Of a font's size, in Helvetica and its like."""


def text_width(text: str, size: float) -> float:
    """An estimate that errs on the wide side, for Helvetica and its like."""

    def width(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "MW@%":
            return 1.0
        if character in " .,:;'\"ijltfr()":
            return 0.32
        if character in "mw" or character.isupper():
            return 0.8
        return 0.57 if character.isascii() else 0.7

    return size * sum(map(width, text))


def shapes_of(role: str, geometry: shapely.Geometry) -> list[Shape]:
    parts = [part for part in shapely.get_parts(geometry) if part.area > 1e-9]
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


def flattened(primitives: list[Primitive]) -> list[Shape | Line | Label]:
    """With each dimension replaced by its lines and label."""
    flat: list[Shape | Line | Label] = []
    for each in primitives:
        flat += [*each.lines, each.label] if isinstance(each, Dimension) else [each]
    return flat
