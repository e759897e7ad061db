"""Ceilings: level, sloped or on two levels, with their mouldings and beams."""

from math import atan, cos, pi, tan

import numpy as np
import shapely

from panoplan.synthetic.building.shell import run_round
from panoplan.synthetic.building.slabs import lay_slab
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Outline, Site, WallSite
from panoplan.synthetic.render.scene import SHADOWLESS, SHELL, SOLID, Spot

_SUBSTANTIAL_SHARE, _SUBSTANTIAL_DROP = 0.18, 0.2
_LOWEST = 2.06
EAVES_REACH = 1.7
"""The farthest that a roof's slope comes into a room of a house."""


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
    middle.box(
        0,
        0,
        site.height,
        east - west + 0.2,
        north - south + 0.2,
        0.1,
        site.style.ceiling,
        role=SHELL,
    )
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
        turned.box(0, 0, 0, across, (span + 0.3) / cos(tilt), 0.01, site.style.ceiling, tilt, SHELL)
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
    if dice.chance(0.2 if style.modern else 0.4):
        material, size = dice.pick((style.ceiling, style.white, style.trim)), dice.scale(0.04, 0.16)
        if dice.chance(0.5):
            run_round(site, height - size * 0.7, size * 1.4, size * 1.4, material, pi / 4)
        else:
            run_round(site, height - size * 0.45, size * 0.45, size * 0.8, material)
        run_round(site, height - size * 1.15, size * 1.15, size * 0.22, material)
    design = dice.weighted(
        {
            "plain": 200 if style.modern or site.area < 8 else 66,
            "tray": 8,
            "soffit": 13,
            "beams": 300 if style.kind == "garage" else 10,
            "coffers": 3,
        }
    )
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
            _beams(site, axis, gap, width, drop, material)


def _beams(site: Site, axis: int, gap: float, width: float, drop: float, material: int) -> None:
    """Beams spaced along an axis, each spanning the room."""
    room, (west, south), (east, north) = shapely.Polygon(site.outline), site.low, site.high
    count = max(round((site.high[axis] - site.low[axis]) / gap), 2)
    for middle in np.linspace(site.low[axis], site.high[axis], count + 1)[1:-1]:
        low, high = middle - width / 2, middle + width / 2
        beam = shapely.box(*((low, south, high, north) if axis == 0 else (west, low, east, high)))
        lay_slab(site.scene, site.zone, beam & room, site.height - drop, drop, material, SOLID)


def build_eaves(site: Site, wall: WallSite) -> None:
    """The roof's slope, from low on an outside wall up to the level ceiling, with a roof light."""
    dice, height = site.dice, site.height
    knee = dice(1.0, 1.9)
    reach = min((height - knee) / tan(dice(0.6, 0.9)), EAVES_REACH)
    pitch = atan((height - knee) / reach)
    slope = wall.spot.at(wall.length / 2, reach / 2, (height + knee) / 2)
    slope.box(
        0, 0, 0, wall.length, reach / cos(pitch) + 0.03, 0.01, site.style.ceiling, pitch, SHELL
    )
    site.ceiling_at = lambda x, y: min(height, knee + tan(pitch) * wall.spot.offset_of(x, y)[1])
    if dice.chance(0.6):
        pane, length = (
            slope.at(dice.spread(max(wall.length / 2 - 0.6, 0)), 0),
            0.7 * reach / cos(pitch),
        )
        sky = site.scene.material((0.85, 0.92, 1.0), glow=dice(1.5, 5))
        pane.box(0, 0, -0.02, 0.8, length, 0.03, site.style.white, pitch, SHADOWLESS)
        pane.box(0, 0, -0.025, 0.66, length - 0.14, 0.03, sky, pitch, SHADOWLESS)
        pane.at(0, 0.3).light(-0.3, (1.3, 1.4, 1.6), radius=0.8)
