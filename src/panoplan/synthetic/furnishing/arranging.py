"""What goes into each kind of room."""

from panoplan.synthetic.furnishing import cabinets as cab
from panoplan.synthetic.furnishing import furniture as fur
from panoplan.synthetic.furnishing import ornaments as orn
from panoplan.synthetic.furnishing.site import OVERHEAD, Piece, Site

Chances = dict[Piece, float]

_LOUNGE: Chances = {
    fur.sofa: 2, fur.armchair: 3, cab.dresser: 3, cab.bookcase: 2, fur.chair: 1.5, fur.desk: 0.7,
    fur.nightstand: 1.5, orn.plant: 1.5, orn.floor_lamp: 1, orn.radiator: 0.7, orn.floor_thing: 1,
    cab.wardrobe: 0.4,
}  # fmt: skip
_ESSENTIALS: dict[str, Chances] = {
    "bedroom": {cab.wardrobe: 0.6, fur.desk: 0.6, cab.television: 0.55},
    "living_room": {fur.sofa: 1, cab.television: 0.7, cab.fireplace: 0.25, cab.kitchen_run: 0.2},
    "dining_room": {cab.bookcase: 0.5, cab.dresser: 0.8, cab.kitchen_run: 0.3},
    "kitchen": {cab.kitchen_run: 1, cab.fridge: 0.9},
    "office": {fur.desk: 1, cab.bookcase: 0.8},
    "bathroom": {cab.bath: 0.7, cab.washstand: 1, cab.toilet: 0.9},
    "corridor": {},
    "closet": {orn.clothes: 0.8},
    "hall": {cab.kitchen_run: 0.4, fur.sofa: 0.8, cab.fireplace: 0.2, cab.television: 0.4},
}
_ALONG_WALLS: dict[str, Chances] = {
    "bedroom": _LOUNGE | {fur.sofa: 0.6, cab.wardrobe: 1.2, fur.bench: 1, orn.clothes: 0.15},
    "kitchen": {cab.kitchen_run: 8, fur.chair: 1, cab.bookcase: 0.5, orn.floor_thing: 1},
    "office": _LOUNGE | {fur.desk: 8, cab.bookcase: 4, fur.sofa: 0.5, cab.wardrobe: 1.5},
    "bathroom": {orn.floor_thing: 2, orn.radiator: 1, cab.dresser: 0.3},
    "corridor": {fur.bench: 1, orn.plant: 1, cab.dresser: 1, orn.radiator: 1, orn.floor_thing: 1},
    "closet": {orn.clothes: 3, cab.bookcase: 2, orn.floor_thing: 2},
}
_SEATING: Chances = {
    fur.sofa: 2,
    fur.armchair: 2,
    fur.dining_set: 3,
    fur.coffee_table: 1,
    fur.bench: 0.5,
}
_MID_ROOM: dict[str, Chances] = {
    "bedroom": {fur.armchair: 2, fur.coffee_table: 1, fur.chair: 1, orn.floor_thing: 1},
    "living_room": _SEATING,
    "dining_room": {fur.dining_set: 1},
    "kitchen": {cab.island: 1, fur.dining_set: 1},
    "office": {fur.desk: 3, fur.dining_set: 1, fur.chair: 1},
    "hall": _SEATING | {cab.island: 0.4, orn.plant: 0.5},
}
_ON_WALLS: Chances = {
    orn.pictures: 10, orn.mirror: 1, orn.tall_frame: 1, orn.sconce: 2, orn.wall_shelf: 1,
    orn.wall_screen: 0.5,
}  # fmt: skip


def furnish(site: Site, kind: str, density: float) -> None:
    """Fill a room, the largest pieces first. A `density` of 1 is a well-filled home."""
    dice = site.dice
    for _ in range(dice.pick((0, 0, 1) if site.style.carpeted else (0, 1, 1, 2))):
        _lay_rug(site)
    if kind == "bedroom":
        bed = fur.double_bed if dice.chance(0.7) else fur.single_bed
        if not site.against_wall(bed, 40):
            site.against_wall(fur.single_bed, 30)
        if dice.chance(0.15 if bed is fur.double_bed else 0.8):
            site.against_wall(bed, 20)
    if kind == "dining_room" or (kind == "living_room" and dice.chance(0.35)):
        site.free_standing(fur.dining_set, 25)
    for piece, chance in _ESSENTIALS[kind].items():
        if dice.chance(chance):
            site.against_wall(piece, 20)
    if kind in _MID_ROOM:
        for _ in range(int(site.area * density / 8 + dice(0, 1))):
            site.free_standing(dice.weighted(_MID_ROOM[kind]))
    sparse = 0.3 if kind in ("corridor", "bathroom") else 1.0
    for _ in range(int(site.perimeter * density * sparse * 0.9)):
        site.against_wall(dice.weighted(_ALONG_WALLS.get(kind, _LOUNGE)))
    for _ in range(int(site.perimeter * density * dice(0.1, 0.5))):
        site.against_wall(dice.weighted(_ON_WALLS), 4)
    if site.area > 9 and dice.chance(0.07):
        for _ in range(dice.count(1, 3)):
            site.free_standing(orn.person)


def add_fixtures(site: Site) -> None:
    """What even an empty room has."""
    for piece, chance in (
        (orn.air_conditioner, 0.4),
        (orn.radiator, 0.3),
        *[(orn.switch, 0.6)] * 5,
    ):
        if site.dice.chance(chance):
            site.against_wall(piece, 3)


def _lay_rug(site: Site) -> None:
    for _ in range(10):
        at, size = site.anywhere(), site.size_for(orn.rug)
        # Things stand on a rug, so it only has to lie inside the walls.
        if site.is_free(at.at(0, 0, OVERHEAD), size[0], size[1], 0.1):
            orn.rug.build(site, at, *size)
            return
