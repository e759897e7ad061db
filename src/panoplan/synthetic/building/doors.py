"""Door leaves: how they are hung, and building them."""

from math import cos, pi, sin

import shapely

from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Door, Hole, Point, Site, WallSite, outline_of
from panoplan.synthetic.render.scene import OUTSIDE, SHELL, Spot

_WIDEST_SINGLE = 1.1


def choose_door(
    dice: Dice, walls: list[WallSite], wall: WallSite, hole: Hole, is_open: bool, sliding: float
) -> Door:
    """A door that swings into the room with these `walls`, as far as they let it."""
    wide = hole.width > _WIDEST_SINGLE
    nearer = -1 if hole.start < wall.length - hole.end else 1
    hinge = nearer if dice.chance(0.8) else -nearer
    glazed = dice.chance(0.4 if wide else 0.05)
    if dice.chance(sliding):
        return Door("sliding", hinge, True, dice(1.3, pi / 2) * is_open, glazed)
    angle = dice.pick((dice(1.35, 1.7), dice(1.35, 1.7), dice(1.7, 2.95))) * is_open
    room = shapely.Polygon(outline_of(walls))
    while True:
        door = Door("double" if wide else "single", hinge, True, angle, glazed)
        if angle < 1.3 or all(room.covers(leaf) for leaf in open_leaves(wall, hole, door)):
            return door
        angle = min(angle - 0.1, pi / 2)


def open_leaves(wall: WallSite, hole: Hole, door: Door) -> list[shapely.LineString]:
    """In plan, the leaves that stand in this room."""
    if door.kind == "sliding" or not (door.inward and door.angle):
        return []
    at, sides = wall.middle_of(hole), _hinges(door)
    reach = hole.width / len(sides)

    def along(side: int, share: float) -> Point:
        x = side * (hole.width / 2 - share * reach * cos(door.angle))
        return at.point(x, 0.02 + share * reach * sin(door.angle))

    return [shapely.LineString([along(side, 0), along(side, 1)]) for side in sides]


def _hinges(door: Door) -> tuple[int, ...]:
    return (-1, 1) if door.kind == "double" else (door.hinge,)


def hang_door(site: Site, wall: WallSite, hole: Hole, door: Door) -> None:
    """Build the leaves, unless the room behind does."""
    if not door.inward and hole.behind not in (None, OUTSIDE):
        return
    at, width = wall.middle_of(hole), hole.width
    if door.kind == "sliding":
        _slide(site, wall, hole, door)
        return
    each, way = width / len(_hinges(door)), 1 if door.inward else -1
    face = 0.0 if door.inward else -(hole.depth or wall.thickness)
    for side in _hinges(door):
        y = face + way * (0.025 if door.angle else -0.022)
        hinge = at.at(side * width / 2, y, 0, -side * way * door.angle)
        leaf = hinge.at(-side * each / 2, 0)
        _leaf(site, leaf, each, hole, door)
        leaf.box(-side * (each / 2 - 0.11), 0, 1.0, 0.12, 0.14, 0.022, site.style.metal)
        leaf.box(-side * (each / 2 - 0.065), 0, 0.95, 0.04, 0.055, 0.11, site.style.metal)
        for height in (0.22, hole.top - 0.32):
            hinge.cone(0, way * 0.018, height, 0.022, 0.1, site.style.metal)
        if door.inward and door.angle:
            site.take(leaf.at(0, -0.12), each + 0.1, 0.24, hole.top)


def _slide(site: Site, wall: WallSite, hole: Hole, door: Door) -> None:
    """Two panels that pass each other, or one that runs along the wall or into it."""
    at, width, share = wall.middle_of(hole), hole.width, door.angle / (pi / 2)
    spare = hole.start if door.hinge < 0 else wall.length - hole.end
    beside = at.at(door.hinge * width, 0, 1.0)
    if width > _WIDEST_SINGLE:
        width, y = width / 2 + 0.02, -wall.thickness
        _leaf(site, at.at(door.hinge * (width / 2 - 0.02), y - 0.025), width, hole, door)
        leaf = at.at(door.hinge * (width / 2 - 0.02) * (1.85 * share - 1), y + 0.025)
    elif spare > width and site.is_free(beside, width - 0.3, 0.15, 1):
        leaf = at.at(door.hinge * width * share * 0.95, 0.05)
        at.box(door.hinge * width / 2, 0.05, hole.top, 2 * width, 0.06, 0.05, site.style.metal)
        site.take(beside.at(0, 0, -1.0), width, 0.15, hole.top)
    else:
        width *= 1 - 0.88 * share
        leaf = at.at(door.hinge * (hole.width - width) / 2, -wall.thickness)
    _leaf(site, leaf, width, hole, door)
    leaf.box(-door.hinge * (width / 2 - 0.05), 0, 0.92, 0.025, 0.07, 0.2, site.style.metal)


def _leaf(site: Site, at: Spot, width: float, hole: Hole, door: Door) -> None:
    style, height = site.style, hole.top - 0.01
    if hole.design == "balcony":
        glaze(at, width, 0.1, height, 0.07, style.sash, (3, max(style.pane[1], 0.7)))
    elif door.glazed:
        foot = 0.18 if style.modern else 0.8
        glaze(at, width, foot, height, 0.1, style.trim, (3, 3) if style.modern else (0.3, 0.4))
    elif door.angle or hole.behind is None:
        at.box(0, 0, 0.008, width, 0.04, height, style.leaf)
    else:
        # Each face takes the light of its own room. The two hide those rooms from each other.
        for y, zone in ((0.01, site.zone), (-0.01, hole.behind)):
            at.in_zone(zone).box(0, y, 0, width, 0.02, hole.top, style.leaf, role=SHELL)


def glaze(
    at: Spot, width: float, foot: float, height: float, stile: float, material: int,
    pane: tuple[float, float],
) -> None:  # fmt: skip
    """A glazed frame, solid up to `foot`."""
    across, down = max(round(width / pane[0]), 1), max(round(height / pane[1]), 1)
    for index in range(across + 1):
        bar = stile if index in (0, across) or pane[0] > 0.6 else 0.03
        at.box((index / across - 0.5) * (width - stile), 0, 0, bar, 0.05, height, material)
    at.box(0, 0, 0, width, 0.048, foot, material)
    for index in range(1, down + 1):
        bar = stile if index == down else 0.03
        at.box(0, 0, foot + (height - foot) * index / down - bar, width, 0.046, bar, material)
