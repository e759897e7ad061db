"""Small things: lamps, plants, clutter, people, and what hangs on walls."""

from math import pi

from panoplan.synthetic.furnishing.site import Site, piece
from panoplan.synthetic.furnishing.style import dim, hsv
from panoplan.synthetic.render.scene import FITTED, SHADOWLESS, UP, Spot


def lampshade(site: Site, at: Spot, width: float, height: float, power: float) -> None:
    """A shade that throws light up and down."""
    style = site.style
    at.cone(0, 0, 0, width, height, style.shade, site.dice(0.45, 1), role=SHADOWLESS)
    if style.lamps_on and len(site.scene.lights) - site.first_light < 10:
        colour = dim(style.lamp_colour, power * style.lamp_power * site.dice(0.7, 1.3))
        at.light(
            height / 2,
            colour,
            radius=0.3,
            all_round=0.45,
            aim=UP,
            beam_cosine=0.5,
            sharpness=5,
            back_beam=0.8,
        )


def table_lamp(site: Site, at: Spot) -> None:
    dice, base = site.dice, site.style.plain()
    stem, girth = dice(0.22, 0.45), dice(0.05, 0.2)
    at.ball(0, 0, 0, girth, girth, stem + 0.03, base, role=SHADOWLESS)
    at.cone(0, 0, 0, 0.14, 0.03, base)
    lampshade(site, at.at(0, 0, stem), dice(0.26, 0.44), dice(0.18, 0.28), 0.5)


def foliage(site: Site, at: Spot, spread: float, height: float, leaves: int) -> None:
    dice, style = site.dice, site.style
    green = hsv(dice(75, 130), dice(0.45, 0.8), dice(0.25, 0.5))
    material = style.textured("leaves", green, 0.5, dim(green, 0.4), gloss=0.3)
    at.cone(0, 0, 0, 0.02, height * 0.7, style.dark)
    for _ in range(leaves):
        leaf = at.at(0, 0, dice(0, 0.8) * height, dice(0, 2 * pi))
        length = spread * dice(0.3, 0.7)
        leaf.ball(
            0, dice(0.1, 0.4) * spread, 0, length * 0.4, length, 0.04, material, dice(-0.6, 1.3)
        )


def clutter(
    site: Site, at: Spot, width: float, depth: float, count: int, limit: float = 0.45
) -> None:
    """Things on a surface that is centred on `at`, none taller than `limit`."""
    dice, style = site.dice, site.style
    for _ in range(count):
        here = at.at(dice(-0.4, 0.4) * width, dice(-0.3, 0.3) * depth, 0, dice.spread(0.7))
        tall, kind = dice(0.3, 1) * limit, dice.count(0, 5)
        if kind == 0:
            here.box(
                0, 0, 0, dice(0.12, 0.3), dice(0.1, 0.22), tall * dice(0.1, 0.6), style.plain()
            )
        elif kind == 1:
            here.box(0, 0, 0, tall * 0.6, 0.02, tall * 0.7, style.picture(), 0.2)
        elif kind == 2:
            here.cone(0, 0, 0, dice(0.05, 0.12), tall * 0.7, style.plain(), dice(0.3, 1))
        elif kind == 3:
            here.cone(0, 0, 0, dice(0.12, 0.3), 0.07, style.plain(), -0.5)
        else:
            here.ball(0, 0, 0, tall * 0.4, tall * 0.4, tall * 0.7, style.plain())
            if kind == 5 and limit > 0.35:
                foliage(site, here.at(0, 0, tall * 0.6), 0.3, 0.25, 7)


@piece((0.4, 0.5), (0.4, 0.5), (1.45, 1.85))
def floor_lamp(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    at = at.at(0, depth / 2)
    at.cone(0, 0, 0, 0.28, 0.03, site.style.metal)
    at.cone(0, 0, 0, 0.03, height - 0.25, site.style.metal, role=SHADOWLESS)
    lampshade(site, at.at(0, 0, height - 0.28), width, 0.28, 0.8)


@piece((0.5, 0.8), (0.5, 0.7), (0.8, 2.0))
def plant(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    pot = site.dice(0.25, 0.5)
    at.cone(0, depth / 2, 0, site.dice(0.25, 0.42), pot, site.style.plain(), -0.7)
    foliage(site, at.at(0, depth / 2, pot), width, height - pot, 30)


@piece((0.3, 0.7), (0.25, 0.5), (0.25, 0.7))
def floor_thing(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    """A bag, a box, a bin or an urn."""
    kind, style = site.dice.count(0, 3), site.style
    if kind == 0:
        at.cone(0, depth / 2, 0, depth, height, style.plain(), -0.75)
    elif kind == 1:
        at.ball(0, depth / 2, -0.03, depth, depth, height, style.plain())
    else:
        at.cushion(0, depth / 2, 0, width, depth, height, style.fabric(), site.dice(0.01, 0.12))


@piece((0.5, 0.6), (0.35, 0.4), (1.55, 1.88))
def person(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style, at = site.dice, site.style, at.at(0, depth / 2)
    skin = site.scene.material(hsv(22, dice(0.3, 0.55), dice(0.35, 0.9)))
    shirt, trousers = style.fabric(), style.textured("cloth", dim(style.any_colour(), 0.3), 0.5)
    for side in (-1, 1):
        at.cone(side * 0.09, 0, 0, 0.2, height * 0.52, trousers, -0.55)
        at.cushion(side * 0.09, 0.05, 0, 0.1, 0.26, 0.08, style.dark)
        at.cushion(
            side * 0.23, 0, height * 0.5, 0.09, 0.1, height * 0.32, shirt, 0.05, dice(0, 0.3)
        )
        at.ball(side * 0.23, 0.05, height * 0.44, 0.06, 0.08, 0.15, skin)
    at.cushion(0, 0, height * 0.48, 0.39, 0.24, height * 0.37, shirt, 0.11)
    at.ball(0, 0.01, height - 0.26, 0.16, 0.19, 0.25, skin)
    at.ball(0, -0.02, height - 0.19, 0.18, 0.2, 0.2, style.dark)


def framed(site: Site, at: Spot, width: float, height: float, content: int) -> None:
    dice, style = site.dice, site.style
    frame = dice.pick((style.wood, style.dark, style.metal, style.white, style.trim))
    border = dice(0.03, 0.16) * min(width, height, 1)
    at.box(0, 0.015, 0, width, 0.03, height, frame)
    at.box(0, 0.032, border, width - 2 * border, 0.004, height - 2 * border, content)


@piece((0.3, 1.4), (0.12, 0.12), (0.35, 0.95), lift=(1.15, 1.55))
def pictures(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    count = dice.pick((1, 1, 2, 3)) if width > 0.8 else 1
    each, height = width / count * 0.88, min(height, width / count * 1.5)
    matted = dice.chance(0.45)
    for index in range(count):
        here = at.at((index + 0.5 - count / 2) * width / count, 0)
        framed(site, here, each, height, style.white if matted else style.picture())
        if matted:
            here.box(0, 0.036, height * 0.24, each * 0.52, 0.004, height * 0.52, style.picture())


@piece((0.5, 1.3), (0.12, 0.12), (0.6, 1.1), lift=(0.95, 1.2))
def mirror(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    if site.dice.chance(0.2):
        at.cone(0, 0.02, height / 2, min(width, height), 0.02, site.style.mirror(), tilt=pi / 2)
    else:
        framed(site, at, width, height, site.style.mirror())


@piece((0.45, 0.95), (0.12, 0.12), (1.3, 1.8), lift=(0.1, 0.5))
def tall_frame(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    framed(site, at, width, height, site.dice.pick((site.style.mirror, site.style.picture))())


def screen(site: Site, at: Spot, width: float) -> None:
    style = site.style
    glass = site.scene.material((0.008, 0.009, 0.012), gloss=0.8, mirror=0.04)
    at.box(0, 0, 0, width, 0.05, width * 0.6, style.dark)
    shown = style.picture(1.5) if site.dice.chance(0.2) else glass
    at.box(0, 0.026, width * 0.03, width * 0.94, 0.004, width * 0.54, shown)


@piece((0.8, 1.4), (0.15, 0.15), (0.8, 0.85), lift=(1.05, 1.4))
def wall_screen(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    screen(site, at.at(0, 0.06), width)


@piece((0.2, 0.25), (0.22, 0.22), (0.3, 0.3), lift=(1.5, 1.95))
def sconce(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    at.ball(0, 0.03, 0, 0.08, 0.12, 0.16, site.style.metal)
    lampshade(site, at.at(0, 0.14, 0.12), width * 0.8, 0.15, 0.25)


@piece((0.35, 1.0), (0.22, 0.22), (0.18, 0.3), lift=(2.0, 2.35))
def air_conditioner(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    style, depth = site.style, (depth if width > 0.7 else 0.02)
    at.cushion(0, depth / 2, 0, width, depth, height, style.white, 0.04)
    grille = style.textured("slats", dim(style.grey(), 0.6), 0.4)
    at.box(0, depth, 0.03, width * 0.88, 0.006, 0.05 if width > 0.7 else height - 0.06, grille)


@piece((0.5, 1.4), (0.14, 0.14), (0.45, 0.65), lift=(0.12, 0.18))
def radiator(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    ribs = site.style.textured("slats", site.style.off_white(), 0.9, turn=pi / 2)
    at.cushion(0, 0.08, 0, width, 0.09, height, ribs, 0.02)


def _plate(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    at.box(0, 0, 0, width, 0.02, height, site.dice.pick((site.style.white, site.style.metal)))
    for side in (-1, 1):
        at.box(side * width / 5, 0.01, height * 0.35, 0.018, 0.004, height * 0.3, site.style.metal)


switch = piece((0.08, 0.12), (0.12, 0.12), (0.08, 0.12), lift=(1.0, 1.3))(_plate)
socket = piece((0.08, 0.16), (0.12, 0.12), (0.08, 0.11), lift=(0.25, 0.45))(_plate)


@piece((0.4, 0.6), (0.14, 0.14), (0.7, 1.2), lift=(0.4, 0.8))
def towel_rail(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    metal = site.dice.pick((site.style.metal, site.style.white))
    for side in (-1, 1):
        at.cone(side * width / 2, 0.07, 0, 0.03, height, metal)
    for rung in range(int(height / 0.11)):
        at.box(0, 0.07, 0.05 + rung * 0.11, width, 0.02, 0.02, metal)
    if site.dice.chance(0.5):
        at.cushion(0, 0.08, height * 0.3, width * 0.7, 0.08, height * 0.6, site.style.fabric())


def books(site: Site, at: Spot, width: float, height: float) -> None:
    style = site.style
    spines = style.textured(
        "books", style.any_colour(), FITTED, style.strong_colour(), style.beige()
    )
    at.box(0, 0, 0, width, 0.17, height, spines)


@piece((0.6, 1.5), (0.24, 0.24), (0.35, 0.35), lift=(1.2, 1.9))
def wall_shelf(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    at.box(0, depth / 2, 0, width, depth, 0.035, site.style.wood)
    books(site, at.at(width * 0.2, 0.1, 0.035), width * 0.45, 0.24)
    clutter(site, at.at(-width * 0.2, 0.12, 0.035), width * 0.6, 0.1, 2, 0.3)


@piece((0.5, 1.8), (0.45, 0.5), (1.0, 1.25), lift=(0.6, 0.85))
def clothes(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, count = site.dice, int(width / 0.12)
    at.box(0, depth / 2, height - 0.03, width, depth, 0.03, site.style.wood)
    for index in range(count):
        drop, x = height * dice(0.55, 0.9), (index + 0.5 - count / 2) * 0.12
        cloth = site.style.textured("folds", dim(site.style.any_colour(), dice(0.2, 1)), 1.0)
        hanger = at.at(x, depth / 2, height - 0.1 - drop, dice.spread(0.5))
        hanger.cushion(0, 0, 0, 0.05, dice(0.35, 0.48), drop, cloth)


@piece((1.2, 3.2), (1.0, 2.4), (0.01, 0.01))
def rug(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    style = site.style
    colours = dim(style.any_colour(), 0.6), dim(style.any_colour(), 0.7), dim(style.beige(), 0.8)
    family, size = site.dice.pick(
        (("rug", FITTED),) * 3 + (("pile", 1), ("stripes", 2), ("pattern", 1.5))
    )
    material = style.textured(family, colours[0], size, *colours[1:])
    at.box(0, depth / 2, 0, width, depth, site.dice(0.008, 0.02), material, role=SHADOWLESS)
