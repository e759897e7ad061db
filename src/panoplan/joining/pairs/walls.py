"""How well two photos' outlines fit together."""

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.signature import RAYS, Signature, ray_index

_SIGHT_SLACK = np.arange(-2, 3)


def wall_tolerance(distances: Array) -> Array:
    """How far off a wall this far from the camera may well be."""
    return 0.07 + 0.07 * distances


def wall_agreement(seen: Signature, viewer: Signature, poses: Offsets) -> dict[str, Array]:
    """What `viewer` makes of the other's walls, at each of its `poses` in the viewer's frame."""
    points = poses[:, None].carry(seen.wall_points)
    distances, columns = np.abs(points), ray_index(points)
    walls, open_there = viewer.distances[columns], viewer.doorways[columns]
    behind = (distances - walls) / wall_tolerance(
        np.maximum(walls, poses.scale[:, None] * seen.distances)
    )
    weights = (poses.scale[:, None] * seen.distances / distances.clip(min=1e-3)).clip(max=1) / RAYS
    solid, near = weights * (1 - seen.doorways), np.exp(-0.5 * behind**2)
    alike = (seen.normals * np.exp(1j * poses.turn[:, None]) * viewer.normals[columns].conj()).real
    differs = np.abs(seen.doorways - open_there) + np.abs(seen.windows - viewer.windows[columns])
    towards = (ray_index(poses.shift)[:, None] + _SIGHT_SLACK) % RAYS
    camera_behind = np.abs(poses.shift) - viewer.distances[towards].max(axis=1)
    shared = weights * near * (alike > 0.7)
    return {
        "in_free_space": (solid * (-behind - 1).clip(0, 1)).sum(axis=1),
        "wall_on_wall": shared.sum(axis=1),
        "openings_differ": (shared * differs).sum(axis=1) / (shared.sum(axis=1) + 0.05),
        "door_on_door": (weights * seen.doorways * open_there * near * (alike < -0.7)).sum(axis=1),
        "camera_outside": camera_behind,
        "line_of_sight": np.where(camera_behind < 0, 1, viewer.doorways[towards].max(axis=1)),
    }
