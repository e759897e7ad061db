"""The chance of each pose of a pair. What is too rare in renders to learn has rules."""

import numpy as np
from scipy.special import expit

from panoplan.geometry.frame import Array, plan_longitude
from panoplan.joining import miniature
from panoplan.joining.pairs.epipolar import LEAST_PARALLAX, turned_rays
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import Pair, height_ratio
from panoplan.joining.signature import Signature
from panoplan.joining.verifier import Judge

STEP = 0.1
"""The least difference in level that counts, in camera heights."""
SURE_STAIRS = 0.5
_HIGHER = 0.2
_FEW_STEPS = 0.35
"""A greater climb needs stairs in sight."""
_LEAST_FLIGHT, _STEEP = 0.45, 0.45
"""Layouts from the stairs come out too small, and nobody shoots on every step."""
_FEWEST_KEYPOINTS, _LEAST_LEAD = 10.0, 5.0
_KEYPOINT_SAY, _DOUBT = 4.0, 3.0
LOOK_ALIKE = 3.0
_SAME_WALLS, _NEAR, _FEW_AGREE = 0.3, 1.6, 0.35
_STILL_SHARE, _FEWEST_STILL, _SAME_SPOT_CHANCE = 0.7, 30, 1 - 1e-6
_SAME_PICTURE, _SAME_FLIGHT = 0.85, 0.97


def judge_pair(
    first: Signature, second: Signature, pair: Pair, judge: Judge
) -> tuple[Offsets, Array]:
    """Poses of the second photo in the first's frame, and their chances."""
    turn, alike = _turn_on_the_spot(first, second, pair.matches)
    if alike > _SAME_PICTURE:
        # A flight looks just like the one above it, and joining them would merge two storeys.
        may_be_twins = min(first.stairs, second.stairs) > SURE_STAIRS and alike < _SAME_FLIGHT
        chance = 0.0 if may_be_twins else _SAME_SPOT_CHANCE
        return Offsets.level(np.array([turn]), np.array([0j])), np.array([chance])
    odds, rows = judge.odds(pair.features), pair.offsets.rows
    odds -= LOOK_ALIKE * _merely_alike(pair.features)
    on_stairs = max(first.stairs, second.stairs) > SURE_STAIRS
    keypoints, lead = pair.features["keypoints"], pair.features["keypoints_lead"]
    climbs = np.abs(pair.offsets.step) > STEP
    odds -= _DOUBT * (climbs & (keypoints < _FEWEST_KEYPOINTS))
    if on_stairs:
        # Outlines mean little on the stairs, so keypoints alone may vouch for the way. From high
        # on them, the floor above passes for a photo's own, and its pose for no climb.
        vouched = (climbs | (np.abs(pair.offsets.rise) > _HIGHER)) & (lead > _LEAST_LEAD)
        by_keypoints = _KEYPOINT_SAY * np.log(keypoints[vouched] / _FEWEST_KEYPOINTS)
        odds[vouched] = np.maximum(odds[vouched], by_keypoints)
    for index in np.flatnonzero(climbs):
        rise, run = rows[index, 3], abs(pair.offsets.shift[index])
        raised = height_ratio(first, second)
        if on_stairs:
            if abs(rise) > _STEEP * run:
                rows[index, 1:4] *= max(1, _LEAST_FLIGHT / abs(rise))
        elif abs(raised - 1 - rise) < abs(rise) / 2:
            rows[index, 4] = max(1 + rise, raised / 2)
        elif abs(rise) > _FEW_STEPS:
            odds[index] = -np.inf
    return Offsets.from_rows(rows), expit(odds)


def _merely_alike(features: Array) -> Array:
    """Two photos near each other in one room would agree on more. These may be twin bedrooms."""
    one_room = (features["least_wall_on_wall"] > _SAME_WALLS) & (features["distance"] < _NEAR)
    return one_room & (features["keypoint_share"] < _FEW_AGREE)


def _turn_on_the_spot(first: Signature, second: Signature, matches: Array) -> tuple[float, float]:
    """The turn that lays most matches on each other, and how alike the pictures then are, or 0."""
    if len(matches) < _FEWEST_STILL:
        return 0.0, 0.0
    ours, theirs = first.rays[matches[:, 0]], second.rays[matches[:, 1]]
    turns = np.exp(1j * (plan_longitude(ours) - plan_longitude(theirs)))
    mean = np.angle(turns.sum())
    turn = mean + np.median(np.angle(turns * np.exp(-1j * mean)))
    still = (turned_rays(theirs, np.array([turn]))[0] * ours).sum(axis=1) > np.cos(LEAST_PARALLAX)
    if still.mean() < _STILL_SHARE:
        return 0.0, 0.0
    # The matches may all be of one patterned wall.
    turned = np.roll(second.miniature[..., 0], round(turn * miniature.WIDTH / (2 * np.pi)), axis=1)
    alike = np.corrcoef(first.miniature[..., 0].ravel(), turned.ravel())[0, 1]
    return float(turn), float(alike)
