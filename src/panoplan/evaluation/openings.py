"""Matching doors, windows and passages by the longitudes that they span.

A wall that is too near or too far then costs the IoU, and not the openings in it as well.
"""

import numpy as np

from panoplan.evaluation.matching import most_matches
from panoplan.evaluation.report import OpeningCounts
from panoplan.geometry.frame import Array, column_longitudes, plan_points
from panoplan.geometry.room import OPENING_KINDS, Room
from panoplan.geometry.visibility import nearest_walls

ANY_KIND = "any_kind"
MINIMUM_OVERLAP = 0.5
_COLUMNS = 2048


def _spans(room: Room | None) -> tuple[Array, Array]:
    """The kinds of the openings in sight, and (openings, columns) where each is seen."""
    if room is None or not room.openings:
        return np.empty(0, str), np.empty((0, _COLUMNS), bool)
    longitudes = column_longitudes(_COLUMNS)
    distance, wall = nearest_walls(room.floor_polygon, longitudes)
    hits = plan_points(longitudes, np.where(wall >= 0, distance, 0))
    along = room.distance_along_wall(wall, hits)
    spans = np.array(
        [
            (wall == each.wall) & (along >= each.start) & (along <= each.end)
            for each in room.openings
        ]
    )
    seen = spans.any(axis=1)
    return np.array([each.kind for each in room.openings])[seen], spans[seen]


def count_openings(truth: Room, prediction: Room | None) -> dict[str, OpeningCounts]:
    """Counts for each kind, and for all with the kind ignored. Hidden openings don't count."""
    (true_kinds, true), (kinds, predicted) = _spans(truth), _spans(prediction)
    shared = true.astype(np.float32) @ predicted.T.astype(np.float32)
    union = true.sum(axis=1)[:, None] + predicted.sum(axis=1) - shared
    allowed = shared >= MINIMUM_OVERLAP * union
    tables = {kind: allowed[true_kinds == kind][:, kinds == kind] for kind in OPENING_KINDS}
    return {
        str(kind): OpeningCounts(true=len(it), predicted=it.shape[1], matched=most_matches(it))
        for kind, it in [*tables.items(), (ANY_KIND, allowed)]
    }
