"""The ceiling and floor lines as distances, with no walls fitted. Lengths are in camera heights."""

import numpy as np

from panoplan.errors import FitError, LayoutError
from panoplan.geometry.frame import ASSUMED_CAMERA_HEIGHT, Array, distance_at, plan_points
from panoplan.geometry.room import Room
from panoplan.walls.evidence import Evidence

# A line on the horizon or at a pole has no distance.
LATITUDE_RANGE = np.radians([0.5, 89.0])


def _distance(away_from_horizon: Array) -> Array:
    if not np.isfinite(away_from_horizon).all():
        raise FitError("no_fit", "the model gave no usable answer for this photo")
    return distance_at(np.clip(away_from_horizon.astype(float), *LATITUDE_RANGE), 1.0)


def floor_distances(evidence: Evidence) -> Array:
    return _distance(-evidence.floor)


def ceiling_distances(evidence: Evidence, ratio: float) -> Array:
    return _distance(evidence.ceiling) * ratio


def ceiling_ratio(evidence: Evidence) -> float:
    """The ceiling's height above the camera: the interquartile mean of each column's answer."""
    ratios = np.sort(floor_distances(evidence) / ceiling_distances(evidence, 1.0))
    quarter = len(ratios) // 4
    return float(ratios[quarter : len(ratios) - quarter].mean())


def room_from_plan(polygon: Array, ratio: float) -> Room:
    """A room at the assumed camera height, from a plan and a ceiling in camera heights."""
    try:
        return Room(polygon, 1.0, 1.0 + ratio).at_camera_height(ASSUMED_CAMERA_HEIGHT)
    except LayoutError as error:
        raise FitError("no_fit", f"no room fits this photo: {error.message}") from error


def raw_room(evidence: Evidence) -> Room:
    """One corner per column, on the floor line."""
    plan = plan_points(evidence.longitudes, floor_distances(evidence))
    return room_from_plan(plan, ceiling_ratio(evidence))
