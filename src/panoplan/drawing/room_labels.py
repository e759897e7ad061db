"""Places a room's name and size on clear floor, or else outside the plan on a leader."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.ops import polylabel

from panoplan.drawing.primitives import Label, Line, Mark, Shape, shortened, text_width, wrapped
from panoplan.geometry.frame import Array, plan_points
from panoplan.layout.home import HomeRoom

_NAME_SIZE, _LEADING = 1.16, 1.3  # In text sizes.
_LONGEST_NAME = 24
_SHRINKING = (1.0, 0.86, 0.74)
_GRID = 17
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True)
class Caption:
    name: str
    facts: tuple[tuple[str, str], ...]
    """The role and text of each line under the name."""


@dataclass(frozen=True)
class _Block:
    """Centred lines, each with its role, text and size."""

    lines: tuple[tuple[str, str, float], ...]
    upright: bool = False

    @property
    def half(self) -> Array:
        """Half the width and height that it needs."""
        width = max(
            text_width(text, size, role == "name") + 0.4 * size for role, text, size in self.lines
        )
        height = _LEADING * sum(size for _, _, size in self.lines)
        return np.array([height, width] if self.upright else [width, height]) / 2

    def boxes(self, centres: Array) -> Array:
        return shapely.polygons(centres[:, None] + _SQUARE * self.half)

    def labels(self, centre: Array, room: int) -> list[Mark]:
        up = np.array([-1.0, 0.0] if self.upright else [0.0, 1.0])
        top = self.half @ np.abs(up)
        labels: list[Mark] = []
        for role, text, size in self.lines:
            x, y = centre + up * (top - _LEADING * size / 2)
            labels.append(Label(role, text, (x, y), size, 90.0 * self.upright, room=room))
            top -= _LEADING * size
        return labels


def label_inside(
    room: HomeRoom, caption: Caption, size: float, taken: Sequence[shapely.Geometry]
) -> list[Mark]:
    """As near the room's middle as is clear of what is `taken`. Empty if it fits nowhere."""
    shape = room.room.shape
    near = [geometry for geometry in taken if geometry.intersects(shape)]
    free = shape.buffer(-0.15 * size) - shapely.union_all(
        shapely.buffer(near, 0.25 * size, quad_segs=2)
    )
    if free.is_empty:
        return []
    shapely.prepare(free)
    low, high = np.reshape(free.bounds, (2, 2))
    middle = shapely.get_coordinates(_middle(shape))[0]
    steps = np.linspace(0.002, 0.998, _GRID)
    shares = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    for block in _blocks(caption, size):
        half = block.half
        if (2 * half > high - low).any():
            continue
        grid = low + half + shares * (high - low - 2 * half)
        # On the room's own axes first, where a label looks placed and not dropped.
        on_axes = [[(middle[0], y), (x, middle[1])] for x, y in grid[:: _GRID + 1]]
        centres = np.concatenate([[middle], *on_axes, grid])
        centres = centres[np.argsort(np.abs(centres - middle).sum(axis=1), kind="stable")]
        for batch in (centres[:1], centres[1:]):
            if (fits := shapely.contains(free, block.boxes(batch))).any():
                return block.labels(batch[fits.argmax()], room.id)
    return []


def label_outside(
    room: HomeRoom,
    caption: Caption,
    size: float,
    building: shapely.Geometry,
    texts: Sequence[shapely.Geometry],
    lines: Sequence[shapely.Geometry],
) -> list[Mark]:
    """The nearest place clear of the building, with a leader that crosses no text if it can."""
    block = _block(caption, 0.86 * size, _name_lines(caption.name, 3)[0])
    start = shapely.get_coordinates(_middle(room.room.shape))[0]
    diagonal = float(np.hypot(*np.ptp(np.reshape(building.bounds, (2, 2)), axis=0)))
    reaches = np.linspace(size, diagonal + 12 * size, 48)
    longitudes = np.arange(24) * np.pi / 12
    ways = np.tile(plan_points(longitudes), (len(reaches), 1))
    reach = np.repeat(reaches, len(longitudes))
    ends = start + ways * reach[:, None]
    centres = ends + np.sign(ways.round(1)) * (block.half + 0.1 * size)
    written = shapely.union_all(texts)
    blocked = shapely.union_all([building.buffer(0.5 * size, quad_segs=2), written, *lines])
    shapely.prepare([blocked, written])
    leaders = shapely.linestrings(np.stack([np.broadcast_to(start, ends.shape), ends], axis=1))
    slanted = np.abs(ways).min(axis=1) > 0.01
    costs = reach * (1 + 0.3 * slanted) + 1e3 * shapely.intersects(written, leaders)
    best = np.argmin(costs + 1e6 * shapely.intersects(blocked, block.boxes(centres)))
    dot = start + plan_points(np.arange(12) * np.pi / 6, 0.16 * size)
    leader = Line("leader", np.array([start, ends[best]]))
    return [leader, Shape("arrow", (dot,)), *block.labels(centres[best], room.id)]


def _middle(shape: shapely.Polygon) -> shapely.Point:
    if shape.convex_hull.area < 1.15 * shape.area and shape.contains(shape.centroid):
        return shape.centroid
    return polylabel(shape, math.sqrt(shape.area) / 30)


def _blocks(caption: Caption, size: float) -> Iterator[_Block]:
    """Ways to set the caption, best first."""
    for upright in (False, True):
        for share in _SHRINKING:
            for name in _name_lines(caption.name, 3):
                yield _Block(_block(caption, share * size, name).lines, upright)


def _block(caption: Caption, size: float, name: list[str]) -> _Block:
    lines = [("name", line, _NAME_SIZE * size) for line in name if line]
    return _Block((*lines, *((role, text, size) for role, text in caption.facts)))


def _name_lines(name: str, most: int) -> list[list[str]]:
    """The name on one line, then on more if it has words enough or is very long."""
    name = shortened(name, 1, 3 * _LONGEST_NAME)
    whole = text_width(name, 1)
    word = min(max(text_width(word, 1) for word in name.split(" ")), _LONGEST_NAME / 2)
    ways = [[name]] if whole <= _LONGEST_NAME else []
    for count in range(2, most + 1):
        lines = wrapped(name, 1, max(word + 0.01, 1.25 * whole / count))
        # A number stays beside its word.
        if lines not in ways and (len(lines[-1]) > 2 or not ways):
            ways.append(lines)
    return ways
