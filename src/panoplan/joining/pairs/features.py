"""The numbers by which the verifier judges a pose of one photo beside another.

Each is the same whichever photo comes first.
"""

import numpy as np

from panoplan.geometry.frame import Array, angles_to_direction, column_longitudes
from panoplan.joining.pairs.epipolar import (
    LEAST_PARALLAX,
    TOLERANCE,
    Sightings,
    telling_weights,
    turned_rays,
)
from panoplan.joining.pairs.glimpses import glimpse_features
from panoplan.joining.pairs.likeness import Likeness
from panoplan.joining.pairs.matching import Matches
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.walls import wall_agreement, wall_tolerance
from panoplan.joining.patches import COLUMNS, LATITUDES, ROWS, rows_at, unit
from panoplan.joining.signature import RAYS, Signature, as_complex, ray_index

Features = dict[str, Array]

_PATCH_RAYS = angles_to_direction(column_longitudes(COLUMNS), LATITUDES[:, None]).reshape(-1, 3)
_PATCH_COLUMNS = ray_index(as_complex(_PATCH_RAYS))
_SECTORS, _WIDE_SECTORS = 24, 12
_SURFACE_SLACK = 0.13
"""In log depth."""
_LINTEL = 0.45
"""About how far above the camera a door ends."""


def pose_features(
    first: Signature, second: Signature, offsets: Offsets, matches: Matches, likeness: Likeness
) -> Features:
    back = offsets.inverse()
    seen = Sightings.of(matches, offsets.turn, unit(offsets.travel)[:, None])
    agreement = seen.agreement(TOLERANCE)[:, 0] * telling_weights(matches)
    length = np.linalg.norm(offsets.travel, axis=1)[:, None]
    first_depths = seen.first_depths[:, 0] * length
    second_depths = seen.second_depths[:, 0] * length / offsets.scale[:, None]
    sides = [
        _keypoint_depths(first, matches.first, first_depths, agreement)
        | _patch_agreement(first, second, back, likeness)
        | wall_agreement(first, second, back),
        _keypoint_depths(second, matches.second, second_depths, agreement)
        | _patch_agreement(second, first, offsets, likeness.swapped())
        | wall_agreement(second, first, offsets),
    ]
    features: Features = {}
    for name in sides[0]:
        both = np.array([side[name] for side in sides])
        features |= {f"least_{name}": both.min(axis=0), f"most_{name}": both.max(axis=0)}
    parallax = seen.parallax[:, 0]
    steps = np.log((offsets.rise + offsets.scale * second.ceiling).clip(min=0.05) / first.ceiling)
    unmoved = (turned_rays(matches.second, offsets.turn) * matches.first).sum(axis=-1)
    ones = np.ones(len(offsets))
    features |= glimpse_features((first, second, offsets[pose]) for pose in range(len(offsets)))
    return features | {
        "keypoints": agreement.sum(axis=1),
        "exact_keypoints": seen.agreement(TOLERANCE / 3)[:, 0] @ telling_weights(matches),
        "keypoint_share": agreement.sum(axis=1) / (telling_weights(matches).sum() + 1),
        "best_keypoints": (agreement[:, :24] > 0.1).sum(axis=1),
        "wide_keypoints": (agreement * (parallax / 0.3).clip(max=1)).sum(axis=1),
        "still_keypoints": (unmoved > np.cos(LEAST_PARALLAX))
        @ matches.weights
        * (length[:, 0] < 0.25),
        "distance": length[:, 0] / np.sqrt(offsets.scale),
        "rise": np.abs(offsets.rise) / np.sqrt(offsets.scale),
        "skew": np.abs(np.sin(2 * offsets.turn)),
        "ceiling_step": np.abs(steps),
        "least_confidence": min(first.confidence, second.confidence) * ones,
    }


def _keypoint_depths(photo: Signature, rays: Array, depths: Array, agreement: Array) -> Features:
    """Whether the agreeing keypoints are all round the photo, and on its room's surfaces."""
    columns = ray_index(as_complex(rays))
    beyond = np.log(depths.clip(min=1e-3) / photo.depths(rays))
    solid = (1 - photo.doorways - photo.windows)[columns]
    sectors = 2 * (columns * _SECTORS // RAYS) + (rays[:, 2] > 0)
    by_sector = agreement @ (sectors[:, None] == np.arange(2 * _SECTORS))
    return {
        "keypoint_spread": by_sector.clip(max=1).sum(axis=1),
        "keypoints_on_surfaces": (agreement * (np.abs(beyond) < _SURFACE_SLACK)).sum(axis=1),
        "keypoints_behind_walls": (agreement * solid * (beyond > 2.5 * _SURFACE_SLACK)).sum(axis=1)
        / (agreement.sum(axis=1) + 2),
    }


def _patch_agreement(
    seen: Signature, viewer: Signature, poses: Offsets, likeness: Likeness
) -> Features:
    """Each patch of `seen`, at `poses` in the viewer's frame, against the viewer's patch there."""
    points = _PATCH_RAYS * seen.depths(_PATCH_RAYS)[:, None]
    on_wall = (points[:, 2] > -0.98) & (points[:, 2] < 0.98 * seen.ceiling)
    poses = poses[:, None]
    flat, heights = poses.carry(as_complex(points)), poses.rise + poses.scale * points[:, 2]
    distances, columns = np.abs(flat).clip(min=1e-3), ray_index(flat)
    latitudes = np.arctan2(heights, distances)
    walls = viewer.distances[columns]
    at_wall = heights * walls / distances
    through = viewer.doorways[columns] * (at_wall < _LINTEL * max(1, viewer.ceiling))
    inside = distances < walls + 1.5 * wall_tolerance(walls)
    facing = (seen.normals[_PATCH_COLUMNS] * np.exp(1j * poses.turn) * flat.conj()).real < 0
    solid = 1 - seen.doorways[_PATCH_COLUMNS] * (points[:, 2] < _LINTEL)
    weights = np.where(inside, 1, through) * np.where(on_wall, facing * solid, 1)
    weights *= (latitudes < LATITUDES[0] + 0.1) & (latitudes > LATITUDES[-1] - 0.1)
    sizes = poses.scale * np.linalg.norm(points, axis=1) / np.hypot(distances, heights)
    weights *= sizes.clip(max=1) ** 2
    own = np.arange(ROWS * COLUMNS)
    other = np.rint(rows_at(latitudes)).astype(int) * COLUMNS + columns // (RAYS // COLUMNS)
    cosines, evidence = likeness.cosines[own, other], likeness.evidence[own, other]
    regret = likeness.cosines.max(axis=1) - cosines
    upright, level = weights * on_wall, weights * ~on_wall

    def mean(values: Array, shares: Array, unseen: float) -> Array:
        return ((values * shares).sum(axis=1) + 2 * unseen) / (shares.sum(axis=1) + 2)

    tints = seen.tints.reshape(-1, 2) - viewer.tints.reshape(-1, 2)[other]
    # Cameras set their white balance anew for each photo.
    balance = (weights[:, None] @ tints) / (weights.sum(axis=1)[:, None, None] + 2)
    off_tint = np.abs(tints - balance).sum(axis=-1).clip(max=0.5)
    by_sector = np.array([upright, upright * regret]).reshape(2, len(flat), ROWS, _WIDE_SECTORS, -1)
    sector_weights, sector_regrets = by_sector.sum(axis=(2, 4))
    return {
        "off_tint": 5 * mean(off_tint, weights, 0.1),
        "worst_regret": (sector_regrets / (sector_weights + 4)).max(axis=1),
        "wall_in_view": upright.sum(axis=1),
        "wall_evidence": (evidence * upright).sum(axis=1),
        "evidence_through_doors": (evidence * weights * ~inside).sum(axis=1),
        "wall_cosine": mean(cosines, upright, 0.15),
        "wall_regret": mean(regret, upright, 0.25),
        "wall_unlike": mean(cosines < 0.1, upright, 0.3),
        "level_evidence": (evidence * level).sum(axis=1),
        "level_regret": mean(regret, level, 0.25),
    }
