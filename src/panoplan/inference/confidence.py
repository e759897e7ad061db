"""How far a fitted room can be trusted, and the warnings that go with it."""

from dataclasses import replace

import numpy as np

from panoplan.errors import LayoutWarning
from panoplan.geometry.frame import Array
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Room
from panoplan.layout.clarity import LOW_CONFIDENCE, unclear_walls
from panoplan.walls.evidence import Evidence, RowDistributions

WORST_MISFIT = 0.5
DOUBTFUL_MISFIT = 0.09
# The fall in log IoU for each unit of each, calibrated on photographs.
SPREAD_COST = 2.4
MISFIT_COST = 1.1
TWO_LEVEL_COST = 0.09

SCENE_WARNINGS = {
    "not_a_room": "This does not look like a room, so the plan probably means nothing.",
    "sloped_ceiling": "The ceiling seems to slope. Its height and the volume are unreliable.",
    "two_level_ceiling": (
        "The ceiling seems to have two levels. Its height and the volume are unreliable."
    ),
    "stairs": "There seem to be stairs. The floor near them and the volume are unreliable.",
    "camera_in_doorway": (
        "The camera seems to stand in a doorway. The plan may mix two rooms, and the volume is "
        "unreliable."
    ),
}


def _column_doubts(room: Room, rows: RowDistributions, longitudes: Array) -> tuple[Array, Array]:
    """How far each column's lines lie, in log distance, from their own mean and from the walls."""
    chances = np.array([rows.ceiling, rows.floor])
    nearness = np.log(np.tan(rows.latitudes))[:, None]
    ceiling, floor = room.boundary_latitudes(longitudes)
    spread = np.abs(nearness - (chances * nearness).sum(axis=1, keepdims=True))
    misfit = np.abs(nearness - np.log(np.tan([ceiling, -floor]))[:, None]).clip(max=WORST_MISFIT)
    return (chances * spread).sum(axis=1).mean(axis=0), (chances * misfit).sum(axis=1).mean(axis=0)


def assess(room: Room, evidence: Evidence) -> tuple[Room, float | None, list[LayoutWarning]]:
    """The room with its doubtful walls marked, its expected 3D IoU, and its warnings."""
    scene = dict.fromkeys(SCENE_WARNINGS, 0.0) | (evidence.scene or {})
    codes = [code for code in SCENE_WARNINGS if scene[code] > 0.5]
    # What is no room has no ceiling to remark on.
    codes = ["not_a_room"] if "not_a_room" in codes else codes
    warnings = [LayoutWarning(code, SCENE_WARNINGS[code]) for code in codes]
    if evidence.rows is None or not room.contains_camera:
        return room, None, warnings
    spread, misfit = _column_doubts(room, evidence.rows, evidence.longitudes)
    distances, walls = cast_rays(room.floor_polygon, evidence.longitudes)
    # A column's share of the floor grows with the square of its distance.
    loss = np.average(SPREAD_COST * spread + MISFIT_COST * misfit, weights=distances**2)
    loss += TWO_LEVEL_COST * scene["two_level_ceiling"]
    confidence = float(np.exp(-loss)) * (1 - scene["not_a_room"])
    doubtful = {int(wall) for wall in set(walls) if misfit[walls == wall].mean() > DOUBTFUL_MISFIT}
    room = replace(room, doubtful_walls=frozenset(doubtful))
    if confidence < LOW_CONFIDENCE and "not_a_room" not in codes:
        warnings.append(LayoutWarning("low_confidence", unclear_walls(room)))
    return room, confidence, warnings
