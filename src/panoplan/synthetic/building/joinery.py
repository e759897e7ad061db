"""What fills a hole: frames, doors, glazing bars, blinds and curtains."""

from math import cos, hypot, pi, sin

from panoplan.synthetic.building.doors import glaze, hang_door
from panoplan.synthetic.furnishing.site import Hole, Point, Site, WallSite
from panoplan.synthetic.furnishing.style import dim
from panoplan.synthetic.render.scene import SHADOWLESS, SHELL, Colour, Spot


class Joinery:
    """Fits out all the holes of one room in a matching way."""

    def __init__(
        self, site: Site, daylight: Colour, furnished: bool, camera: Point | None = None
    ) -> None:
        """Curtains leave a gap that shows from `camera`, if there is only one."""
        self.site, self.dice, self.style = site, site.dice, site.style
        self.daylight, self.camera = daylight, camera
        dice, style = self.dice, self.style
        dressed = style.kind in ("living", "dining", "bedroom", "office")
        hangings = {"curtains": 65 * dressed, "blind": 20, "none": 25 if furnished else 250}
        self.hanging = dice.weighted(hangings)
        self.cloth, self.sheer = style.drape(dice(0, 0.4) * daylight[1]), dice.chance(0.35)
        bare = 20 if style.modern else 5
        self.pelmet = dice.weighted(
            {self.cloth: 2.5, style.trim: 1.5, style.ceiling: 1.5, -1: bare}
        )
        self.full_length, self.from_ceiling = dice.chance(0.8), dice.chance(0.55)
        self.sunny = daylight[1] > 0.9 and dice.chance(0.3)

    def fit_all(self) -> None:
        for wall in self.site.walls:
            for hole in wall.holes:
                self._fit(wall, hole)

    def _fit(self, wall: WallSite, hole: Hole) -> None:
        at, width, self.thickness = wall.middle_of(hole), hole.width, wall.thickness
        clear_from = max(hole.bottom, 1.06) if hole.kind == "window" else 0
        size = width + 0.15, (0.3 if hole.kind == "window" and self.site.area < 8 else 0.72)
        self.site.take(at.at(0, 0, clear_from), *size, hole.top + 0.1 - clear_from)
        if hole.kind == "window" or hole.design == "balcony":
            self._window(at, wall, hole)
        elif hole.design == "arch":
            self._arch(at, width, hole.top)
        elif hole.design == "garage":
            ribs = self.style.textured("slats", self.style.off_white(), self.dice(2, 8))
            for y, zone in ((0.02, at.zone), (0.0, hole.behind or at.zone)):
                at.in_zone(zone).box(
                    0, y - wall.thickness, 0, width, 0.02, hole.top, ribs, role=SHELL
                )
        elif hole.design != "plain":
            self._casing(at, width, 0, hole.top)
        if hole.door:
            hang_door(self.site, wall, hole, hole.door)
            if hole.door.inward and self.dice.chance(0.4):
                strip = self.dice.pick((self.style.metal, self.style.wood))
                at.box(0, -wall.thickness, 0, width, 0.05, 0.006, strip, role=SHADOWLESS)

    def _casing(self, at: Spot, width: float, bottom: float, top: float) -> None:
        """Architraves that also line the reveal."""
        wide, trim = self.style.casing, self.style.trim
        y, depth = 0.0125 - self.thickness / 2, self.thickness + 0.025
        for side in (-1, 1):
            at.box(
                side * (width / 2 + wide / 2 - 0.004), y, bottom, wide, depth, top - bottom, trim
            )
        at.box(0, y, top - 0.004, width + 2 * wide, depth, wide, trim)

    def _arch(self, at: Spot, width: float, top: float) -> None:
        radius, slices = min(width / 2, 0.6), 14
        for index in range(slices):
            angle, step = (index + 0.5) / slices * pi / 2, radius * pi / 2 / slices
            # Each block's inner face is tangent to the curve.
            x, z = (
                width / 2 - radius + (radius + 0.2) * cos(angle),
                top - radius + (radius + 0.2) * sin(angle),
            )
            for side in (-1, 1):
                block = at.at(side * x, -self.thickness / 2, z, side * pi / 2)
                block.box(
                    0,
                    0,
                    -0.2,
                    self.thickness - 0.001,
                    step * 1.6,
                    0.4,
                    self.style.wall,
                    pi / 2 - angle,
                )

    def _window(self, at: Spot, wall: WallSite, hole: Hole) -> None:
        dice, style = self.dice, self.style
        width, height = hole.width, hole.top - hole.bottom
        if hole.kind == "window":
            glass, stile = at.at(0, 0.03 - self.thickness, hole.bottom), 0.035 + style.casing / 2
            glaze(glass, width, stile, height, stile, style.sash, style.pane)
            sill = width + 0.08, self.thickness + 0.04, 0.034
            at.box(0, 0.02 - self.thickness / 2, hole.bottom - 0.03, *sill, style.trim)
        if hole.design != "glass_wall" and style.casing > 0.07:
            self._casing(at, width, hole.bottom, hole.top)
        power = dim(self.daylight, min(width * height, 5) * dice(0.7, 1.4))
        at.at(0, 0.3).light(
            hole.bottom + height * 0.55, power, radius=0.9, all_round=0.12, aim=(0, 0.95, -0.3),
            beam_cosine=-0.15,
        )  # fmt: skip
        if self.hanging == "curtains":
            self._curtains(at, wall, hole)
        elif self.hanging == "blind" and hole.kind == "window":
            drop = height * dice.pick((0.2, 0.4, 0.6, 0.85))
            family, glow = dice.pick(("slats", "cloth")), self.daylight[1] * dice(0.4, 1.6)
            blind = style.textured(
                family, dice.pick((style.off_white, style.beige))(), 0.9, glow=glow
            )
            at.box(0, -0.02, hole.top - drop, width, 0.02, drop, blind)
        if self.sunny:
            self.sunny = False
            middle, reach = at.at(0, 0, hole.bottom + height / 2), 0.55 * hypot(width, height)
            middle.sunlight(dice(1, 6), dice(-0.8, 0.8), dice(0.4, 0.9), reach)

    def _curtains(self, at: Spot, wall: WallSite, hole: Hole) -> None:
        dice, site, width = self.dice, self.site, hole.end - hole.start
        along, away = at.offset_of(*self.camera) if self.camera else (0, 1)
        # Seen from the side, curtains hide this much of the gap between them.
        screened = 0.25 * abs(along) / max(abs(away), 0.01)
        if screened > width - 0.15:
            return
        middle, ceiling = (hole.start + hole.end) / 2, site.headroom(at.at(0, 0.1))
        top = ceiling - 0.01 if self.from_ceiling else min(hole.top + dice(0.1, 0.3), ceiling)
        bottom = 0.02 if self.full_length else max(hole.bottom - 0.15, 0.02)
        reach = dice(0.2, 0.55) if dice.chance(0.7) else 1.6
        left = max(
            [0.0, hole.start - reach] + [h.end + 0.1 for h in wall.holes if h.end <= hole.start]
        )
        right = min(
            [wall.length, hole.end + reach]
            + [h.start - 0.1 for h in wall.holes if h.start >= hole.end]
        )
        left, right = left - middle, right - middle
        centre, span = (left + right) / 2, right - left
        site.take(at.at(centre, 0, 1.06), span, 0.25, top - 1.06)
        drawn = width * dice(0.0, 0.38 if hole.kind == "window" and dice.chance(0.3) else 0.22)
        drawn = min(drawn, (width - 0.15 - screened) / 2)
        for start, end in ((left, drawn - width / 2), (width / 2 - drawn, right)):
            count = max(round((end - start) / 0.22), 1)
            for index in range(count):
                x, hem = start + (index + 0.5) * (end - start) / count, bottom + dice(0, 0.03)
                at.cushion(
                    x,
                    dice(0.11, 0.15),
                    hem,
                    (end - start) / count + 0.03,
                    0.1,
                    top - hem,
                    self.cloth,
                    0.045,
                )
        if self.sheer and hole.kind == "window":
            self._sheer(at, hole, bottom, top)
        if self.pelmet >= 0:
            drop = dice(0.12, 0.32)
            at.box(centre, 0.115, top - drop, span, 0.23, drop + 0.01, self.pelmet)
            swags = round(span / 0.7) if self.pelmet == self.cloth and dice.chance(0.5) else 0
            for index in range(swags):
                x = left + (index + 0.5) * span / swags
                at.ball(
                    x, 0.21, top - drop - 0.18, span / swags * 1.1, 0.12, drop + 0.18, self.cloth
                )
        else:
            at.box(centre, 0.12, top - 0.04, span, 0.03, 0.03, self.style.metal)

    def _sheer(self, at: Spot, hole: Hole, bottom: float, top: float) -> None:
        """A net curtain, glowing where the glass is behind it."""
        dice, width = self.dice, hole.end - hole.start
        glow = 0.3 + self.daylight[1] * dice(0.9, 2.5)
        net = self.style.textured(
            "folds", (0.8, 0.82, 0.85), 1.2, (0.8, 0.82, 0.85), glow=glow * 0.15
        )
        lit = self.style.textured("folds", (0.8, 0.82, 0.85), 1.2, (0.8, 0.82, 0.85), glow=glow)
        at.box(0, 0.09, bottom, width, 0.004, top - bottom, net)
        across = max(round(width / self.style.pane[0]), 1)
        for index in range(across):
            x, each = (index + 0.5 - across / 2) * width / across, width / across - 0.05
            at.box(x, 0.094, hole.bottom, each, 0.004, hole.top - hole.bottom, lit)
