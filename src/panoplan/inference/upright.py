"""Which way is up, by the backbone's features. Lines can't tell a floor from a ceiling."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from panoplan.geometry.frame import Array, yaw_rotation
from panoplan.inference.models import WEIGHTS
from panoplan.panorama.levelling import UNCERTAIN_UP, Levelling, is_expected, level
from panoplan.panorama.loading import Photo

PROBE_FILE = "upright.npy"
PROBE_TAPS = (5, 7, 9)
BANDS = 6

# In log odds.
_SURE = 4.0
_TRUST = 5.5
"""That the photo's top, or its tags, point up. A bare bathroom can look better upside down."""
_CLEAR_LEAD = 3.0


def band_means(patches: Mapping[int, Array]) -> Array:
    """The probe's input, from a view of any size: each tap's mean in `BANDS` level bands."""
    rows = np.hstack([patches[tap].mean(axis=1) for tap in PROBE_TAPS])
    return cv2.resize(rows, (rows.shape[1], BANDS), interpolation=cv2.INTER_AREA).ravel()


class UprightProbe:
    """A linear classifier of views: upright, upside down or on their side."""

    def __init__(self, path: Path = WEIGHTS / PROBE_FILE) -> None:
        stored = np.load(path).astype(np.float32)
        self._weights, self._biases = stored[:, :-1], stored[:, -1]

    def odds(self, patches: Mapping[int, Array]) -> Array:
        """The log odds that the view is upright rather than upside down, and than on its side."""
        upright, *others = self._weights @ band_means(patches) + self._biases
        return upright - np.array(others)


def choose_upright(
    photo: Photo, first: Levelling, odds_of: Callable[[Levelling], Array]
) -> Levelling:
    """`first`, or another of the room's six faces on top if the probe clearly prefers it.

    Each call of `odds_of` costs a pass of the network, so only the likely faces are tried.
    """
    odds = odds_of(first)
    if odds.min() > 0:
        return _with_doubt(first, UNCERTAIN_UP in first.warnings and odds.min() < _SURE)
    across, ahead, up = yaw_rotation(-(first.yaw or 0)) @ first.rotation
    waiting = [-up] if odds[0] < 0 else []
    if odds[1] < 0:
        waiting = [*waiting, across, ahead] if odds[0] < odds[1] else [across, ahead, *waiting]
    scores = {first: odds.min()}
    while waiting and max(scores.values()) < _SURE:
        direction = waiting.pop(0)
        levelling = level(photo, direction)
        odds = odds_of(levelling)
        scores[levelling] = odds.min()
        if odds[0] < min(odds[1], 0) and (direction is across or direction is ahead):
            waiting.insert(0, -direction)
    best = max(
        scores, key=lambda each: scores[each] + _TRUST * is_expected(photo, each.rotation[2])
    )
    lead = scores[best] - max(score for each, score in scores.items() if each is not best)
    was_unsure = best is not first or UNCERTAIN_UP in first.warnings
    return _with_doubt(best, lead < (_CLEAR_LEAD if was_unsure else 0))


def _with_doubt(levelling: Levelling, doubtful: bool) -> Levelling:
    warnings = tuple(each for each in levelling.warnings if each != UNCERTAIN_UP)
    return replace(levelling, warnings=(*warnings, UNCERTAIN_UP) if doubtful else warnings)
