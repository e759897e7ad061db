"""How much a picture looks the right way up, for when its lines fit two poses equally well.

Lines alone can't tell a ceiling from a floor, nor either from a wall.
"""

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.panorama.lines import Lines
from panoplan.panorama.resample import sphere_directions
from panoplan.panorama.vanishing import Axes, agreement, misses, tolerances

_SIZE = (128, 64)

# Log odds for each cue, from a logistic fit to 176 real rooms.
_BRIGHTER_ABOVE = 3.2
_BUSIER_ABOVE = -7.3
_SHARE_OF_LINES = 5.9
_LINES_NEAR_POLES = -22.8


def upright_score(pixels: Array, lines: Lines, axes: Axes, up: Array) -> float:
    """Log odds, to compare with another axis's, that the axis `up` points at the ceiling."""
    grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), _SIZE, interpolation=cv2.INTER_AREA)
    directions = sphere_directions(*_SIZE)
    area = np.linalg.norm(directions[..., :2], axis=-1)
    # Walls' upper halves against the furniture, leaving out the poles, which caps may cover.
    above = area * np.sin(np.pi * (directions @ up)) / area.sum()
    brightness = (grey - grey.mean()) / (grey.std() + 1)
    detail = np.abs(cv2.Laplacian(np.log(grey + 10.0), -1)).clip(max=0.3)
    detail /= np.average(detail, weights=area) + 1e-6

    along = lines.lengths * agreement(misses(lines, up[None])[0][:, 0], tolerances(lines))
    return float(
        _BRIGHTER_ABOVE * (above * brightness).sum()
        + _BUSIER_ABOVE * (above * detail).sum()
        + _SHARE_OF_LINES * along.sum() / axes.support
        + _LINES_NEAR_POLES * np.average((lines.middles @ up) ** 2, weights=along + 1e-9)
    )
