"""The projected ceiling line, cut into a run of columns per wall. Lengths are camera heights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from panoplan.errors import FitError
from panoplan.geometry.frame import ASSUMED_CAMERA_HEIGHT, Array, plan_longitude, plan_points
from panoplan.geometry.polygon import dominant_direction
from panoplan.walls.evidence import Evidence
from panoplan.walls.joining import GRAZING, WallLine
from panoplan.walls.simplify import TOLERANCE, turning_columns

# HorizonNet's constants.
PEAK_WINDOW = 26 / 1024
PEAK_THRESHOLD = 0.05
VOTE_SPAN = 0.16 / ASSUMED_CAMERA_HEIGHT
VOTE_QUORUM = 0.4

_TRIMMED_SHARE = 0.1
_EDGE_ON = np.radians(80.0)


@dataclass(frozen=True, eq=False)
class Segment:
    """What the camera sees of one wall, less the blurred columns beside its ends."""

    start: float
    """The longitude at which the wall begins."""
    points: Array
    normal: float
    """The longitude that points squarely at the wall: predicted if it was, else from the points."""
    columns: Array
    """All of them, from the corner at its start to the one before the next."""

    @property
    def length(self) -> float:
        return float(np.hypot(*(self.points[-1] - self.points[0])))

    def is_faced_by(self, normal: float) -> bool:
        """Whether the camera could see all these columns on a wall that lies this way."""
        return bool(np.cos(plan_longitude(self.points) - normal).min() > np.cos(GRAZING))

    def free_line(self) -> WallLine:
        """The line through the points, at whatever angle they lie."""
        normal = _best_normal(self.points)
        if not self.is_faced_by(normal):
            normal = _best_normal(self.points[[0, -1]])
        distance = float((self.points @ plan_points(normal)).mean())
        return WallLine(normal, distance, self.start, square=False)

    def square_line(self, normal: float) -> tuple[WallLine, float, float]:
        """The line that the points vote for, its share of the vote and their mean deviation."""
        distances = self.points @ plan_points(normal)
        distance, share = vote(distances)
        deviation = float(np.abs(distances - distance).mean())
        return WallLine(normal, distance, self.start), share, deviation


def vote(positions: Array) -> tuple[float, float]:
    """The mean and share of the largest close-knit set; without a quorum, the median and 0."""
    ordered = np.sort(positions)
    ends = np.searchsorted(ordered, ordered + VOTE_SPAN, side="right")
    first = int((ends - np.arange(len(ordered))).argmax())
    share = (ends[first] - first) / len(ordered)
    if share < VOTE_QUORUM:
        return float(np.median(ordered)), 0.0
    return float(ordered[first : ends[first]].mean()), float(share)


def corner_peaks(probability: Array) -> Array:
    """Columns of the circular local maxima, strongest first. A plateau counts once."""
    reach = max(1, round(len(probability) * PEAK_WINDOW / 2))
    columns = np.arange(len(probability))[:, None]
    steps = np.arange(1, reach + 1)
    before = probability.take(columns - steps, mode="wrap").max(axis=1)
    after = probability.take(columns + steps, mode="wrap").max(axis=1)
    peaks = np.flatnonzero(
        (probability > np.maximum(before, PEAK_THRESHOLD)) & (probability >= after)
    )
    return peaks[np.argsort(-probability[peaks], kind="stable")]


def cut_segments(evidence: Evidence, plan: Array, breaks: Array) -> list[Segment]:
    """The runs of columns between neighbouring `breaks`, clockwise."""
    count = len(plan)
    ordered = np.unique(breaks)
    if len(ordered) < 3:
        raise FitError("no_fit", "too few corners were found to close a room")
    segments = []
    for first, last in pairwise([*ordered, ordered[0] + count]):
        trim = min(max(1, round((last - first) * _TRIMMED_SHARE)), (last - first - 1) // 2)
        columns = np.arange(first + trim, last - trim + 1) % count
        if evidence.normal is None:
            normal = _best_normal(plan[columns])
        else:
            # Vectors are averaged, because angles can't be across 0°/360°.
            vectors = evidence.normal[columns]
            units = vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None]
            normal = float(plan_longitude(-units.mean(axis=0)))
        whole = np.arange(first, last) % count
        segments.append(Segment(float(evidence.longitudes[first]), plan[columns], normal, whole))
    return segments


def wall_segments(evidence: Evidence, plan: Array, share: float = TOLERANCE) -> list[Segment]:
    """Cut at the predicted corners, or where the line turns if the network predicts none."""
    if evidence.corner is not None:
        return cut_segments(evidence, plan, corner_peaks(evidence.corner))
    # A run that points at the camera is the jump behind an occluding corner, not a wall.
    return [
        each
        for each in cut_segments(evidence, plan, turning_columns(plan, share))
        if np.cos(plan_longitude(each.points) - each.normal).max() > np.cos(_EDGE_ON)
    ]


def main_axis(evidence: Evidence, segments: list[Segment]) -> float:
    """The vanishing direction, or without one the direction that most wall is square to."""
    if evidence.direction is not None:
        return evidence.direction
    normals = np.array([each.normal for each in segments])
    return dominant_direction(normals, np.array([each.length for each in segments]))


def _best_normal(points: Array) -> float:
    """Of the total-least-squares line, pointing away from the camera."""
    centre = points.mean(axis=0)
    normal = np.linalg.eigh((points - centre).T @ (points - centre))[1][:, 0]
    return float(plan_longitude(normal if normal @ centre >= 0 else -normal))
