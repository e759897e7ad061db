"""The stairs between two storeys of a house."""

from math import pi

import shapely

from panoplan.synthetic.building.footprints import Stairwell
from panoplan.synthetic.furnishing.ceiling_lamps import LAMP_LAYER
from panoplan.synthetic.furnishing.site import Site
from panoplan.synthetic.furnishing.stairs import Staircase
from panoplan.synthetic.render.scene import Spot, Vector


def _foot(site: Site, well: Stairwell) -> Spot:
    return Spot(site.scene, *well.foot, 0, well.angle, site.zone)


def reserve_well(site: Site, well: Stairwell) -> None:
    """Keep furniture off the stairs and their landings, and lamps out of the well."""
    foot = _foot(site, well)
    site.note_fixture("stairs", foot, well.width, well.length)
    site.take(foot.at(0, -0.8), well.width + 0.2, well.length + 1.6, 4)
    site.take(foot.at(0, 0, LAMP_LAYER), well.width, well.length, 0.1)


def build_stairs(
    site: Site, stairs: Staircase, well: Stairwell, pitch: float, grounded: bool
) -> list[Vector]:
    """Build the way up from a hall. Returns places where a tripod can stand, on the way."""
    foot, risers = _foot(site, well), round(pitch / 0.195)
    if not well.turn:
        run, rise = well.length / (risers - 1), pitch / risers
        stairs.flight(foot, well.width, risers - 1, run, rise, grounded)
        edge = foot.at(_open_side(site, well) * (well.width / 2 - 0.04), 0, rise)
        stairs.balustrade(edge, well.length, pitch - rise)
        steps = (risers // 3, risers // 2 - 1, 2 * risers // 3)
        return [(*foot.point(0, (step + 0.5) * run), (step + 1) * rise) for step in steps]
    count, width = (risers + 1) // 2 - 1, well.width / 2
    rise, run = pitch / (2 * count + 2), min(0.25, (well.length - 0.85) / count)
    length = count * run
    first = foot.at(well.turn * width / 2, 0)
    second = foot.at(-well.turn * width / 2, length, pitch / 2, pi)
    for at, on_floor in ((first, grounded), (second, False)):
        stairs.flight(at, width - 0.02, count, run, rise, on_floor)
        stairs.balustrade(at.at(-well.turn * (width / 2 - 0.05), 0, rise), length, count * rise)
    landing, depth = foot.at(0, (length + well.length) / 2, pitch / 2), well.length - length
    landing.box(0, 0, -0.035, well.width, depth, 0.035, stairs.tread)
    landing.box(0, 0.01, -0.2, well.width, depth, 0.165, site.style.ceiling)
    return [(landing.x, landing.y, landing.z)]


def guard_well(site: Site, stairs: Staircase, well: Stairwell, top_storey: bool) -> None:
    """The balustrade round the hole in an upper hall's floor."""
    foot, half = _foot(site, well), well.width / 2
    if not well.turn:
        stairs.balustrade(foot.at(_open_side(site, well) * (half + 0.045), 0), well.length)
    if top_storey:
        start, width = (well.turn * half / 2 + half / 2, half) if well.turn else (half, well.width)
        stairs.balustrade(foot.at(start, -0.045, 0, pi / 2), width)


def _open_side(site: Site, well: Stairwell) -> int:
    beside = _foot(site, well).point(well.width / 2 + 0.03, well.length / 2)
    return 1 if shapely.contains_xy(shapely.Polygon(site.outline), *beside) else -1
