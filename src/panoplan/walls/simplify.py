"""Polygon-only fitting (Ricoh's Figure 3c): the projected ceiling line, with few corners kept."""

import numpy as np
import shapely

from panoplan.geometry.frame import Array, plan_points
from panoplan.geometry.polygon import edge_vectors
from panoplan.geometry.room import Room
from panoplan.walls.boundaries import ceiling_distances, ceiling_ratio, room_from_plan
from panoplan.walls.evidence import Evidence

TOLERANCE = 0.005
"""How far the polygon may stray from the line, as a share of the line's length."""


def ceiling_plan(evidence: Evidence) -> tuple[Array, float]:
    """The ceiling line seen from above (N, 2), and the ceiling's height, both in camera heights."""
    ratio = ceiling_ratio(evidence)
    return plan_points(evidence.longitudes, ceiling_distances(evidence, ratio)), ratio


def turning_columns(plan: Array, share: float = TOLERANCE) -> Array:
    """The columns that Douglas-Peucker keeps, rising. The camera stays inside their polygon."""
    # The walk keeps its first point, and the farthest one is sure to be a corner.
    order = np.roll(np.arange(len(plan)), -int(np.hypot(*plan.T).argmax()))
    order = np.append(order, order[0])
    line = shapely.LineString(np.column_stack([plan[order], order]))  # Z carries the column.
    tolerance = share * np.hypot(*edge_vectors(plan).T).sum()
    while True:
        kept = np.unique(np.array(line.simplify(tolerance).coords)[:, 2]).astype(int)
        widest = np.diff(kept, append=kept[0] + len(plan)).max()
        if widest < len(plan) / 2 or tolerance < 1e-9:
            return kept
        tolerance /= 2


def fit_polygon(evidence: Evidence) -> Room:
    """Assumes no angle, and so recovers no hidden corner."""
    plan, ratio = ceiling_plan(evidence)
    return room_from_plan(plan[turning_columns(plan)], ratio)
