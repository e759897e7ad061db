"""Scores four quarter turns of one photo at every shift beside another.

What a wall column of one photo adds to the score depends only on the bearing and the distance at
which the other would see it. So it is tabled once, and a shift only looks the table up.
"""

from functools import lru_cache

import cv2
import numpy as np

from panoplan.geometry.frame import Array, column_longitudes
from panoplan.joining.pairs.epipolar import BEARINGS
from panoplan.joining.pairs.likeness import Likeness
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.walls import wall_tolerance
from panoplan.joining.patches import COLUMNS, ROWS, rows_at
from panoplan.joining.signature import RAYS, Signature

QUARTERS = np.arange(4) * (np.pi / 2)
STEP, REACH = 0.1, 56
"""Camera heights between shifts, and steps each way."""
SIDE = 2 * REACH + 1
_FURTHEST_WALL = 70
_RINGS = np.geomspace(0.15, 11, 36).astype(np.float32)
_HEIGHTS = (np.arange(8) + 0.5) / 8
_LONGITUDES = column_longitudes(COLUMNS)
_PEAK_SIZE = np.ones((7, 7), np.uint8)

IN_FREE_SPACE, WALL_ON_WALL, DOOR_ON_DOOR, KEYPOINTS = 1.6, 0.8, 6.0, 7.0
"""Each term's weight beside appearance."""
_WALL_LEAK = 0.15
"""The chance that a photo sees past what its layout calls a wall."""


def _plane(reach: int) -> Array:
    steps = np.arange(-reach, reach + 1) * STEP
    return steps[:, None] + 1j * steps


SHIFTS = _plane(REACH)
_BEARING_OF_SHIFT = np.rint(np.angle(SHIFTS) * BEARINGS / (2 * np.pi)).astype(int) % BEARINGS


@lru_cache(maxsize=1)
def _table_cells() -> Array:
    """For a camera at each place round a point, the column and ring in which it sees the point."""
    sight = -_plane(REACH + _FURTHEST_WALL)
    columns = ((np.angle(sight) + np.pi) * COLUMNS / (2 * np.pi)).astype(int) % COLUMNS
    rings = np.searchsorted(np.sqrt(_RINGS[1:] * _RINGS[:-1]), np.abs(sight))
    return columns * len(_RINGS) + rings


def _by_column(values: Array) -> Array:
    return values.reshape(COLUMNS, RAYS // COLUMNS).mean(axis=1).astype(np.float32)


def _appearance(seen: Signature, evidence: Array, distances: Array, scale: float) -> Array:
    """(seen's columns, viewer's columns, rings), for a viewer `scale` times as high."""
    heights = _HEIGHTS * (1 + seen.ceiling)
    own_rows = np.rint(rows_at(np.arctan2(heights - 1, distances[:, None]))).astype(int)
    samples = evidence[own_rows * COLUMNS + np.arange(COLUMNS)[:, None]]
    rows = rows_at(np.arctan2(heights[:, None] - scale, _RINGS))
    blend = (1 - np.abs(rows[:, None] - np.arange(ROWS)[:, None])).clip(min=0).astype(np.float32)
    return samples.reshape(COLUMNS, -1, COLUMNS).mT @ blend.reshape(-1, len(_RINGS))


def _scores(
    seen: Signature, viewer: Signature, evidence: Array, scale: float, skew: float
) -> Array:
    """(SIDE, SIDE, 4): how well `viewer` explains the other's walls from each shift and turn."""
    distances, doors = _by_column(seen.distances), _by_column(seen.doorways)[:, None, None]
    walls = _by_column(viewer.distances)[:, None] * np.float32(scale)
    open_there = _by_column(viewer.doorways)[:, None]
    behind = (_RINGS - walls) / wall_tolerance(walls)
    visible = np.where(behind < 1.5, 1, open_there.clip(min=_WALL_LEAK))
    on_wall = np.exp(-0.5 * behind**2) * (1 - open_there)
    in_door = np.exp(-0.5 * (behind - 0.5) ** 2) * open_there
    # A wall counts for the smaller of the angles that it fills in the two photos.
    weights = (distances[:, None] / _RINGS).clip(max=1)[:, None]
    facing = _appearance(seen, evidence, distances, scale) * visible + WALL_ON_WALL * on_wall
    facing *= weights * (1 - 0.7 * doors)
    either = DOOR_ON_DOOR * doors * in_door - IN_FREE_SPACE * (1 - doors) * (-behind - 1).clip(0, 1)
    either *= weights
    normals = seen.normals[RAYS // COLUMNS // 2 :: RAYS // COLUMNS] * np.exp(-1j * skew)
    faces = (normals[:, None] * np.exp(-1j * _LONGITUDES)).real[..., None] < 0
    table = np.empty((COLUMNS, COLUMNS, len(_RINGS), 4), np.float32)
    for quarter in range(4):
        columns = np.roll(np.arange(COLUMNS), quarter * COLUMNS // 4)
        table[..., quarter] = facing[:, columns] * faces + either[:, columns]
    points = distances.clip(max=_FURTHEST_WALL * STEP) * np.exp(1j * (_LONGITUDES - skew)) / STEP
    tops, lefts = np.rint(_FURTHEST_WALL - np.array([points.real, points.imag])).astype(int)
    scores = np.zeros((SIDE, SIDE, 4), np.float32)
    for column, top, left in zip(table.reshape(COLUMNS, -1, 4), tops, lefts, strict=True):
        scores += column.take(_table_cells()[top : top + SIDE, left : left + SIDE], axis=0)
    return _resampled(scores, np.exp(-1j * skew)) if skew else scores


def _resampled(scores: Array, factor: complex) -> Array:
    """The map whose shift s holds the given one's at `factor` × s."""
    source = SHIFTS * factor / STEP + REACH * (1 + 1j)
    x, y = source.imag.astype(np.float32), source.real.astype(np.float32)
    return cv2.remap(scores, x, y, cv2.INTER_LINEAR)


def search(
    first: Signature,
    second: Signature,
    likeness: Likeness,
    support: Array | None,
    count: int,
    scale: float = 1.0,
    skew: float = 0.0,
) -> tuple[Offsets, Array]:
    """The `count` best poses of the second photo on the first's floor, and their scores.

    Its camera is `scale` times as high, and it is turned by quarters and `skew`. `support` is the
    keypoints' `level_support` for those turns.
    """
    scores = np.moveaxis(_scores(first, second, likeness.evidence, scale, skew), -1, 0).copy()
    back = _scores(second, first, likeness.evidence.T, 1 / scale, -skew)
    if skew or scale != 1:
        back = _resampled(back, np.exp(-1j * skew) / scale)
    for quarter in range(4):
        scores[quarter] += np.rot90(back[..., -quarter], quarter + 2)
    if support is not None:
        scores += KEYPOINTS * support[:, _BEARING_OF_SHIFT] ** 0.8
    highest = np.array([cv2.dilate(plane, _PEAK_SIZE) for plane in scores])
    peaks = np.flatnonzero(scores >= highest)
    peaks = peaks[np.argsort(-scores.flat[peaks], kind="stable")[:count]]
    quarters, cells = np.divmod(peaks, SIDE**2)
    ones = np.ones(len(peaks))
    offsets = Offsets(
        QUARTERS[quarters] + skew, SHIFTS.flat[cells], (scale - 1) * ones, scale * ones
    )
    return offsets, scores.flat[peaks]
