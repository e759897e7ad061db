"""The three square directions along which most of a scene's lines run.

Which of them is up is not decided here. A room with slanted or round walls has such axes too: the
vertical, and the direction of its longest walls if there is one.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from panoplan.geometry.frame import Array, plan_points
from panoplan.panorama.lines import Lines

_SEARCH_LINES = 250
_SEARCH_DIRECTIONS = 3000
"""Over a hemisphere: about 2.6° apart."""
_SEARCH_TOLERANCE = np.radians(3)
_CANDIDATES = 4
_CANDIDATE_GAP = np.radians(8)
_TURN_STEPS = 90
_HORIZON_BAND = np.radians(10)
_HINT_REACH = np.radians(4)
_HINT_BONUS = 1.15
"""A sloped ceiling or a stair may have nearly as many lines as the walls have."""
_UNBEATABLE = 0.65
"""A share of all lines. Axes near a hint that have it need no search for better ones."""
_BUILT_ERROR = np.radians(0.5)
"""How far even a long line misses its axis, through stitching and building errors."""
_POINT_ERROR = 0.001
"""A line of length L has its direction wrong by this over L to the power 1.5, in radians."""
REACH = 3.0
"""Lines that miss an axis by more of their standard errors than this have no say."""
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3))
"""Cross products as matrix products, which are many times quicker than `np.cross`."""


@dataclass(frozen=True, eq=False)
class Axes:
    directions: Array
    """(3, 3), one to a row."""
    support: float
    """Radians of line that run along them."""
    covariance: Array
    """(3, 3): of the small rotation vector by which they may be wrong."""

    def nearest(self, direction: Array) -> Array:
        """Whichever of the axes and their opposites is closest to a direction."""
        both_ways = np.concatenate([self.directions, -self.directions])
        return both_ways[(both_ways @ direction).argmax()]

    def error_of(self, axis: Array) -> float:
        """The standard error of one axis, in radians."""
        return float(np.sqrt(np.trace(self.covariance) - axis @ self.covariance @ axis))


def find_axes(lines: Lines, hints: list[Array]) -> Axes:
    """The best-supported axes in any pose. `hints` are likely directions for one of them."""
    longest = lines[:_SEARCH_LINES]

    def merit(axes: Axes) -> float:
        is_expected = np.abs(axes.directions @ np.transpose(hints)).max() > np.cos(_HINT_REACH)
        return axes.support * (_HINT_BONUS if is_expected else 1)

    def axes_about(axis: Array) -> Axes:
        turns, votes = turn_votes(longest, axis)
        return fit_axes(longest, turns[votes.argmax()], axis)

    best = max(map(axes_about, hints), key=merit)
    if merit(best) < _UNBEATABLE * longest.lengths.sum():
        best = max([best, *map(axes_about, _vanishing_points(longest))], key=merit)
    return _refine(lines, best.directions, slacks=(1, 1, 1, 1))


def fit_axes(lines: Lines, first: Array, last: Array) -> Axes:
    """The axes whose first and last lie within a few degrees of these two square directions."""
    return _refine(lines, np.array([first, np.cross(last, first), last]), (3, 2, 1.5, 1, 1))


def turn_votes(lines: Lines, axis: Array) -> tuple[Array, Array]:
    """Directions (n, 3) over a quarter turn about an axis, and the length of line (n,) that runs
    along each or square to both it and the axis."""
    first = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    first /= np.linalg.norm(first)
    angles = np.arange(2 * _TURN_STEPS) * (np.pi / 2 / _TURN_STEPS)
    ring = plan_points(angles) @ np.array([first, np.cross(axis, first)])
    lean = np.abs(lines.normals @ axis)
    # Lines along the axis say nothing of the turn, nor do those on its horizon.
    others = lines[(lean > _SEARCH_TOLERANCE) & (lean < np.cos(_HORIZON_BAND))]
    votes = others.lengths @ agreement(others.normals @ ring.T, _SEARCH_TOLERANCE)
    return ring[:_TURN_STEPS], votes.reshape(2, -1).sum(axis=0)


def misses(lines: Lines, directions: Array) -> tuple[Array, Array]:
    """The sine (n, k) of the angle by which each line points past each direction (k, 3).

    Also gives the sine of the distance from the line's middle to the direction, which divided it.
    """
    distance = np.sqrt(np.maximum(1 - (lines.middles @ directions.T) ** 2, 1e-4))
    return lines.normals @ directions.T / distance, distance


def tolerances(lines: Lines) -> Array:
    """The angle by which each line may miss an axis and still run along it."""
    return REACH * np.hypot(_BUILT_ERROR, _POINT_ERROR / lines.lengths**1.5)


def agreement(miss: Array, tolerance: Array | float) -> Array:
    """Tukey's weight: 1 for a hit, falling to 0 at the tolerance."""
    return np.maximum(1 - (miss / tolerance) ** 2, 0) ** 2


def _refine(lines: Lines, directions: Array, slacks: tuple[float, ...]) -> Axes:
    """Robust least squares: one Gauss-Newton step for each widening of the tolerance."""
    tolerance, each = tolerances(lines), np.arange(len(lines))
    for slack in slacks:
        miss, distance = misses(lines, directions)
        axis = np.abs(miss).argmin(axis=1)
        miss, distance = miss[each, axis], distance[each, axis]
        agreed = agreement(miss, slack * tolerance)
        crossed = lines.normals @ (directions @ _CROSS.reshape(3, 9)).reshape(3, 3, 3)
        slopes = crossed[axis, each] / distance[:, None]
        weighted = slopes.T * (agreed * (REACH / tolerance) ** 2)
        # The added term holds still whatever the lines leave free, such as a round room's yaw.
        covariance = np.linalg.inv(weighted @ slopes + 100 * np.eye(3))
        directions = directions @ cv2.Rodrigues(-covariance @ weighted @ miss)[0].T
    return Axes(directions, float(agreed @ lines.lengths), covariance)


@cache
def _hemisphere() -> Array:
    steps = np.arange(_SEARCH_DIRECTIONS) + 0.5
    z = steps / _SEARCH_DIRECTIONS
    golden_angle = np.pi * (3 - np.sqrt(5))
    return np.c_[plan_points(steps * golden_angle, np.sqrt(1 - z**2)), z].astype(np.float32)


def _vanishing_points(lines: Lines) -> list[Array]:
    grid = _hemisphere()
    closeness = grid @ (lines.normals.T / _SEARCH_TOLERANCE).astype(np.float32)
    np.square(closeness, out=closeness)
    np.minimum(closeness, 1, out=closeness)
    votes = lines.lengths.sum() - closeness @ lines.lengths.astype(np.float32)
    peaks = []
    for _ in range(_CANDIDATES):
        peaks.append(grid[votes.argmax()].astype(float))
        votes[np.abs(grid @ peaks[-1]) > np.cos(_CANDIDATE_GAP)] = -1
    return peaks
