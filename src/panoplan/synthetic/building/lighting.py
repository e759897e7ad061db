"""Daylight, and the light that has bounced round a room."""

import numpy as np

from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Site
from panoplan.synthetic.furnishing.style import WHITE, Style, dim, mix, warm_light
from panoplan.synthetic.render.scene import UP, Ambient, Colour, Spot


def choose_daylight(dice: Dice, night: bool) -> Colour:
    return dim(warm_light(dice(-0.5, 0.1)), 0.02 if night else dice.scale(0.4, 2.2))


def ambient(style: Style, light: Colour) -> Ambient:
    """Light that has bounced, and taken on the colours of the walls and the floor."""
    dice, (red, green, blue) = style.dice, style.scene.materials[style.floor][:3]

    def tinted(surface: Colour, share: float) -> Colour:
        tint = mix(WHITE, dim(surface, 3 / (sum(surface) + 1e-3)), share)
        return light[0] * tint[0], light[1] * tint[1], light[2] * tint[2]

    downward = mix(tinted((red, green, blue), dice(0, 0.25)), tinted(style.wall_colour, 0.4), 0.4)
    lean = dice.spread(0.2), dice.spread(0.2), dice.spread(0.15)
    sides = tinted(style.wall_colour, dice(0, 0.3))
    return Ambient(sides, dim(sides, dice(0.8, 1.2)), dim(downward, dice(0.7, 1.25)), lean)


def light_indirectly(site: Site, softness: float, brightness: float | None = None) -> None:
    """Ambient light, `softness` times the direct light, and broad sources that make it uneven.

    With a `brightness`, the room's lights are turned up or down to about that.
    """
    dice, scene = site.dice, site.scene
    direct = [light for light in scene.lights[site.first_light :] if not light.is_sun]
    total = np.sum([light[3:6] for light in direct] + [(0.4, 0.4, 0.4)], axis=0)
    red, green, blue = (total / (site.area * 1.4 + 14)).tolist()
    level = max(green * softness, 0.12)
    if brightness:
        gain, level = brightness / (green * (1 + softness)), brightness * softness / (1 + softness)
        suns = [light for light in scene.lights[site.first_light :] if light.is_sun]
        direct = [
            light._replace(red=light.red * gain, green=light.green * gain, blue=light.blue * gain)
            for light in direct
        ]
        scene.lights[site.first_light :] = suns + direct
    bounce = dim((red, green, blue), level / green)
    scene.ambients[site.zone] = ambient(site.style, bounce)
    for source in sorted(direct, key=lambda light: -light.green)[:2]:
        x, y = source.x + 1.2 * source.aim_x, source.y + 1.2 * source.aim_y
        colour = dim(source[3:6], dice(0.08, 0.25))
        at = Spot(scene, x, y, zone=site.zone)
        at.light(0.8, colour, radius=1.3, all_round=0.35, aim=UP, beam_cosine=-0.3)
    for _ in range(1 + (site.area > 12)):
        colour = mix(bounce, dim(warm_light(dice(-0.6, 0.8)), level), 0.5)
        site.anywhere().light(1.4, dim(colour, dice(0.2, 1.6)), radius=1.4)
