"""From a storey's cells to its rooms: their walls' faces, and what each is for."""

from dataclasses import dataclass
from math import dist

import shapely
from shapely import Polygon

from panoplan.layout.layout import RoomType
from panoplan.synthetic.building.footprints import Footprint, Use, corners_of, is_roomy
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Outline, WallSite, outline_of, walls_round
from panoplan.synthetic.render.scene import OUTSIDE, Scene

DOOR_SPAN = 0.8
"""The least shared wall that takes a door."""
_SMALL, _BEDROOM = 6.5, 9.0
"""Cells below the first area are closets and bathrooms, and those above the second lived in."""
_CUPBOARD = 0.6
_BOXING = 0.04
"""The thickness of walls that stand round a void."""


@dataclass(eq=False)
class PlannedRoom:
    id: int
    cell: Polygon
    """Out to the walls' centre lines."""
    walls: list[WallSite]
    type: RoomType = "hall"
    with_kitchen: bool = False
    entered_from: "PlannedRoom | None" = None
    height: float = 0.0

    @property
    def shape(self) -> Polygon:
        return Polygon(outline_of(self.walls))


@dataclass(frozen=True, eq=False)
class Contact:
    """Part of a room's wall, and the wall that is back to back with it."""

    room: PlannedRoom
    wall: WallSite
    other: PlannedRoom | None
    """None for the outside."""
    other_wall: WallSite
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


@dataclass(eq=False)
class PlannedStorey:
    rooms: list[PlannedRoom]
    """The hall first."""
    facade: list[WallSite]
    contacts: list[Contact]
    """Between two rooms there is one from each side."""

    def between(self, room: PlannedRoom, other: PlannedRoom | None) -> list[Contact]:
        """The longest first."""
        found = (c for c in self.contacts if c.room is room and c.other is other)
        return sorted(found, key=lambda contact: -contact.length)


def plan_storey(
    scene: Scene, footprint: Footprint, use: Use, first_id: int, garage: bool, skin: float
) -> PlannedStorey | None:
    """None if this try gave nothing that a person would build. `skin` is the facade's thickness."""
    dice, cells = footprint.dice, footprint.divide(use, garage)
    if cells is None:
        return None
    rooms = []
    for number, cell in enumerate(cells, first_id):
        walls = _inside_faces(scene, footprint, cell, OUTSIDE + number)
        if walls is None:
            return None
        rooms.append(PlannedRoom(number, cell, walls))
    well = footprint.well and footprint.well.shape
    if well and not rooms[0].shape.buffer(0.005).covers(well):
        return None
    for room in rooms[1 if well else 0 : len(rooms) - garage]:
        _box_in(dice, room)
    whole = shapely.union_all(shapely.buffer(cells, 0.001, join_style="mitre"))
    outer = corners_of(whole.buffer(skin - 0.001, join_style="mitre"))
    facade = walls_round(scene, outer[::-1], skin, OUTSIDE)
    storey = PlannedStorey(rooms, facade, _contacts(rooms, facade, well))
    if not _connect(storey, dice, use, garage):
        return None
    return storey if _choose_types(storey, dice, use, garage) else None


def _inside_faces(
    scene: Scene, footprint: Footprint, cell: Polygon, zone: int
) -> list[WallSite] | None:
    corners = corners_of(cell)
    centres = walls_round(scene, corners, 0, zone)
    insets = [
        footprint.inset(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)
    ]
    outline: Outline = []
    for index, centre in enumerate(centres):
        here, before = centre.spot, centres[index - 1].spot
        sine = here.sin * before.cos - here.cos * before.sin
        cosine = here.cos * before.cos + here.sin * before.sin
        outline.append(
            here.point((insets[index - 1] - insets[index] * cosine) / sine, insets[index])
        )
    walls = walls_round(scene, outline, 0, zone)
    for wall, centre, inset in zip(walls, centres, insets, strict=True):
        wall.thickness = inset
        if (
            wall.length < 0.2
            or wall.spot.cos * centre.spot.cos + wall.spot.sin * centre.spot.sin < 0
        ):
            return None
    shape = Polygon(outline)
    return walls if shape.is_valid and not shape.buffer(-0.39).is_empty else None


def _box_in(dice: Dice, room: PlannedRoom) -> None:
    """Take built-in cupboards, a chimney breast or a duct out of a room."""
    area = room.cell.area
    for what, chance in (
        ("cupboards", 0.42 if area > 7 else 0.12),
        ("chimney", 0.2 * (area > 12)),
        ("duct", 0.13),
    ):
        wall = dice.pick(room.walls)
        if not dice.chance(chance) or abs(wall.spot.sin * wall.spot.cos) > 1e-3:
            continue
        width, depth = {
            "cupboards": (dice.pick((wall.length, dice(1.2, 2.6))), _CUPBOARD),
            "chimney": (dice(1.1, 1.7), dice(0.28, 0.42)),
            "duct": (dice(0.3, 0.7), dice(0.28, 0.5)),
        }[what]
        spare = wall.length - width
        start = spare / 2 if what == "chimney" else dice.pick((0, spare))
        left, right = start - 0.01 * (start == 0), start + width + 0.01 * (start == spare)
        corners = (left, -0.01), (right, -0.01), (right, depth), (left, depth)
        rest = room.shape - Polygon([wall.spot.point(x, y) for x, y in corners])
        if spare < 0 or wall.cupboards or not is_roomy(rest, 0.9 if area < 7 else 1.0):
            continue
        walls = walls_round(wall.spot.scene, corners_of(rest), _BOXING, wall.spot.zone)
        for new in walls:
            for old in room.walls:
                if _offset_from(old, new) == 0:
                    new.thickness, new.cupboards = old.thickness, old.cupboards
            new.cupboards |= what == "cupboards" and _offset_from(wall, new) == depth
        room.walls = walls


def _offset_from(wall: WallSite, other: WallSite) -> float | None:
    """How far in front of a wall another is, to the millimetre, if they face the same way."""
    if dist((wall.spot.cos, wall.spot.sin), (other.spot.cos, other.spot.sin)) > 1e-3:
        return None
    return round(wall.spot.offset_of(other.spot.x, other.spot.y)[1], 3)


def _contacts(
    rooms: list[PlannedRoom], facade: list[WallSite], well: Polygon | None
) -> list[Contact]:
    """Where openings can go: not where the stairs run along the wall."""
    sides: list[tuple[PlannedRoom | None, WallSite]] = [(r, w) for r in rooms for w in r.walls]
    sides += [(None, wall) for wall in facade]
    contacts = []
    for room in rooms:
        for wall in room.walls:
            spot = wall.spot
            for other, back in sides:
                if spot.cos * back.spot.cos + spot.sin * back.spot.sin > -0.9999 or other is room:
                    continue
                end, behind = spot.offset_of(back.spot.x, back.spot.y)
                if abs(behind + wall.thickness + back.thickness) > 0.008:
                    continue
                spans = [(max(end - back.length, 0), min(end, wall.length))]
                if well and rooms[0] in (room, other):
                    xs, ys = zip(*(spot.offset_of(*p) for p in well.exterior.coords), strict=True)
                    if min(ys) < 0.05 and max(ys) > behind - 0.05:
                        (start, end), low, high = spans[0], min(xs) - 0.05, max(xs) + 0.05
                        spans = [(start, min(end, low)), (max(start, high), end)]
                contacts += [
                    Contact(room, wall, other, back, a, b) for a, b in spans if b - a > 0.5
                ]
    return contacts


def _connect(storey: PlannedStorey, dice: Dice, use: Use, garage: bool) -> bool:
    """Choose where each room is entered from: the hall if it can be, and never a small room."""
    hall, reached = storey.rooms[0], {storey.rooms[0]}
    ways = []
    for contact in storey.contacts:
        room, source = contact.room, contact.other
        if source is None or contact.length < DOOR_SPAN + 0.08 * (room.cell.area > _SMALL):
            continue
        large = room.cell.area > _BEDROOM
        if source is hall:
            ways.append((0.0 if large or dice.chance(0.85) else 1.5, room, source))
        elif source.cell.area > _SMALL + 1 and not (large and use == "night"):
            in_garage = garage and source is storey.rooms[-1]
            ways.append((1 + large + 9 * in_garage + 3 / source.cell.area, room, source))
    ways.sort(key=lambda way: way[0])
    while len(reached) < len(storey.rooms):
        way = next((way for way in ways if way[2] in reached and way[1] not in reached), None)
        if way is None:
            return False
        way[1].entered_from = way[2]
        reached.add(way[1])
    return True


def _choose_types(storey: PlannedStorey, dice: Dice, use: Use, garage: bool) -> bool:
    hall, rooms = storey.rooms[0], storey.rooms[1:]
    if garage:
        rooms.pop().type = "garage"
    rooms.sort(key=lambda room: -room.cell.area)
    # Nobody walks through a bedroom to reach another room of any size.
    passed = {room.entered_from for room in storey.rooms if room.cell.area > _BEDROOM}
    if use != "night" and rooms:
        open_plan = use == "all" and hall.cell.area > max(rooms[0].cell.area, 18)
        living = hall if open_plan else rooms.pop(0)
        living.type = "living"
        kitchens = [room for room in rooms if 5.5 < room.cell.area < 24]
        living.with_kitchen = not kitchens or (living.cell.area > 24 and dice.chance(0.65))
        if not living.with_kitchen:
            kitchen = max(
                kitchens, key=lambda r: bool(storey.between(r, living)) + (r in passed) + dice(0, 1)
            )
            kitchen.type = "kitchen"
            rooms.remove(kitchen)
    for room in rooms:
        area, taken = room.cell.area, {each.type for each in storey.rooms}
        options: dict[RoomType, float]
        if room in passed or (area > _BEDROOM and use == "day"):
            options = {"dining": 3 * ("dining" not in taken), "living": 1, "office": 1}
        elif area > _BEDROOM or any(each.entered_from is room for each in storey.rooms):
            needed = "bedroom" not in taken and use != "day"
            options = {
                "bedroom": 8 * (use != "day") + 1000 * needed,
                "office": 1,
                "dining": 0.4 * (use != "night"),
            }
        elif "bathroom" not in taken and area > 2.2:
            options = {"bathroom": 1}
        else:
            private = room.entered_from is not None and room.entered_from.type == "bedroom"
            options = {
                "bathroom": (3 if private else 1.5) * (area > 1.8),
                "closet": 2.5 * (area < _SMALL),
                "utility": 1.5 * (not private and area > 2.2 and "utility" not in taken),
                "bedroom": 3 * (area > 7.5 and use != "day" and not private),
                "office": 1.5 * (area > _SMALL),
            }
        room.type = dice.weighted(options)
    return use == "day" or {"bedroom", "bathroom"} <= {room.type for room in storey.rooms}
