"""One rendered, labelled room for each seed and index."""

from dataclasses import dataclass
from math import pi

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.layout.layout import RoomType
from panoplan.synthetic.building.house import Brief, build_house
from panoplan.synthetic.building.interior import Interior, build_interior
from panoplan.synthetic.building.labels import label_room, no_room, open_door_tags
from panoplan.synthetic.building.outdoors import build_outdoor_scene
from panoplan.synthetic.building.standing import Survey
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.style import Style
from panoplan.synthetic.furnishing.supports import Supports
from panoplan.synthetic.render.camera import develop
from panoplan.synthetic.render.rendering import Stage
from panoplan.synthetic.render.scene import INSIDE, OUTSIDE, Scene
from panoplan.synthetic.settings import SynthSettings

__all__ = ["RENDERER_VERSION", "RenderedRoom", "SynthSettings", "render_room"]

RENDERER_VERSION = 2
"""Raise it with any change to what a seed gives, so that no folder mixes two renderers."""


@dataclass(frozen=True, eq=False)
class RenderedRoom:
    image: Array
    """A level equirectangular panorama: uint8 RGB."""
    room: Room
    """In true metres. It means nothing if the tags hold `not_a_room`."""
    tags: tuple[str, ...]
    type: RoomType | None = None


def render_room(seed: int, index: int, settings: SynthSettings = SynthSettings()) -> RenderedRoom:  # noqa: B008
    """The same room for the same arguments, whatever was rendered before and at any width."""
    dice = Dice(f"room {seed} {index}")
    scene, interior = build_scene(dice, settings)
    yaw = dice(-pi, pi)
    camera, support = interior.camera, Dice(f"support {seed} {index}")
    zone = OUTSIDE if interior.type in (None, "balcony") else INSIDE
    props = Supports(scene, support).under(camera, interior.room.camera_height, zone, support)
    wide = settings.width * settings.supersample
    exposure = Stage(scene).expose(camera, yaw, wide, props=props if settings.flaws else ())
    image = develop(exposure, dice, dice, settings.width, settings.flaws)
    return RenderedRoom(image, interior.room.turned(yaw), interior.tags, interior.type)


def build_scene(dice: Dice, settings: SynthSettings) -> tuple[Scene, Interior]:
    if dice.chance(settings.outdoors):
        return _garden(dice) if dice.chance(0.6) else _landscape(dice)
    if dice.chance(settings.balconies):
        return _balcony(dice, furnished=not dice.chance(settings.empty))
    scene = Scene()
    return scene, build_interior(scene, dice, settings)


def _landscape(dice: Dice) -> tuple[Scene, Interior]:
    scene, height = Scene(), dice(1.1, 1.75)
    build_outdoor_scene(Style(scene, dice, "outdoors"))
    return scene, Interior((0.0, 0.0, height), no_room(height), ("not_a_room",))


def _garden(dice: Dice) -> tuple[Scene, Interior]:
    while True:
        house = build_house(dice, Brief(dice.count(1, 2), dice(45, 90), False, 1, "garden"))
        if stand := Survey(house, np.array(house.scene.solids), dice).garden():
            height = dice(1.1, 1.75)
            camera = *stand.position, stand.base + height
            return house.scene, Interior(camera, no_room(height), stand.tags)


def _balcony(dice: Dice, furnished: bool) -> tuple[Scene, Interior]:
    while True:
        house = build_house(dice, Brief(1, dice(45, 90), furnished, 0.8, "balcony"))
        if (built := house.rooms[-1]).plan.type == "balcony":
            places = Survey(house, np.array(house.scene.solids), dice).free_places(built)[0]
            (x, y), height = places[0].tolist(), dice(1.1, 1.75)
            room = label_room(built.site, height).moved((-x, -y))
            tags = "box", "balcony", *built.tags, *open_door_tags(built.site.walls)
            return house.scene, Interior((x, y, height), room, tags, "balcony")
