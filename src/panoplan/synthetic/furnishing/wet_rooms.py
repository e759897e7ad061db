"""Baths, showers, basins, WCs and laundry machines, at their real sizes."""

from math import pi

from panoplan.synthetic.furnishing import ornaments
from panoplan.synthetic.furnishing.kitchens import Units
from panoplan.synthetic.furnishing.site import Site, piece
from panoplan.synthetic.render.scene import CONE, SHADOWLESS, Spot


def fit_bathroom(site: Site) -> None:
    dice = site.dice
    bathing = site.area > 3.3 and dice.chance(0.65) and site.against_wall(bath, 25)
    if site.area > 2.4 and (not bathing or (site.area > 6 and dice.chance(0.7))):
        site.against_wall(shower, 25)
    site.against_wall(toilet, 40)
    if not (dice.chance(0.6) and site.against_wall(vanity, 15)):
        site.against_wall(basin, 40)


def _tap(site: Site, at: Spot) -> None:
    at.cone(0, 0, 0, 0.035, 0.15, site.style.metal)
    at.box(0, 0.06, 0.12, 0.03, 0.13, 0.025, site.style.metal)


def _hollow(site: Site, at: Spot, width: float, depth: float) -> None:
    """A bowl's inside, painted on: solids can't be hollowed."""
    for shade, size in ((0.62, 1.0), (0.5, 0.7), (0.05, 0.1)):
        china = site.scene.material((shade, shade, shade), gloss=0.6)
        at.box(0, 0, 0, width * size, depth * size, 0.006 - 0.004 * size, china, kind=CONE, form=1)


def _mirror_above(site: Site, at: Spot, width: float) -> None:
    height = site.dice(0.55, 0.95)
    site.put(ornaments.mirror, at.at(0, 0, 1.07), (max(width, 0.45), 0.12, height))


@piece((0.55, 1.5), (0.44, 0.55), (0.82, 0.88))
def vanity(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, units = site.dice, Units(site)
    site.note_fixture("basin", at, width, depth)
    if dice.chance(0.35):
        at.box(0, depth / 2, height - 0.48, width, depth, 0.44, units.front)
        at.cushion(0, depth / 2, height - 0.04, width, depth, 0.04, site.style.white, 0.01)
    else:
        units.counter(at, width, depth, height)
    top, bowl = at.at(0, depth / 2 + 0.02, height), dice.pick((0.01, 0.01, 0.12))
    top.cone(0, 0, 0, 0.4, bowl, site.style.white, -0.7)
    _hollow(site, top.at(0, 0, bowl), 0.35, 0.33)
    _tap(site, at.at(0, 0.05, height))
    ornaments.clutter(site, top.at(width * 0.35, -0.1), 0.2, 0.2, dice.count(0, 2), 0.2)
    _mirror_above(site, at, width)


@piece((0.4, 0.6), (0.32, 0.46), (0.82, 0.86))
def basin(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    """On a pedestal, or hung from the wall."""
    china = site.style.white
    site.note_fixture("basin", at, width, depth)
    at.cushion(0, depth / 2, height - 0.17, width, depth, 0.17, china, site.dice(0.02, 0.08))
    if site.dice.chance(0.55):
        at.cushion(0, depth * 0.4, 0, 0.19, 0.19, height - 0.1, china, 0.08)
    else:
        at.cone(0, depth * 0.4, height - 0.4, 0.05, 0.25, site.style.metal)
    _hollow(site, at.at(0, depth * 0.55, height), width * 0.75, depth * 0.6)
    _tap(site, at.at(0, 0.06, height))
    _mirror_above(site, at, width)


@piece((0.5, 0.56), (0.6, 0.72), (0.75, 0.82))
def toilet(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    """Its width includes elbow room."""
    dice, china = site.dice, site.style.white
    site.note_fixture("wc", at, 0.4, depth)
    if dice.chance(0.35):
        at.box(0, 0.06, 0, width, 0.12, height + 0.2, dice.pick((site.style.wall, china)))
        at.box(0, 0.12, height, 0.22, 0.01, 0.14, site.style.metal)
        low = dice.pick((0, 0.12))
        at.cushion(0, depth / 2 + 0.02, low, 0.36, depth - 0.04, 0.4 - low, china, 0.13)
    else:
        at.cushion(0, 0.1, 0.38, 0.42, 0.19, height - 0.38, china, 0.03)
        at.cushion(0, 0.1, height - 0.01, 0.44, 0.21, 0.035, china, 0.015)
        at.cushion(0, depth / 2 - 0.05, 0, 0.24, depth - 0.2, 0.38, china, 0.1)
        at.ball(0, depth - 0.26, 0.14, 0.37, 0.5, 0.34, china)
    seat = at.at(0, depth - 0.24, 0.39)
    seat.box(0, 0, 0, 0.38, 0.48, 0.035, china, kind=CONE, form=0.95)
    if dice.chance(0.25):
        _hollow(site, seat.at(0, 0, 0.035), 0.24, 0.32)
        seat.ball(0, -0.22, 0.02, 0.37, 0.04, 0.46, china)


def _shower_head(site: Site, at: Spot) -> None:
    metal = site.style.metal
    at.cone(0, 0.04, 1.05, 0.022, 0.95, metal)
    at.box(0, 0.05, 1.0, 0.26, 0.05, 0.05, metal)
    at.box(0, 0.18, 1.99, 0.02, 0.3, 0.02, metal)
    at.cone(0, 0.3, 1.96, 0.2, 0.02, metal)


def _screen(site: Site, at: Spot, width: float, height: float) -> None:
    """The frame of a pane of glass, centred on `at`."""
    frame = site.style.dark if site.style.floor % 3 == 0 else site.style.metal
    for side in (-1, 1):
        at.box(side * width / 2, 0, 0, 0.022, 0.022, height, frame, role=SHADOWLESS)
    for z in (0, height - 0.02):
        at.box(0, 0, z, width, 0.02, 0.022, frame, role=SHADOWLESS)


@piece((1.45, 1.75), (0.7, 0.8), (0.52, 0.58))
def bath(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    site.note_fixture("bath", at, width, depth)
    soft = dice.pick((0.015, 0.03, 0.045))
    for y in (0.045, depth - 0.045):
        at.cushion(0, y, 0, width, 0.09, height, style.white, soft)
    for side in (-1, 1):
        at.cushion(side * (width / 2 - 0.06), depth / 2, 0, 0.12, depth, height, style.white, soft)
    at.box(0, depth / 2, 0, width - 0.1, depth - 0.1, 0.16, style.white)
    if dice.chance(0.45):
        panel = dice.pick((style.wall, style.floor, style.wood))
        at.box(0, depth, 0, width, 0.012, height - 0.04, panel)
    side = dice.sign()
    _tap(site, at.at(side * (width / 2 - 0.06), depth / 2, height, side * pi / 2))
    if site.is_free(at.at(side * (width / 2 - 0.35), 0, 0.7), 0.7, depth, 1.3):
        fitting, end = dice.count(0, 2), at.at(side * (width / 2 - 0.36), depth - 0.04)
        if fitting:
            _shower_head(site, at.at(side * (width / 2 - 0.3), 0))
        if fitting == 1:
            _screen(site, end.at(0, 0, height), 0.7, 1.4)
        elif fitting == 2:
            end.box(0, 0.07, 0.3, 0.6, 0.04, 1.7, style.drape(0))
            at.box(0, depth + 0.03, 2.0, width, 0.025, 0.025, style.metal)


@piece((0.78, 1.3), (0.75, 0.92), (1.95, 2.05))
def shower(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    site.note_fixture("shower", at, width, depth)
    tray = dice.pick((0.02, 0.05, 0.12))
    at.cushion(0, depth / 2, 0, width, depth, tray, style.white, 0.02)
    at.cone(0, depth / 2, tray, 0.1, 0.003, style.metal)
    if dice.chance(0.6):
        at.box(0, 0, 0, width, 0.016, height, style.tiling(dice(0.4, 1.6)))
    _shower_head(site, at)
    for side in (-1, 1):
        _screen(site, at.at(side * width / 4, depth - 0.02, tray), width / 2 - 0.02, height - tray)
        flank = at.at(side * (width / 2 - 0.015), depth / 2, tray, pi / 2)
        _screen(site, flank, depth - 0.04, height - tray)
    at.box(0.06, depth + 0.01, 0.95, 0.02, 0.03, 0.25, style.metal)


@piece((0.6, 1.25), (0.58, 0.62), (0.85, 0.88))
def washer(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    """One machine, or two side by side."""
    style = site.style
    for x in (-0.3, 0.3) if width > 1.1 else (0,):
        at.cushion(x, depth / 2, 0.01, 0.59, depth, height, style.white, 0.02)
        at.cone(x, depth, 0.42, 0.44, 0.04, style.metal, tilt=pi / 2)
        at.cone(x, depth + 0.01, 0.42, 0.32, 0.04, style.dark, tilt=pi / 2)
        at.box(x + 0.12, depth, height - 0.1, 0.2, 0.006, 0.05, style.dark)


@piece((0.45, 0.6), (0.45, 0.55), (1.2, 1.7))
def boiler(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    at.cone(0, depth / 2, 0, min(width, depth), height, site.style.white)
    for x in (-0.1, 0.1):
        at.cone(x, depth / 2, height, 0.025, site.headroom(at) - height, site.style.metal)
