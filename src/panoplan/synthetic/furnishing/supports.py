"""The tripod or the hand under a camera, where nobody has retouched it away."""

from math import pi

from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.style import hsv
from panoplan.synthetic.render.scene import Scene, Spot, Vector


class Supports:
    """Their materials join a scene. Their solids stay apart, since each is in one photo only."""

    def __init__(self, scene: Scene, dice: Dice) -> None:
        self._dark = scene.material((0.02, 0.02, 0.02), gloss=0.5)
        self._skin = scene.material(hsv(20, dice(0.3, 0.55), dice(0.4, 0.9)))
        self._clothes = scene.material(hsv(dice(0, 360), 0.4, 0.4))

    def under(
        self, camera: Vector, height: float, zone: int, dice: Dice
    ) -> list[tuple[float, ...]]:
        support, scene = dice.weighted({"retouched": 84, "tripod": 13, "hand": 3}), Scene()
        at = Spot(scene, *camera, dice(0, 2 * pi), zone)
        if support == "tripod" or (support == "hand" and height < 1.2):
            at.cone(0, 0, -height, 0.04, height - 0.15, self._dark)
            for leg in range(3 * (height > 0.9)):
                foot = at.at(0, 0, -height, leg * 2 * pi / 3)
                foot.box(0, 0.2, -0.03, 0.025, 0.025, 0.8, self._dark, 0.5)
        elif support == "hand":
            at.ball(0, 0.01, -0.2, 0.08, 0.11, 0.1, self._skin)
            at.ball(0.02, -0.02, -0.13, 0.025, 0.03, 0.06, self._skin)
            at.cushion(0, 0.2, -0.34, 0.08, 0.42, 0.08, self._skin, 0.04, -0.6)
            at.cushion(0, 0.45, -height, 0.42, 0.25, height - 0.42, self._clothes, 0.12)
            at.ball(0, 0.45, -0.45, 0.17, 0.2, 0.24, dice.pick((self._skin, self._dark)))
        return scene.solids
