"""Beds, seats and tables, at their real sizes."""

from math import pi

from panoplan.synthetic.furnishing import ornaments
from panoplan.synthetic.furnishing.site import Site, piece
from panoplan.synthetic.render.scene import Spot


def legs(at: Spot, width: float, depth: float, height: float, girth: float, material: int) -> None:
    """Four legs under a rectangle that is centred on `at`."""
    for x in (-1, 1):
        for y in (-1, 1):
            at.box(
                x * (width - girth) / 2, y * (depth - girth) / 2, 0, girth, girth, height, material
            )


@piece((0.4, 0.58), (0.38, 0.46), (0.48, 0.6))
def nightstand(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    style, middle = site.style, at.at(0, depth / 2)
    low = site.dice.pick((0.04, 0.04, height - 0.2))
    legs(middle, width, depth, low, 0.04, style.wood)
    middle.box(0, 0, low, width, depth, height - low, style.front)
    middle.box(0, 0, height, width + 0.03, depth + 0.03, 0.02, style.wood)
    if site.dice.chance(0.75) and site.is_free(at.at(0, 0, 0.75), 0.3, 0.4, 0.3):
        ornaments.table_lamp(site, middle.at(0, 0, height))
    ornaments.clutter(site, middle.at(0, 0, height), width, depth, 1, 0.25)


def _bed(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    cover = dice.pick((style.linen, style.upholstery, style.upholstery))
    base, head = dice.pick((style.wood, style.accent, cover, style.drape(0))), dice(0.9, 1.35)
    clear, hem = dice.pick((0, 0, 0.15)), dice(0.03, 0.33)
    legs(at.at(0, depth / 2), width - 0.08, depth - 0.08, clear, 0.07, style.wood)
    at.box(0, depth / 2, clear, width - 0.08, depth - 0.08, 0.33 - clear, base)
    at.cushion(0, depth / 2, 0.3, width - 0.06, depth - 0.06, height - 0.33, style.linen)
    fold = dice(0.1, 0.7)
    at.cushion(
        0,
        (depth + fold) / 2,
        hem,
        width + 0.04,
        depth - fold,
        height - hem,
        cover,
        dice(0.07, 0.16),
    )
    if dice.chance(0.45):
        at.cushion(
            0,
            depth - 0.5,
            hem + 0.08,
            width + 0.06,
            dice(0.4, 0.7),
            height - hem - 0.07,
            style.accent,
            0.1,
        )
    board = dice.pick((style.wood, style.wood, style.front, style.accent))
    at.cushion(0, 0.04, 0, width + dice.pick((0.05, 0.1, 0.9)), 0.08, head, board, 0.03)
    if dice.chance(0.2):
        at.ball(0, 0.04, head - 0.25, width, 0.1, 0.45, board)
    if dice.chance(0.2) and site.is_free(at.at(0, 0, 1.06), width + 0.8, 0.12, 1.0):
        tall = min(dice(1.3, 3.2), site.headroom(at))
        at.box(
            0,
            0.005,
            0,
            width + 0.8,
            0.03,
            tall,
            dice.pick((style.wood, style.wall_finish(feature=True))),
        )
    if dice.chance(0.5):
        site.put(ornaments.pictures, at.at(0, 0.02, head + 0.2))
    if dice.chance(0.25):
        ornaments.clutter(site, at.at(0, depth * 0.65, height - 0.02), width, 0.8, 2, 0.15)
    if dice.chance(0.22):
        at.box(0, depth, 0.1, width + 0.05, 0.05, dice(0.45, 0.75), style.wood)
    if dice.chance(0.05):
        legs(at.at(0, depth / 2), width + 0.1, depth, 2.05, 0.07, style.wood)
    count, lean = (2 if width > 1.25 else 1), dice(-0.9, -0.1)
    for index in range(count):
        pillow = at.at((index + 0.5 - count / 2) * width / count, 0.3, height, dice.spread(0.1))
        pillow.cushion(
            0, 0, -0.02 - lean * 0.16, width / count * 0.85, 0.46, 0.17, style.linen, 0.09, lean
        )
        if lean < -0.45:
            pillow.cushion(0, 0.27, -0.03, 0.42, 0.14, 0.38, style.accent, 0.07, 0.5)
    for side in (-1, 1):
        site.put(nightstand, at.at(side * (width / 2 + 0.33), 0))
    if dice.chance(0.2):
        site.put(bench, at.at(0, depth + 0.08))


double_bed = piece((1.4, 2.0), (2.0, 2.15), (0.48, 0.66), back=1.05)(_bed)
single_bed = piece((0.9, 1.2), (1.95, 2.1), (0.45, 0.6), back=1.05)(_bed)


def _upholstered(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    cloth = style.upholstery if dice.chance(0.7) else style.accent
    light = width < 1.1 and dice.chance(0.4)
    clear, arm = (0.24, 0.06) if light else (dice.pick((0.02, 0.06, 0.13)), dice(0.12, 0.25))
    soft, seat, elbow = dice(0.04, 0.12), dice(0.41, 0.47), dice(0.55, 0.66)
    legs(
        at.at(0, depth / 2), width - 0.04, depth - 0.1, elbow if light else clear, 0.05, style.wood
    )
    at.cushion(0, depth / 2, clear, width - 0.04, depth - 0.05, 0.32 - clear, cloth, 0.03)
    at.cushion(0, 0.11, clear, width - 0.04, 0.18, height - clear - 0.06, cloth, soft)
    for side in (-1, 1):
        low, material = (elbow - 0.04, style.wood) if light else (clear, cloth)
        at.cushion(
            side * (width - arm) / 2, depth / 2, low, arm, depth - 0.04, elbow - low, material, soft
        )
    count = max(round((width - 2 * arm) / 0.68), 1)
    each = (width - 2 * arm) / count
    for index in range(count):
        x = (index + 0.5 - count / 2) * each
        at.cushion(x, depth / 2 + 0.08, 0.3, each, depth - 0.16, seat - 0.3, cloth, soft)
        at.cushion(x, 0.26, seat - 0.03, each, 0.2, height - seat + 0.03, cloth, soft + 0.02, 0.22)
        if dice.chance(0.5):
            pillow = at.at(x + dice.spread(0.15), 0.45, seat - 0.02, dice.spread(0.6))
            pillow.cushion(
                0, 0, 0, 0.42, 0.14, 0.38, dice.pick((style.accent, style.linen)), 0.07, 0.4
            )
    if width > 1.3:
        if dice.chance(0.2):
            throw = at.at(dice.spread(width / 3), 0.2, seat + 0.05)
            throw.cushion(0, 0, 0, dice(0.4, 0.9), 0.42, height - seat, style.fabric(), 0.1)
        if dice.chance(0.25):
            site.put(sofa, at.at(width / 2, depth + 0.8, 0, pi / 2), (1.55, depth, height))
        site.put(coffee_table, at.at(dice.spread(0.3), depth + dice(0.3, 0.5)))
        side = dice.sign()
        site.put(nightstand, at.at(side * (width / 2 + 0.33), 0.05))
        if dice.chance(0.6):
            site.put(
                armchair, at.at(side * (width / 2 + 0.7), depth + 0.9, 0, side * dice(1.3, 2.1))
            )


sofa = piece((1.45, 2.5), (0.82, 1.0), (0.76, 0.95))(_upholstered)
armchair = piece((0.66, 1.0), (0.7, 0.9), (0.76, 1.02))(_upholstered)


@piece((0.45, 1.3), (0.4, 0.5), (0.4, 0.47))
def bench(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    clear = site.dice.pick((0.04, 0.3))
    legs(at.at(0, depth / 2), width - 0.05, depth - 0.05, clear, 0.045, site.style.wood)
    at.cushion(0, depth / 2, clear, width, depth, height - clear, site.style.accent, 0.05)


def table(site: Site, at: Spot, width: float, depth: float, height: float, things: int) -> None:
    """A table centred on `at`; round if it is nearly square, half the time."""
    dice, style = site.dice, site.style
    top = dice.pick((style.wood, style.wood, style.wood, style.white, style.dark))
    if abs(width - depth) < 0.3 and dice.chance(0.6):
        at.cone(0, 0, height - 0.035, max(width, depth), 0.035, top)
        at.cone(0, 0, 0, 0.1, height - 0.03, style.wood)
        at.cone(0, 0, 0, depth * 0.55, 0.06, style.wood, 0.3)
    else:
        at.box(0, 0, height - 0.035, width, depth, 0.035, top)
        at.box(0, 0, height - 0.11, width - 0.1, depth - 0.1, 0.08, style.wood)
        legs(at, width - 0.08, depth - 0.08, height - 0.03, dice(0.035, 0.08), style.wood)
        if height > 0.7 and dice.chance(0.2):
            at.cushion(0, 0, height - 0.25, width + 0.03, depth + 0.03, 0.255, style.linen, 0.02)
        elif height < 0.55 and dice.chance(0.4):
            at.box(0, 0, 0.12, width - 0.1, depth - 0.1, 0.02, style.wood)
    ornaments.clutter(site, at.at(0, 0, height), width * 0.8, depth * 0.8, things, 0.38)


@piece((0.55, 1.25), (0.5, 0.7), (0.38, 0.5))
def coffee_table(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    table(site, at.at(0, depth / 2), width, depth, height, site.dice.count(0, 3))


def _chair(site: Site, at: Spot, height: float, padded: bool) -> None:
    """Centred on `at`."""
    style = site.style
    legs(at, 0.42, 0.42, 0.43, 0.035, style.wood)
    at.cushion(0, 0, 0.41, 0.45, 0.45, 0.06, style.accent, 0.025)
    if padded:
        at.cushion(0, -0.22, 0.46, 0.43, 0.06, height - 0.46, style.accent, 0.03, 0.1)
        return
    at.box(0, -0.235, height - 0.1, 0.42, 0.03, 0.1, style.wood)
    for x in (-0.19, -0.06, 0.06, 0.19):
        at.box(x, -0.21, 0.44, 0.04, 0.03, height - 0.5, style.wood, 0.1)


@piece((0.48, 0.5), (0.52, 0.55), (0.82, 1.02))
def chair(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    _chair(site, at.at(0, 0.29, 0, site.dice.spread(0.4)), height, site.dice.chance(0.5))


@piece((0.9, 2.2), (1.6, 1.85), (0.85, 1.02))
def dining_set(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, at = site.dice, at.at(0, depth / 2)
    table(site, at, width, depth - 0.8, dice(0.73, 0.77), dice.count(1, 4))
    count, padded = max(int(width / 0.58), 1), dice.chance(0.5)
    for side in (at, at.at(0, 0, 0, pi)):
        for index in range(count):
            x = (index + 0.5 - count / 2) * width / count
            _chair(site, side.at(x, 0.3 - depth / 2, 0, dice.spread(0.2)), height, padded)
        if site.is_free(side.at(width / 2 + 0.2, -0.2), 0.4, 0.4, height):
            _chair(site, side.at(width / 2 + 0.1, 0, 0, pi / 2), height, padded)


@piece((1.0, 1.8), (0.55, 0.75), (0.73, 0.75))
def desk(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    table(site, at.at(0, depth / 2), width, depth, height, dice.count(1, 4))
    if dice.chance(0.6):
        at.box(
            dice.sign() * (width / 2 - 0.23), depth / 2, 0.03, 0.42, depth - 0.05, 0.66, style.front
        )
    if style.kind == "office" or dice.chance(0.3):
        at.box(0, 0.15, height, 0.08, 0.05, 0.15, style.dark)
        ornaments.screen(site, at.at(0, 0.2, height + 0.1), dice(0.45, 0.65))
    elif dice.chance(0.5):
        ornaments.table_lamp(site, at.at(width * 0.36, 0.22, height))
    if site.is_free(at.at(0, depth), 0.5, 0.4, 0.9):
        site.take(at.at(0, depth), 0.5, 0.4, 0.9)
        _chair(
            site,
            at.at(0, depth + 0.1, 0, pi + dice.spread(0.6)),
            dice(0.85, 1.05),
            dice.chance(0.6),
        )
