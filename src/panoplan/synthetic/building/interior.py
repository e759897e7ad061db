"""A whole room, from its plan to its lights."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.room import Opening, Room
from panoplan.synthetic.building import ceilings
from panoplan.synthetic.building.joinery import Joinery
from panoplan.synthetic.building.openings import Openings
from panoplan.synthetic.building.outdoors import build_landscape
from panoplan.synthetic.building.plans import choose_plan
from panoplan.synthetic.building.shell import FOOTING, build_shell
from panoplan.synthetic.building.viewpoint import keep_openings_in_sight, place_camera
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing import cabinets
from panoplan.synthetic.furnishing.arranging import add_fixtures, furnish
from panoplan.synthetic.furnishing.ceiling_lamps import hang_lamps
from panoplan.synthetic.furnishing.site import Hole, Outline, Site
from panoplan.synthetic.furnishing.style import WHITE, Style, dim, mix, warm_light
from panoplan.synthetic.render.scene import (
    FITTED,
    FLOOR,
    INSIDE,
    OUTSIDE,
    Ambient,
    Colour,
    Scene,
    Spot,
)
from panoplan.synthetic.settings import SynthSettings


@dataclass(frozen=True)
class Interior:
    camera: tuple[float, float, float]
    room: Room
    """The label, not yet turned."""
    tags: tuple[str, ...]


def build_interior(scene: Scene, dice: Dice, settings: SynthSettings) -> Interior:
    plan = choose_plan(dice, dice.weighted(settings.shape_weights()), settings.corners)
    empty = dice.chance(settings.empty)
    style = Style(scene, dice, plan.kind)
    site = Site(style, plan.outline, ceilings.choose_height(plan.kind, dice), INSIDE)
    tags = [plan.shape, plan.kind, *(["empty"] if empty else [])]
    tags += ceilings.build_ceiling(site, plan.hallway)
    thickness = dice(0.1, 0.28)
    openings = Openings(site, plan.kind, thickness)

    night = style.lamps_on and dice.chance(0.12)
    daylight = dim(warm_light(dice(-0.55, 0.1)), 0.02 if night else dice.scale(0.4, 2.2))
    viewpoint = place_camera(site, dice.chance(settings.on_table))
    tags += viewpoint.tags
    joinery = Joinery(site, thickness, daylight, not empty, viewpoint.position)
    for wall in site.walls:
        for hole in wall.holes:
            joinery.fit(wall, hole)
    keep_openings_in_sight(site, viewpoint.position)
    build_shell(site, thickness)
    if dice.chance(0.065) and site.against_wall(cabinets.stairs, 25):
        tags.append("stairs")
    if "sloped_ceiling" not in tags:
        ceilings.decorate_ceiling(site)
    hang_lamps(site, viewpoint.position)
    if not empty:
        furnish(site, plan.kind, dice(0.35, 1.8))
    add_fixtures(site)

    _light_indirectly(site, daylight)
    for index, (hole, outline) in enumerate(openings.neighbours):
        _build_neighbour(site, hole, outline, OUTSIDE + 1 + index, empty)
    x, y = np.mean([site.low, site.high], axis=0)
    middle = Spot(scene, x, y, dice.pick((0, 0, -3, -9)), 0, OUTSIDE)
    clear = float(np.hypot(*np.subtract(site.high, site.low))) / 2 + 5
    build_landscape(style, middle, clear, daylight[1] * dice.scale(2, 14), 9)
    if not style.carpeted and dice.chance(0.75):
        scene.floor_gloss, scene.floor_blur = dice(0.1, 0.65), dice.scale(0.6, 2.5)
    return Interior(viewpoint.position, _label(site, viewpoint.position), tuple(tags))


def _ambient(style: Style, light: Colour) -> Ambient:
    """Light that has bounced, and taken on the colours of the walls and the floor."""
    dice, (red, green, blue) = style.dice, style.scene.materials[style.floor][:3]

    def tinted(surface: Colour, share: float) -> Colour:
        tint = mix(WHITE, dim(surface, 3 / (sum(surface) + 1e-3)), share)
        return light[0] * tint[0], light[1] * tint[1], light[2] * tint[2]

    downward = mix(tinted((red, green, blue), dice(0, 0.25)), tinted(style.wall_colour, 0.4), 0.4)
    lean = dice.spread(0.25), dice.spread(0.25), dice.spread(0.15)
    sides = tinted(style.wall_colour, dice(0, 0.3))
    return Ambient(sides, dim(sides, dice(0.8, 1.2)), dim(downward, dice(0.65, 1.25)), lean)


def _light_indirectly(site: Site, daylight: Colour) -> None:
    """Ambient light in step with the direct light, and broad sources that make it uneven."""
    dice, scene, style = site.dice, site.scene, site.style
    total = np.sum([light[3:6] for light in scene.lights] + [(0.4, 0.4, 0.4)], axis=0)
    red, green, blue = (total * dice.scale(0.55, 2.2) / (site.area * 1.4 + 14)).tolist()
    level = max(green, 0.12)
    bounce = dim((red, green, blue), level / green)
    scene.ambients[INSIDE] = _ambient(style, bounce)
    scene.occlusion = dice(0.6, 2.3)
    for source in sorted(scene.lights, key=lambda light: -light.green)[:3]:
        at = Spot(scene, source.x + 1.2 * source.aim_x, source.y + 1.2 * source.aim_y)
        at.light(0, 0, 0.8, dim(source[3:6], dice(0.08, 0.25)), 1.3, 0.35, 0, 0, 1, -0.3, 1)
    for _ in range(2):
        site.anywhere().light(
            0,
            0,
            1.4,
            dim(mix(bounce, dim(warm_light(dice(-0.6, 0.8)), level), 0.7), dice(0.2, 2)),
            1.4,
        )


def _build_neighbour(main: Site, hole: Hole, outline: Outline, zone: int, empty: bool) -> None:
    """The room behind a door. Its first wall is the main room's, and is not built again."""
    dice, scene = main.dice, main.scene
    kind = dice.pick(("bedroom", "living_room", "kitchen", "bathroom", "dining_room", "corridor"))
    style = main.style if dice.chance(0.5) else Style(scene, dice, kind)
    site = Site(style, outline, max(main.height - dice(0.01, 0.3), hole.top + 0.01), zone)
    front, side = site.walls[:2]
    site.take(front.spot.at(front.length / 2, 0), front.length, 0.7, 4)
    middle = front.spot.at(front.length / 2, side.length / 2)
    middle.box(0, 0, -0.1, front.length, side.length, 0.102, style.floor, role=FLOOR)
    middle.box(0, 0, site.height, front.length, side.length, 0.005, style.ceiling)
    for wall in site.walls[1:]:
        at = wall.spot.at(wall.length / 2, 0)
        at.box(0, -0.01, -FOOTING, wall.length + 0.02, 0.02, site.height + FOOTING, style.wall)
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
    scene.ambients[zone] = _ambient(style, light)
    middle.light(0, 0, site.height - 0.6, dim(light, 3), 0.9)
    if not empty:
        furnish(site, kind if site.area > 5 else "corridor", 0.5)


def _label(site: Site, camera: tuple[float, float, float]) -> Room:
    """The room round the camera. Making the outline clockwise reverses each wall."""
    last = len(site.walls) - 1
    openings = [
        Opening(
            hole.kind,
            last - index,
            wall.length - hole.end,
            wall.length - hole.start,
            hole.bottom,
            hole.top,
        )
        for index, wall in enumerate(site.walls)
        for hole in wall.holes
    ]
    polygon = np.array([site.outline[0], *site.outline[:0:-1]]) - camera[:2]
    return Room(
        polygon, camera[2], site.height, tuple(sorted(openings, key=lambda o: (o.wall, o.start)))
    )
