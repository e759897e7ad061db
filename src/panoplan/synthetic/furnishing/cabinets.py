"""Storage and fireplaces, at their real sizes."""

from math import pi

from panoplan.synthetic.furnishing import ornaments
from panoplan.synthetic.furnishing.furniture import legs
from panoplan.synthetic.furnishing.site import Site, Size, WallSite, piece
from panoplan.synthetic.render.scene import SHADOWLESS, Spot


def carcass(
    site: Site, at: Spot, size: Size, rows: int, front: int, bay: float = 0.5, body: int = -1
) -> None:
    """A cupboard with a grid of doors or drawers. Its `body` is the room's wood unless given."""
    style, (width, depth, height) = site.style, size
    at.box(0, depth / 2 - 0.012, 0, width, depth - 0.024, height, style.wood if body < 0 else body)
    count = max(round(width / bay), 1)
    each, tall = (width - 0.02) / count, (height - 0.02) / rows
    # The shadow in the gaps between the doors.
    gaps = width - 0.03, 0.002, height - 0.03
    at.box(0, depth - 0.003, 0.015, *gaps, style.dark, role=SHADOWLESS)
    handles = not style.modern or front % 3 > 0
    for index in range(count):
        x = (index + 0.5 - count / 2) * each
        for row in range(rows):
            z = 0.01 + row * tall
            at.box(x, depth - 0.012, z, each - 0.005, 0.024, tall - 0.005, front)
            if handles and rows > 1:
                at.box(x, depth + 0.01, z + tall / 2, 0.1, 0.02, 0.018, style.metal)
            elif handles:
                edge = x + each * (0.4 if index % 2 == 0 else -0.4)
                at.box(edge, depth + 0.01, z + tall * 0.45, 0.018, 0.02, 0.12, style.metal)


def build_in(site: Site, wall: WallSite, body: int, front: int) -> None:
    """Cupboard doors over a whole wall, on a plinth."""
    dice, style = site.dice, site.style
    plinth, bay = dice.pick((0.02, 0.07, 0.1, 0.15)), dice.pick((dice(0.4, 0.6), dice(0.5, 1.0)))
    at, top = wall.spot.at(wall.length / 2, -0.012), site.height - dice.pick((0.01, 0.08, 0.3))
    at.box(0, 0.008, 0, wall.length, 0.016, plinth, dice.pick((body, body, style.trim, style.dark)))
    split = dice(1.9, 2.15) if top > 2.4 and dice.chance(0.5) else top
    for low, high in ((plinth, split), (split, top)):
        if high > low:
            carcass(site, at.at(0, 0, low), (wall.length, 0.03, high - low), 1, front, bay, body)
    site.take(at, wall.length, 0.5, site.height)


def fit_wardrobes(site: Site, wall: WallSite) -> None:
    dice, style = site.dice, site.style
    colour = dice.pick((style.wall_colour, style.trim_colour, style.cabinet_colour, style.timber))
    front = style.mirror() if dice.chance(0.12) else style.cupboard_front(colour)
    build_in(site, wall, style.grained(colour), front)


def _low_cabinet(site: Site, at: Spot, width: float, depth: float, height: float) -> Spot:
    """Returns the middle of its top."""
    dice, style = site.dice, site.style
    clear = dice.pick((0.0, 0.06, 0.14))
    legs(at.at(0, depth / 2), width, depth, clear, 0.05, style.wood)
    rows = dice.pick((1, max(round(height / 0.25), 1)))
    carcass(site, at.at(0, 0, clear), (width, depth, height - clear - 0.03), rows, style.front)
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
    # One that reached the ceiling would count as a wall.
    height = min(height, site.headroom(at) - 0.15)
    louvres = style.textured("slats", style.cabinet_colour, 0.8)
    front = dice.weighted({style.front: 6, style.wood: 2, louvres: 0.7, style.mirror(): 1.3})
    body = min(height, dice(2.0, 2.4)) if height > 2.45 else height
    carcass(site, at, (width, depth, body), 1, front, dice(0.42, 0.75))
    if body < height:
        carcass(site, at.at(0, 0, body), (width, depth, height - body), 1, style.front)
    elif dice.chance(0.5):
        at.box(0, depth / 2, height - 0.06, width + 0.07, depth + 0.07, 0.07, style.wood)


@piece((0.6, 2.3), (0.3, 0.42), (1.1, 2.35))
def bookcase(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    base = 0.75 if height > 1.7 and dice.chance(0.5) else 0.07
    if base > 0.1:
        carcass(site, at, (width, depth + 0.03, base), 1, style.front)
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


@piece((1.2, 1.8), (0.25, 0.45), (1.05, 1.3))
def fireplace(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    dice, style = site.dice, site.style
    surround = dice.pick((style.white, style.wood, style.wall_finish(feature=True)))
    at.box(0, depth / 2, 0, width - 0.1, depth, height, surround)
    at.box(0, depth, 0.06, width * 0.5, 0.01, height * 0.62, style.dark)
    at.box(0, depth / 2 + 0.03, height, width, depth + 0.06, 0.06, style.trim)
    at.box(0, depth / 2 + 0.15, 0, width, depth + 0.3, 0.05, style.tiling(1))
    ornaments.clutter(site, at.at(0, depth * 0.7, height + 0.06), width, 0.1, 4, 0.3)


@piece((0.7, 2.0), (0.3, 0.5), (1.7, 2.1))
def shelving(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    """Open shelves, as in a pantry or a garage."""
    dice, rows = site.dice, site.dice.count(3, 5)
    board = dice.pick((site.style.white, site.style.wood, site.style.metal))
    legs(at.at(0, depth / 2), width, depth, height, 0.03, board)
    for row in range(1, rows + 1):
        shelf = at.at(0, depth / 2, height * row / rows)
        shelf.box(0, 0, -0.025, width, depth, 0.025, board)
        ornaments.clutter(site, shelf, width, depth, dice.count(0, 4) * (row < rows), 0.3)


@piece((0.6, 1.8), (0.45, 0.5), (0.3, 0.3), lift=(1.6, 1.8))
def hanging_rail(site: Site, at: Spot, width: float, depth: float, height: float) -> None:
    at.box(0, 0.18, 0.12, width, 0.36, 0.02, site.style.white)
    at.box(0, 0.01, 0.03, width, 0.02, 0.09, site.style.trim)
    at.at(0, 0.28, 0.03, pi / 2).cone(0, 0, -width / 2, 0.03, width, site.style.metal, tilt=pi / 2)
