"""A room under construction: its walls, its ceiling, and the space that is still free."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import atan2, ceil, dist, pi
from typing import Literal

import cv2
import numpy as np

from panoplan.geometry.fixtures import Fixture, FixtureKind
from panoplan.geometry.frame import Array
from panoplan.geometry.room import OpeningKind
from panoplan.synthetic.furnishing.style import Style
from panoplan.synthetic.render.kernels import kernel
from panoplan.synthetic.render.scene import Scene, Spot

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


@dataclass(frozen=True)
class Door:
    """How a door is hung, seen from one of its rooms."""

    kind: Literal["single", "double", "sliding"]
    hinge: int
    """-1 at the hole's start, +1 at its end. A sliding door slides that way."""
    inward: bool
    angle: float
    """Radians from shut. A sliding door is wide open at a right angle."""
    glazed: bool = False


@dataclass
class Hole:
    """An opening, with how it is fitted out."""

    kind: OpeningKind
    start: float
    end: float
    bottom: float
    top: float
    design: str
    door: Door | None = None
    depth: float = 0.0
    """The whole wall's thickness, if the room behind builds some of it."""
    behind: int | None = None
    """The zone behind it, in a home."""
    id: int = 0

    @property
    def width(self) -> float:
        return self.end - self.start


@dataclass
class WallSite:
    spot: Spot
    """At the wall's first corner."""
    length: float
    thickness: float
    """How much of the wall this room builds."""
    holes: list[Hole] = field(default_factory=list)
    cupboards: bool = False
    """It is the front of built-in cupboards."""

    def middle_of(self, hole: Hole) -> Spot:
        return self.spot.at((hole.start + hole.end) / 2, 0)

    def repeat(self, hole: Hole, other: "WallSite") -> Hole:
        """Cut one of this wall's holes through the wall that is back to back with it."""
        end, behind = other.spot.offset_of(*self.spot.point(hole.start, 0))
        hole.depth, hole.behind = -behind, other.spot.zone
        door = hole.door and replace(hole.door, hinge=-hole.door.hinge, inward=not hole.door.inward)
        twin = replace(hole, start=end - hole.width, end=end, door=door, behind=self.spot.zone)
        other.holes.append(twin)
        return twin


def walls_round(scene: Scene, outline: Outline, thickness: float, zone: int) -> list[WallSite]:
    return [
        WallSite(Spot(scene, *a, 0, atan2(b[1] - a[1], b[0] - a[0]), zone), dist(a, b), thickness)
        for a, b in zip(outline, outline[1:] + outline[:1], strict=True)
    ]


def outline_of(walls: list[WallSite]) -> Outline:
    return [(wall.spot.x, wall.spot.y) for wall in walls]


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
    def __init__(self, style: Style, walls: list[WallSite], height: float, top: float) -> None:
        """`top` is how high the walls rise, past the ceiling."""
        self.style, self.dice, self.scene = style, style.dice, style.scene
        self.walls, self.height, self.top, self.zone = walls, height, top, walls[0].spot.zone
        self.outline = outline = outline_of(walls)
        self.ceiling_at: Callable[[float, float], float] = lambda x, y: height
        self.fixtures: list[Fixture] = []
        self.first_light = len(self.scene.lights)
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

    def note_fixture(self, kind: FixtureKind, at: Spot, width: float, depth: float) -> None:
        """Label a fixture, given from the middle of its back edge."""
        facing = atan2(-at.sin, at.cos)
        self.fixtures.append(Fixture(kind, at.point(0, depth / 2), width, depth, facing))

    def free_stretch(self, wall: WallSite, depth: float, height: float) -> tuple[float, float]:
        """The longest part of a wall where a block could stand and hide no opening."""
        count = max(round(wall.length / 0.1), 1)
        step, best, start = wall.length / count, (0.0, 0.0), 0.0
        low = [hole for hole in wall.holes if hole.bottom < height]
        for index in range(0 if wall.cupboards else count):
            x = (index + 0.5) * step
            at = wall.spot.at(min(max(x, 0.07), wall.length - 0.07), 0.01)
            if any(h.start < x < h.end for h in low) or not self.is_free(at, step, depth, height):
                start = (index + 1) * step
            elif (index + 1) * step - start > best[1] - best[0]:
                best = start, (index + 1) * step
        return best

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
            if spare > 0 and not wall.cupboards:
                along = size[0] / 2 + spare * min(max(self.dice(-0.15, 1.15), 0), 1)
                if self.put(piece, wall.spot.at(along, 0.01, self.dice(*piece.lift)), size):
                    return True
        return False

    def free_standing(self, piece: Piece, tries: int = 8) -> bool:
        return any(self.put(piece, self.anywhere()) for _ in range(tries))
