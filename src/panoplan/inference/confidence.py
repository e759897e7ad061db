"""How far a fitted room can be trusted, and the warnings that go with it."""

from dataclasses import replace

import numpy as np

from panoplan.errors import LayoutWarning
from panoplan.geometry.polygon import cast_rays
from panoplan.geometry.room import Room
from panoplan.walls.evidence import Evidence, RowDistributions

WORST_ERROR = 0.5
DOUBTFUL_ERROR = 0.12
LOW_CONFIDENCE = 0.65

SCENE_WARNINGS = {
    "not_a_room": (0.5, "This does not look like a room, so the plan probably means nothing."),
    "sloped_ceiling": (
        0.5,
        "The ceiling seems to slope. Its height and the volume are unreliable.",
    ),
    "two_level_ceiling": (
        0.5,
        "The ceiling seems to have two levels. Its height and the volume are unreliable.",
    ),
    "stairs": (0.5, "There seem to be stairs. The floor near them and the volume are unreliable."),
    "camera_in_doorway": (
        0.5,
        "The camera seems to stand in a doorway. The plan may mix two rooms, and the volume is "
        "unreliable.",
    ),
}


def column_errors(room: Room, rows: RowDistributions, evidence: Evidence) -> np.ndarray:
    """(2, N): the expected error in log distance of each column's ceiling line and floor line."""
    ceiling, floor = room.boundary_latitudes(evidence.longitudes)
    fitted = np.log(np.tan([ceiling, -floor]))[:, None]
    errors = np.abs(np.log(np.tan(rows.latitudes))[:, None] - fitted).clip(max=WORST_ERROR)
    return (errors * [rows.ceiling, rows.floor]).sum(axis=1)


def assess(room: Room, evidence: Evidence) -> tuple[Room, float | None, list[LayoutWarning]]:
    """The room with its doubtful walls marked, its expected 3D IoU, and its warnings."""
    scene = evidence.scene or {}
    warnings = [
        LayoutWarning(code, message)
        for code, (threshold, message) in SCENE_WARNINGS.items()
        if scene.get(code, 0) > threshold
    ]
    if evidence.rows is None or not room.contains_camera:
        return room, None, warnings
    errors = column_errors(room, evidence.rows, evidence).mean(axis=0)
    distances, walls = cast_rays(room.floor_polygon, evidence.longitudes)
    confidence = float(np.exp(-2.5 * np.average(errors, weights=distances**2)))
    doubtful = {int(wall) for wall in set(walls) if errors[walls == wall].mean() > DOUBTFUL_ERROR}
    if confidence < LOW_CONFIDENCE:
        warnings.append(LayoutWarning("low_confidence", "The walls are unclear. Check them."))
    return replace(room, doubtful_walls=frozenset(doubtful)), confidence, warnings
