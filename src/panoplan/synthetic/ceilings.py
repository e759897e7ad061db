"""Ceilings: level, sloped or on two levels, with their mouldings, beams and lamps."""

from collections.abc import Callable
from math import atan, cos, pi

import numpy as np
import shapely

from panoplan.synthetic.dice import Dice
from panoplan.synthetic.plans import Outline
from panoplan.synthetic.scene import SHADOWLESS, Spot
from panoplan.synthetic.shell import run_round
from panoplan.synthetic.site import Site
from panoplan.synthetic.style import dim

_SUBSTANTIAL_SHARE, _SUBSTANTIAL_DROP = 0.18, 0.2
_LOWEST = 2.06


def choose_height(site_kind: str, dice: Dice) -> float:
    if dice.chance(0.55 if site_kind == "hall" else 0.1):
        return dice.scale(3.0, 4.5)
    return dice(2.25, 2.4) if dice.chance(0.08) else min(dice(2.4, 3.05), dice(2.4, 3.6))


def build_ceiling(site: Site, hallway: Outline | None) -> list[str]:
    """Build it, tell the site its shape, and return the tags that it earns."""
    dice = site.dice
    (west, south), (east, north) = site.low, site.high
    middle = Spot(site.scene, (west + east) / 2, (south + north) / 2)
    if dice.chance(0.03):
        _slope(site, middle)
        return ["sloped_ceiling"]
    middle.box(0, 0, site.height, east - west + 0.2, north - south + 0.2, 0.1, site.style.ceiling)
    spare = site.height - _LOWEST
    if hallway and dice.chance(0.6):
        (west, south), (east, north) = np.min(hallway, axis=0), np.max(hallway, axis=0)
    elif spare > 0.22 and dice.chance(0.11):
        share = dice(0.22, 0.42)
        across, along = (east - west) * (1 - share), (north - south) * (1 - share)
        west, south, east, north = dice.pick((
            (west + across, south, east, north), (west, south, east - across, north),
            (west, south + along, east, north), (west, south, east, north - along),
        ))  # fmt: skip
    else:
        return []
    lowered = shapely.box(west, south, east, north).intersection(shapely.Polygon(site.outline))
    share = lowered.area / site.area
    if share > 0.48:
        return []
    drop, height = min(dice(0.22, 0.6), spare), site.height
    under = Spot(site.scene, (west + east) / 2, (south + north) / 2, height - drop)
    under.box(
        0, 0, 0, east - west, north - south, drop, dice.pick((site.style.ceiling, site.style.wall))
    )
    under.box(0, 0, -0.001, east - west, north - south, 0.001, site.style.ceiling)
    site.ceiling_at = lambda x, y: height - drop * (west <= x <= east and south <= y <= north)
    return (
        ["two_level_ceiling"] if share >= _SUBSTANTIAL_SHARE and drop >= _SUBSTANTIAL_DROP else []
    )


def _slope(site: Site, middle: Spot) -> None:
    """A lean-to, a gable or an attic's knee, whose mean height is the site's."""
    dice, axis = site.dice, site.dice.count(0, 1)
    span, sign = site.high[axis] - site.low[axis], dice.sign()
    grade = sign * min(dice(0.9, 1.9) / span, 0.7)
    knee = dice.pick(
        (
            [(0.0, grade)],
            [(0.0, 2 * grade), (0.0, -2 * grade)],
            [(0.0, 0.0), (0.3 * span * abs(grade), 2.2 * grade)],
        )
    )
    xs, ys = np.meshgrid(
        *(np.linspace(a, b, 81)[1::2] for a, b in zip(site.low, site.high, strict=True))
    )
    offsets = (xs - middle.x, ys - middle.y)[axis][
        shapely.contains_xy(shapely.Polygon(site.outline), xs, ys)
    ]
    shift = site.height - float(np.min([z + g * offsets for z, g in knee], axis=0).mean())
    planes = [(z + shift, g) for z, g in knee]
    site.ceiling_at = lambda x, y: min(
        z + g * (x - middle.x, y - middle.y)[axis] for z, g in planes
    )
    across = site.high[1 - axis] - site.low[1 - axis] + 0.2
    rafters = int(across / 0.8) if dice.chance(0.3) else 0
    for z, g in planes:
        turned, tilt = middle.at(0, 0, z, (axis - 1) * pi / 2), atan(g)
        turned.box(0, 0, 0, across, (span + 0.3) / cos(tilt), 0.01, site.style.ceiling, tilt)
        for index in range(rafters):
            turned.box(
                index * 0.8 - across / 2,
                0,
                -0.12,
                0.09,
                span / cos(tilt),
                0.14,
                site.style.wood,
                tilt,
            )


def decorate_ceiling(site: Site) -> None:
    """Cornices, soffits and beams, under a level ceiling."""
    dice, style, height = site.dice, site.style, site.height
    spare = height - max(
        [_LOWEST + 0.1] + [h.top for w in site.walls for h in w.holes if h.kind != "window"]
    )
    if dice.chance(0.4):
        material, size = dice.pick((style.ceiling, style.white, style.trim)), dice.scale(0.04, 0.16)
        if dice.chance(0.5):
            run_round(site, height - size * 0.7, size * 1.4, size * 1.4, material, pi / 4)
        else:
            run_round(site, height - size * 0.45, size * 0.45, size * 0.8, material)
        run_round(site, height - size * 1.15, size * 1.15, size * 0.22, material)
    design = dice.weighted({"plain": 66, "tray": 8, "soffit": 13, "beams": 10, "coffers": 3})
    drop = min(dice(0.08, 0.35), spare)
    if design == "tray" and site.area > 9:
        run_round(site, height - min(drop, 0.19), 0.2, dice(0.25, 0.65), style.ceiling)
    elif design == "soffit":
        for _ in range(dice.count(1, 2)):
            wall, depth = site.choose_wall(), dice(0.12, 0.5)
            wall.spot.box(
                wall.length / 2,
                depth / 2,
                height - drop,
                wall.length,
                depth,
                drop,
                dice.pick((style.wall, style.ceiling)),
            )
    elif design in ("beams", "coffers"):
        material = dice.pick((style.ceiling, style.grained(style.timber)))
        gap, width, first = dice.scale(0.5, 3.0), dice(0.08, 0.25), dice.count(0, 1)
        drop = min(drop, gap * 0.2)
        for axis in (0, 1) if design == "coffers" else (first,):
            size = [high - low for low, high in zip(site.low, site.high, strict=True)]
            count = max(round(size[axis] / gap), 2)
            for index in range(1, count):
                place, extent = (
                    [low + s / 2 for low, s in zip(site.low, size, strict=True)],
                    size.copy(),
                )
                place[axis], extent[axis] = site.low[axis] + size[axis] * index / count, width
                Spot(site.scene, place[0], place[1]).box(
                    0, 0, height - drop, extent[0], extent[1], drop, material
                )


def hang_lamps(site: Site, camera: tuple[float, float, float]) -> None:
    dice, style = site.dice, site.style
    design = dice.weighted(
        {
            "dome": 24,
            "pendant": 17,
            "chandelier": 14,
            "fan": 8,
            "spots": 22,
            "none": 10,
            "panels": 60 if style.kind == "office" else 3,
        }
    )
    count = min(int(site.area / (3.5 if design in ("spots", "panels") else 20)) + 1, 12)
    power = dice.scale(0.04, 0.3) * (site.area + 6) * style.lamps_on
    lit = 0
    for _ in range(count):
        at = _ceiling_place(site, 0.9 if design == "spots" else 2.2)
        if at is None:
            continue
        near = (at.x - camera[0]) ** 2 + (at.y - camera[1]) ** 2 < 0.6
        drop = max(min(dice(0.3, 1.0), at.z - (camera[2] + 0.65 if near else 1.85)), 0.2)
        below = _FITTINGS[design](site, at, drop)
        if power and lit < 5:
            lit += 1
            colour = dim(style.lamp_colour, power / min(count, 5))
            if design in ("spots", "panels"):
                at.light(0, 0, -0.1, dim(colour, 1.5), 0.5, 0.03, 0, 0, -1, dice(0.1, 0.55), 3)
            else:
                at.light(0, 0, -below, colour, dice(0.3, 0.8), dice(0.25, 1), 0, 0, -1, -0.1, 2)
    for _ in range(dice.count(0, 3)):
        if at := _ceiling_place(site, 0.4):
            if dice.chance(0.6):
                at.cone(0, 0, -0.04, 0.11, 0.04, style.white)
            else:
                at.box(
                    0,
                    0,
                    -0.01,
                    dice(0.2, 0.6),
                    0.25,
                    0.01,
                    style.textured("slats", style.grey(), 0.5),
                )


def _ceiling_place(site: Site, clearance: float) -> Spot | None:
    for _ in range(25):
        at, clearance = site.anywhere(), clearance * 0.95
        if site.is_free(at.at(0, -clearance / 2, 8.5), clearance, clearance, 0.1):
            site.take(at.at(0, -0.3, 8.5), 0.6, 0.6, 0.1)
            return Spot(site.scene, at.x, at.y, site.headroom(at), 0, site.zone)
    return None


def _dome(site: Site, at: Spot, drop: float) -> float:
    width = site.dice(0.25, 0.5)
    at.cone(0, 0, -0.03, width + 0.04, 0.03, site.style.metal, role=SHADOWLESS)
    at.ball(0, 0, -0.13, width, width, 0.2, site.style.shade, role=SHADOWLESS)
    return 0.35


def _pendant(site: Site, at: Spot, drop: float) -> float:
    dice, style = site.dice, site.style
    at.cone(0, 0, -drop, 0.015, drop, style.dark, role=SHADOWLESS)
    at.cone(0, 0, -0.04, 0.12, 0.04, style.metal, role=SHADOWLESS)
    shade = dice.pick((style.shade, style.shade, style.plain()))
    at.cone(0, 0, -drop, dice(0.2, 0.55), dice(0.14, 0.3), shade, dice(0.15, 1), role=SHADOWLESS)
    return drop


def _chandelier(site: Site, at: Spot, drop: float) -> float:
    dice, style = site.dice, site.style
    arms, reach = dice.count(3, 8), dice(0.18, 0.4)
    at.cone(0, 0, -drop, 0.025, drop, style.metal, role=SHADOWLESS)
    at.ball(0, 0, -drop - 0.08, 0.13, 0.13, 0.2, style.metal, role=SHADOWLESS)
    for index in range(arms):
        arm = at.at(0, 0, -drop, 2 * pi * index / arms)
        arm.box(0, reach / 2, 0, 0.015, reach, 0.015, style.metal, 0.2, SHADOWLESS)
        arm.cone(0, reach, 0.03, 0.11, 0.11, style.shade, -0.4, role=SHADOWLESS)
    return drop


def _fan(site: Site, at: Spot, drop: float) -> float:
    style, blades = site.style, site.dice.count(3, 5)
    material = site.dice.pick((style.wood, style.white, style.dark))
    at.cone(0, 0, -0.28, 0.22, 0.28, material, 0.3, role=SHADOWLESS)
    at.ball(0, 0, -0.38, 0.2, 0.2, 0.14, style.shade, role=SHADOWLESS)
    for index in range(blades):
        at.at(0, 0, -0.24, 2 * pi * index / blades + drop).ball(
            0, 0.38, 0, 0.15, 0.58, 0.015, material
        )
    return 0.45


def _spot(site: Site, at: Spot, drop: float) -> float:
    at.cone(0, 0, -0.008, 0.13, 0.008, site.style.metal, role=SHADOWLESS)
    at.cone(0, 0, -0.012, 0.09, 0.012, site.style.bulb, role=SHADOWLESS)
    return 0.1


def _panel(site: Site, at: Spot, drop: float) -> float:
    at.box(
        0,
        0,
        -0.02,
        0.58,
        0.58 if site.height < 2.7 else 1.15,
        0.02,
        site.style.shade,
        role=SHADOWLESS,
    )
    return 0.1


_FITTINGS: dict[str, Callable[[Site, Spot, float], float]] = {
    "dome": _dome, "pendant": _pendant, "chandelier": _chandelier, "fan": _fan, "spots": _spot,
    "panels": _panel, "none": lambda site, at, drop: 0.8,
}  # fmt: skip
