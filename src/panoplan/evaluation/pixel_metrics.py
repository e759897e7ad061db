"""Metrics of where a room's corners and lines fall in the photo, on a 1024×512 grid."""

from dataclasses import dataclass

import numpy as np

from panoplan.datasets.corner_list import GRID_HEIGHT, GRID_WIDTH, from_leftmost
from panoplan.evaluation.matching import f_measure, most_matches
from panoplan.geometry.frame import Array, PhotoFrame, column_longitudes, plan_points
from panoplan.geometry.room import Room
from panoplan.geometry.visibility import nearest_walls, visible_polygon

THRESHOLDS = (5, 10, 15)
"""Pixels. The Junction and Wireframe scores are means over these."""


@dataclass(frozen=True, eq=False)
class Picture:
    """A room that holds its camera, as the photo shows it."""

    corners: Array
    """(N, 2, 2) ceiling and floor (x, y), from the leftmost corner."""
    junctions: Array
    """The same for the visible outline, in whole pixels. An occlusion gives two in one column."""
    rows: Array
    """(2, W) the first row of the wall and of the floor."""
    walls: Array
    """(W,) which wall each column shows."""


def picture_of(
    room: Room, frame: PhotoFrame | None = None, corners: Array | None = None
) -> Picture:
    """`frame` holds the photo's tilt, if any. `corners` are a label's own pixels, if any."""
    frame = frame or PhotoFrame.whole()

    def project(plan: Array) -> Array:
        points = np.empty((len(plan), 2, 3))
        points[..., :2] = plan[:, None]
        points[..., 2] = room.ceiling_z, -room.camera_height
        return frame.to_pixels(points)

    polygon, longitudes = room.floor_polygon, column_longitudes(GRID_WIDTH)
    corners = project(polygon) if corners is None else corners
    visible = visible_polygon(polygon)
    junctions = corners if visible is polygon else project(visible)
    distance, walls = nearest_walls(polygon, longitudes)
    lines = project(plan_points(longitudes, distance)).transpose(1, 2, 0)
    rows = [np.interp(np.arange(GRID_WIDTH), x, y, period=GRID_WIDTH) for x, y in lines]
    return Picture(from_leftmost(corners), from_leftmost(junctions).round(), np.round(rows), walls)


def corner_error(truth: Picture, prediction: Picture) -> float | None:
    """The mean distance between corners, as a share of the diagonal. Only boxes have one."""
    if len(truth.corners) != 4 or len(prediction.corners) != 4:
        return None
    distances = np.linalg.norm(truth.corners - prediction.corners, axis=-1)
    return float(distances.mean() / np.hypot(GRID_WIDTH, GRID_HEIGHT))


def pixel_error(truth: Picture, prediction: Picture) -> float:
    """The share of pixels that differ in being ceiling, wall or floor."""
    return float(np.abs(truth.rows - prediction.rows).sum() / (GRID_WIDTH * GRID_HEIGHT))


def _junction_distances(truth: Picture, prediction: Picture) -> Array:
    """(2, true, predicted): between ceiling points, and between floor points."""
    offsets = truth.junctions[:, None] - prediction.junctions
    return np.linalg.norm(offsets, axis=-1).transpose(2, 0, 1)


def _mean_f(distances: Array) -> float:
    """Things (kinds, true, predicted) match only their own kind."""
    kinds, true, predicted = distances.shape
    matches = (sum(map(most_matches, distances <= limit)) for limit in THRESHOLDS)
    return float(np.mean([f_measure(each, kinds * true, kinds * predicted) for each in matches]))


def junction_f(truth: Picture, prediction: Picture) -> float:
    return _mean_f(_junction_distances(truth, prediction))


def wireframe_f(truth: Picture, prediction: Picture) -> float:
    """Ceiling, floor and upright lines. Their distance is the sum of that of their two ends."""
    ends = _junction_distances(truth, prediction)
    along = ends + np.roll(ends, (-1, -1), axis=(1, 2))
    return _mean_f(np.concatenate([along, ends.sum(axis=0, keepdims=True)]))


def plane_f(truth: Picture, prediction: Picture) -> float:
    """The ceiling, the floor and each wall. Two match when their pixels' IoU is over a half."""
    rows = np.array([truth.rows, prediction.rows])
    ceilings, floors = rows[:, 0], GRID_HEIGHT - rows[:, 1]
    matches = sum(2 * it.min(axis=0).sum() > it.max(axis=0).sum() for it in (ceilings, floors))
    walls = [np.unique(each.walls, return_inverse=True)[1] for each in (truth, prediction)]
    true, predicted = map(np.bincount, walls, rows[:, 1] - rows[:, 0])
    shared = np.zeros((len(true), len(predicted)))
    np.add.at(shared, (walls[0], walls[1]), (rows[:, 1].min(axis=0) - ceilings.max(axis=0)).clip(0))
    matches += (2 * shared > true[:, None] + predicted - shared).sum()
    return f_measure(int(matches), len(true) + 2, len(predicted) + 2)
