"""A room's or a home's palette, and the materials made from it."""

from colorsys import hsv_to_rgb
from copy import copy
from math import pi

from panoplan.synthetic.dice import Dice
from panoplan.synthetic.render.scene import FITTED, Colour, Scene
from panoplan.synthetic.render.surfaces import TEXTURE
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

    def __init__(self, scene: Scene, dice: Dice, kind: str, modern: float = 0.3) -> None:
        """`modern` is the chance of the white walls, pale floors and flat fronts of today."""
        self.scene, self.dice, self.kind = scene, dice, kind
        self.modern = dice.chance(modern)
        self.hue = dice.pick((0, 10, 25, 35, 45, 50, 80, 130, 190, 210, 220, 345)) + dice.spread(15)
        self.timber = self.wood_colour()
        self.wall_colour = self.paint_colour()
        self.lamp_colour = warm_light(dice.pick((dice(-0.1, 0.3), dice(0.1, 0.5), dice(0.3, 1.0))))
        self.lamp_power = dice.scale(0.7, 3)
        self.white = scene.material(hsv(45, dice(0, 0.05), dice(0.88, 0.96)), gloss=0.2)
        self.dark = scene.material(hsv(30, dice(0, 0.3), dice(0.08, 0.2)), gloss=0.3)
        self.metal = scene.material(hsv(42, dice.pick((0, 0, 0.55)), dice(0.3, 0.7)), gloss=1.0)
        self.linen = self.textured("cloth", self.off_white(), 0.9)
        self._choose_joinery()
        self._choose_furniture()
        self.switch_lamps(dice.chance(0.8))
        self.wall, self.ceiling, self.floor = self.wall_finish(), self._ceiling(), self._floor()
        self._variety = dice.pick((0, 0, 0.15, 0.4, 0.9))
        self._floors = {"bathroom": self._floor("bathroom")}
        for other, chance in (("bedroom", 0.5), ("kitchen", 0.5), ("hall", 0.2)):
            if dice.chance(chance):
                self._floors[other] = self._floor(other)
        self._floors["utility"] = self._floors.get("kitchen", self.floor)

    def for_room(self, dice: Dice, kind: str) -> "Style":
        """This home's style in one of its rooms. In some homes all the bedrooms are alike."""
        style = copy(self)
        style.dice, style.kind = dice, kind
        style.floor = self._floors.get(kind, self.floor)
        if dice.chance(self._variety):
            style.hue, style.wall_colour = dice(0, 360), style.paint_colour()
        if style.wall_colour != self.wall_colour or kind in ("bathroom", "garage"):
            style.wall = style.wall_finish()
        if dice.chance(self._variety / 2) or kind == "garage":
            style.floor = style._floor()
        if dice.chance(self._variety + 0.4):
            style._choose_furniture()
        return style

    def _choose_joinery(self) -> None:
        dice = self.dice
        self.trim_colour = dice.weighted({
            self.off_white(): 6, self.timber: 0.6 if self.modern else 3,
            dim(self.grey(), 0.3): 0.5, dim(self.wall_colour, 1.01): 1.5,
        })  # fmt: skip
        self.trim = self.grained(self.trim_colour)
        colour = dice.weighted(
            {self.trim_colour: 7, self.wood_colour(): 2.5, self.any_colour(): 0.7}
        )
        panelled = dice.chance(0.35 if self.modern else 0.65)
        self.leaf = self.grained(colour, "door", FITTED) if panelled else self.grained(colour)
        self.casing = dice.scale(0.03, 0.12)
        self.sash = dice.pick((self.white, self.white, self.trim, self.dark))
        self.pane = dice(0.45, 1.2), dice.pick((0.35, 0.7, 1.1, 3, 3, 3))
        self.skirting = dice.weighted(
            {"board": 50, "moulded": 25, "floor": 9, "gap": 3, "none": 13}
        )
        self.skirting_seam = dice.chance(0.3)
        self.skirting_height = dice.scale(0.04, 0.24)

    def _choose_furniture(self) -> None:
        dice = self.dice
        wooden = dice.chance(0.4 if self.modern else 0.72)
        self.cabinet_colour = self.timber if wooden else self.lacquer_colour()
        self.wood = self.grained(self.cabinet_colour)
        self.front = self.cupboard_front(self.cabinet_colour)
        self.upholstery, self.accent = self.fabric(), self.fabric()

    def switch_lamps(self, on: bool) -> None:
        self.lamps_on = on
        self.shade = self.scene.material(
            mix(self.lamp_colour, warm_light(1), 0.3) if on else self.off_white(),
            glow=self.dice.scale(1.2, 6) * on,
        )
        self.bulb = self.scene.material(self.lamp_colour, glow=12 * on)

    @property
    def carpeted(self) -> bool:
        families, texture = texture_bank().families, self.scene.materials[self.floor][TEXTURE]
        return texture in families["pile"] or texture in families["wallpaper"]

    def cupboard_front(self, colour: Colour) -> int:
        flat = self.dice.chance(0.65 if self.modern else 0.15)
        return self.grained(colour) if flat else self.grained(colour, "panel", FITTED)

    def off_white(self) -> Colour:
        tint = self.dice(0, 0.05 if self.modern else 0.11)
        return hsv(self.dice(30, 55), tint, self.dice(0.86, 0.95))

    def beige(self) -> Colour:
        return hsv(self.dice(25, 48), self.dice(0.1, 0.36), self.dice(0.62, 0.92))

    def grey(self) -> Colour:
        return hsv(self.dice.pick((35, 215)), self.dice(0, 0.1), self.dice(0.3, 0.8))

    def wood_colour(self) -> Colour:
        light = self.dice(0, 1) ** (0.5 if self.modern else 1)
        saturation = (self.dice(0.45, 0.8) - 0.2 * light**3) * (
            self.dice(0.3, 1) if self.modern else 1
        )
        return hsv(15 + 19 * light + self.dice.spread(6), saturation, 0.22 + 0.6 * light)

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
        white = 260 if self.modern else 50
        return dice.weighted(
            {self.off_white(): white, self.beige(): 22, pastel: 16, loud: 8, self.grey(): 6}
        )

    def any_colour(self) -> Colour:
        choices = self.off_white, self.beige, self.grey, self.wood_colour, self.strong_colour
        likeliest = self.grey if self.modern else self.strong_colour
        return self.dice.pick((*choices, likeliest, likeliest))()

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
        contrast = 0.97 if colour[2] > 0.7 * colour[0] else 0.55
        gloss = self.dice(0.1, 0.7)
        return self.textured(family, dim(colour, 1.1), size, dim(colour, contrast), gloss=gloss)

    def fabric(self) -> int:
        dice, colour = self.dice, self.any_colour()
        family = dice.weighted({"cloth": 14 if self.modern else 6, "pattern": 3, "stripes": 1.2})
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
        # Each shows another part of its texture, so that no two pictures match.
        family, size = self.dice.pick(("art", "poster")), self.dice.scale(0.7, 2.2)
        turn = self.dice(0, 2 * pi)
        return self.textured(
            family, colours[0], size, *colours[1:], gloss=0.4, glow=glow, turn=turn
        )

    def mirror(self) -> int:
        return self.scene.material((0.1, 0.12, 0.12), mirror=self.dice(0.7, 0.92))

    def tiling(self, size: float, turn: float = 0.0) -> int:
        dice = self.dice
        usual = self.off_white if self.modern else self.beige
        colour = dice.pick((self.off_white, usual, self.beige, self.grey, self.any_colour))()
        grout = dim(mix(colour, (0.5, 0.48, 0.44), dice(0, 0.7)), dice(0.35, 1.1))
        second, wear = dim(colour, dice(0.65, 0.97)), dice(0, 0.35)
        return self.textured(
            "tiles", colour, size, second, grout, gloss=dice(0.2, 1), turn=turn, wear=wear
        )

    def wall_finish(self, feature: bool = False) -> int:
        dice = self.dice
        colour = dice.pick((self.paint_colour, self.any_colour))() if feature else self.wall_colour
        family = dice.weighted({
            "plaster": 14 if feature else 400 if self.modern else 76, "wallpaper": 7, "stripes": 4,
            "planks": 4, "bricks": 150 if self.kind == "garage" else 2, "stones": 2,
            "poster": 3 * feature,
            "tiles": (420 if self.modern else 120) if self.kind == "bathroom" else 0.5,
        })  # fmt: skip
        if family == "plaster":
            second, wear = (
                dim(colour, dice(0.92, 1)),
                dice.pick((0, dice(0.04, 0.2), dice(0.04, 0.2))),
            )
            return self.textured(family, colour, 3, second, gloss=dice(0, 0.2), wear=wear)
        if family == "planks":
            colour = dice.pick((self.timber, self.wood_colour(), colour))
            turn = dice.pick((0, pi / 2))
            return self.textured(family, colour, dice(2, 3.5), dim(colour, 0.65), turn=turn)
        if family == "poster":
            inks = self.strong_colour(), self.any_colour()
            return self.textured(family, self.wall_colour, dice(4, 12), *inks)
        if family == "tiles":
            return self.tiling(dice(0.6, 2.4))
        if family in ("bricks", "stones"):
            colour = dice.pick((hsv(16, 0.55, 0.6), self.beige(), self.beige(), self.off_white()))
            size = 1.0 if family == "bricks" else dice(1.2, 2.2)
            return self.textured(family, colour, size, dim(colour, 0.55), dim(self.beige(), 0.7))
        second = mix(colour, self.any_colour(), dice(0.1, 0.55))
        return self.textured(family, colour, dice(0.6, 1.5), second, mix(second, self.beige(), 0.4))

    def _ceiling(self) -> int:
        dice = self.dice
        colour = mix(self.off_white(), self.wall_colour, dice.pick((0, 0, 0.3, 1)))
        family = dice.weighted({
            "plaster": 400 if self.modern else 76, "stipple": 25, "planks": 8, "wallpaper": 1.5,
            "tiles": 90 if self.kind == "office" else 4,
        })  # fmt: skip
        if family == "planks":
            colour = dice.pick((self.timber, self.wood_colour(), colour))
            return self.textured(family, colour, dice(2, 3.5), dim(colour, 0.7))
        if family == "plaster":
            return self.scene.material(colour)
        second = dim(colour, 0.75 if family == "wallpaper" else dice(0.92, 1))
        return self.textured(family, colour, 2.4, second, dim(colour, 0.55))

    def _floor(self, kind: str = "") -> int:
        dice, kind = self.dice, kind or self.kind
        family = dice.weighted({
            "planks": 16, "boards": 30, "parquet": 7, "marble": 6, "chequer": 1.5, "stones": 1.5,
            "plaster": 2000 if kind == "garage" else 4, "wallpaper": 1 if self.modern else 6,
            "tiles": {"bathroom": 250, "kitchen": 100}.get(kind, 18),
            "pile": {"bedroom": 70, "office": 45, "bathroom": 0, "kitchen": 0}.get(kind, 20),
        })  # fmt: skip
        turn = dice.pick((0, 0, pi / 2, pi / 2, pi / 4))
        finish = {"gloss": dice(0.2, 1.2), "wear": dice(0.1, 0.6)}
        if family in ("planks", "boards", "parquet"):
            colour = mix(self.wood_colour(), self.beige(), dice.pick((0, 0, 0.2, 0.5)))
            turn = turn if family == "parquet" else dice.pick((0, pi / 2))
            second = dim(colour, dice(0.4, 0.8))
            return self.textured(family, colour, dice(1.3, 2.6), second, None, turn=turn, **finish)
        if family == "tiles":
            return self.tiling(dice(1.0, 3.2), turn)
        if family in ("pile", "wallpaper"):
            colours = self.beige, self.grey, self.grey, self.off_white, self.strong_colour
            colour = dim(dice.pick(colours)(), 0.7)
            if family == "pile":
                return self.textured(family, colour, dice(1, 2.5), wear=finish["wear"])
            second = mix(colour, self.any_colour(), dice(0.15, 0.7))
            return self.textured(family, colour, dice(0.7, 2), second, dim(self.beige(), 0.5))
        colour = dice.pick((self.off_white, self.beige, self.grey))()
        second = dim(self.any_colour(), 0.5) if family == "chequer" else dim(colour, 0.7)
        return self.textured(family, colour, dice(1.2, 2.4), second, second, turn=turn, **finish)
