"""One rendered, labelled room for each seed and index."""

from dataclasses import dataclass
from math import pi

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.synthetic.building.interior import Interior, build_interior
from panoplan.synthetic.building.outdoors import build_outdoor_scene
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.style import Style, hsv
from panoplan.synthetic.render.camera import develop
from panoplan.synthetic.render.rendering import render
from panoplan.synthetic.render.scene import Scene, Spot
from panoplan.synthetic.settings import SynthSettings

__all__ = ["RENDERER_VERSION", "RenderedRoom", "SynthSettings", "render_room"]

RENDERER_VERSION = 1
"""Raise it with any change to what a seed gives, so that no folder mixes two renderers."""

_NO_ROOM = np.array([(-2.0, 2.0), (2.0, 2.0), (2.0, -2.0), (-2.0, -2.0)])


@dataclass(frozen=True, eq=False)
class RenderedRoom:
    image: Array
    """A level equirectangular panorama: uint8 RGB."""
    room: Room
    """In true metres. It means nothing if the tags hold `not_a_room`."""
    tags: tuple[str, ...]


def render_room(seed: int, index: int, settings: SynthSettings = SynthSettings()) -> RenderedRoom:  # noqa: B008
    """The same room for the same arguments, whatever was rendered before and at any width."""
    dice = Dice(f"room {seed} {index}")
    scene, interior = build_scene(dice, settings)
    yaw = dice(-pi, pi)
    if settings.flaws:
        _add_support(scene, interior.camera, Dice(f"support {seed} {index}"))
    exposure = render(scene, interior.camera, yaw, settings.width * settings.supersample)
    image = develop(exposure, dice, settings.width, settings.flaws)
    return RenderedRoom(image, interior.room.turned(yaw), interior.tags)


def build_scene(dice: Dice, settings: SynthSettings) -> tuple[Scene, Interior]:
    scene = Scene()
    if not dice.chance(settings.outdoors):
        return scene, build_interior(scene, dice, settings)
    build_outdoor_scene(Style(scene, dice, "outdoors"))
    height = dice(1.1, 1.75)
    return scene, Interior((0.0, 0.0, height), Room(_NO_ROOM, height, 2.7), ("not_a_room",))


def _add_support(scene: Scene, camera: tuple[float, float, float], dice: Dice) -> None:
    """The tripod or the hand under the camera, where nobody has retouched it away."""
    support = dice.weighted({"retouched": 85, "tripod": 11, "hand": 4})
    at, dark = Spot(scene, *camera, dice(0, 2 * pi)), scene.material((0.02, 0.02, 0.02), gloss=0.5)
    if support == "tripod":
        at.cone(0, 0, -camera[2], 0.04, camera[2] - 0.15, dark)
        for leg in range(3):
            at.at(0, 0, -camera[2], leg * 2 * pi / 3).box(
                0, 0.2, -0.03, 0.025, 0.025, 0.8, dark, 0.5
            )
    elif support == "hand":
        skin = scene.material(hsv(20, dice(0.3, 0.55), dice(0.4, 0.9)))
        at.ball(0, 0.01, -0.2, 0.08, 0.11, 0.1, skin)
        at.ball(0.02, -0.02, -0.13, 0.025, 0.03, 0.06, skin)
        at.cushion(0, 0.2, -0.34, 0.08, 0.42, 0.08, skin, 0.04, -0.6)
        at.cushion(
            0,
            0.45,
            -camera[2],
            0.42,
            0.25,
            camera[2] - 0.42,
            scene.material(hsv(dice(0, 360), 0.4, 0.4)),
            0.12,
        )
        at.ball(0, 0.45, -0.45, 0.17, 0.2, 0.24, dice.pick((skin, dark)))
