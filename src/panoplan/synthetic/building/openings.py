"""Where doors, windows and passages go, and what lies behind them."""

from collections.abc import Callable
from dataclasses import replace

import shapely

from panoplan.geometry.room import OpeningKind
from panoplan.synthetic.building.doors import choose_door
from panoplan.synthetic.furnishing.site import Hole, Outline, Site, WallSite

_DOOR_STATES = {"shut": 42, "ajar": 8, "open": 35, "leafless": 15}
_NO_WINDOW = {"closet": 0.9, "corridor": 0.65, "bathroom": 0.5}
_MOST_NEIGHBOURS = 4


class Openings:
    """Cuts the holes of a room. `neighbours` holds the outline of each room behind one."""

    def __init__(self, site: Site, kind: str, thickness: float) -> None:
        self.site, self.dice, self.thickness = site, site.dice, thickness
        self.neighbours: list[tuple[Hole, Outline]] = []
        self._built = [shapely.Polygon(site.outline)]
        self._views: list[shapely.Polygon] = []
        dice = self.dice
        self._door_height = dice(2.13, 2.45) if dice.chance(0.1) else dice(1.98, 2.13)
        self._sill, self._head = dice(0.55, 1.1), site.height - dice(0.15, 0.7)
        self._cut(kind)

    def _cut(self, kind: str) -> None:
        dice, size = self.dice, self.site.perimeter / 18
        small = kind in ("closet", "bathroom")
        self._retry(self._door, 20)
        if not dice.chance(_NO_WINDOW.get(kind, 0.05)):
            if not small and dice.chance(0.3):
                self._retry(self._glass_wall if dice.chance(0.35) else self._balcony_door, 6)
            for _ in range(max(round(size * dice(0.5, 2.8)), 1)):
                self._retry(self._window, 5)
        if not small and dice.chance(0.15 if kind == "bedroom" else 0.5):
            self._retry(self._passage, 8)
        for _ in range(int(size * dice(0, 4 if kind == "corridor" else 2.1))):
            self._retry(self._door, 4)

    def _retry(self, cut: Callable[[WallSite], bool], tries: int) -> None:
        any(cut(self.site.choose_wall()) for _ in range(tries))

    def _fit(
        self,
        wall: WallSite,
        kind: OpeningKind,
        design: str,
        width: float,
        bottom: float,
        top: float,
    ) -> Hole | None:
        """A hole at a free place on the wall, not yet cut."""
        spare = wall.length - width - 0.2
        if spare < 0:
            return None
        share = self.dice(0, 1) if kind == "window" else min(max(self.dice(-0.3, 1.3), 0), 1)
        start = 0.1 + spare * share
        end = start + width
        if any(start < other.end + 0.25 and end > other.start - 0.25 for other in wall.holes):
            return None
        limit = min(self.site.ceiling_at(*wall.spot.point(x, 0.05)) for x in (start, end)) - 0.04
        if limit < (bottom + 0.5 if kind == "window" else 1.99):
            return None
        if kind == "door" and top > limit:
            top = self.dice(1.98, min(2.13, limit))
        # A sloped ceiling's label is its mean height, which no opening may pass.
        return Hole(kind, start, end, bottom, min(top, limit, self.site.height), design)

    def _behind(self, wall: WallSite, start: float, end: float, depth: float) -> Outline:
        near, far = -self.thickness, -self.thickness - depth
        return [wall.spot.point(*p) for p in ((end, near), (start, near), (start, far), (end, far))]

    def _add_with_neighbour(self, wall: WallSite, hole: Hole) -> bool:
        dice = self.dice
        for reach in (1.0, 0.7, 0.35) if len(self.neighbours) < _MOST_NEIGHBOURS else ():
            start, end = hole.start - dice(0, 2.2) * reach**2, hole.end + dice(0, 2.2) * reach**2
            outline = self._behind(wall, start, end, 0.9 + dice(0, 4) * reach)
            shape = shapely.Polygon(outline)
            if shapely.distance(shape, self._built + self._views).min() >= self.thickness * 0.99:
                self._built.append(shape)
                self.neighbours.append((hole, outline))
                wall.holes.append(hole)
                return True
        return False

    def _add_with_view(self, wall: WallSite, hole: Hole | None) -> bool:
        if hole is None:
            return False
        view = shapely.Polygon(self._behind(wall, hole.start, hole.end, 1.5))
        if shapely.intersects(view, self._built).any():
            return False
        self._views.append(view)
        wall.holes.append(hole)
        return True

    def _door(self, wall: WallSite) -> bool:
        dice = self.dice
        width = dice(1.2, 1.6) if dice.chance(0.1) else dice(0.7, 0.98)
        hole = self._fit(wall, "door", "cased", width, 0, self._door_height)
        if hole is None:
            return False
        state = dice.weighted(_DOOR_STATES)
        if state == "shut" or not self._add_with_neighbour(wall, hole):
            state = "shut"
            wall.holes.append(hole)
        if state != "leafless":
            door = choose_door(dice, self.site.walls, wall, hole, state != "shut", 0.06)
            angle = dice(0.2, 0.8) if state == "ajar" else door.angle
            inward = door.kind == "sliding" or dice.chance(0.5)
            hole.door = replace(door, inward=inward, angle=angle if inward else min(angle, 1.6))
        return True

    def _passage(self, wall: WallSite) -> bool:
        dice = self.dice
        top = min(dice(2.05, 2.7), self.site.height - 0.15)
        width, design = dice(0.9, 3.0), dice.weighted({"plain": 5, "arch": 2, "cased": 2})
        hole = self._fit(wall, "passage", design, width + 0.5 * (design == "cased"), 0, top)
        return hole is not None and self._add_with_neighbour(wall, hole)

    def _window(self, wall: WallSite) -> bool:
        dice = self.dice
        sill = dice.weighted({self._sill: 8, dice(0.15, 0.5): 1, dice(1.2, 1.5): 0.6})
        width = dice.scale(0.6, 2.8)
        return self._add_with_view(
            wall, self._fit(wall, "window", "window", width, sill, max(self._head, sill + 0.5))
        )

    def _glass_wall(self, wall: WallSite) -> bool:
        dice = self.dice
        width, sill = (wall.length - 0.2) * dice(0.7, 0.999), dice.pick((0.06, 0.1, dice(0.3, 0.9)))
        top = self.site.height - dice(0.04, 0.3)
        return width > 1 and self._add_with_view(
            wall, self._fit(wall, "window", "glass_wall", width, sill, top)
        )

    def _balcony_door(self, wall: WallSite) -> bool:
        width = self.dice(0.85, 2.6)
        hole = self._fit(wall, "door", "balcony", width, 0, self._door_height)
        if hole is None or not self._add_with_view(wall, hole):
            return False
        sliding = 0.6 * (width > 1.3) + (width > 1.9)
        hole.door = choose_door(self.dice, self.site.walls, wall, hole, False, sliding)
        return True
