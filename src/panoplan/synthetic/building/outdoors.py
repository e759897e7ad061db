"""The world outside: the view from a window, or a whole scene that is no room."""

from math import pi

from panoplan.synthetic.furnishing import furniture, ornaments
from panoplan.synthetic.furnishing.site import Site, walls_round
from panoplan.synthetic.furnishing.style import WHITE, Style, dim, hsv, mix, warm_light
from panoplan.synthetic.render.scene import OUTSIDE, SHELL, Ambient, Colour, Spot


def build_landscape(
    style: Style, centre: Spot, clear: float, brightness: float, count: int
) -> None:
    """Sky, ground, hills, and `count` trees and buildings at least `clear` from the centre."""
    dice, scene = style.dice, style.scene
    haze = dice.weighted({hsv(210, 0.15, 1): 5, WHITE: 2, hsv(dice(10, 40), 0.5, 1): 1})
    zenith = mix(hsv(dice(205, 225), dice(0.55, 0.8), 0.9), haze, dice.pick((0, 0, 0.2, 0.8)))
    cloud = dim(WHITE, dice(0.6, 1.3))
    scene.sky = style.textured(
        "clouds", haze, dice(3, 9), zenith, cloud, glow=brightness * dice(0.6, 1.3)
    )
    light = dim(mix(haze, warm_light(0.3), 0.6), brightness)
    lean = dice.spread(0.6), dice.spread(0.6), 0.0
    scene.ambients[OUTSIDE] = Ambient(dim(light, 0.8), dim(light, 1.2), dim(light, 0.3), lean)
    centre.box(0, 0, -1.02, 900, 900, 1, ground(style), role=SHELL)
    hills = style.textured("leaves", mix(_green(style), dim(haze, 0.5), dice(0.1, 0.7)), 80)
    for _ in range(dice.pick((0, 3, 8))):
        height = dice(20, 110)
        centre.at(0, 0, 0, dice(0, 2 * pi)).ball(
            0, 320, -height / 2, dice(150, 450), 150, height, hills
        )
    town = dice.pick((0.0, 0.1, 0.5, 0.9))
    leaves = greenery(style)
    for _ in range(count):
        at = centre.at(0, 0, 0, dice(0, 2 * pi)).at(0, clear + dice.scale(3, 45))
        if dice.chance(town):
            _building(style, at, dice(6, 16))
        else:
            tree(style, at, leaves)


def _green(style: Style) -> Colour:
    return hsv(style.dice(55, 120), style.dice(0.25, 0.65), style.dice(0.3, 0.55))


def ground(style: Style, kind: str = "") -> int:
    dice = style.dice
    kind = kind or dice.weighted({"grass": 4, "earth": 2, "asphalt": 2, "paving": 2, "water": 0.5})
    if kind == "paving":
        return style.textured(
            dice.pick(("stones", "bricks", "tiles")),
            style.grey(),
            2,
            style.beige(),
            dim(style.grey(), 0.4),
        )
    colour = {
        "grass": _green(style),
        "earth": style.beige(),
        "asphalt": dim(style.grey(), 0.6),
        "water": hsv(205, 0.5, 0.6),
    }[kind]
    return style.textured(
        "turf",
        colour,
        dice(1.5, 6),
        mix(colour, style.beige(), dice(0.05, 0.4)),
        wear=0.8,
    )


def greenery(style: Style) -> int:
    return style.textured("leaves", _green(style), style.dice(1.5, 3.5), dim(_green(style), 0.2))


def tree(style: Style, at: Spot, leaves: int) -> None:
    dice, height = style.dice, style.dice.scale(2.5, 12)
    at.cone(0, 0, 0, 0.05 * height, height * 0.7, style.dark, 0.4)
    for _ in range(14):
        size = min(height * dice(0.15, 0.4), 3)
        x, y = dice.spread(min(height * 0.4, 2)), dice.spread(min(height * 0.4, 1.4))
        at.ball(x, y, dice(0.25, 0.8) * height, size, size, size * 0.8, leaves)


def _building(style: Style, at: Spot, width: float) -> None:
    """Its front is at the spot, facing -y."""
    dice, height = style.dice, style.dice.scale(3.5, 25)
    colour = dice.pick((style.beige, style.off_white, style.grey, style.wood_colour))()
    front = style.textured("facade", colour, dice(10, 13), None, (0.04, 0.05, 0.07))
    at.box(0, 4, 0, width, 8, height, front)
    at.box(0, 4, height, width + 0.5, 8.6, 0.3, style.plain())
    if height < 9:
        at.box(0, 4, height - 2.5, width - 0.1, 5.4, 5.4, style.grained(style.timber), pi / 4)


def build_outdoor_scene(style: Style) -> None:
    """A landscape, a street or a courtyard, round a camera above the origin."""
    dice, scene = style.dice, style.scene
    centre, night = Spot(scene, 0, 0, zone=OUTSIDE), dice.chance(0.15)
    build_landscape(style, centre, dice.scale(0.5, 25), 0.05 if night else 1.0, dice.count(0, 60))
    setting = dice.weighted({"open": 6, "road": 3, "street": 2.5, "courtyard": 1.5})
    half = dice(2.5, 10)
    if setting != "open":
        centre.box(dice.spread(2), 0, -0.01, half * 1.4, 400, 0.01, ground(style))
    for quarter in {"street": (1, 3), "courtyard": (0, 1, 2, 3)}.get(setting, ()):
        side, x = centre.at(0, 0, 0, quarter * pi / 2).at(0, half * dice(0.7, 1.8)), -45.0
        while x < 45:
            width = dice(6, 16)
            if dice.chance(0.85):
                _building(style, side.at(x + width / 2, dice(0, 1)), width)
            x += width
    site = Site(style, walls_round(scene, [(-9, -9), (9, -9), (9, 9), (-9, 9)], 0, OUTSIDE), 4, 4)
    site.take(centre.at(0, -0.7), 1.4, 1.4, 3)
    things = (
        ornaments.person,
        ornaments.plant,
        ornaments.floor_thing,
        furniture.bench,
        furniture.dining_set,
    )
    for _ in range(dice.pick((0, 0, 4, 12))):
        site.free_standing(dice.pick(things))
    heading, sun = dice(0, 2 * pi), dice.pick((0.02, dice(0.5, 2.5)))
    if night:
        for _ in range(4):
            centre.at(dice.spread(20), dice.spread(20)).light(5, dim(warm_light(1), 15))
    else:
        centre.sunlight(sun, heading, dice(0.6, 1.1), 16)
