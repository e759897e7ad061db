"""What matched keypoints say of a turn and a direction of travel."""

from dataclasses import dataclass

import cv2
import numpy as np

from panoplan.geometry.frame import Array, angles_to_direction, direction_to_angles
from panoplan.joining.pairs.matching import Matches
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.patches import unit

BEARINGS = 180
TOLERANCE = np.radians(0.33)
LOOSE_TOLERANCE = np.radians(0.5)
LEAST_PARALLAX = np.radians(1.5)
_NARROWING = np.radians([1.2, 0.8, 0.5, 0.35])
_SAMPLED_MATCHES = 18
_HORIZON = 0.12
"""Level cameras agree on any two points on the horizon, so matches this near it count for less."""
_TURN_SLACK, _SHIFT_SLACK, _RISE_SLACK = np.radians(0.6), 0.12, 0.03


def turned_rays(rays: Array, turns: Array) -> Array:
    """(K, M, 3) for rays (M, 3) and turns (K,)."""
    cos, sin = (wave(turns).astype(rays.dtype)[:, None] for wave in (np.cos, np.sin))
    x, y, z = rays.T
    return np.stack(np.broadcast_arrays(x * cos + y * sin, y * cos - x * sin, z), axis=-1)


@dataclass(frozen=True, eq=False)
class Sightings:
    """Each match under each of K turns and D directions: arrays (K, D, M)."""

    errors: Array
    """Radians that each ray must move to meet the other."""
    first_depths: Array
    """Along the rays, in lengths of the travel."""
    second_depths: Array
    parallax: Array

    @classmethod
    def of(cls, matches: Matches, turns: Array, directions: Array) -> "Sightings":
        """For unit `directions` (K, D, 3), or (D, 3) for all the turns."""
        first, second = matches.first, turned_rays(matches.second, turns)
        directions = directions.astype(np.float32)
        along_first, along_second = directions @ first.T, directions @ second.mT
        between = (first * second).sum(axis=-1)[:, None]
        spread = (1 - between**2).clip(min=1e-7)
        reach = np.sqrt((2 - along_first**2 - along_second**2).clip(min=1e-4))
        return cls(
            directions @ np.cross(first, second).mT / reach,
            (along_first - along_second * between) / spread,
            (along_first * between - along_second) / spread,
            np.arccos(between.clip(-1, 1)),
        )

    def agreement(self, tolerance: float) -> Array:
        """From 0 to 1: how well the rays meet in front of both cameras."""
        in_front = (self.first_depths > 0) & (self.second_depths > 0)
        misses = (self.errors / np.float32(tolerance)) ** 2
        return (1 - misses / 6).clip(min=0) ** 2 * (in_front & (self.parallax > LEAST_PARALLAX))


def telling_weights(matches: Matches) -> Array:
    heights = (np.abs(matches.first[:, 2]) + np.abs(matches.second[:, 2])) / 2
    return matches.weights * (heights / _HORIZON).clip(0.2, 1)


def level_support(matches: Matches, turns: Array) -> Array:
    """(K, BEARINGS): the matches that agree with level travel at each bearing, from 0 up."""
    directions = angles_to_direction(np.arange(BEARINGS) * (2 * np.pi / BEARINGS), 0.0)
    agreement = Sightings.of(matches, turns, directions).agreement(LOOSE_TOLERANCE)
    return agreement @ telling_weights(matches).astype(np.float32)


def best_travel(matches: Matches, turns: Array) -> tuple[float, Array]:
    """The turn and the direction, level or not, that most matches agree with."""
    best = slice(_SAMPLED_MATCHES)
    planes = np.cross(matches.first[best], turned_rays(matches.second[best], turns))
    one, other = np.triu_indices(planes.shape[1], 1)
    directions = unit(np.cross(planes[:, one], planes[:, other]))
    parting = (matches.first[best] - turned_rays(matches.second[best], turns))[:, one]
    directions *= np.sign((directions * parting).sum(axis=-1, keepdims=True))
    agreement = Sightings.of(matches, turns, directions).agreement(LOOSE_TOLERANCE)
    support = agreement @ telling_weights(matches).astype(np.float32)
    turn, direction = np.unravel_index(support.argmax(), support.shape)
    return float(turns[turn]), directions[turn, direction]


def best_free_turn(matches: Matches) -> float:
    """The turn, of any angle, that most matches agree with for level travel."""
    step = 2 * np.pi / BEARINGS
    bearings = np.arange(BEARINGS, dtype=np.float32)[:, None]
    (first, first_up), (second, second_up) = map(
        direction_to_angles, (matches.first, matches.second)
    )
    with np.errstate(all="ignore"):
        # The law of sines: the two distances are as the tangents of the two latitudes.
        ratios = np.tan(second_up) / np.tan(first_up)
        here = (first - bearings * step + np.pi) % (2 * np.pi) - np.pi
        acute = np.arcsin(ratios * np.sin(here))
    votes = np.zeros(BEARINGS**2)
    weights = np.broadcast_to(telling_weights(matches), here.shape)
    for there in (acute, np.copysign(np.pi, acute) - acute):
        valid = (ratios > 0) & (np.abs(there) > np.abs(here) + LEAST_PARALLAX)
        turns = np.rint((bearings + (there - second) / step)[valid]).astype(int) % BEARINGS
        votes += np.bincount(valid.nonzero()[0] * BEARINGS + turns, weights[valid], len(votes))
    smooth = cv2.GaussianBlur(np.pad(votes.reshape(BEARINGS, -1), 1, mode="wrap"), (3, 3), 0)
    return float(smooth[1:-1, 1:-1].argmax() % BEARINGS * step)


def refined(matches: Matches, offsets: Offsets) -> Offsets:
    """The poses moved a little, to where the matches near them agree best."""
    start = offsets.rows[:, :4]
    state = start.copy()
    lengths = np.linalg.norm(offsets.travel, axis=1).clip(min=0.05)
    slack = np.tile([_TURN_SLACK, _SHIFT_SLACK, _SHIFT_SLACK, _RISE_SLACK], (len(start), 1))
    slack[offsets.rise != 0, 3] = _SHIFT_SLACK
    for tolerance in _NARROWING:
        directions = unit(state[:, 1:])[:, None]
        seen = Sightings.of(matches, state[:, 0], directions)
        weights = seen.agreement(tolerance)[:, 0] * matches.weights / tolerance**2
        second = turned_rays(matches.second, state[:, 0])
        planes = np.cross(matches.first, second)
        swing = np.cross(matches.first, second[..., [1, 0, 2]] * [1, -1, 0])
        reach = np.linalg.norm(np.cross(directions, matches.first), axis=-1) ** 2
        reach = np.sqrt(reach + np.linalg.norm(np.cross(directions, second), axis=-1) ** 2 + 1e-4)
        sideways = planes - (planes @ directions.mT) * directions
        slopes = np.dstack([swing @ directions.mT, sideways / lengths[:, None, None]])
        slopes /= reach[..., None]
        weighted = (slopes * weights[..., None]).mT
        normal = weighted @ slopes + np.eye(4) / slack[:, None] ** 2
        pull = weighted @ seen.errors.mT + ((state - start) / slack**2)[..., None]
        state -= np.linalg.solve(normal, pull)[..., 0]
    return Offsets.from_rows(np.column_stack([state, offsets.scale]))
