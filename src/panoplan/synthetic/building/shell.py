"""A room's floor and walls, and the trim on them."""

from math import tan

from panoplan.synthetic.building.plans import turn_at
from panoplan.synthetic.furnishing.site import Site, WallSite
from panoplan.synthetic.render.scene import FLOOR, SHADOWLESS, SOLID, Spot

FOOTING = 2.0
"""Walls go this far below the floor, or daylight would leak into its blurred reflection."""
_PARAPET = 2.5
"""Walls rise this far past the mean ceiling, to close off a sloped one."""


def build_shell(site: Site, thickness: float) -> None:
    dice, style = site.dice, site.style
    (west, south), (east, north) = site.low, site.high
    middle = Spot(site.scene, (west + east) / 2, (south + north) / 2)
    width, length = east - west + 2 * thickness, north - south + 2 * thickness
    middle.box(0, 0, -0.1, width, length, 0.1, style.floor, role=FLOOR)
    feature = style.wall_finish(feature=True)
    share = dice.pick((0, 0, 0, 0.2, 0.3))
    for index, wall in enumerate(site.walls):
        # Walls overlap behind a corner, but stop short where their end would show in the room.
        start, end = (0.02 if turn_at(site.outline, index + k) > 0 else -0.0005 for k in (0, 1))
        material = feature if dice.chance(share) else style.wall
        _wall(wall, -start, wall.length + end, thickness, site.height + _PARAPET, material)
    _trim(site)
    _pilasters(site)


def _wall(
    wall: WallSite, start: float, end: float, thickness: float, top: float, material: int
) -> None:
    def block(left: float, right: float, low: float, high: float) -> None:
        wall.spot.box(
            (left + right) / 2,
            -thickness / 2,
            low,
            right - left + 2e-4,
            thickness,
            high - low,
            material,
        )

    for hole in sorted(wall.holes, key=lambda each: each.start):
        block(start, hole.start, -FOOTING, top)
        if hole.bottom:
            block(hole.start, hole.end, -FOOTING, hole.bottom)
        block(hole.start, hole.end, hole.top, top)
        start = hole.end
    block(start, end, -FOOTING, top)


def run_round(
    site: Site, bottom: float, height: float, depth: float, material: int, tilt: float = 0.0
) -> None:
    """A strip along every wall, broken at the holes."""
    for index, wall in enumerate(site.walls):
        start, end = (depth * tan(max(-turn_at(site.outline, index + k), 0) / 2) for k in (0, 1))
        crossed = (h for h in wall.holes if h.bottom < bottom + height and h.top > bottom + 0.01)
        edges = [-start, *sorted(x for h in crossed for x in (h.start, h.end)), wall.length + end]
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            y = 0 if tilt else depth / 2
            wall.spot.box(
                (left + right) / 2,
                y,
                bottom,
                right - left,
                depth,
                height,
                material,
                tilt,
                SOLID if depth > 0.24 else SHADOWLESS,
            )


def _trim(site: Site) -> None:
    dice, style = site.dice, site.style
    if dice.chance(0.8):
        skirting = dice.pick((style.trim, style.trim, style.trim, style.floor))
        run_round(site, 0, dice.scale(0.05, 0.19), 0.018, skirting)
    if dice.chance(0.13):
        dado = dice(0.75, 1.3)
        run_round(site, dado, dice(0.03, 0.08), 0.022, style.trim)
        if dice.chance(0.75):
            panels = style.grained(style.trim_colour, "panel", dado)
            run_round(site, 0, dado, 0.008, dice.pick((panels, style.wall_finish(feature=True))))
    if dice.chance(0.09):
        rail = site.height - dice(0.2, 0.55)
        run_round(site, rail, 0.04, 0.02, style.trim)
        if dice.chance(0.6):
            run_round(
                site, rail, site.height - rail, 0.005, dice.pick((style.ceiling, style.fabric()))
            )


def _pilasters(site: Site) -> None:
    """Piers, ducts and columns that are too slight to count in the plan."""
    dice, style = site.dice, site.style
    for _ in range(dice.pick((0, 0, 0, 0, 0, 1, 2, 4))):
        wall, width, depth = site.choose_wall(), dice(0.2, 0.6), dice(0.05, 0.18)
        at = wall.spot.at(
            min(max(dice(-1, wall.length + 1), width / 2), wall.length - width / 2), 0
        )
        if site.is_free(at, width, depth, site.height):
            site.take(at, width, depth, site.height)
            at.box(0, depth / 2, 0, width, depth, site.height + _PARAPET, style.wall)
    if site.area > 40 and dice.chance(0.3):
        width, rounded = dice(0.2, 0.45), dice.chance(0.4)
        for _ in range(dice.count(1, 4)):
            at = site.anywhere()
            if site.is_free(at.at(0, -0.7), 1.4, 1.4, site.height):
                site.take(at.at(0, -width / 2), width, width, site.height)
                if rounded:
                    at.cone(0, 0, 0, width, site.height + _PARAPET, style.wall)
                else:
                    at.box(0, 0, 0, width, width, site.height + _PARAPET, style.wall)
