"""Telling a slanted wall from square corners that fall between columns.

Far from the camera, or along a wall seen edge-on, neighbouring columns land far apart. The line
through them then cuts across corners, and looks like a slanted wall though no point lies on one.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.geometry.frame import Array, plan_longitude, plan_points, wrap_angle
from panoplan.geometry.polygon import edge_vectors
from panoplan.walls.joining import WallLine

_QUARTER = np.pi / 2
_SQUARE_STEP = np.radians(2.0)
_SLANTED_STEPS = 4
"""So many steps in a row must be off the axes. Fewer can be the corners of a far recess."""


def shows_slant(plan: Array, columns: Array, axis: float) -> bool:
    """Whether the points of `plan` (N, 2) in these columns run off the axes for long enough."""
    slanted = ~_is_square(plan_longitude(edge_vectors(plan)[columns]), axis)
    if len(slanted) < _SLANTED_STEPS:
        return False
    return bool(sliding_window_view(slanted, _SLANTED_STEPS).all(axis=1).any())


def square_steps(plan: Array, columns: Array, axis: float) -> list[WallLine]:
    """A square wall through each column's point: along to a neighbour, or facing the camera."""
    headings = plan_longitude(edge_vectors(plan))
    lines = []
    for column in columns:
        longitude = float(plan_longitude(plan[column]))
        along = [each for each in headings[[column - 1, column]] if _is_square(each, axis)]
        normal = along[0] - _QUARTER if along else longitude
        normal = float(normal - wrap_angle(normal - axis, _QUARTER))
        distance = float(plan[column] @ plan_points(normal))
        lines.append(WallLine(normal, distance, longitude - np.pi / len(plan)))
    return lines


def _is_square(headings: Array, axis: float) -> Array:
    return np.abs(wrap_angle(headings - axis, _QUARTER)) < _SQUARE_STEP
