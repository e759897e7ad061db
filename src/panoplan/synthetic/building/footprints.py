"""How a storey is divided: cells on the walls' centre lines, in bands round a hall.

The hall runs up the page from the front door. The storeys of a house share its place, their outer
walls and the stairwell.
"""

from dataclasses import dataclass
from itertools import pairwise
from math import dist, pi, tan
from typing import Literal

import shapely
from shapely import Polygon, box

from panoplan.synthetic.building.plans import towards, turn_at
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Outline, Point

Use = Literal["all", "day", "night"]
"""What a storey is for."""

_SNAP = 0.35
_SMALL_SIDE = 2.45


@dataclass(frozen=True)
class Stairwell:
    """The stairs that join each storey to the next. It is a rectangle between walls' faces."""

    foot: Point
    """The middle of the edge where the stairs begin."""
    angle: float
    """Of a spot whose +y is the way up."""
    width: float
    length: float
    turn: int
    """0 for one straight flight. Otherwise two, with the first on this side (-1 or 1)."""
    shape: Polygon


def corners_of(polygon: Polygon) -> Outline:
    """Counter-clockwise, with no point in the middle of a straight edge."""
    points = [(x, y) for x, y in shapely.get_coordinates(polygon.exterior).round(5).tolist()]
    points = points if polygon.exterior.is_ccw else points[::-1]
    points = [a for a, b in pairwise(points) if dist(a, b) > 0.005]
    return [point for index, point in enumerate(points) if abs(turn_at(points, index)) > 0.02]


def is_roomy(shape: shapely.Geometry, least: float) -> bool:
    """Whether a shape is one piece, nowhere narrower than `least`, with no tiny wall."""
    if not isinstance(shape, Polygon) or shape.is_empty or shape.interiors:
        return False
    corners = corners_of(shape)
    if min(map(dist, corners, corners[1:] + corners[:1])) < 0.25:
        return False
    core = Polygon(corners).buffer(-least / 2, join_style="mitre")
    regrown = core.buffer(least / 2, join_style="mitre")
    return core.geom_type == "Polygon" and regrown.area > shape.area - 0.02


class Footprint:
    def __init__(self, dice: Dice, area: float, storeys: int, pitch: float) -> None:
        """`area` is roughly a storey's, and `pitch` the height from floor to floor."""
        self.dice, self.hand = dice, dice.sign()
        self._lines: tuple[list[float], list[float]] = [0.0], [0.0]
        self._insets: dict[tuple[int, float], float] = {}
        self._partition = dice.pick((dice(0.04, 0.065), dice(0.04, 0.065), dice(0.06, 0.1)))
        stairs = dice.pick(("straight", "straight", "turning")) if storeys > 1 else None
        grand = min(max(area / 90, 1), 1.35)
        left = dice.pick((0, dice(1.8, 3.0), dice(2.9, 4.6), dice(2.9, 4.6))) * grand
        hall = dice.scale(0.98, 2.1) * grand
        if stairs == "straight":
            left, hall = left * dice.chance(0.45), dice(1.95, 2.6) * grand
        elif stairs == "turning":
            left = dice(2.9, 3.3) if dice.chance(0.6) else dice(4.3, 5.0)
        self.hall_left = self._snap(0, left)
        self.hall_right = self._snap(0, left + hall)
        self.width = self._snap(0, left + hall + dice(2.8, 5.0) * grand)
        self.depth, self.hall_start, self.hall_end = 0.0, 0.0, 1.7
        self.bay: tuple[float, float, float] | None = None
        """For turning stairs beside the hall: how far they reach, and between which lines."""
        self._outer = dice.scale(0.07, 0.24)
        self.well = self._place_stairs(stairs, pitch) if stairs else None
        self.depth = self._snap(
            1, max(area / self.width, self.hall_end + dice.pick((0, 3, 3.6)), 5)
        )
        self._clip = self._slant()

    def _snap(self, axis: int, value: float) -> float:
        """A wall that would nearly line up with another does."""
        nearest = min(self._lines[axis], key=lambda line: abs(line - value))
        if abs(nearest - value) < _SNAP:
            return nearest
        self._lines[axis].append(round(value, 2))
        return round(value, 2)

    def inset(self, start: Point, end: Point) -> float:
        """From a centre line to the wall's face: the same all along it, on every storey."""
        if abs(start[0] - end[0]) > 1e-3 and abs(start[1] - end[1]) > 1e-3:
            return 0.06
        axis = int(abs(start[1] - end[1]) <= 1e-3)
        return self._inset(axis, round(abs(start[axis]), 2))

    def _inset(self, axis: int, line: float) -> float:
        if (axis, line) not in self._insets:
            outer = line in (0, self.width if axis == 0 else self.depth)
            inner = self.dice(0.07, 0.16) if self.dice.chance(0.15) else self._partition
            self._insets[axis, line] = round(self._outer if outer else inner, 3)
        return self._insets[axis, line]

    def _place_stairs(self, kind: str, pitch: float) -> Stairwell:
        dice, hand = self.dice, self.hand
        face = self.hall_left + self._inset(0, self.hall_left)
        if kind == "straight":
            width, length = dice(0.78, 0.95), (round(pitch / 0.195) - 1) * dice(0.22, 0.26)
            low, way = dice(1.35, 3.3), dice.pick((1, 1, -1))
            self.hall_start, self.hall_end = low - 1.25, low + length + 1.3
            foot = hand * (face + width / 2), low if way > 0 else low + length
            shape = box(hand * face, low, hand * (face + width), low + length)
            return Stairwell(foot, 0 if way > 0 else pi, width, length, 0, shape)
        start = self._snap(1, dice(1.4, 3.6))
        end = self._snap(1, start + dice(1.95, 2.25))
        far = self._snap(0, self.hall_left - 2.95) if self.hall_left > 4 else 0.0
        self.bay, self.hall_start, self.hall_end = (far, start, end), start, end
        low, high = start + self._inset(1, start), end - self._inset(1, end)
        back = far + self._inset(0, far)
        shape = box(hand * back, low, hand * face, high)
        foot = hand * face, (low + high) / 2
        return Stairwell(foot, hand * pi / 2, high - low, face - back, dice.sign(), shape)

    def _slant(self) -> Polygon | None:
        """What an awkward plot cuts off the back of every storey."""
        dice, width, depth = self.dice, self.width, self.depth
        if dice.chance(0.1):
            across, along = dice(0.9, 2.2), dice(0.9, 2.2)
        elif dice.chance(0.1):
            across, along = width, min(width * tan(dice(0.19, 0.3)), 2.0)
        else:
            return None
        return Polygon([(width - across, depth), (width, depth - along), (width, depth)])

    def divide(self, use: Use, garage: bool) -> list[Polygon] | None:
        """A storey's cells: the hall first, and any garage last. None if this try went wrong."""
        shared = self._lines
        self._lines = list(shared[0]), list(shared[1])
        cells = self._bands(use)
        self._lines = shared
        self._merge(cells, use)
        if not all(is_roomy(cell, 0.94) for cell in cells):
            return None
        self._add_slants(cells)
        if garage:
            width, depth = round(self.dice(3, 5.6), 2), round(self.dice(5.4, 6.4), 2)
            cells.append(box(self.width, 0, self.width + width, depth))
        if not all(isinstance(cell, Polygon) and cell.area > 1.1 for cell in cells):
            return None
        return [shapely.transform(cell, lambda xy: xy * (self.hand, 1)) for cell in cells]

    def _bands(self, use: Use) -> list[Polygon]:
        dice, left, right, depth = self.dice, self.hall_left, self.hall_right, self.depth
        end = self._snap(1, max(depth - dice(2.8, 5.0), self.hall_end))
        end = depth if depth - end < 2.3 or dice.chance(0.08) else end
        start = self._snap(1, self.hall_start) if use == "night" and self.hall_start > 1.7 else 0.0
        cells = [box(left, start, right, end)]
        if self.bay:
            far, low, high = self.bay
            cells[0] |= box(far, low, left, high)
            cells += [box(0, low, far, high)] if far else []
            cells += self._side(left, 0, start, low) + self._side(left, 0, high, end)
        elif left:
            cells += self._side(left, 0, start, end)
        cells += self._side(right, self.width, start, end)
        if start:
            cells = self._cap(cells, start, 0, use)
        if end < depth:
            extended = use != "night" and self._clip is None and dice.chance(0.3)
            cells = self._cap(cells, end, depth, use, dice(1, 3) * extended)
        return cells

    def _side(self, near: float, far: float, low: float, high: float) -> list[Polygon]:
        """Rooms along one side of the hall. A deep, narrow slice holds two small ones."""
        dice, cells, way = self.dice, [], 1 if far > near else -1
        while low < high:
            small = dice.chance(0.42 if abs(far - near) > 2.5 else 0.8)
            end = self._snap(1, low + (dice(1.3, 2.3) if small else dice(2.7, 5.0)))
            end = high if high - end < 1.2 else end
            if end - low < _SMALL_SIDE and abs(far - near) > 3.2:
                middle = self._snap(0, near + way * dice(1.3, abs(far - near) - 1.3))
                cells += [box(near, low, middle, end), box(middle, low, far, end)]
            elif (end - low) * abs(far - near) > 16 and dice.chance(0.3):
                x, y = self._snap(0, near + way * dice(1.6, 2.3)), self._snap(1, low + dice(1.5, 2))
                corner = box(near, low, x, y)
                cells += [box(near, low, far, end) - corner, corner]
            else:
                cells.append(box(near, low, far, end))
            low = end
        return cells

    def _cap(
        self, cells: list[Polygon], near: float, far: float, use: Use, extension: float = 0
    ) -> list[Polygon]:
        """Add the rooms across one end of the hall, which may reach in between them."""
        dice, left, right, way = self.dice, self.hall_left, self.hall_right, 1 if far > near else -1
        cuts = [dice.pick((left, right, self._snap(0, (left + right) / 2)))]
        if use != "night" and self.width < 8.5 and dice.chance(0.45):
            cuts = []
        elif self.width > 8 and dice.chance(0.4):
            cuts = [left - 0.6 * dice.chance(0.5), right + 0.6 * dice.chance(0.5)]
        inner = {self._snap(0, cut) for cut in cuts if 1.5 < cut < self.width - 1.5}
        lines = sorted({0, self.width, *inner})
        rooms = [
            box(west, near, east, round(far + extension * dice.chance(0.6), 2))
            for west, east in pairwise(lines)
        ]
        if inner and abs(far - near) > 2.7 and dice.chance(0.85 if use == "night" else 0.5):
            tongue = box(left, near, right, self._snap(1, near + way * dice(1.1, 1.4)))
            return [cells[0] | tongue, *cells[1:], *(room - tongue for room in rooms)]
        return cells + rooms

    def _merge(self, cells: list[Polygon], use: Use) -> None:
        """Make alcoves and L-shaped rooms from small cells, and open plans from large ones."""
        dice = self.dice

        def join(index: int, into: list[int]) -> None:
            shared = [k for k in into if k != index and (cells[k] & cells[index]).length > 0.95]
            if shared:
                cells[dice.pick(shared)] |= cells[index]
                del cells[index]

        for index in range(len(cells) - 1, 0, -1):
            if cells[index].area < 5.5 and dice.chance(0.33):
                large = [k for k, cell in enumerate(cells) if cell.area > 8]
                join(index, [0] if cells[index].area < 3.3 and dice.chance(0.4) else large)
        for chance in () if use == "night" else (0.5, 0.2):
            large = [k for k, cell in enumerate(cells) if k and cell.area > 7]
            if len(large) > (2 if use == "all" else 1) and dice.chance(chance):
                join(max(large, key=lambda k: cells[k].area), large)
        if use == "all" and len(cells) > 3 and dice.chance(0.2):
            join(max(range(1, len(cells)), key=lambda k: cells[k].area), [0])

    def _add_slants(self, cells: list[Polygon]) -> None:
        dice, hall = self.dice, corners_of(cells[0])
        for index, corner in enumerate(hall):
            ends, reach = (hall[index - 1], hall[(index + 1) % len(hall)]), dice(0.75, 0.9)
            spare = min(dist(corner, end) for end in ends) - reach
            if turn_at(hall, index) < 0 and spare > 0.35 and not self.bay and dice.chance(0.15):
                chamfer = Polygon([corner, *(towards(corner, end, reach) for end in ends)])
                cells[:] = [cells[0] | chamfer, *(cell - chamfer for cell in cells[1:])]
        for index, cell in enumerate(cells):
            if self._clip is not None:
                cells[index] = cell - self._clip
            west, south, east, _ = cell.bounds
            if index and south == 0 and east - west > 3 and dice.chance(0.22):
                half, out = (east - west) * dice(0.25, 0.36), dice(0.5, 0.9)
                x, splay = (west + east) / 2, dice.pick((0, 0.5, 0.5, 0.6))
                xs = [round(x + offset, 2) for offset in (-half, splay - half, half - splay, half)]
                bay = Polygon(zip(xs, (0, -round(out, 2), -round(out, 2), 0), strict=True))
                if (bay & cell).length > 2 * half - 0.02:
                    cells[index] |= bay
