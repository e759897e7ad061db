"""Estimates the camera's height, and with it every length, when nobody measured anything.

A photo gives each door's and the ceiling's height in camera heights. Doors, ceilings and tripods
all have usual heights, so each is a likelihood over the one unknown.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.layout.layout import LEFT_OUT, Scale, ScaleBasis
from panoplan.layout.rescaling import AnyLayout, at_scale

CAMERA_HEIGHTS = np.geomspace(0.4, 3.0, 600)

# Mixtures of (share, median in metres, spread of the logarithm).
Mixture = tuple[tuple[float, float, float], ...]
USUAL_CAMERAS: Mixture = ((0.25, 1.22, 0.12), (0.6, 1.565, 0.065), (0.15, 1.05, 0.3))


@dataclass(frozen=True)
class Building:
    share: float
    doors: Mixture
    ceilings: Mixture


# Tall doors come with tall ceilings. Such a house looks like an ordinary one shot from lower down,
# so only the tripod's usual heights tell the two apart.
BUILDINGS = (
    Building(
        share=0.8,
        doors=((0.85, 2.015, 0.02), (0.1, 2.15, 0.04), (0.05, 2.05, 0.25)),
        ceilings=((0.8, 2.53, 0.065), (0.2, 2.9, 0.2)),
    ),
    Building(
        share=0.2,
        doors=((0.75, 2.45, 0.045), (0.2, 2.7, 0.06), (0.05, 2.3, 0.25)),
        ceilings=((0.8, 3.05, 0.09), (0.2, 3.5, 0.2)),
    ),
)
READING_ERROR = 0.015
"""How far off, as a share, a height is when read from a photo."""


def _density(metres: Array, mixture: Mixture, error: float = 0.0) -> Array:
    shares, medians, spreads = np.array(mixture).T[..., None]
    spreads = np.hypot(spreads, error)
    densities = shares / spreads * np.exp(-0.5 * (np.log(metres / medians) / spreads) ** 2)
    return densities.sum(axis=0) + 1e-12


def _door_heights(room: Room) -> list[float]:
    return [each.top / room.camera_height for each in room.openings if each.kind == "door"]


def estimate_camera_height(rooms: Sequence[Room]) -> tuple[float, Scale]:
    """The height of the one camera that saw `rooms`, and how well it is known."""
    doors = [np.median(heights) for room in rooms if (heights := _door_heights(room))]
    # Rooms of one building share their ceilings and doors, so each kind of height counts once.
    ceiling = np.median([room.room_height / room.camera_height for room in rooms])
    belief = np.zeros_like(CAMERA_HEIGHTS)
    for building in BUILDINGS:
        fit = _density(CAMERA_HEIGHTS * ceiling, building.ceilings, READING_ERROR)
        if doors:
            error = READING_ERROR / np.sqrt(len(doors))
            fit *= _density(CAMERA_HEIGHTS * np.median(doors), building.doors, error)
        belief += building.share * fit
    cumulative = np.cumsum(belief * _density(CAMERA_HEIGHTS, USUAL_CAMERAS))
    low, middle, high = np.interp([0.05, 0.5, 0.95], cumulative / cumulative[-1], CAMERA_HEIGHTS)
    basis: ScaleBasis = "pooled" if len(rooms) > 1 else "doors" if doors else "usual_heights"
    return float(middle), Scale("estimated", basis, (float(low), float(high)))


def pool_scale(layouts: Sequence[AnyLayout]) -> list[AnyLayout]:
    """Layouts shot from one tripod, all at the height that they give together.

    A layout with a measurement of its own keeps its scale, and lends it to the others. A copy of
    another room's is no measurement: it has no vote, and is replaced.
    """
    voters = [layout for layout in layouts if LEFT_OUT not in layout.tags]
    own = [layout for layout in voters if layout.has_own_scale]
    # An option is one figure however many rooms hold it, and what was typed for a room outranks it.
    typed = [layout for layout in own if layout.has_typed_scale]
    measured = [layout.camera_height for layout in typed or own]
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
