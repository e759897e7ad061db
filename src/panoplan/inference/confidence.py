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
TOLERANCE = 0.05
"""A line agrees with its wall to within this share of its distance, or of `NEAR` if more."""
NEAR = 0.67
"""In camera heights."""
# What each sign of a hard room adds to the doubt. These and the curve were set on photographs.
FIXTURE_DOUBT = 2.0
SLANT_DOUBT = 0.5
TWO_LEVEL_DOUBT = 0.08
DOUBT_COST, DOUBT_POWER = 0.8, 1.5
"""The fall in log IoU is cost × doubt ** power."""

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


def _column_doubts(
    room: Room, rows: RowDistributions, longitudes: Array, distances: Array
) -> tuple[Array, Array]:
    """For each column, the chance that its lines miss the wall, and by how much in log distance."""
    chances = np.array([rows.ceiling, rows.floor])
    ceiling, floor = room.boundary_latitudes(longitudes)
    nearness = np.log(np.tan(rows.latitudes))[:, None]
    gaps = np.abs(nearness - np.log(np.tan([ceiling, -floor]))[:, None])
    tolerances = TOLERANCE * np.maximum(1, NEAR * room.camera_height / distances)
    misses = 1 - np.exp(-0.5 * (gaps / tolerances) ** 2)
    misfits = gaps.clip(max=WORST_MISFIT)
    return (chances * misses).sum(axis=1).mean(axis=0), (chances * misfits).sum(axis=1).mean(axis=0)


def _scene_doubt(evidence: Evidence) -> float:
    """Rows can be sharp and wrong, above all where joinery may or may not be the wall."""
    doubt = TWO_LEVEL_DOUBT * (evidence.scene or {}).get("two_level_ceiling", 0.0)
    if evidence.slanted is not None:
        doubt += SLANT_DOUBT * float(evidence.slanted.mean())
    if evidence.fixtures:
        bare = evidence.fixtures.kinds[0]
        doubt += FIXTURE_DOUBT * float((4 * bare * (1 - bare)).mean())
    return doubt


def assess(room: Room, evidence: Evidence) -> tuple[Room, float | None, list[LayoutWarning]]:
    """The room with its doubtful walls marked, its expected 3D IoU, and its warnings."""
    scene = dict.fromkeys(SCENE_WARNINGS, 0.0) | (evidence.scene or {})
    codes = [code for code in SCENE_WARNINGS if scene[code] > 0.5]
    # What is no room has no ceiling to remark on.
    codes = ["not_a_room"] if "not_a_room" in codes else codes
    warnings = [LayoutWarning(code, SCENE_WARNINGS[code]) for code in codes]
    if evidence.rows is None or not room.contains_camera:
        return room, None, warnings
    distances, walls = cast_rays(room.floor_polygon, evidence.longitudes)
    misses, misfit = _column_doubts(room, evidence.rows, evidence.longitudes, distances)
    # A column's share of the wall grows with its distance.
    doubt = np.average(misses, weights=distances) + _scene_doubt(evidence)
    confidence = float(np.exp(-DOUBT_COST * doubt**DOUBT_POWER)) * (1 - scene["not_a_room"])
    doubtful = {int(wall) for wall in set(walls) if misfit[walls == wall].mean() > DOUBTFUL_MISFIT}
    room = replace(room, doubtful_walls=frozenset(doubtful))
    if confidence < LOW_CONFIDENCE and "not_a_room" not in codes:
        warnings.append(LayoutWarning("low_confidence", unclear_walls(room)))
    return room, confidence, warnings
