"""Places each wall's dimension where its text is clear of everything else."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely

from panoplan.drawing.primitives import Dimension, Label, Line, text_width
from panoplan.geometry.frame import Array
from panoplan.geometry.room import Wall
from panoplan.layout.home import HomeRoom

MAX_DIMENSIONS = 48
"""A traced outline has hundreds of edges, and only the longest are worth reading."""

# In text sizes from the wall, best first: outside, then inside, then further off.
_OFFSETS = (2.4, -1.0, -2.6, 4.2, -4.2, 6.0)
_INSIDE_OFFSETS = (-0.7, -2.4, -4.1)
_CROSSING_COST = 4.0
_CROWDING_COST = 3.2
_MISSING_COST = 100.0


@dataclass
class Obstacles:
    """What is drawn so far. Text must avoid all of it, and lines must avoid the text."""

    marks: list[shapely.Geometry] = field(default_factory=list)
    texts: list[shapely.Geometry] = field(default_factory=list)

    def add(self, dimension: Dimension) -> None:
        self.texts.append(dimension.label.box)
        self.marks.append(shapely.MultiLineString([line.points for line in dimension.lines]))

    def is_clear(self, box: shapely.Geometry) -> bool:
        return not shapely.intersects(box, self.marks + self.texts).any()

    def first_clear(self, candidates: Iterable[Label]) -> list[Label]:
        """The first that touches nothing, which is then an obstacle too; or none."""
        for label in candidates:
            if self.is_clear(box := label.box):
                self.texts.append(box)
                return [label]
        return []

    def is_near_mark(self, box: shapely.Geometry, distance: float) -> bool:
        return bool(shapely.dwithin(box, self.marks, distance).any())

    def crosses_text(self, line: shapely.Geometry) -> bool:
        return bool(shapely.intersects(line, self.texts).any())

    def crossings(self, line: shapely.Geometry) -> int:
        return int(shapely.intersects(line, self.marks).sum())


def place_dimensions(
    room: HomeRoom, texts: list[str], size: float, obstacles: Obstacles, thickness: float | None
) -> list[Dimension]:
    """Adds them to `obstacles`. A wall whose text fits nowhere gets none.

    They may lie beyond walls of that `thickness`; with None, they keep inside the room.
    """
    walls = sorted(room.walls, key=lambda wall: -wall.length)[:MAX_DIMENSIONS]
    if len(room.walls) > MAX_DIMENSIONS:
        walls = [wall for wall in walls if wall.length > text_width(texts[wall.index], size)]
    sites = [_Site(room.id, wall, size, thickness) for wall in walls]
    # Long walls look best in the usual place, but may leave a short one nowhere to go.
    cost, placed = _place_in_order(sites, texts, obstacles)
    if cost > _CROSSING_COST + len(walls) / 2 and (thickness or len(placed) < len(walls)):
        other_cost, other = _place_in_order(sites[::-1], texts, obstacles)
        placed = other if other_cost < cost else placed
    for dimension in placed:
        obstacles.add(dimension)
    return sorted(placed, key=lambda dimension: dimension.wall)


def _place_in_order(
    sites: "list[_Site]", texts: list[str], drawn: Obstacles
) -> tuple[float, list[Dimension]]:
    obstacles = Obstacles(drawn.marks.copy(), drawn.texts.copy())
    total, placed = 0.0, []
    for site in sites:
        cost, dimension = _best_place(site, texts[site.wall.index], obstacles)
        total += cost
        if dimension:
            obstacles.add(dimension)
            placed.append(dimension)
    return total, placed


def reading_angle(along: Array) -> float:
    """Degrees for text along a direction, read from the bottom or the right of the page."""
    return float((np.degrees(np.arctan2(along[1], along[0])) + 89) % 180 - 89)


class _Site:
    """Positions along a wall and out from it."""

    def __init__(self, room: int, wall: Wall, size: float, thickness: float | None) -> None:
        self.room, self.wall, self.size, self.thickness = room, wall, size, thickness or 0.0
        self.offsets = _OFFSETS if thickness else _INSIDE_OFFSETS
        self.start, self.end = np.array(wall.start), np.array(wall.end)
        self.along = (self.end - self.start) / wall.length
        self.axes = np.array([self.along, [-self.along[1], self.along[0]]])

    def at(self, *places: tuple[float, float]) -> Array:
        return self.start + np.array(places) @ self.axes

    def lines(self, offset: float) -> list[Line]:
        """The dimension line, then an extension line and a tick at each end."""
        side, tick = np.sign(offset), 0.3 * self.size
        foot = (self.thickness if offset > 0 else 0) + side * tick
        lines = [Line("dimension", self.at((0, offset), (self.wall.length, offset)))]
        for end in (0, self.wall.length):
            lines.append(Line("extension", self.at((end, foot), (end, offset + side * tick))))
            slash = self.at((end - tick, offset - tick), (end + tick, offset + tick))
            lines.append(Line("tick", slash))
        return lines

    def labels(self, text: str, offset: float) -> Iterator[tuple[float, Label, list[Line]]]:
        """Places for the text with their cost, best first, each with its leader if it needs one."""
        size, length, side = self.size, self.wall.length, np.sign(offset)
        width, angle = text_width(text, size), reading_angle(self.along)

        def label(along: float, beyond: float, angle: float) -> Label:
            x, y = self.at((along, offset + side * beyond))[0]
            return Label("dimension", text, (x, y), size, angle, room=self.room)

        yield 0.0, label(length / 2, 0.9 * size, angle), []
        slack = (length - width) / 2
        if slack > size:
            for share in (-0.5, 0.5, -0.9, 0.9):
                yield 0.8 * abs(share), label(length / 2 + share * slack, 0.9 * size, angle), []
        else:
            square = reading_angle(self.axes[1])
            yield 1.5, label(length / 2, width / 2 + 0.6 * size, square), []
        for reach in (2.5, 4.5) if self.thickness else ():
            for shift in (0, -0.8, 0.8, -1.6, 1.6):
                along = length / 2 + shift * width
                leader = self.at(
                    (length / 2, offset), (along, offset + side * (reach - 0.7) * size)
                )
                cost = 5 + reach + abs(shift)
                yield cost, label(along, reach * size, angle), [Line("extension", leader)]


def _best_place(site: _Site, text: str, obstacles: Obstacles) -> tuple[float, Dimension | None]:
    best, lowest = None, _MISSING_COST
    for rank, steps in enumerate(site.offsets):
        if rank >= lowest:
            break
        offset = steps * site.size + (site.thickness if steps > 0 else 0)
        lines = site.lines(offset)
        if obstacles.crosses_text(shapely.MultiLineString([line.points for line in lines])):
            continue
        # Its ends may touch the next wall, or the next dimension in a chain.
        trim = min(0.4 * site.size, 0.45 * site.wall.length)
        span = shapely.LineString(site.at((trim, offset), (site.wall.length - trim, offset)))
        base = rank + _CROSSING_COST * obstacles.crossings(span)
        for cost, label, leaders in site.labels(text, offset):
            if base + cost >= lowest:
                continue
            blocked = any(obstacles.crosses_text(shapely.LineString(it.points)) for it in leaders)
            if blocked or not obstacles.is_clear(box := label.box):
                continue
            # Text between two lines could belong to either.
            cost += _CROWDING_COST * obstacles.is_near_mark(box, 0.9 * site.size)
            if base + cost < lowest:
                lowest = base + cost
                drawn = (*lines, *leaders)
                best = Dimension(site.wall.index, site.start, site.end, offset, label, drawn)
    return lowest, best
