"""What a plan shows on a room's floor."""

from dataclasses import dataclass, field, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from panoplan.geometry.frame import Array, turn_plan, wrap_angle

FixtureKind = Literal["wc", "basin", "bath", "shower", "kitchen_units", "stairs"]
FIXTURE_KINDS: tuple[FixtureKind, ...] = get_args(FixtureKind)


@dataclass(frozen=True)
class Fixture:
    """A rectangle on the floor, in metres."""

    kind: FixtureKind
    centre: tuple[float, float]
    width: float
    depth: float
    """From its back to its front."""
    facing: float
    """The longitude from its back to its front; for stairs, the way up."""
    id: int = field(default=0, compare=False)
    """Counts from 1, and no edit changes it. A room numbers the fixtures that have 0."""

    @property
    def corners(self) -> Array:
        """(4, 2), clockwise from the back's left end, as seen facing its way."""
        square = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * [self.width, self.depth] / 2
        return turn_plan(square, self.facing) + self.centre

    def scaled(self, factor: float) -> "Fixture":
        centre = _pair(np.multiply(self.centre, factor))
        return replace(self, centre=centre, width=self.width * factor, depth=self.depth * factor)

    def turned(self, angle: float) -> "Fixture":
        facing = float(wrap_angle(self.facing + angle))
        return replace(self, centre=_pair(turn_plan(self.centre, angle)), facing=facing)

    def moved(self, shift: ArrayLike) -> "Fixture":
        return replace(self, centre=_pair(np.add(self.centre, shift)))

    def mirrored(self) -> "Fixture":
        return replace(self, centre=(-self.centre[0], self.centre[1]), facing=-self.facing)


def _pair(point: Array) -> tuple[float, float]:
    return float(point[0]), float(point[1])
