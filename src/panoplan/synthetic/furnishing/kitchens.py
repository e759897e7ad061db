"""Fitted kitchens: runs of units along the walls, their appliances, and islands."""

from math import pi

from panoplan.synthetic.furnishing import ornaments
from panoplan.synthetic.furnishing.cabinets import build_in, carcass
from panoplan.synthetic.furnishing.furniture import legs
from panoplan.synthetic.furnishing.site import Site, WallSite
from panoplan.synthetic.furnishing.style import dim
from panoplan.synthetic.render.scene import Spot

_DEPTH, _WORKTOP, _UNIT = 0.6, 0.9, 0.6
_WALL_DEPTH = 0.34
_GANGWAY = 0.85


class Units:
    """A matching set of fitted units."""

    def __init__(self, site: Site) -> None:
        self.site, self.dice, self.style = site, site.dice, site.style
        dice, style = self.dice, self.style
        colour = dice.weighted({
            style.cabinet_colour: 3, style.off_white(): 4, style.timber: 2, style.grey(): 1.5,
            dim(style.strong_colour(), 0.4): 1,
        })  # fmt: skip
        self.body, self.front = style.grained(colour), style.cupboard_front(colour)
        self.plinth = dice.pick((self.body, self.body, style.dark, style.metal))
        stone = dice.pick((style.off_white(), dim(style.grey(), 0.2), style.beige(), style.timber))
        self.worktop = style.textured(dice.pick(("marble", "pile", "wood")), stone, 1, gloss=0.8)
        self.splashback = dice.pick((self.worktop, style.tiling(dice(0.4, 0.9)), style.wall))
        steel = site.scene.material((0.35, 0.35, 0.36), gloss=1.0)
        self.appliance = dice.pick((steel, steel, style.white, style.dark))
        self.wall_bottom, self.wall_height = dice(1.37, 1.5), dice.pick((0.7, 0.75, 0.9, 1.3))

    def counter(self, at: Spot, width: float, depth: float, height: float = _WORKTOP) -> Spot:
        """Returns the middle of its top."""
        kick, thick = self.dice(0.09, 0.15), self.dice(0.02, 0.045)
        at.box(0, depth / 2 - 0.03, 0, width, depth - 0.06, kick, self.plinth)
        size, rows = (width, depth, height - kick - thick), self.dice.pick((1, 1, 1, 3))
        carcass(self.site, at.at(0, 0, kick), size, rows, self.front, 0.55, self.body)
        at.box(
            0, depth / 2 + 0.005, height - thick, width + 0.01, depth + 0.03, thick, self.worktop
        )
        return at.at(0, depth / 2, height)

    def run(self, wall: WallSite, start: float, end: float, jobs: list[str]) -> None:
        """Units from `start` to `end`, with as many of the `jobs` as fit, which it removes."""
        site, dice = self.site, self.dice
        whole = wall.spot.at((start + end) / 2, 0.005)
        site.note_fixture("kitchen_units", whole, end - start, _DEPTH)
        for job in ("fridge", "oven"):
            at_start = start > 0.05 or (end > wall.length - 0.05 and dice.chance(0.5))
            at = wall.spot.at(start + _UNIT / 2 if at_start else end - _UNIT / 2, 0.005)
            if job in jobs and end - start > 2.2 and site.is_free(at, _UNIT, _DEPTH, 2.1):
                jobs.remove(job)
                self._tall_unit(at, job)
                start, end = (start + _UNIT, end) if at_start else (start, end - _UNIT)
        at, width = wall.spot.at((start + end) / 2, 0.005), end - start
        top = self.counter(at, width, _DEPTH)
        site.take(at, width, _DEPTH, _WORKTOP)
        count = max(int(width / _UNIT), 1)
        for index in range(count):
            bay = at.at((index + 0.5 - count / 2) * width / count, 0)
            busy = (index % 2 or count == 1) and jobs and jobs[0] in ("sink", "hob")
            job = jobs.pop(0) if busy else ""
            if job == "sink":
                self._sink(bay.at(0, _DEPTH / 2, _WORKTOP))
            elif job == "hob":
                self._cooker(bay)
            elif dice.chance(0.15):
                bay.box(0, _DEPTH, 0.11, 0.58, 0.03, 0.73, self.appliance)
            self._wall_unit(bay, width / count, job == "hob")
        ornaments.clutter(site, top.at(0, -0.1), width, 0.3, dice.pick((0, int(width * 2))), 0.34)
        site.take(whole.at(0, _DEPTH), end - start, _GANGWAY, 2)

    def _tall_unit(self, at: Spot, job: str) -> None:
        site, style = self.site, self.style
        height = min(self.wall_bottom + self.wall_height, site.headroom(at) - 0.12)
        site.take(at, _UNIT, _DEPTH, height)
        if job == "fridge" and self.dice.chance(0.6):
            height, split = self.dice(1.6, 1.95), self.dice.pick((0.7, 1.25))
            at.cushion(0, 0.34, 0.03, _UNIT - 0.02, 0.64, split - 0.03, self.appliance, 0.025)
            at.cushion(0, 0.34, split, _UNIT - 0.02, 0.64, height - split, self.appliance, 0.025)
            at.box(0.24, 0.68, split - 0.3, 0.02, 0.03, 0.6, style.metal)
            return
        at.box(0, _DEPTH / 2 - 0.03, 0, _UNIT, _DEPTH - 0.06, 0.12, self.plinth)
        size = _UNIT, _DEPTH, height - 0.12
        carcass(site, at.at(0, 0, 0.12), size, 2, self.front, _UNIT, self.body)
        if job == "oven":
            self._oven(at.at(0, _DEPTH, 0.85))

    def bank(self, wall: WallSite) -> None:
        """Tall units from wall to wall and up to the ceiling, with the oven and the fridge."""
        build_in(self.site, wall, self.body, self.front)
        side = self.dice.sign()
        at = wall.spot.at(wall.length / 2 + side * 0.3, 0.02)
        for level in range(self.dice.count(1, 2)):
            self._oven(at.at(0, 0, 0.6 + 0.6 * level))
        if wall.length > 2 and self.dice.chance(0.5):
            at.cushion(-side * 0.8, 0.02, 0.05, 0.9, 0.08, 1.8, self.appliance, 0.015)
            at.box(-side * 0.8, 0.08, 0.7, 0.06, 0.03, 0.8, self.style.metal)

    def _oven(self, at: Spot) -> None:
        at.box(0, 0.01, 0, 0.58, 0.03, 0.6, self.appliance)
        at.box(0, 0.026, 0.07, 0.48, 0.004, 0.35, self.style.dark)
        at.box(0, 0.05, 0.45, 0.48, 0.02, 0.02, self.style.metal)

    def _cooker(self, at: Spot) -> None:
        at.box(
            0,
            _DEPTH / 2,
            _WORKTOP,
            0.58,
            0.5,
            0.008,
            self.dice.pick((self.style.dark, self.appliance)),
        )
        for x in (-0.14, 0.14):
            for y in (0.18, 0.42):
                at.cone(x, y, _WORKTOP, 0.17, 0.02, self.style.dark)
        if self.dice.chance(0.7):
            self._oven(at.at(0, _DEPTH, 0.22))

    def _sink(self, at: Spot) -> None:
        metal = self.style.metal
        at.box(0, 0, 0, 0.62, 0.46, 0.004, metal)
        at.box(0, 0.02, 0, 0.5, 0.34, 0.006, self.site.scene.material((0.08, 0.08, 0.085), gloss=1))
        at.cone(0, -0.2, 0, 0.03, 0.3, metal)
        at.box(0, -0.12, 0.28, 0.025, 0.18, 0.025, metal)

    def _wall_unit(self, at: Spot, width: float, hood: bool) -> None:
        site, unit = self.site, at.at(0, 0, self.wall_bottom)
        tall = min(self.wall_height, site.headroom(unit) - 0.01)
        if tall < 0.3 or not site.is_free(unit, width, _WALL_DEPTH, tall):
            return
        site.take(at, width, _WALL_DEPTH, self.wall_bottom + tall)
        at.box(0, 0.002, _WORKTOP, width, 0.012, self.wall_bottom - _WORKTOP + 0.2, self.splashback)
        if hood and self.dice.chance(0.6):
            unit.box(0, 0.24, 0.15, width, 0.48, 0.07, self.appliance)
            unit.box(0, 0.13, 0.2, 0.26, 0.26, site.headroom(unit) - 0.2, self.appliance)
        else:
            carcass(site, unit, (width, _WALL_DEPTH, tall), 1, self.front, 0.5, self.body)

    def island(self, at: Spot, width: float) -> None:
        """Its doors face +y, and stools stand behind it."""
        site, depth = self.site, self.dice(0.65, 1.0)
        if not site.is_free(at.at(0, -0.8), width + 0.3, depth + 0.8, _WORKTOP):
            return
        site.take(at.at(0, -0.5), width, depth + 0.5, 2)
        site.note_fixture("kitchen_units", at, width, depth)
        top = self.counter(at, width, depth)
        if self.dice.chance(0.4):
            self._sink(top)
        ornaments.clutter(site, top, width, depth, self.dice.count(0, 3), 0.3)
        for x in self.dice.pick(((), (-0.3 * width, 0, 0.3 * width))):
            legs(at.at(x, -0.27), 0.3, 0.3, 0.68, 0.03, self.style.metal)
            at.cone(x, -0.27, 0.66, 0.37, 0.06, self.style.accent)


def fit_kitchen(site: Site) -> None:
    """One run, an L, a galley or a U; in a big room, with an island."""
    dice, units = site.dice, Units(site)
    for wall in site.walls:
        if wall.cupboards and wall.length > 1.2:
            units.bank(wall)
    stretches = [(wall, *site.free_stretch(wall, _DEPTH, _WORKTOP + 0.05)) for wall in site.walls]
    wall, start, end = max(stretches, key=lambda s: min(s[2] - s[1], 3.2) * dice(0.7, 1))
    if end - start < 1.0:
        return
    index, longest = site.walls.index(wall), dice(3.0, 4.8)
    from_start = start < 0.05 if (start < 0.05) != (end > wall.length - 0.05) else dice.chance(0.5)
    if end - start > longest + 0.6:
        start, end = (start, start + longest) if from_start else (end - longest, end)
    wings: list[tuple[WallSite, float, float]] = []
    for step, cornered in ((-1, start < 0.05), (1, end > wall.length - 0.05)):
        other, low, high = stretches[(index + step) % len(stretches)]
        square = abs((step * (other.spot.angle - wall.spot.angle)) % (2 * pi) - pi / 2) < 0.01
        reach = min(high - low, dice(1.6, 3.4))
        joins = low < 0.05 if step > 0 else high > other.length - 0.05
        fits = reach > 1.3 and end - start > 1.6 + 0.6 * len(wings)
        if cornered and square and joins and fits and dice.chance(0.7):
            span = (_DEPTH, reach) if step > 0 else (other.length - reach, other.length - _DEPTH)
            wings.append((other, *span))
    jobs = [*dice.pick((("sink", "hob"), ("hob", "sink"))), "fridge", *["oven"] * dice.count(0, 1)]
    for each in ((wall, start, end), *wings):
        units.run(*each, jobs)
    if dice.chance(0.65):
        width = min(dice(1.2, 2.6), end - start)
        units.island(wall.spot.at((start + end) / 2 + dice.spread(0.4), 2.6, 0, pi), width)
