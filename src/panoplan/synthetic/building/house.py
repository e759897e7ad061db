"""A whole flat or house as one scene, from its plan to its lights."""

from dataclasses import dataclass, field
from math import pi
from typing import Literal

import shapely
from shapely import Polygon

from panoplan.synthetic.building import ceilings, exterior, stairwells
from panoplan.synthetic.building.footprints import Footprint, Stairwell, Use
from panoplan.synthetic.building.home_openings import HomeOpenings
from panoplan.synthetic.building.joinery import Joinery
from panoplan.synthetic.building.lighting import choose_daylight, light_indirectly
from panoplan.synthetic.building.outdoors import build_landscape
from panoplan.synthetic.building.plans import turn_at
from panoplan.synthetic.building.shell import FLOOR_THICKNESS, build_shell
from panoplan.synthetic.building.slabs import lay_slab
from panoplan.synthetic.building.storeys import Contact, PlannedRoom, PlannedStorey, plan_storey
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.arranging import add_services, fit_out, furnish
from panoplan.synthetic.furnishing.ceiling_lamps import hang_lamps
from panoplan.synthetic.furnishing.site import Hole, Site, WallSite, outline_of
from panoplan.synthetic.furnishing.stairs import Staircase
from panoplan.synthetic.furnishing.style import Style
from panoplan.synthetic.render.scene import FLOOR, OUTSIDE, Scene, Spot, Vector

_LOWEST_LAMP = 1.95
_TRIES = 25
"""At a storey, before the footprint is given up."""


@dataclass(frozen=True)
class Brief:
    """What to build."""

    storeys: int
    area: float
    """Of a storey, roughly."""
    furnished: bool
    open_share: float
    """Of the inside doors."""
    outside: Literal["garden", "balcony"] | None = None
    """What it must have, by daylight: a balcony only if there is a wall for one."""


@dataclass(eq=False)
class BuiltRoom:
    plan: PlannedRoom
    site: Site
    storey: int
    solids: slice
    """Its part of the scene's."""
    tags: tuple[str, ...]


@dataclass(eq=False)
class House:
    scene: Scene
    pitch: float
    """From floor to floor."""
    rooms: list[BuiltRoom] = field(default_factory=list)
    well: Stairwell | None = None
    steps: dict[int, list[Vector]] = field(default_factory=dict)
    """By storey, places on the stairs that lead up from it."""
    garden: shapely.Geometry | None = None
    entrance: int | None = None


def build_house(dice: Dice, brief: Brief) -> House:
    return _Builder(dice, brief).build()


class _Builder:
    def __init__(self, dice: Dice, brief: Brief) -> None:
        self.dice, self.brief, self.scene = dice, brief, Scene()
        self.style = Style(self.scene, dice, "living", modern=0.65)
        lofty = dice.chance(0.17)
        self.height = dice.scale(2.8, 3.6) if lofty else min(dice(2.3, 2.8), dice(2.35, 3.1))
        self.house = House(self.scene, self.height + dice(0.22, 0.35))
        self.is_flat = brief.storeys == 1 and brief.outside != "garden" and dice.chance(0.65)
        self.openings = HomeOpenings(dice, self.height, brief.open_share)
        self.skin, self.stairs = exterior.cladding(self.style), Staircase(self.style)
        self.daylight = choose_daylight(dice, night=not brief.outside and dice.chance(0.04))
        self.lamps_on = dice.pick((1, 1, 1, 0.6, 0.1)) if self.daylight[1] > 0.1 else 1
        self.brightness = 0.3 * max(self.daylight[1], 0.6) * dice.scale(0.7, 1.6)
        self.softness, self.unevenness = dice.scale(0.8, 4.5), dice.scale(1.15, 2)
        self.eaves: dict[PlannedRoom, WallSite] = {}
        self.density = dice.scale(0.25, 1.3)
        self.gloss = dice.pick((0, dice(0.05, 0.3), dice(0.1, 0.6)))
        self.scene.occlusion, self.scene.floor_blur = dice(0.5, 2.0), dice.scale(0.7, 2.8)

    def build(self) -> House:
        storeys = self._plan()
        self._cut_openings(storeys)
        shapes = [Polygon(outline_of(storey.facade)) for storey in storeys]
        pitch, top = self.house.pitch, self.house.pitch - FLOOR_THICKNESS
        for level, storey in enumerate(storeys):
            self.scene.elevation = level * pitch
            for room in storey.rooms:
                self._build_room(room, storey, level)
            bottom = -FLOOR_THICKNESS if level else exterior.GROUND - 0.1
            exterior.build_facade(self.style, storey.facade, self.skin, bottom, top)
            if level + 1 < len(storeys):
                exterior.build_roof(self.style, shapes[level] - shapes[level + 1], top, False)
            else:
                eaves = shapes[level].buffer(0.3, join_style="mitre")
                exterior.build_roof(self.style, eaves, top, not self.is_flat)
        self.scene.elevation = 0.0
        cells = [room.plan.cell for room in self.house.rooms]
        self._build_surroundings(shapely.union_all(shapes + cells))
        self.house.entrance = self.openings.entrance
        return self.house

    def _plan(self) -> list[PlannedStorey]:
        dice, count = self.dice, self.brief.storeys
        uses: list[Use] = ["all"] if count == 1 else ["day", "night", "night"]
        garage, skin = not self.is_flat and dice.chance(0.2), dice(0.06, 0.16)
        storeys: list[PlannedStorey] = []
        while len(storeys) < count:
            footprint = Footprint(dice, self.brief.area * dice(0.9, 1.15), count, self.house.pitch)
            storeys = []
            for _ in range(_TRIES * count):
                first = 1 + sum(len(storey.rooms) for storey in storeys)
                use = uses[len(storeys)]
                storey = plan_storey(
                    self.scene, footprint, use, first, garage and not storeys, skin
                )
                storeys += [storey] if storey else []
                if len(storeys) == count:
                    break
        self.house.well = footprint.well
        for storey in storeys:
            for room in storey.rooms:
                spare = self.height - max(self.openings.door_height + 0.1, 2.25)
                lowered = room.type in ("bathroom", "hall", "utility") and spare > 0.1
                lowered = lowered and count == 1 and dice.chance(0.35)
                room.height = self.height - lowered * min(dice(0.1, 0.4), spare)
        return storeys

    def _cut_openings(self, storeys: list[PlannedStorey]) -> None:
        dice, openings = self.dice, self.openings
        # Neighbours stand against some sides.
        blind = [side for side in (-1, 1) if dice.chance(0.45 if self.is_flat else 0.25)]
        openings.cut_entrances(storeys[0])
        attic = not self.is_flat and dice.chance(0.45 if len(storeys) > 1 else 0.25)
        for level, storey in enumerate(storeys):
            openings.cut_inside(storey)
            outside = {room: _outside_walls(storey, room, blind) for room in storey.rooms}
            chance = 0.55 if self.is_flat else 0.2 if level else 0.6
            wanted = dice.chance(chance) or self.brief.outside == "balcony"
            way_out = self._glazed_door(outside) if wanted else None
            for room, contacts in outside.items():
                if attic and storey is storeys[-1] and (wall := _eaves_wall(storey, room)):
                    self.eaves[room] = wall
                else:
                    openings.cut_windows(room, contacts)
            if way_out:
                number = 1 + sum(len(each.rooms) for each in storeys)
                deck = not (level or self.is_flat)
                balcony = exterior.plan_balcony(dice, *way_out, number, deck)
                if (balcony.cell & Polygon(outline_of(storey.facade))).area < 0.01:
                    storey.rooms.append(balcony)

    def _glazed_door(
        self, outside: dict[PlannedRoom, list[Contact]]
    ) -> tuple[Contact, Hole] | None:
        """Cut a door to a balcony or the garden, from a living room if it can be."""
        weights = {"living": 6, "dining": 3, "bedroom": 1, "kitchen": 0.5}
        options = {
            contact: weights[room.type]
            for room, contacts in outside.items()
            for contact in contacts
            if room.type in weights
            and contact.length > 1.9
            and abs(contact.wall.spot.sin * contact.wall.spot.cos) < 1e-3
        }
        if not options:
            return None
        contact = self.dice.weighted(options)
        door = self.openings.cut_glazed_door(contact)
        return (contact, door) if door else None

    def _build_room(self, room: PlannedRoom, storey: PlannedStorey, level: int) -> None:
        dice, scene, first = self.dice, self.scene, len(self.scene.solids)
        style, furnished = self.style.for_room(dice, room.type), self.brief.furnished
        site = Site(style, room.walls, room.height, self.house.pitch - FLOOR_THICKNESS)
        tags = [] if furnished else ["empty"]
        if room.type == "balcony":
            exterior.build_balcony(site, self.skin, deck=not level and not self.is_flat)
            if furnished:
                furnish(site, room.type, self.density)
        else:
            tags += self._enclose(room, site, level, has_well=room is storey.rooms[0])
            self._fill(room, site)
        solids = slice(first, len(scene.solids))
        self.house.rooms.append(BuiltRoom(room, site, level, solids, tuple(tags)))

    def _enclose(self, room: PlannedRoom, site: Site, level: int, has_well: bool) -> list[str]:
        """Build a room's floor, ceiling, walls and stairs. Returns the tags that they earn."""
        scene, style, well, tags = self.scene, site.style, self.house.well, []
        floor = ceiling = room.cell
        if well and has_well:
            tags.append("stairs")
            # The slabs' edges lie inside the walls that the well touches.
            hole = well.shape.buffer(0.004, join_style="mitre")
            top_storey = level + 1 == self.brief.storeys
            stairwells.reserve_well(site, well)
            if level:
                tags.append("stairs_down")
                floor = floor - hole
                stairwells.guard_well(site, self.stairs, well, top_storey)
            if not top_storey:
                tags.append("stairs_up")
                ceiling = ceiling - hole
                steps = stairwells.build_stairs(
                    site, self.stairs, well, self.house.pitch, not level
                )
                self.house.steps[level] = steps
        lay_slab(scene, site.zone, floor, -FLOOR_THICKNESS, FLOOR_THICKNESS, style.floor, FLOOR)
        lay_slab(scene, site.zone, ceiling, site.height, site.top - site.height, style.ceiling)
        scene.floor_gloss[site.zone] = 0 if style.carpeted else self.gloss
        if room in self.eaves:
            ceilings.build_eaves(site, self.eaves[room])
            tags.append("sloped_ceiling")
        elif not tags:
            ceilings.decorate_ceiling(site)
        Joinery(site, self.daylight, self.brief.furnished).fit_all()
        build_shell(site)
        return tags

    def _fill(self, room: PlannedRoom, site: Site) -> None:
        dice = self.dice
        daylit = len(self.scene.lights) > site.first_light
        site.style.switch_lamps(dice.chance(self.lamps_on) or not daylit)
        hang_lamps(site, _LOWEST_LAMP)
        fit_out(site, room.type, room.with_kitchen)
        if self.brief.furnished:
            furnish(site, room.type, self.density * dice(0.7, 1.3))
        add_services(site)
        brightness = self.brightness * dice.scale(1 / self.unevenness, self.unevenness)
        light_indirectly(site, self.softness * dice(0.8, 1.2), brightness)

    def _build_surroundings(self, built: shapely.Geometry) -> None:
        dice, (west, south, east, north) = self.dice, built.bounds
        level = exterior.GROUND - dice.pick((0, 3, 6, 15)) * self.is_flat
        middle = Spot(self.scene, (west + east) / 2, (south + north) / 2, level, 0, OUTSIDE)
        brightness, radius = self.daylight[1] * dice.scale(0.45, 4), max(east - west, north - south)
        if not self.is_flat:
            plot = exterior.build_garden(self.style, built, self.skin)
            self.house.garden = plot.buffer(-0.5) - built.buffer(0.8)
            radius += 8
        build_landscape(self.style, middle, radius * 0.7 + 3, brightness, 12)
        if dice.chance(0.65):
            middle.at(0, 0, -level).sunlight(
                brightness * dice(0.5, 2), dice(0, 6.3), dice(0.6, 1.1), radius
            )


def _outside_walls(storey: PlannedStorey, room: PlannedRoom, blind: list[int]) -> list[Contact]:
    """Where windows may go. A room to live in keeps one wall, even on a `blind` side."""
    contacts = storey.between(room, None)
    free = [contact for contact in contacts if round(contact.wall.spot.sin) not in blind]
    return free or (contacts[:1] if room.cell.area > 8 else [])


def _eaves_wall(storey: PlannedStorey, room: PlannedRoom) -> WallSite | None:
    """An outside wall of a plain room, where the roof can slope down clear of the doors."""
    if room is storey.rooms[0] or room.cell.area < 4:
        return None
    doors = [wall.middle_of(hole) for wall in room.walls for hole in wall.holes]
    reach = ceilings.EAVES_REACH
    for contact in storey.between(room, None):
        wall, index = contact.wall, room.walls.index(contact.wall)
        sides = room.walls[index - 1], room.walls[(index + 1) % len(room.walls)]
        turns = (turn_at(outline_of(room.walls), index + k) for k in (0, 1))
        if (
            all(abs(turn - pi / 2) < 0.01 for turn in turns)
            and all(side.length > reach + 0.3 for side in sides)
            and all(wall.spot.offset_of(door.x, door.y)[1] > reach + 0.4 for door in doors)
        ):
            return wall
    return None
