"""A home from outside: its facade and roof, its balconies and decks, and its garden."""

from dataclasses import replace
from math import cos, pi, tan

import shapely
from shapely import Polygon

from panoplan.synthetic.building import outdoors
from panoplan.synthetic.building.doors import glaze
from panoplan.synthetic.building.footprints import corners_of
from panoplan.synthetic.building.shell import build_walls
from panoplan.synthetic.building.slabs import lay_slab
from panoplan.synthetic.building.storeys import Contact, PlannedRoom
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing import furniture, garden_things, ornaments
from panoplan.synthetic.furnishing.site import Hole, Site, WallSite, walls_round
from panoplan.synthetic.furnishing.style import Style, dim, hsv
from panoplan.synthetic.render.scene import FLOOR, OUTSIDE, Spot

GROUND = -0.2
"""The garden's level, below the lowest floor."""


def cladding(style: Style) -> int:
    dice = style.dice
    colour = dice.pick(
        (style.off_white, style.off_white, style.beige, style.grey, style.wood_colour)
    )()
    family = dice.weighted({"slats": 4, "stipple": 3, "bricks": 3, "planks": 1, "stones": 0.5})
    if family in ("bricks", "stones"):
        colour = dice.pick((hsv(dice(8, 25), 0.55, 0.6), style.beige()))
        return style.textured(family, colour, 1.0, dim(colour, 0.55), dim(style.beige(), 0.7))
    return style.textured(family, colour, dice(1.8, 3), wear=0.3)


def build_facade(
    style: Style, facade: list[WallSite], skin: int, bottom: float, top: float
) -> None:
    build_walls(facade, [skin] * len(facade), bottom, top)
    for wall in facade:
        for hole in wall.holes:
            at, height = wall.middle_of(hole), hole.top - hole.bottom
            sill = hole.width + 0.1, wall.thickness + 0.05, 0.05
            at.box(0, 0.025 - wall.thickness / 2, hole.bottom - 0.048, *sill, style.white)
            if style.casing > 0.05:
                glaze(
                    at.at(0, 0, hole.bottom),
                    hole.width + 0.14,
                    0,
                    height + 0.07,
                    0.072,
                    style.white,
                    (99, 99),
                )


def build_roof(style: Style, shape: Polygon, level: float, pitched: bool) -> None:
    scene, tiles = style.scene, style.textured("bricks", dim(style.grey(), 0.4), 2)
    lay_slab(scene, OUTSIDE, shape, level, 0.12, style.white)
    west, south, east, north = shape.bounds
    if pitched and shape.area > 0.8 * (east - west) * (north - south):
        ridge = Spot(scene, (west + east) / 2, (south + north) / 2, level + 0.12, pi / 2, OUTSIDE)
        half, pitch = (east - west) / 2, style.dice(0.35, 0.7)
        rise = half * tan(pitch)
        for side in (-1, 1):
            ridge.box(
                0,
                side * half / 2,
                rise / 2,
                north - south,
                half / cos(pitch),
                0.1,
                tiles,
                -side * pitch,
            )
        gable = cladding(style)
        for step in range(12):
            share = (step + 0.5) / 12
            size = north - south - 0.6, 2 * half * (1 - share), rise / 12
            ridge.box(0, 0, rise * step / 12, *size, gable)


def plan_balcony(dice: Dice, contact: Contact, door: Hole, number: int, deck: bool) -> PlannedRoom:
    """A rectangle outside a glazed door. Its first wall is the facade."""
    back = contact.other_wall
    twin = next(hole for hole in back.holes if hole.id == door.id)
    start = max(twin.start - dice.scale(0.2, 2.5), 0)
    end = min(twin.end + dice.scale(0.2, 2.5), back.length)
    for hole in back.holes:
        if hole.start - 0.1 < start < hole.end + 0.1:
            start = max(hole.start - 0.1, 0)
        if hole.start - 0.1 < end < hole.end + 0.1:
            end = min(hole.end + 0.1, back.length)
    depth = dice(2, 4) if deck else dice.scale(1.1, 2.6)
    outline = [back.spot.point(*p) for p in ((start, 0), (end, 0), (end, depth), (start, depth))]
    walls = walls_round(back.spot.scene, outline, 0.1, OUTSIDE)
    walls[0].holes = [
        replace(hole, start=hole.start - start, end=hole.end - start)
        for hole in back.holes
        if start <= hole.start and hole.end <= end
    ]
    room = contact.room
    height = max(room.height, *(hole.top for hole in walls[0].holes))
    return PlannedRoom(number, Polygon(outline), walls, "balcony", False, room, height)


def build_balcony(site: Site, skin: int, deck: bool) -> None:
    dice, style, shape = site.dice, site.style, Polygon(site.outline)
    boards = style.textured(
        "planks", dice.pick((style.wood_colour, style.grey))(), dice(1.5, 2.5), wear=0.6
    )
    concrete = style.textured("stipple", style.grey(), 2, wear=0.7)
    floor = (
        boards if dice.chance(0.7 if deck else 0.2) else dice.pick((concrete, style.tiling(1.6)))
    )
    slab = shape.buffer(0.1, join_style="mitre") - _behind(site.walls[0])
    lay_slab(site.scene, OUTSIDE, slab, -0.2, 0.2, floor, FLOOR)
    covered = dice.chance(0.25 if deck else 0.6)
    if covered:
        lay_slab(
            site.scene, OUTSIDE, slab, site.height, 0.1, dice.pick((style.ceiling, boards, skin))
        )
    rail = dice.pick((style.white, style.dark, style.metal, boards))
    parapet = dice.pick((1.05, dice(1.0, 1.7)))
    design = dice.weighted({"bars": 5, "glass": 2, "solid": 3, "boards": 1.5})
    for index, wall in enumerate(site.walls[1:]):
        at = wall.spot.at(wall.length / 2, -0.03)
        if index != 1 and dice.chance(0.5 if covered else 0.15):
            at.box(0, -0.02, 0, wall.length, 0.1, site.height, skin)
        elif design == "solid":
            at.box(0, -0.02, 0, wall.length + 0.2, 0.1, parapet, dice.pick((skin, skin, boards)))
        else:
            pane = {"bars": (0.12, 9), "glass": (1.1, 9), "boards": (1.3, 0.15)}[design]
            glaze(at, wall.length + 0.05, 0.08, 1.05, 0.06, rail, pane)
        if covered and index:
            wall.spot.box(-0.05, -0.05, 0, 0.1, 0.1, site.height, rail)
    for hole in site.walls[0].holes:
        site.take(site.walls[0].middle_of(hole), hole.width, 0.8 * (hole.kind == "door"), 2)


def _behind(wall: WallSite) -> Polygon:
    corners = (-1, 0), (wall.length + 1, 0), (wall.length + 1, -1), (-1, -1)
    return Polygon([wall.spot.point(x, y) for x, y in corners])


def false_balcony(style: Style, wall: WallSite, hole: Hole) -> None:
    """Enough of a balcony to show through a lone room's door."""
    at = wall.middle_of(hole).at(0, -wall.thickness).in_zone(OUTSIDE)
    rail, depth = style.dice.pick((style.white, style.dark)), style.dice(0.9, 1.45)
    at.box(0, -depth / 2, -0.1, hole.width + 0.8, depth, 0.101, style.tiling(1.3))
    foot = style.dice.pick((0.1, 0.1, 0.8))
    glaze(at.at(0, -depth), hole.width + 0.8, foot, 1.05, 0.05, rail, (0.16, 1))


def build_garden(style: Style, built: shapely.Geometry, skin: int) -> Polygon:
    """A lawn, paving, a fence, a shed and plants round what is `built`. Returns the plot."""
    dice, scene = style.dice, style.scene
    west, south, east, north = built.bounds
    plot = shapely.box(
        west - dice.scale(1.2, 7),
        south - dice(3, 8),
        east + dice.scale(1.2, 7),
        north + dice.scale(3, 14),
    )
    walls = walls_round(scene, corners_of(plot), 0.05, OUTSIDE)
    elevation, scene.elevation = scene.elevation, GROUND
    lay_slab(
        scene,
        OUTSIDE,
        plot,
        -0.015,
        0.01,
        outdoors.ground(style, dice.pick(("grass",) * 4 + ("earth", "paving"))),
    )
    paved = shapely.box(
        west - dice(0, 2), south - dice(0, 8), east + dice(0, 2), north + dice(0, 4)
    )
    lay_slab(
        scene,
        OUTSIDE,
        paved & plot,
        -0.01,
        0.01,
        outdoors.ground(style, dice.pick(("paving", "asphalt", "grass"))),
    )
    leaves = outdoors.greenery(style)
    timber = dice.pick((style.wood_colour, style.grey, style.off_white))()
    boards = style.textured(
        dice.pick(("slats", "planks")), timber, 2, turn=dice.pick((0, pi / 2, pi / 2)), wear=0.6
    )
    fence = dice.pick((boards, boards, boards, leaves, skin))
    for wall in walls:
        if dice.chance(0.85):
            height = dice.pick((dice(0.9, 1.3), dice(1.6, 2.1), dice(1.6, 2.1)))
            wall.spot.box(wall.length / 2, -0.05, 0, wall.length, 0.05, height, fence)
            for post in range(int(wall.length / 2) + 1):
                wall.spot.box(post * 2, 0, 0, 0.1, 0.1, height + 0.05, boards)
        if dice.chance(0.4):
            _outbuilding(
                style,
                wall.spot.at(dice(0, wall.length), -dice(0.5, 3), 0, pi),
                dice(6, 11),
                dice(3, 6),
            )
    site = Site(style, walls, 12, 12)
    site.take(Spot(scene, (west + east) / 2, south - 0.5), east - west + 1, north - south + 1, 9)
    for _ in range(dice.count(0, 2)):
        wall, width = site.choose_wall(), dice(2, 4.5)
        at = wall.spot.at(dice(0, wall.length), 0.1)
        if site.is_free(at, width, width * 0.8, 3):
            site.take(at, width, width * 0.8, 3)
            _outbuilding(style, at, width, dice(2.1, 2.7))
    for _ in range(dice.count(4, 20)):
        wall, size = site.choose_wall(), dice.scale(0.5, 1.8)
        at = wall.spot.at(dice(0, wall.length), 0.1)
        if dice.chance(0.25):
            outdoors.tree(style, at.at(0, -1.5), leaves)
        elif site.is_free(at, size, size, size):
            at.ball(0, size / 2, -0.2 * size, size * 1.3, size, size * 1.2, leaves)
    things = garden_things.car, garden_things.barbecue, furniture.dining_set, furniture.chair
    for _ in range(dice.count(0, 4)):
        site.free_standing(dice.pick((*things, ornaments.floor_thing)))
    scene.elevation = elevation
    return plot


def _outbuilding(style: Style, at: Spot, width: float, height: float) -> None:
    """A shed or a neighbour's house, from the middle of one side."""
    depth = width * 0.8
    at.box(0, depth / 2, 0, width, depth, height, cladding(style))
    at.box(
        0,
        depth / 2,
        height,
        width + 0.4,
        depth + 0.4,
        0.12,
        style.dice.pick((style.white, style.dark)),
    )
    at.box(style.dice.spread(width / 4), depth / 2, 0, 0.85, depth + 0.04, 2, style.leaf)
    for side in (-1, 1) if width > 4 else ():
        at.box(side * width * 0.36, depth / 2, height - 1.9, 1.1, depth + 0.04, 1.2, style.white)
        at.box(side * width * 0.36, depth / 2, height - 1.82, 0.94, depth + 0.06, 1.04, style.dark)
