"""The few likeliest poses of one photo beside another. They depend on no other photo."""

import io
from dataclasses import dataclass, replace

import numpy as np

from panoplan.geometry.frame import Array, wrap_angle
from panoplan.joining.pairs import epipolar
from panoplan.joining.pairs.epipolar import TOLERANCE, Sightings
from panoplan.joining.pairs.features import pose_features
from panoplan.joining.pairs.likeness import Likeness
from panoplan.joining.pairs.matching import Matches, match
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.search import QUARTERS, search
from panoplan.joining.patches import unit
from panoplan.joining.signature import Signature, as_complex
from panoplan.joining.verifier import as_records

PEAKS, OTHER_PEAKS = 6, 2
FEWEST_MATCHES = 8
_OTHER_HEIGHT = 0.2
"""Ceilings that differ by this much, in logs, may mean that the camera's height changed."""
_SKEWED = np.radians(5)
_CLEARLY_BETTER = 1.3
_ENOUGH_SUPPORT = 4.0
_LOG_LENGTHS = np.arange(-3.5, 2.2, 0.02)
_SAME_HEIGHT = 0.2
_LOWEST_CAMERA = 0.15


@dataclass(frozen=True, eq=False)
class Pair:
    offsets: Offsets
    """Of the second photo, in the first's frame."""
    features: Array
    """A named record for each pose."""
    matches: Array
    """(M, 2) indices of keypoints, right or wrong."""

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, offsets=self.offsets.rows, features=self.features, matches=self.matches)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Pair":
        with np.load(io.BytesIO(data)) as stored:
            return cls(Offsets.from_rows(stored["offsets"]), stored["features"], stored["matches"])


def score_pair(first: Signature, second: Signature) -> Pair:
    matches, likeness = match(first, second), Likeness.of(first, second)
    support = epipolar.level_support(matches, QUARTERS)
    found = [search(first, second, likeness, support, PEAKS)]
    scale = height_ratio(first, second)
    if abs(np.log(scale)) > _OTHER_HEIGHT:
        found.append(search(first, second, likeness, None, OTHER_PEAKS, scale))
    guesses = []
    if len(matches) >= FEWEST_MATCHES:
        turns = QUARTERS
        if skewed := _skewed_support(matches, support.max()):
            skew, skewed_support = skewed
            found.append(search(first, second, likeness, skewed_support, OTHER_PEAKS, skew=skew))
            turns = np.append(turns, found[-1][0].turn[0])
        guesses = _from_keypoints(first, second, matches, turns)
    # A pose from keypoints alone has no score on the grid.
    scores = np.concatenate([*(scores for _, scores in found), np.zeros(len(guesses))])
    offsets = epipolar.refined(matches, Offsets.joined([poses for poses, _ in found] + guesses))
    offsets, scores = _distinct(offsets, scores, matches)
    features = pose_features(first, second, offsets, matches, likeness) | {"score": scores}
    rivals = ~same_pose(offsets[:, None], offsets, 1.0)
    for name in ("score", "keypoints", "least_wall_evidence"):
        features[f"{name}_lead"] = features[name] - (features[name] * rivals).max(axis=1)
    return Pair(offsets, as_records(features), matches.indices.astype(np.int16))


def _distinct(offsets: Offsets, scores: Array, matches: Matches) -> tuple[Offsets, Array]:
    """Of poses that are nearly the same, the grid's, unless clearly more keypoints suit another."""
    heights = np.where(offsets.scale == 1, 1, (1 + offsets.rise).clip(min=_LOWEST_CAMERA))
    seen = Sightings.of(matches, offsets.turn, unit(offsets.travel)[:, None])
    support = seen.agreement(TOLERANCE)[:, 0] @ matches.weights + _ENOUGH_SUPPORT
    order = np.argsort(-support * np.where(scores, _CLEARLY_BETTER, 1), kind="stable")
    offsets = replace(offsets, scale=heights)[order]
    same = same_pose(offsets[:, None], offsets, 0.5)
    kept = ~np.triu(same, 1).any(axis=0)
    return offsets[kept], (same * scores[order]).max(axis=1)[kept]


def disagreement(one: Offsets, other: Offsets) -> Array:
    """How far apart two poses are, where 1 is as far as two readings of one pose may be."""
    reach = np.minimum(np.abs(one.shift), np.abs(other.shift))
    apart = np.hypot(np.abs(one.shift - other.shift), 1.3 * (one.rise - other.rise))
    turned = np.abs(wrap_angle(one.turn - other.turn)) / np.radians(9)
    # How far apart two photos on the stairs are is known only roughly.
    climb = np.minimum(np.abs(one.step), np.abs(other.step))
    return np.maximum(apart / (0.28 + 0.16 * reach + 0.6 * climb), turned)


def same_pose(one: Offsets, other: Offsets, strictness: float = 1.0) -> Array:
    return disagreement(one, other) < strictness


def _skewed_support(matches: Matches, square_support: float) -> tuple[float, Array] | None:
    """An angle off the quarter turns, if keypoints clearly prefer one, and their support there."""
    skew = float(wrap_angle(epipolar.best_free_turn(matches), np.pi / 2))
    if abs(skew) < _SKEWED:
        return None
    support = epipolar.level_support(matches, QUARTERS + skew)
    clear = support.max() > _CLEARLY_BETTER * max(square_support, _ENOUGH_SUPPORT)
    return (skew, support) if clear else None


def _from_keypoints(
    first: Signature, second: Signature, matches: Matches, turns: Array
) -> list[Offsets]:
    """The pose that keypoints give, level or not, so far off that they lie on the walls."""
    turn, direction = epipolar.best_travel(matches, turns)
    guess = Offsets.from_rows(np.array([[turn, *direction, 1.0]]))
    guess = epipolar.refined(matches, guess)
    direction = guess.travel[0] / np.linalg.norm(guess.travel).clip(min=1e-9)
    seen = Sightings.of(matches, guess.turn, direction[None])
    weights = seen.agreement(TOLERANCE)[0, 0] * matches.weights
    if weights.sum() < _ENOUGH_SUPPORT:
        return []
    votes = np.array(
        [
            _length_votes(first, matches.first, seen.first_depths[0, 0], weights),
            _length_votes(second, matches.second, seen.second_depths[0, 0], weights),
        ]
    )
    own, other = np.exp(_LOG_LENGTHS[votes.argmax(axis=1)])
    # On one floor, a camera that is higher by some share makes its room smaller by as much.
    raised = max(1 + own * direction[2], _LOWEST_CAMERA)
    misses = np.log(raised / np.array([own / other, height_ratio(first, second)]))
    if np.abs(misses).max() < min(_SAME_HEIGHT, abs(np.log(raised))):
        length, scale = np.sqrt(own * other * raised), raised
    else:
        # A photo from the stairs may take any floor for its own, so the surer one decides.
        say = np.array([first.confidence, second.confidence]) ** 4
        length, scale = np.exp(_LOG_LENGTHS[(say @ votes).argmax()]), 1.0
    travel = direction[None] * length
    return [Offsets(guess.turn, as_complex(travel), travel[:, 2], np.array([scale]))]


def height_ratio(first: Signature, second: Signature) -> float:
    """The second camera's height over the first's, if their ceilings are equally high."""
    return (1 + first.ceiling) / (1 + second.ceiling)


def _length_votes(photo: Signature, rays: Array, depths: Array, weights: Array) -> Array:
    """For each of `_LOG_LENGTHS` of travel, the keypoints that it puts on the photo's surfaces."""
    agreeing = weights > 0
    lengths = np.log(photo.depths(rays[agreeing]) / depths[agreeing])
    # Furniture stands in front of the walls, but nothing is seen behind them.
    misses = _LOG_LENGTHS[:, None] - lengths
    return np.exp(-np.abs(misses) / np.where(misses > 0, 0.08, 0.16)) @ weights[agreeing]
