"""Storage, kitchens, bathrooms, fireplaces and stairs, at their real sizes."""

from math import atan2, hypot, pi

from panoplan.synthetic.furnishing import ornaments
from panoplan.synthetic.furnishing.furniture import legs
from panoplan.synthetic.furnishing.site import Site, piece
from panoplan.synthetic.furnishing.style import dim
from panoplan.synthetic.render.scene import FITTED, Spot


def _carcass(
    site: Site, at: Spot, size: tuple[float, float, float], rows: int, front: int, bay: float = 0.5
) -> None:
    """A cupboard with a grid of doors or drawers."""
    style, (width, depth, height) = site.style, size
    at.box(0, depth / 2 - 0.01, 0, width, depth - 0.02, height, style.wood)
    count = max(round(width / bay), 1)
    each, tall = (width - 0.03) / count, (height - 0.04) / rows
    gap = 0.008 if front == style.front else site.dice(0.01, 0.08)
    for index in range(count):
        x = (index + 0.5 - count / 2) * each
        for row in range(rows):
            z = 0.02 + row * tall
            at.box(x, depth - 0.01, z, each - gap, 0.02, tall - 0.008, front)
            if rows > 1:
                at.box(x, depth + 0.01, z + tall / 2, 0.1, 0.02, 0.018, style.metal)
            else:
                edge = x + each * (0.4 if index % 2 == 0 else -0.4)
                at.box(edge, depth + 0.01, z + tall * 0.45, 0.018, 0.02, 0.12, style.metal)


def _low_cabinet(site: Site, at: Spot, width: float, depth: float, height: float) -> Spot:
    """Returns the middle of its top."""
    dice, style = site.dice, site.style
    clear = dice.pick((0.0, 0.06, 0.14))
    legs(at.at(0, depth / 2), width, depth, clear, 0.05, style.wood)
    rows = dice.pick((1, max(round(height / 0.25), 1)))
    _carcass(site, at.at(0, 0, clear), (width, depth, height - clear - 0.03), rows, style.front)
    at.box(0, depth / 2, height - 0.03, width + 0.03, depth + 0.03, 0.03, style.wood)
    return at.at(0, depth / 2, height)


@piece((0.7, 1.9), (0.4, 0.52), (0.72, 1.05))
def dresser(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    top = _low_cabinet(site, at, width, depth, height)
    ornaments.clutter(site, top, width, depth, site.dice.count(1, 4))
    if site.dice.chance(0.35):
        ornaments.table_lamp(site, top.at(width * 0.35, 0))
    if site.dice.chance(0.4):
        site.put(ornaments.mirror, at.at(0, 0, 1.06), (width * 0.7, 0.12, 0.85))


@piece((0.8, 2.0), (0.4, 0.55), (0.42, 0.8), back=1.3)
def television(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    top, wide = _low_cabinet(site, at, width, depth, height), min(width * 0.85, site.dice(0.6, 1.3))
    top.box(0, 0, 0, wide * 0.4, 0.2, 0.06, site.style.dark)
    if wide < 0.8 and site.dice.chance(0.6):
        top.cushion(0, -0.02, 0, wide, 0.4, wide * 0.72, site.style.dark, 0.04)
        top = top.at(0, 0.17)
    ornaments.screen(site, top.at(0, 0, 0.06), wide)


@piece((0.8, 2.7), (0.52, 0.64), (1.8, 2.7))
def wardrobe(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    if height > 2.3:
        height = min(site.headroom(at), 2.9)
    louvres = style.textured("slats", style.cabinet_colour, 0.8)
    front = dice.weighted({style.front: 6, style.wood: 2, louvres: 0.7, style.mirror(): 1.3})
    body = min(height, dice(2.0, 2.4)) if height > 2.45 else height
    _carcass(site, at, (width, depth, body), 1, front, dice(0.42, 0.75))
    if body < height:
        _carcass(site, at.at(0, 0, body), (width, depth, height - body), 1, style.front)
    elif dice.chance(0.5):
        at.box(0, depth / 2, height - 0.06, width + 0.07, depth + 0.07, 0.07, style.wood)


@piece((0.6, 2.3), (0.3, 0.42), (1.1, 2.35))
def bookcase(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    base = 0.75 if height > 1.7 and dice.chance(0.5) else 0.07
    if base > 0.1:
        _carcass(site, at, (width, depth + 0.03, base), 1, style.front)
    at.box(0, 0.01, 0, width, 0.02, height, style.wood)
    bays, rows = max(round(width / 0.75), 1), max(round((height - base) / 0.36), 1)
    each, tall = (width - 0.03) / bays, (height - base - 0.03) / rows
    for index in range(bays + 1):
        at.box((index - bays / 2) * each, depth / 2, 0, 0.03, depth, height, style.wood)
    for row in range(rows + 1):
        at.box(0, depth / 2, base + row * tall, width, depth - 0.01, 0.03, style.wood)
        for index in range(bays if row < rows else 0):
            shelf = at.at((index + 0.5 - bays / 2) * each, depth - 0.12, base + row * tall + 0.03)
            if dice.chance(0.6):
                ornaments.books(site, shelf, each * dice(0.5, 0.95), tall * dice(0.65, 0.85))
            else:
                ornaments.clutter(site, shelf, each, 0.1, dice.count(0, 2), tall - 0.05)


def _counter(site: Site, at: Spot, width: float, depth: float, height: float) -> Spot:
    style = site.style
    at.box(0, depth / 2 - 0.03, 0, width, depth - 0.06, 0.1, style.dark)
    _carcass(site, at.at(0, 0, 0.1), (width, depth, height - 0.14), 1, style.front)
    stone = site.dice.pick((style.off_white(), dim(style.grey(), 0.3), style.beige()))
    worktop = style.textured("marble", stone, 1, gloss=0.8)
    at.box(0, depth / 2, height - 0.04, width + 0.02, depth + 0.05, 0.04, worktop)
    return at.at(0, depth / 2, height)


@piece((1.2, 3.8), (0.6, 0.62), (0.88, 0.92))
def kitchen_run(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    top = _counter(site, at, width, depth, height)
    ornaments.clutter(site, top, width, depth * 0.6, int(width * 2), 0.34)
    x = dice.spread(width / 2 - 0.3)
    top.box(x, 0, 0, 0.58, 0.5, 0.012, dice.pick((style.dark, style.metal)))
    if dice.chance(0.6):
        at.box(x, depth + 0.02, 0.2, 0.58, 0.03, 0.62, dice.pick((style.dark, style.metal)))
    tiles, count = style.tiling(dice(0.4, 0.8)), max(round(width / 1.0), 1)
    tall = min(dice(0.65, 1.05), site.headroom(at) - 1.45)
    for index in range(count):
        unit = at.at((index + 0.5 - count / 2) * width / count, 0, 1.45)
        if tall > 0.3 and site.is_free(unit, width / count, 0.34, tall):
            site.take(unit.at(0, 0, -0.5), width / count, 0.34, tall + 0.5)
            unit.box(0, 0, height - 1.45, width / count, 0.02, 1.45 - height, tiles)
            _carcass(site, unit, (width / count, 0.34, tall), 1, style.front)


@piece((1.2, 2.4), (0.7, 1.0), (0.9, 1.05))
def island(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    ornaments.clutter(site, _counter(site, at, width, depth, height), width, depth, 3, 0.3)
    for x in (-0.3 * width, 0, 0.3 * width):
        if site.is_free(at.at(x, -0.45), 0.35, 0.35, 0.75):
            legs(at.at(x, -0.27), 0.3, 0.3, 0.68, 0.03, site.style.metal)
            at.cone(x, -0.27, 0.66, 0.37, 0.06, site.style.accent)


@piece((0.58, 0.9), (0.62, 0.7), (1.45, 1.95))
def fridge(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    steel = site.scene.material((0.35, 0.35, 0.36), gloss=1.0)
    skin, split = site.dice.pick((site.style.white, steel)), height * site.dice.pick((0.38, 0.7))
    at.cushion(0, depth / 2, 0.03, width, depth, split - 0.03, skin, 0.025)
    at.cushion(0, depth / 2, split, width, depth, height - split, skin, 0.025)
    at.box(width * 0.4, depth + 0.02, split - 0.3, 0.02, 0.03, 0.6, site.style.metal)


@piece((1.2, 1.8), (0.25, 0.45), (1.05, 1.3))
def fireplace(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    surround = dice.pick((style.white, style.wood, style.wall_finish(feature=True)))
    at.box(0, depth / 2, 0, width - 0.1, depth, height, surround)
    at.box(0, depth, 0.06, width * 0.5, 0.01, height * 0.62, style.dark)
    at.box(0, depth / 2 + 0.03, height, width, depth + 0.06, 0.06, style.trim)
    at.box(0, depth / 2 + 0.15, 0, width, depth + 0.3, 0.05, style.tiling(1))
    ornaments.clutter(site, at.at(0, depth * 0.7, height + 0.06), width, 0.1, 4, 0.3)


@piece((0.6, 1.5), (0.46, 0.56), (0.82, 0.88), back=1.9)
def washstand(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    top = _counter(site, at, width, depth, height)
    top.cone(0, 0, 0, 0.42, site.dice(0.02, 0.13), site.style.white, -0.7)
    top.cone(0, -0.2, 0, 0.03, 0.22, site.style.metal)
    ornaments.clutter(site, top, width, depth, 2, 0.2)
    ornaments.framed(site, at.at(0, 0, 1.05), width, site.dice(0.7, 1), site.style.mirror())


@piece((0.42, 0.45), (0.66, 0.72), (0.75, 0.8))
def toilet(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    china = site.style.white
    at.cushion(0, 0.1, 0.38, width, 0.19, height - 0.38, china, 0.03)
    at.cushion(0, 0.3, 0, 0.24, 0.5, 0.36, china, 0.1)
    at.ball(0, 0.43, 0.16, 0.38, 0.52, 0.28, china)
    at.ball(0, 0.43, 0.37, 0.39, 0.52, 0.07, china)


@piece((1.5, 1.75), (0.7, 0.8), (0.52, 0.58))
def bath(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    style = site.style
    for y in (0.05, depth - 0.05):
        at.cushion(0, y, 0, width, 0.1, height, style.white, 0.03)
    for side in (-1, 1):
        at.cushion(side * (width / 2 - 0.05), depth / 2, 0, 0.1, depth, height, style.white, 0.03)
    at.box(0, depth / 2, 0, width - 0.1, depth - 0.1, 0.2, style.white)
    if site.dice.chance(0.5) and site.is_free(
        at.at(width / 2 - 0.3, depth - 0.1, 0.8), 0.6, 0.1, 1.2
    ):
        at.box(width / 2 - 0.3, depth, 0.3, 0.6, 0.04, 1.7, style.drape(0))


@piece((2.3, 3.8), (0.8, 1.0), (2.0, 9.0))
def stairs(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    """A flight along a wall, up to the ceiling."""
    dice, style = site.dice, site.style
    way, count, closed = dice.sign(), round(height / 0.19), dice.chance(0.6)
    run, rise = width / count, height / count
    tread, rail = dice.pick((style.wood, style.floor)), dice.pick((style.trim, style.dark))
    for step in range(count):
        x, z = way * ((step + 0.5) * run - width / 2), (step + 1) * rise
        if closed:
            at.box(x, depth / 2, 0, run, depth - 0.03, z - 0.04, style.wall)
        at.box(x, depth / 2, z - 0.04, run + 0.04, depth, 0.04, tread)
        at.box(x, depth - 0.04, z, 0.03, 0.03, 0.88, rail)
    side = at.at(0, depth - 0.03, height / 2, -way * pi / 2)
    side.box(0, 0, 0.95, 0.06, hypot(width, height), 0.05, rail, atan2(height, width))
    side.box(0, 0, -0.12, 0.05, hypot(width, height), 0.22, style.trim, atan2(height, width))
    well = style.textured("plaster", dim(style.wall_colour, 0.35), FITTED)
    at.box(way * width * 0.2, depth / 2, height, width * 0.6, depth, 0.05, well)
