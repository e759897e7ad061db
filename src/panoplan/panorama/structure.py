"""A sphere's straight lines and their axes, found once for the checks and for levelling."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array, pose_rotation
from panoplan.panorama.lines import Lines, find_lines
from panoplan.panorama.vanishing import Axes, agreement, find_axes, misses, tolerances

IMAGE_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Structure:
    lines: Lines
    axes: Axes

    @classmethod
    def of(cls, sphere: Array, pose: tuple[float, float] | None = None) -> "Structure":
        """From a whole sphere of RGB pixels. A tagged pitch and roll say where else to look."""
        lines = find_lines(sphere)
        hints = [pose_rotation(*pose)[2], IMAGE_UP] if pose else [IMAGE_UP]
        return cls(lines, find_axes(lines, hints))

    @property
    def square_share(self) -> float:
        """The share of long, sloping lines that run along the axes.

        It is about 0.7 in a room's panorama, and about 0.1 if the pixels are not where they belong
        on the sphere. Upright and level lines are left out, being straight in any projection.
        """
        lean = np.abs(self.lines.normals[:, 2])
        lines = self.lines[(lean > 0.2) & (lean < 0.97) & (self.lines.lengths > 0.08)]
        miss = np.abs(misses(lines, self.axes.directions)[0]).min(axis=1)
        return float(
            agreement(miss, tolerances(lines)) @ lines.lengths / (lines.lengths.sum() + 0.5)
        )
