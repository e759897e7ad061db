"""What fills a hole: frames, door leaves, glazing bars, blinds and curtains."""

from math import atan, cos, hypot, pi, sin

from panoplan.synthetic.furnishing.site import Hole, Site, WallSite
from panoplan.synthetic.furnishing.style import dim
from panoplan.synthetic.render.scene import FITTED, OUTSIDE, Colour, Light, Spot

_SUN_DISTANCE = 14.0


class Joinery:
    """Fits out all the holes of one room in a matching way."""

    def __init__(
        self,
        site: Site,
        thickness: float,
        daylight: Colour,
        furnished: bool,
        camera: tuple[float, float, float],
    ) -> None:
        self.site, self.dice, self.style = site, site.dice, site.style
        self.thickness, self.daylight, self.camera = thickness, daylight, camera
        dice, style = self.dice, self.style
        colour = dice.weighted(
            {style.trim_colour: 7, style.wood_colour(): 2, style.any_colour(): 1}
        )
        self.leaf = (
            style.grained(colour, "door", FITTED) if dice.chance(0.6) else style.grained(colour)
        )
        self.casing = dice(0.04, 0.11)
        self.sash = dice.pick((style.white, style.white, style.trim, style.dark))
        self.pane = dice(0.45, 1.2), dice.pick((0.35, 0.7, 1.1, 3, 3))
        hangings = {"curtains": 65, "blind": 15, "none": 20 if furnished else 250}
        self.hanging = dice.weighted(hangings) if style.kind != "bathroom" else "none"
        self.cloth, self.sheer = style.drape(dice(0, 0.4) * daylight[1]), dice.chance(0.45)
        self.pelmet = dice.weighted({self.cloth: 2.5, style.trim: 1.5, style.ceiling: 1.5, -1: 5})
        self.full_length, self.from_ceiling = dice.chance(0.8), dice.chance(0.55)

    def fit(self, wall: WallSite, hole: Hole) -> None:
        at, width = wall.spot.at((hole.start + hole.end) / 2, 0), hole.end - hole.start
        clear_from = max(hole.bottom, 1.06) if hole.kind == "window" else 0
        self.site.take(at.at(0, 0, clear_from), width + 0.2, 0.75, hole.top + 0.1 - clear_from)
        if hole.kind == "window" or hole.design == "balcony":
            self._window(at, wall, hole)
        elif hole.design == "arch":
            self._arch(at, width, hole.top)
        elif hole.design != "plain":
            self._casing(at, width, 0, hole.top)
            if hole.kind == "door" and hole.design != "doorway":
                self._leaves(at, width, hole)

    def _casing(self, at: Spot, width: float, bottom: float, top: float) -> None:
        """Architraves that also line the reveal."""
        wide, trim = self.casing, self.style.trim
        y, depth = -self.thickness / 2, self.thickness + 0.05
        for side in (-1, 1):
            at.box(
                side * (width / 2 + wide / 2 - 0.004), y, bottom, wide, depth, top - bottom, trim
            )
        at.box(0, y, top - 0.004, width + 2 * wide, depth, wide, trim)

    def _arch(self, at: Spot, width: float, top: float) -> None:
        radius, slices = min(width / 2, self.dice(0.3, 0.9)), 14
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
                    self.thickness - 0.004,
                    step * 1.6,
                    0.4,
                    self.style.wall,
                    pi / 2 - angle,
                )

    def _leaves(self, at: Spot, width: float, hole: Hole) -> None:
        dice = self.dice
        swing = {"ajar": dice(0.2, 0.8), "open": dice(1.2, 1.75)}.get(
            hole.design, 0.0
        ) * dice.sign()
        roomy = hypot(*at.offset_of(*self.camera[:2])) > 1.3
        if swing > 0 and roomy and self.site.is_free(at.at(0, 0.75), width, 0.2, 2):
            self.site.take(at, width + 0.3, 1.0, 2)
        else:
            swing = -abs(swing)
        inset = self.thickness - 0.03 if swing < 0 else dice.pick((0.01, self.thickness - 0.03))
        sides = (-1, 1) if width > 1.1 else (dice.sign(),)
        each = width / len(sides)
        for side in sides:
            hinge = at.at(side * width / 2, 0.0 if swing > 0 else -inset, 0, -side * swing)
            leaf = hinge.at(-side * each / 2, 0)
            if hole.design == "sliding":
                leaf = at.at(side * (width / 2 - each * dice(0.0, 0.4)), -self.thickness / 2)
            if hole.design == "glazed":
                self._bars(
                    leaf, each, dice.pick((0.15, 0.8)), hole.top, 0.1, self.style.trim, (0.3, 0.4)
                )
            else:
                leaf.box(0, 0, 0.008, each, 0.04, hole.top - 0.008, self.leaf)
            leaf.box(-side * (each / 2 - 0.11), 0, 1.0, 0.12, 0.14, 0.025, self.style.metal)
            leaf.box(-side * (each / 2 - 0.065), 0, 0.92, 0.04, 0.055, 0.17, self.style.metal)

    def _bars(
        self, at: Spot, width: float, foot: float, height: float, stile: float, material: int,
        pane: tuple[float, float],
    ) -> None:  # fmt: skip
        """A glazed frame, solid up to `foot`."""
        across, down = max(round(width / pane[0]), 1), max(round(height / pane[1]), 1)
        for index in range(across + 1):
            bar = stile if index in (0, across) or pane[0] > 0.6 else 0.03
            at.box((index / across - 0.5) * (width - stile), 0, 0, bar, 0.05, height, material)
        at.box(0, 0, 0, width, 0.048, foot, material)
        for index in range(1, down + 1):
            bar = stile if index == down else 0.03
            at.box(0, 0, foot + (height - foot) * index / down - bar, width, 0.046, bar, material)

    def _window(self, at: Spot, wall: WallSite, hole: Hole) -> None:
        dice, style = self.dice, self.style
        width, height = hole.end - hole.start, hole.top - hole.bottom
        glass, stile = at.at(0, 0.03 - self.thickness, hole.bottom), dice(0.04, 0.09)
        if hole.design == "balcony":
            self._bars(glass, width, 0.13, height, 0.09, self.sash, (dice(0.7, 1.2), self.pane[1]))
            glass.box(
                0.06 if width > 1.2 else width * 0.42, 0.04, 0.95, 0.025, 0.04, 0.18, style.metal
            )
            self._balcony(at.at(0, -self.thickness).in_zone(OUTSIDE), width)
        else:
            self._bars(glass, width, stile, height, stile, self.sash, self.pane)
            at.box(
                0,
                0.02 - self.thickness / 2,
                hole.bottom - 0.03,
                width + 0.08,
                self.thickness + 0.06,
                0.034,
                style.trim,
            )
        if hole.design != "glass_wall" and self.casing > 0.07:
            self._casing(at, width, hole.bottom, hole.top)
        # Daylight comes in, and bounces up again off the floor.
        power = min(width * height, 5) * dice(0.7, 1.4)
        at.light(
            0,
            0.3,
            hole.bottom + height * 0.55,
            dim(self.daylight, power),
            0.9,
            0.12,
            -at.sin * 0.95,
            at.cos * 0.95,
            -0.3,
            -0.15,
            1.0,
        )
        if self.hanging == "curtains":
            self._curtains(at, wall, hole)
        elif self.hanging == "blind":
            drop = height * dice.pick((0.2, 0.4, 0.6, 0.85 if hole.kind == "window" else 0.1))
            family, glow = dice.pick(("slats", "cloth")), self.daylight[1] * dice(0.4, 1.6)
            blind = style.textured(
                family, dice.pick((style.off_white, style.beige))(), 0.9, glow=glow
            )
            at.box(0, -0.02, hole.top - drop, width, 0.02, drop, blind)
        if self.site.scene.sun is None and self.daylight[1] > 0.9 and dice.chance(0.3):
            self._sun(at.at(0, 0, hole.bottom + height / 2), hypot(width, height) / 2)

    def _balcony(self, at: Spot, width: float) -> None:
        rail, depth = self.dice.pick((self.style.white, self.style.dark)), self.dice(0.9, 1.45)
        at.box(0, -depth / 2, -0.1, width + 0.8, depth, 0.101, self.style.tiling(1.3))
        self._bars(
            at.at(0, -depth),
            width + 0.8,
            self.dice.pick((0.1, 0.1, 0.8)),
            1.05,
            0.05,
            rail,
            (0.16, 1),
        )

    def _sun(self, at: Spot, radius: float) -> None:
        heading, height = at.angle + pi / 2 + self.dice(-0.8, 0.8), self.dice(0.4, 0.9)
        aim = cos(heading) * cos(height), sin(heading) * cos(height), -sin(height)
        x, y, z = (p - _SUN_DISTANCE * a for p, a in zip((at.x, at.y, at.z), aim, strict=True))
        colour = dim((1.0, 0.92, 0.76), self.dice(2, 9) * _SUN_DISTANCE**2)
        self.site.scene.sun = Light(
            x, y, z, *colour, 0.1, 0, *aim, cos(atan(1.1 * radius / _SUN_DISTANCE)), 1e4
        )

    def _curtains(self, at: Spot, wall: WallSite, hole: Hole) -> None:
        dice, site, width = self.dice, self.site, hole.end - hole.start
        along, away = at.offset_of(*self.camera[:2])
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
        dice, scene, width = self.dice, self.site.scene, hole.end - hole.start
        glow = 0.3 + self.daylight[1] * dice(0.9, 2.5)
        net = self.style.textured(
            "folds", (0.8, 0.82, 0.85), 1.2, (0.8, 0.82, 0.85), glow=glow * 0.15
        )
        lit = len(scene.materials)
        scene.materials.append((*scene.materials[net][:-2], glow, 0.0))
        at.box(0, 0.09, bottom, width, 0.004, top - bottom, net)
        across = max(round(width / self.pane[0]), 1)
        for index in range(across):
            x, each = (index + 0.5 - across / 2) * width / across, width / across - 0.05
            at.box(x, 0.094, hole.bottom, each, 0.004, hole.top - hole.bottom, lit)
