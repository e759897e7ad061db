"""A room under construction: its walls, its ceiling, and the space that is still free."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import atan2, ceil, dist, pi

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.room import OpeningKind
from panoplan.synthetic.furnishing.style import Style
from panoplan.synthetic.render.kernels import kernel
from panoplan.synthetic.render.scene import Spot

_CELL, _LAYER = 0.05, 0.15
_SLACK = 0.06
"""Neighbours may come this close to overlapping, so that things can touch walls and each other."""

OVERHEAD = 8.0
"""A height that nothing reaches, where `is_free` tests the walls alone."""

Point = tuple[float, float]
Outline = list[Point]
"""Counter-clockwise, so that the room lies to the left (+y) of each wall (+x)."""

Size = tuple[float, float, float]
Limits = tuple[float, float]
Builder = Callable[["Site", Spot, float, float, float], None]


@dataclass(frozen=True)
class Piece:
    """A kind of furniture. It is built from the middle of its back edge, facing +y."""

    build: Builder
    width: Limits
    depth: Limits
    height: Limits
    lift: Limits
    """How far above the floor it hangs."""
    back: float
    """The height of a headboard or the like, which needs free wall."""


def piece(
    width: Limits, depth: Limits, height: Limits, lift: Limits = (0, 0), back: float = 0.0
) -> Callable[[Builder], Piece]:
    return lambda build: Piece(build, width, depth, height, lift, back)


@dataclass
class Hole:
    """An opening, with how it is fitted out."""

    kind: OpeningKind
    start: float
    end: float
    bottom: float
    top: float
    design: str


@dataclass
class WallSite:
    spot: Spot
    """At the wall's first corner."""
    length: float
    holes: list[Hole] = field(default_factory=list)


@kernel
def _sweep(
    cells: Array, place: tuple[float, ...], width: float, depth: float, layers: int, take: bool
) -> bool:
    """Take a rectangle's cells in some layers, or else tell whether they are all free."""
    x, y, cos, sin = place
    half, reach = max(width / 2 - _SLACK, 0.0), max(depth - 2 * _SLACK, 0.0)
    across, along = ceil(2 * half / 0.035) + 1, ceil(reach / 0.035) + 1
    for j in range(along + 1):
        for i in range(across + 1):
            u, v = half * (2 * i / across - 1), _SLACK + reach * j / along
            column, row = int((x + u * cos - v * sin) / _CELL), int((y + u * sin + v * cos) / _CELL)
            inside = 0 <= row < cells.shape[0] and 0 <= column < cells.shape[1]
            if take and inside:
                cells[row, column] |= layers
            elif not take and (not inside or cells[row, column] & layers):
                return False
    return True


class Site:
    def __init__(self, style: Style, outline: Outline, height: float, zone: int) -> None:
        self.style, self.dice, self.scene = style, style.dice, style.scene
        self.outline, self.height, self.zone = outline, height, zone
        self.ceiling_at: Callable[[float, float], float] = lambda x, y: height
        self.walls = [
            WallSite(Spot(self.scene, *a, 0, atan2(b[1] - a[1], b[0] - a[0]), zone), dist(a, b))
            for a, b in zip(outline, outline[1:] + outline[:1], strict=True)
        ]
        self.perimeter = sum(wall.length for wall in self.walls)
        points = np.array(outline)
        self.area = float(cv2.contourArea(points.astype(np.float32)))
        self.low, self.high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        self._corner = self.low[0] - 0.2, self.low[1] - 0.2
        in_cells = (points - self._corner) / _CELL
        # A cell holds one bit for each layer of height that is taken.
        outside = np.ones(in_cells.max(axis=0).astype(int)[::-1] + 4, np.uint8)
        cv2.fillPoly(outside, [in_cells.astype(np.int32)], (0,))
        self._cells = -outside.astype(np.int64)

    def _sweep(self, at: Spot, size: Size, take: bool) -> bool:
        first, last = int(at.z / _LAYER + 1e-6), min(ceil((at.z + size[2]) / _LAYER - 1e-6), 62)
        place = at.x - self._corner[0], at.y - self._corner[1], at.cos, at.sin
        layers = (1 << max(last, first)) - (1 << first)
        return _sweep(self._cells, place, float(size[0]), float(size[1]), layers, take)

    def is_free(self, at: Spot, width: float, depth: float, height: float) -> bool:
        """Whether a block, given from the middle of its back edge, fits in the room."""
        return self._sweep(at, (width, depth, height), False)

    def take(self, at: Spot, width: float, depth: float, height: float) -> None:
        self._sweep(at, (width, depth, height), True)

    def headroom(self, at: Spot) -> float:
        return self.ceiling_at(at.x, at.y) - at.z

    def choose_wall(self) -> WallSite:
        """Longer walls are likelier."""
        left = self.dice(0, self.perimeter)
        for wall in self.walls:
            left -= wall.length
            if left < 0:
                return wall
        return self.walls[-1]

    def anywhere(self) -> Spot:
        """In the room's bounding box, mostly square to it."""
        dice = self.dice
        angle = dice.count(0, 3) * pi / 2 if dice.chance(0.75) else dice(0, 2 * pi)
        x, y = (dice(low, high) for low, high in zip(self.low, self.high, strict=True))
        return Spot(self.scene, x, y, 0, angle, self.zone)

    def size_for(self, piece: Piece) -> Size:
        return self.dice(*piece.width), self.dice(*piece.depth), self.dice(*piece.height)

    def put(self, piece: Piece, at: Spot, size: Size | None = None) -> bool:
        """Build a piece if there is room for it."""
        width, depth, height = size or self.size_for(piece)
        height = min(height, self.headroom(at) - 0.02)
        if height < 0.75 * piece.height[0] or not self.is_free(at, width, depth, height):
            return False
        if piece.back:
            if not self.is_free(at, width, 0.15, piece.back):
                return False
            self.take(at, width, 0.15, piece.back)
        self.take(at, width, depth, height)
        piece.build(self, at, width, depth, height)
        return True

    def against_wall(self, piece: Piece, tries: int = 6) -> bool:
        for _ in range(tries):
            wall, size = self.choose_wall(), self.size_for(piece)
            spare = wall.length - size[0]
            if spare > 0:
                along = size[0] / 2 + spare * min(max(self.dice(-0.15, 1.15), 0), 1)
                if self.put(piece, wall.spot.at(along, 0.01, self.dice(*piece.lift)), size):
                    return True
        return False

    def free_standing(self, piece: Piece, tries: int = 8) -> bool:
        return any(self.put(piece, self.anywhere()) for _ in range(tries))
