"""One room's palette, and the materials made from it."""

from colorsys import hsv_to_rgb
from math import pi

from panoplan.synthetic.dice import Dice
from panoplan.synthetic.render.scene import FITTED, Colour, Scene
from panoplan.synthetic.render.textures import texture_bank

WHITE: Colour = (1.0, 1.0, 1.0)


def hsv(hue: float, saturation: float, value: float) -> Colour:
    """The linear colour for a hue in degrees, and a saturation and value as a screen shows them."""
    red, green, blue = hsv_to_rgb(hue / 360 % 1, saturation, value)
    return red**2.2, green**2.2, blue**2.2


def dim(colour: Colour, factor: float) -> Colour:
    return colour[0] * factor, colour[1] * factor, colour[2] * factor


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


def warm_light(warmth: float) -> Colour:
    """0 is neutral, 1 a filament lamp, and below 0 bluish."""
    return 1 + 0.3 * warmth, 1.0 - 0.06 * warmth, 1 - 0.5 * warmth


class Style:
    """Materials shared across a room are attributes; the methods each make a new one."""

    def __init__(self, scene: Scene, dice: Dice, kind: str) -> None:
        self.scene, self.dice, self.kind = scene, dice, kind
        self.hue = dice.pick((0, 10, 25, 35, 45, 50, 80, 130, 190, 210, 220, 345)) + dice.spread(15)
        self.timber = self.wood_colour()
        self.wall_colour = self.paint_colour()
        self.lamp_colour = warm_light(dice.pick((dice(-0.1, 0.4), dice(0.3, 1.0))))
        self.lamps_on, self.lamp_power = dice.chance(0.8), dice.scale(0.7, 3)
        self.white = scene.material(hsv(45, dice(0, 0.08), dice(0.88, 0.96)), gloss=0.2)
        self.dark = scene.material(hsv(30, dice(0, 0.3), dice(0.08, 0.2)), gloss=0.3)
        self.metal = scene.material(hsv(42, dice.pick((0, 0.55)), dice(0.3, 0.7)), gloss=1.0)
        self.cabinet_colour = self.timber if dice.chance(0.72) else self.lacquer_colour()
        self.wood = self.grained(self.cabinet_colour)
        self.front = self.grained(self.cabinet_colour, "panel", FITTED)
        self.trim_colour = dice.pick((self.timber, self.off_white(), self.off_white()))
        self.trim = self.grained(self.trim_colour)
        self.upholstery, self.accent = self.fabric(), self.fabric()
        self.linen = self.textured("cloth", self.off_white(), 0.9)
        self.shade = scene.material(
            mix(self.lamp_colour, warm_light(1), 0.5) if self.lamps_on else self.off_white(),
            glow=dice.scale(1.2, 6) * self.lamps_on,
        )
        self.bulb = scene.material(self.lamp_colour, glow=12 * self.lamps_on)
        self.wall, self.ceiling, self.floor = self.wall_finish(), self._ceiling(), self._floor()

    def off_white(self) -> Colour:
        return hsv(self.dice(30, 55), self.dice(0, 0.11), self.dice(0.86, 0.95))

    def beige(self) -> Colour:
        return hsv(self.dice(25, 48), self.dice(0.1, 0.36), self.dice(0.62, 0.92))

    def grey(self) -> Colour:
        return hsv(self.dice.pick((35, 215)), self.dice(0, 0.1), self.dice(0.3, 0.8))

    def wood_colour(self) -> Colour:
        light = self.dice(0, 1)
        saturation = self.dice(0.45, 0.8) - 0.2 * light**3
        return hsv(13 + 21 * light + self.dice.spread(6), saturation, 0.22 + 0.58 * light)

    def lacquer_colour(self) -> Colour:
        return self.dice.pick((self.off_white(),) * 3 + (hsv(20, 0.2, 0.15), self.grey()))

    def strong_colour(self) -> Colour:
        dice = self.dice
        hue = self.hue + dice.spread(20) if dice.chance(0.7) else dice(-40, 240)
        return hsv(hue, dice(0.2, 0.8), dice(0.22, 0.72))

    def paint_colour(self) -> Colour:
        dice = self.dice
        pastel = hsv(self.hue + dice.spread(30), dice(0.08, 0.35), dice(0.7, 0.92))
        loud = hsv(self.hue, dice(0.35, 0.7), dice(0.45, 0.88))
        return dice.weighted(
            {self.off_white(): 50, self.beige(): 22, pastel: 16, loud: 8, self.grey(): 4}
        )

    def any_colour(self) -> Colour:
        choices = self.off_white, self.beige, self.grey, self.wood_colour, *[self.strong_colour] * 3
        return self.dice.pick(choices)()

    def textured(
        self,
        family: str,
        colour: Colour,
        size: float,
        second: Colour | None = None,
        third: Colour | None = None,
        **finish: float,
    ) -> int:
        texture = self.dice.pick(texture_bank().families[family])
        return self.scene.material(
            colour, texture, size, second or dim(colour, 0.85), third, **finish
        )

    def plain(self) -> int:
        return self.scene.material(self.any_colour(), gloss=0.3)

    def grained(self, colour: Colour, family: str = "wood", size: float = 0.9) -> int:
        contrast = 0.95 if colour[2] > 0.6 * colour[0] else 0.55
        gloss = self.dice(0.1, 0.7)
        return self.textured(family, dim(colour, 1.1), size, dim(colour, contrast), gloss=gloss)

    def fabric(self) -> int:
        dice, colour = self.dice, self.any_colour()
        family = dice.weighted({"cloth": 6, "pattern": 3, "stripes": 1.2})
        if family == "cloth":
            return self.textured(family, colour, dice(0.6, 1.2), gloss=dice.pick((0, 0, 0.3)))
        second = mix(colour, self.any_colour(), dice(0.4, 1))
        return self.textured(family, colour, dice(0.5, 1.3), second, self.any_colour())

    def drape(self, glow: float) -> int:
        colour = self.any_colour()
        second = self.dice.pick((colour, colour, self.any_colour()))
        return self.textured("folds", colour, self.dice(1.3, 2.2), second, glow=glow)

    def picture(self, glow: float = 0.0) -> int:
        colours = self.any_colour(), self.any_colour(), self.strong_colour()
        return self.textured("art", colours[0], FITTED, *colours[1:], gloss=0.4, glow=glow)

    def mirror(self) -> int:
        return self.scene.material((0.1, 0.12, 0.12), mirror=self.dice(0.7, 0.92))

    def tiling(self, size: float, turn: float = 0.0) -> int:
        dice = self.dice
        colour = dice.pick((self.off_white, self.beige, self.beige, self.grey, self.any_colour))()
        grout = dim(mix(colour, (0.5, 0.48, 0.44), dice(0, 0.7)), dice(0.35, 1.1))
        second = dim(colour, dice(0.6, 0.92))
        return self.textured("tiles", colour, size, second, grout, gloss=dice(0.2, 1), turn=turn)

    def wall_finish(self, feature: bool = False) -> int:
        dice = self.dice
        colour = dice.pick((self.paint_colour, self.any_colour))() if feature else self.wall_colour
        family = dice.weighted({
            "plaster": 14 if feature else 76, "wallpaper": 7, "stripes": 4, "planks": 4,
            "bricks": 2, "stones": 2, "tiles": 170 if self.kind == "bathroom" else 0.5,
        })  # fmt: skip
        if family == "plaster":
            return self.textured(family, colour, 3, dim(colour, dice(0.9, 1)), gloss=dice(0, 0.1))
        if family == "planks":
            colour = dice.pick((self.timber, self.wood_colour(), colour))
            turn = dice.pick((0, pi / 2))
            return self.textured(family, colour, dice(2, 3.5), dim(colour, 0.65), turn=turn)
        if family == "tiles":
            return self.tiling(dice(0.6, 1.8))
        if family in ("bricks", "stones"):
            colour = dice.pick((hsv(16, 0.55, 0.6), self.beige(), self.beige(), self.off_white()))
            size = 1.0 if family == "bricks" else dice(1.2, 2.2)
            return self.textured(family, colour, size, dim(colour, 0.55), dim(self.beige(), 0.7))
        second = mix(colour, self.any_colour(), dice(0.1, 0.55))
        return self.textured(family, colour, dice(0.6, 1.5), second, mix(second, self.beige(), 0.4))

    def _ceiling(self) -> int:
        dice = self.dice
        colour = mix(self.off_white(), self.wall_colour, dice.pick((0, 0, 0.3, 1)))
        grid = {"office": 90, "hall": 25, "corridor": 20}.get(self.kind, 2)
        family = dice.weighted({"plaster": 88, "planks": 8, "wallpaper": 1.5, "tiles": grid})
        if family == "planks":
            colour = dice.pick((self.timber, self.wood_colour(), colour))
            return self.textured(family, colour, dice(2, 3.5), dim(colour, 0.7))
        second = dim(colour, 0.75 if family == "wallpaper" else dice(0.92, 1))
        return self.textured(family, colour, 2.4, second, dim(colour, 0.55))

    def _floor(self) -> int:
        dice = self.dice
        family = dice.weighted({
            "planks": 28, "parquet": 7, "marble": 6, "chequer": 1.5, "stones": 1.5, "plaster": 4,
            "tiles": 200 if self.kind in ("bathroom", "kitchen") else 20, "wallpaper": 8,
            "pile": 45 if self.kind in ("bedroom", "office") else 20,
        })  # fmt: skip
        self.carpeted = family in ("pile", "wallpaper")
        turn, gloss = dice.pick((0, 0, pi / 2, pi / 4)), dice(0.2, 1.2)
        if family in ("planks", "parquet"):
            colour = mix(self.wood_colour(), self.beige(), dice.pick((0, 0, 0.2, 0.5)))
            turn = dice.pick((0, pi / 2)) if family == "planks" else turn
            second = dim(colour, dice(0.45, 0.8))
            return self.textured(family, colour, dice(1.3, 2.6), second, gloss=gloss, turn=turn)
        if family == "tiles":
            return self.tiling(dice(1.0, 2.6), turn)
        if self.carpeted:
            colour = dim(dice.pick((self.beige, self.beige, self.grey, self.strong_colour))(), 0.7)
            if family == "pile":
                return self.textured(family, colour, dice(1, 2.5))
            second = mix(colour, self.any_colour(), dice(0.15, 0.7))
            return self.textured(family, colour, dice(0.7, 2), second, dim(self.beige(), 0.5))
        colour = dice.pick((self.off_white, self.beige, self.grey))()
        second = dim(self.any_colour(), 0.5) if family == "chequer" else dim(colour, 0.7)
        return self.textured(family, colour, dice(1.2, 2.4), second, second, gloss=gloss, turn=turn)
