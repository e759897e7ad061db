"""Estimates the camera's height, and with it every length, when nobody measured anything.

A photo gives each door's and the ceiling's height in camera heights. Doors, ceilings and tripods
all have usual heights, so each is a likelihood over the one unknown.
"""

from collections.abc import Sequence

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.layout.layout import LEFT_OUT, Scale, ScaleBasis
from panoplan.layout.rescaling import AnyLayout, at_scale

CAMERA_HEIGHTS = np.geomspace(0.4, 3.0, 600)

# Mixtures of (share, median in metres, spread of the logarithm).
Mixture = tuple[tuple[float, float, float], ...]
USUAL_CAMERAS: Mixture = ((0.45, 1.28, 0.1), (0.5, 1.58, 0.08), (0.05, 1.2, 0.35))
USUAL_CEILINGS: Mixture = ((0.7, 2.62, 0.075), (0.3, 3.1, 0.2))
USUAL_DOORS: Mixture = ((0.84, 2.055, 0.022), (0.11, 2.3, 0.06), (0.05, 2.05, 0.25))
READING_ERROR = 0.012
"""How far off, as a share, a height is when read from a photo."""


def _log_density(metres: Array, mixture: Mixture, error: float = 0.0) -> Array:
    shares, medians, spreads = np.array(mixture).T[..., None]
    spreads = np.hypot(spreads, error)
    densities = shares / spreads * np.exp(-0.5 * (np.log(metres / medians) / spreads) ** 2)
    return np.log(densities.sum(axis=0) + 1e-12)


def _door_heights(room: Room) -> list[float]:
    return [each.top / room.camera_height for each in room.openings if each.kind == "door"]


def estimate_camera_height(rooms: Sequence[Room]) -> tuple[float, Scale]:
    """The height of the one camera that saw `rooms`, and how well it is known."""
    belief = _log_density(CAMERA_HEIGHTS, USUAL_CAMERAS)
    doors = [np.median(heights) for room in rooms if (heights := _door_heights(room))]
    # Rooms of one building share their ceilings and doors, so each kind of height counts once.
    ceiling = np.median([room.room_height / room.camera_height for room in rooms])
    belief += _log_density(CAMERA_HEIGHTS * ceiling, USUAL_CEILINGS, READING_ERROR)
    if doors:
        error = READING_ERROR / np.sqrt(len(doors))
        belief += _log_density(CAMERA_HEIGHTS * np.median(doors), USUAL_DOORS, error)
    cumulative = np.cumsum(np.exp(belief - belief.max()))
    low, middle, high = np.interp([0.05, 0.5, 0.95], cumulative / cumulative[-1], CAMERA_HEIGHTS)
    basis: ScaleBasis = "pooled" if len(rooms) > 1 else "doors" if doors else "usual_heights"
    return float(middle), Scale("estimated", basis, (float(low), float(high)))


def pool_scale(layouts: Sequence[AnyLayout]) -> list[AnyLayout]:
    """Layouts shot from one tripod, all at the height that they give together.

    A layout with a measurement of its own keeps its scale, and lends it to the others. A copy of
    another room's is no measurement: it has no vote, and is replaced.
    """
    voters = [layout for layout in layouts if LEFT_OUT not in layout.tags]
    measured = [layout.camera_height for layout in voters if layout.has_own_scale]
    rooms = [
        layout.room
        for layout in voters
        if all(warning.code != "not_a_room" for warning in layout.warnings)
    ]
    if measured:
        height, scale = float(np.median(measured)), Scale("measured", "tripod")
    elif rooms:
        height, scale = estimate_camera_height(rooms)
    else:
        return list(layouts)
    return [
        layout
        if layout.has_own_scale
        else at_scale(layout, layout.room.at_camera_height(height), scale)
        for layout in layouts
    ]
