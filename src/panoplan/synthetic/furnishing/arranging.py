"""What goes into each kind of room."""

from panoplan.synthetic.furnishing import cabinets as cab
from panoplan.synthetic.furnishing import furniture as fur
from panoplan.synthetic.furnishing import garden_things, kitchens, wet_rooms
from panoplan.synthetic.furnishing import ornaments as orn
from panoplan.synthetic.furnishing.site import OVERHEAD, Piece, Site

Chances = dict[Piece, float]

_LOUNGE: Chances = {
    fur.sofa: 2, fur.armchair: 3, cab.dresser: 3, cab.bookcase: 2, fur.chair: 1.5, fur.desk: 0.7,
    fur.nightstand: 1.5, orn.plant: 1.5, orn.floor_lamp: 1, orn.radiator: 0.7, orn.floor_thing: 1,
    cab.wardrobe: 0.4,
}  # fmt: skip
_ESSENTIALS: dict[str, Chances] = {
    "bedroom": {cab.wardrobe: 0.6, fur.desk: 0.5, cab.television: 0.35},
    "living": {fur.sofa: 1, cab.television: 0.7},
    "dining": {cab.bookcase: 0.5, cab.dresser: 0.8},
    "office": {fur.desk: 1, cab.bookcase: 0.8},
    "closet": {orn.clothes: 0.7},
}
_FITTED: dict[str, Chances] = {
    "living": {cab.fireplace: 0.25},
    "closet": {cab.shelving: 0.5, cab.hanging_rail: 0.8},
    "utility": {wet_rooms.washer: 0.9, wet_rooms.boiler: 0.5, cab.shelving: 0.4},
    "garage": {wet_rooms.boiler: 0.4, cab.shelving: 0.7},
}
_STORES: Chances = {cab.shelving: 1.5, orn.floor_thing: 3}
_ALONG_WALLS: dict[str, Chances] = {
    "bedroom": _LOUNGE | {fur.sofa: 0.6, cab.wardrobe: 1.2, fur.bench: 1, orn.clothes: 0.15},
    "kitchen": {fur.chair: 1, cab.bookcase: 0.3, orn.floor_thing: 1, orn.plant: 0.3},
    "office": _LOUNGE | {fur.desk: 8, cab.bookcase: 4, fur.sofa: 0.5, cab.wardrobe: 1.5},
    "bathroom": {orn.floor_thing: 2, orn.towel_rail: 1},
    "utility": _STORES,
    "garage": _STORES,
    "balcony": {fur.chair: 2, orn.plant: 3, fur.coffee_table: 1, garden_things.barbecue: 0.5},
    "hall": {fur.bench: 1, orn.plant: 1, cab.dresser: 1, orn.radiator: 1, orn.floor_thing: 1},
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
    "living": _SEATING,
    "dining": {fur.dining_set: 1},
    "kitchen": {fur.dining_set: 1},
    "office": {fur.desk: 3, fur.dining_set: 1, fur.chair: 1},
}
_ON_WALLS: Chances = {
    orn.pictures: 10, orn.mirror: 1, orn.tall_frame: 1, orn.sconce: 2, orn.wall_shelf: 1,
    orn.wall_screen: 0.5,
}  # fmt: skip


def furnish(site: Site, kind: str, density: float) -> None:
    """Fill a room, the largest pieces first. A `density` of 1 is a well-filled home."""
    dice = site.dice
    if kind == "garage" and dice.chance(0.5):
        site.free_standing(garden_things.car, 40)
    rugs = dice.pick((0, 0, 1) if site.style.carpeted else (0, 1, 1, 2))
    for _ in range(rugs if kind in (*_MID_ROOM, "hall") else 0):
        _lay_rug(site)
    if kind == "bedroom":
        bed = fur.double_bed if dice.chance(0.7) else fur.single_bed
        if not site.against_wall(bed, 40):
            site.against_wall(fur.single_bed, 30)
        if dice.chance(0.15 if bed is fur.double_bed else 0.8):
            site.against_wall(bed, 20)
    if kind == "dining" or (kind == "living" and dice.chance(0.35)):
        site.free_standing(fur.dining_set, 25)
    for piece, chance in _ESSENTIALS.get(kind, {}).items():
        if dice.chance(chance):
            site.against_wall(piece, 20)
    if kind in _MID_ROOM:
        for _ in range(int(site.area * density / 8 + dice(0, 1))):
            site.free_standing(dice.weighted(_MID_ROOM[kind]))
    sparse = 0.3 if kind in ("hall", "bathroom", "kitchen", "balcony", "utility") else 1.0
    for _ in range(int(site.perimeter * density * sparse * 0.9)):
        site.against_wall(dice.weighted(_ALONG_WALLS.get(kind, _LOUNGE)))
    if kind in ("balcony", "garage", "closet", "utility"):
        return
    for _ in range(int(site.perimeter * dice(0.1, 0.5) * max(density, 0.8))):
        site.against_wall(dice.weighted(_ON_WALLS), 4)
    if site.area > 9 and dice.chance(0.07 * density**2):
        for _ in range(dice.count(1, 3)):
            site.free_standing(orn.person)


def fit_out(site: Site, kind: str, with_kitchen: bool = False) -> None:
    """What even an empty room has, and furniture must make way for."""
    cooking = kind == "kitchen" or with_kitchen
    for wall in site.walls:
        if wall.cupboards and not (cooking and wall.length > 1.2):
            cab.fit_wardrobes(site, wall)
    if cooking:
        kitchens.fit_kitchen(site)
    if kind == "bathroom":
        wet_rooms.fit_bathroom(site)
    for piece, chance in _FITTED.get(kind, {}).items():
        if site.dice.chance(chance):
            site.against_wall(piece, 12)


def add_services(site: Site) -> None:
    """Heating, vents, switches and sockets, wherever a wall is still bare."""
    chances = (
        (orn.air_conditioner, 0.25),
        (orn.towel_rail if site.style.kind == "bathroom" else orn.radiator, 0.4),
        *[(orn.switch, 0.6)] * 2,
        *[(orn.socket, min(site.area / 14, 0.8))] * 5,
    )
    for piece, chance in chances:
        if site.dice.chance(chance):
            site.against_wall(piece, 3)


def _lay_rug(site: Site) -> None:
    for _ in range(10):
        at, size = site.anywhere(), site.size_for(orn.rug)
        # Things stand on a rug, so it only has to lie inside the walls.
        if site.is_free(at.at(0, 0, OVERHEAD), size[0], size[1], 0.1):
            orn.rug.build(site, at, *size)
            return
