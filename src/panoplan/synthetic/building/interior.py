"""A lone room, from its plan to its lights."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.room import Room
from panoplan.layout.layout import RoomType
from panoplan.synthetic.building import ceilings
from panoplan.synthetic.building.exterior import false_balcony
from panoplan.synthetic.building.joinery import Joinery
from panoplan.synthetic.building.labels import label_room, open_door_tags
from panoplan.synthetic.building.lighting import ambient, choose_daylight, light_indirectly
from panoplan.synthetic.building.openings import Openings
from panoplan.synthetic.building.outdoors import build_landscape
from panoplan.synthetic.building.plans import choose_plan
from panoplan.synthetic.building.shell import FLOOR_THICKNESS, build_shell
from panoplan.synthetic.building.viewpoint import keep_openings_in_sight, place_camera
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.arranging import add_services, fit_out, furnish
from panoplan.synthetic.furnishing.ceiling_lamps import hang_lamps
from panoplan.synthetic.furnishing.site import Hole, Outline, Site, walls_round
from panoplan.synthetic.furnishing.stairs import false_flight
from panoplan.synthetic.furnishing.style import Style, dim, warm_light
from panoplan.synthetic.render.scene import FITTED, FLOOR, INSIDE, OUTSIDE, SHELL, Scene, Spot
from panoplan.synthetic.settings import SynthSettings

_TYPES: dict[str, RoomType] = {
    "bedroom": "bedroom", "living_room": "living", "dining_room": "dining", "kitchen": "kitchen",
    "office": "office", "bathroom": "bathroom", "corridor": "hall", "closet": "closet",
    "hall": "living",
}  # fmt: skip
_PARAPET = 2.5
"""Walls rise this far past the mean ceiling, to close off a sloped one."""


@dataclass(frozen=True)
class Interior:
    camera: tuple[float, float, float]
    room: Room
    """The label, not yet turned."""
    tags: tuple[str, ...]
    type: RoomType | None = None


def build_interior(scene: Scene, dice: Dice, settings: SynthSettings) -> Interior:
    plan = choose_plan(dice, dice.weighted(settings.shape_weights()), settings.corners)
    empty, kind, thickness = dice.chance(settings.empty), _TYPES[plan.kind], dice(0.1, 0.28)
    style, height = Style(scene, dice, kind), ceilings.choose_height(plan.kind, dice)
    walls = walls_round(scene, plan.outline, thickness, INSIDE)
    site = Site(style, walls, height, height + _PARAPET)
    tags = [plan.shape, plan.kind, *(["empty"] if empty else [])]
    tags += ceilings.build_ceiling(site, plan.hallway)
    openings = Openings(site, plan.kind, thickness)
    for number, hole in enumerate((hole for wall in walls for hole in wall.holes), 1):
        hole.id = number

    daylight = choose_daylight(dice, night=style.lamps_on and dice.chance(0.12))
    viewpoint = place_camera(site, dice.chance(settings.on_table))
    camera = viewpoint.position
    tags += [*viewpoint.tags, *open_door_tags(walls)]
    Joinery(site, daylight, not empty, camera[:2]).fit_all()
    keep_openings_in_sight(site, camera)
    x, y = np.mean([site.low, site.high], axis=0)
    size = np.subtract(site.high, site.low) + 2 * thickness
    Spot(scene, x, y).box(
        0, 0, -FLOOR_THICKNESS, size[0], size[1], FLOOR_THICKNESS, style.floor, role=FLOOR
    )
    build_shell(site)
    if dice.chance(0.065) and site.against_wall(false_flight, 25):
        tags += ["stairs", "stairs_up"]
    if "sloped_ceiling" not in tags:
        ceilings.decorate_ceiling(site)
    hang_lamps(site, max(camera[2] + 0.4, 1.85))
    fit_out(site, kind, with_kitchen=kind in ("living", "dining") and dice.chance(0.2))
    if not empty:
        furnish(site, kind, dice(0.35, 1.8))
    add_services(site)
    light_indirectly(site, dice.scale(0.55, 2.2))
    scene.occlusion = dice(0.6, 2.3)

    for index, (hole, outline) in enumerate(openings.neighbours):
        _build_neighbour(site, hole, outline, OUTSIDE + 1 + index, empty)
    for wall in walls:
        for hole in wall.holes:
            if hole.design == "balcony":
                false_balcony(style, wall, hole)
    middle = Spot(scene, x, y, dice.pick((0, 0, -3, -9)), 0, OUTSIDE)
    build_landscape(
        style, middle, float(np.hypot(*size)) / 2 + 5, daylight[1] * dice.scale(2, 14), 9
    )
    if not style.carpeted and dice.chance(0.75):
        scene.floor_gloss[INSIDE], scene.floor_blur = dice(0.1, 0.65), dice.scale(0.6, 2.5)
    room = label_room(site, camera[2]).moved(np.negative(camera[:2]))
    return Interior(camera, room, tuple(tags), kind)


def _build_neighbour(main: Site, hole: Hole, outline: Outline, zone: int, empty: bool) -> None:
    """The room behind a door. Its first wall is the main room's, and is not built again."""
    dice, scene = main.dice, main.scene
    kind = dice.pick(("bedroom", "living", "kitchen", "bathroom", "dining", "hall"))
    style = main.style.for_room(dice, kind)
    height = max(main.height - dice(0.01, 0.3), hole.top + 0.01)
    site = Site(style, walls_round(scene, outline, 0.02, zone), height, height)
    front, side = site.walls[:2]
    site.take(front.spot.at(front.length / 2, 0), front.length, 0.7, 4)
    middle = front.spot.at(front.length / 2, side.length / 2)
    middle.box(0, 0, -0.1, front.length, side.length, 0.102, style.floor, role=FLOOR)
    middle.box(0, 0, site.height, front.length, side.length, 0.005, style.ceiling, role=SHELL)
    for wall in site.walls[1:]:
        at = wall.spot.at(wall.length / 2, 0)
        at.box(0, -0.01, 0, wall.length + 0.02, 0.02, site.height, style.wall, role=SHELL)
        at.box(0, 0.008, 0, wall.length, 0.016, 0.09, style.trim)
        at = wall.spot.at(dice(0, wall.length), 0)
        if dice.chance(0.6) and site.is_free(at, 1.1, 0.3, 2.1):
            site.take(at, 1.1, 0.3, 2.1)
            low = dice.pick((0, 0.9))
            at.box(0, 0.01, low, 1.0, 0.03, 2.1 - low, style.trim)
            panel = (
                scene.material(warm_light(-0.3), glow=dice(1.5, 6))
                if low
                else style.grained(style.trim_colour, "door", FITTED)
            )
            at.box(0, 0.02, low + 0.04, 0.84, 0.02, 1.98 - low, panel)
    level = scene.ambients[INSIDE].sides[1] * dice.scale(0.3, 2.6)
    light = dim(warm_light(dice(-0.4, 0.8)), level)
    scene.ambients[zone] = ambient(style, light)
    middle.light(site.height - 0.6, dim(light, 3), radius=0.9)
    fit_out(site, kind)
    if not empty:
        furnish(site, kind if site.area > 5 else "hall", 0.5)
