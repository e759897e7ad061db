"""Whether what each photo glimpses through its doorways is the other's room, pixel for pixel."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from panoplan.geometry.frame import Array, angles_to_direction, column_longitudes
from panoplan.joining import miniature
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.walls import wall_tolerance
from panoplan.joining.signature import RAYS, Signature, as_complex, ray_index

_COLUMNS, _ROWS = miniature.WIDTH // 4, miniature.HEIGHT // 4
_LATITUDES = (0.5 - (np.arange(_ROWS) + 0.5) / _ROWS) * miniature.SPAN
_DIRECTIONS = angles_to_direction(column_longitudes(_COLUMNS), _LATITUDES[:, None])
_RAY_OF_COLUMN = ray_index(np.exp(1j * column_longitudes(_COLUMNS)))
_NUDGES = (np.array([-0.15, 0, 0.15]) + 1j * np.linspace(-0.12, 0.12, 7)[:, None]).ravel()
"""Along the travel and across it. A pose is rougher than the pixels are."""
_NUDGE_COST = 30.0
_UNDER_LINTEL = 0.3
_FEWEST_SAMPLES, _MOST_SAMPLES, _MOST_COLUMNS = 3, 400, 24
_FAINT_LIGHT, _FAINT_COLOUR, _FAINT_EDGE = 0.04, 0.03, 0.06
"""Contrasts, in logs, that are as likely to be noise."""
_CUES = {"light": 0.5, "colour": 0.5, "uprights": 1.0, "levels": 1.0}
ALIKE = (
    "least_glimpse",
    "most_glimpse",
    *(f"glimpse_{cue}" for cue in _CUES),
    *(f"glimpse_{cue}_alike" for cue in _CUES),
)
"""The features that rise as the two photos agree."""
NAMES = (*ALIKE, "least_glimpsed", "most_glimpsed", "glimpse_tint")


@dataclass(frozen=True, eq=False)
class _Glimpse:
    """One photo's view of the other's room, under each nudge."""

    samples: Array
    correlations: Array
    """(cues, nudges)."""
    tint: Array
    """How far the mean colours differ."""

    @classmethod
    def nothing(cls) -> "_Glimpse":
        zeros = np.zeros(len(_NUDGES))
        return cls(zeros, np.zeros((len(_CUES), len(_NUDGES))), zeros)

    @property
    def evidence(self) -> Array:
        """(cues, nudges): a correlation means the more, the more samples it rests on."""
        return np.sqrt(self.samples.clip(max=_MOST_SAMPLES)) * self.correlations


def glimpse_features(views: Iterable[tuple[Signature, Signature, Offsets]]) -> dict[str, Array]:
    """For each two photos and the second's pose. They are the same whichever photo comes first."""
    rows = np.reshape([_both_ways(*view) for view in views], (-1, len(NAMES)))
    return dict(zip(NAMES, rows.T, strict=True))


def _both_ways(first: Signature, second: Signature, pose: Offsets) -> Array:
    nudges = _NUDGES * np.exp(1j * np.angle(pose.shift))
    back = -nudges * np.exp(-1j * pose.turn) / pose.scale
    sides = (
        _glimpse(second, first, pose, nudges),
        _glimpse(first, second, pose.inverse(), back),
    )
    evidence = np.array([side.evidence for side in sides])
    totals = [*_CUES.values()] @ evidence
    best = np.argmax(totals.sum(axis=0) - _NUDGE_COST * np.abs(_NUDGES) ** 2)
    samples = np.array([side.samples[best] for side in sides])
    shares = samples / (samples.sum() + 20)
    correlations = shares @ [side.correlations[:, best] for side in sides]
    return np.hstack(
        [
            np.sort(totals[:, best]) / 3,
            evidence[..., best].sum(axis=0) / 3,
            3 * correlations,
            np.sort(samples) / 10,
            5 * shares @ [side.tint[best] for side in sides],
        ]
    )


def _glimpse(seen: Signature, viewer: Signature, pose: Offsets, nudges: Array) -> _Glimpse:
    """`pose` and `nudges` are of the seen photo, in the viewer's frame."""
    columns = _behind_doorways(seen, viewer, pose)
    if len(columns) < 2:
        return _Glimpse.nothing()
    # A photo from a doorway glimpses half a room, and a part of that tells as much.
    step = -(-len(columns) // _MOST_COLUMNS)
    columns = columns[::step]
    points = _DIRECTIONS[:, columns] * seen.depths(_DIRECTIONS[:, columns])[..., None]
    centred = pose.carry(as_complex(points))
    flat = centred.astype(np.complex64) + nudges.astype(np.complex64)[:, None, None]
    heights = (pose.rise + pose.scale * points[..., 2]).astype(np.float32)
    distances = np.abs(flat).clip(min=1e-3)
    turns = (np.angle(flat) + np.float32(np.pi)) / np.float32(2 * np.pi)
    latitudes = np.arctan2(heights, distances)
    rays = (turns * RAYS).astype(int) % RAYS
    to_wall = viewer.distances.astype(np.float32)[rays] / distances
    sizes = pose.scale * np.linalg.norm(points, axis=-1) / np.hypot(np.abs(centred), heights)
    # The viewer's pixels may be the coarser, or the seen photo's.
    weights = (((3 * sizes).clip(max=1) / sizes.clip(min=1)) ** 2 * step).astype(np.float32)
    weights = weights * viewer.clear_doorways[rays] * (np.abs(latitudes) < 1)
    weights *= (to_wall < 0.95) & (heights * to_wall < _UNDER_LINTEL * max(1, viewer.ceiling))
    unnudged = weights[len(nudges) // 2]
    if unnudged.sum() < _FEWEST_SAMPLES:
        return _Glimpse.nothing()
    picture = viewer.miniature
    if np.average(sizes, weights=unnudged) > 0.45:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    top, bottom = np.flatnonzero(weights.any(axis=(0, 2)))[[0, -1]]
    rows = np.s_[..., top : bottom + 1, :]
    x = turns[rows] * picture.shape[1] - 0.5
    y = (0.5 - latitudes[rows] / np.float32(miniature.SPAN)) * picture.shape[0] - 0.5
    across, down = (values.reshape(len(nudges), -1) for values in (x, y))
    shown = cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    own = cv2.resize(seen.miniature, (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA)
    own_logs, shown_logs = (
        np.moveaxis(levels, -1, 0).astype(np.float32, order="C") / miniature.LEVELS_PER_LOG
        for levels in (own[None, top : bottom + 1, columns], shown.reshape(*x.shape, 3))
    )
    return _compared(own_logs, shown_logs, weights[rows], np.diff(columns) == step)


def _behind_doorways(seen: Signature, viewer: Signature, pose: Offsets) -> Array:
    """The seen photo's columns whose walls face the viewer through an opening."""
    points = pose.carry(seen.wall_points[_RAY_OF_COLUMN])
    rays = ray_index(points)
    walls = viewer.distances[rays]
    beyond = np.abs(points) > walls + 1.5 * wall_tolerance(walls)
    facing = (seen.normals[_RAY_OF_COLUMN] * np.exp(1j * pose.turn) * points.conj()).real < 0
    return np.flatnonzero(beyond & facing & (viewer.doorways[rays] > 0.3))


def _compared(own: Array, shown: Array, weights: Array, adjacent: Array) -> _Glimpse:
    """Pictures (channels, 1 or nudges, rows, columns), and weights without the channels."""

    def flat(values: Array) -> Array:
        return values.reshape(*values.shape[:-2], values.shape[-2] * values.shape[-1])

    def shares_of(weights: Array) -> Array:
        return flat(weights) / (flat(weights).sum(axis=-1, keepdims=True) + np.float32(1e-3))

    def correlation(one: Array, other: Array, shares: Array, faint: float) -> Array:
        weighted = other * shares
        both, second = np.vecdot(weighted, one).sum(axis=0), np.vecdot(weighted, other).sum(axis=0)
        first = np.vecdot(one * shares, one).sum(axis=0)
        return both / np.sqrt((first + faint**2) * (second + faint**2))

    def edges(picture: Array, axis: int) -> Array:
        steps = flat(np.diff(picture, axis=axis))
        return steps / np.sqrt((steps * steps).sum(axis=0) + np.float32(_FAINT_EDGE**2))

    shares = shares_of(weights)
    own_mean, shown_mean = np.vecdot(flat(own), shares), np.vecdot(flat(shown), shares)
    one, other = flat(own) - own_mean[..., None], flat(shown) - shown_mean[..., None]
    beside = shares_of(np.minimum(weights[..., 1:], weights[..., :-1]) * adjacent)
    above = shares_of(np.minimum(weights[:, 1:], weights[:, :-1]))
    correlations = [
        correlation(one[:1], other[:1], shares, _FAINT_LIGHT),
        correlation(one[1:], other[1:], shares, _FAINT_COLOUR),
        correlation(edges(own, -1), edges(shown, -1), beside, 0.2),
        correlation(edges(own, -2), edges(shown, -2), above, 0.2),
    ]
    tint = np.abs(own_mean - shown_mean)[1:].sum(axis=0)
    return _Glimpse(weights.sum(axis=(1, 2)), np.array(correlations), tint)
