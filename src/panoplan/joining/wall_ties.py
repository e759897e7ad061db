"""Ties photos together by the walls that they share, or that stand back to back.

Keypoints through a doorway give the direction from one photo to the next, but not the distance.
"""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.joining.judging import STEP
from panoplan.joining.overlap import floor_levels
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.plan.shared_walls import SharedWalls
from panoplan.joining.plan.viewpoint import Viewpoint, trust_in
from panoplan.joining.signature import Signature

_USUAL_CEILING = 2.55
"""Metres. Only the walls' thickness and their errors depend on it."""


class WallTies:
    """Of the photos `own`, which stand on one level."""

    def __init__(
        self, photos: Sequence[Signature], poses: Offsets, own: Array, metres: float
    ) -> None:
        views = [_viewpoint(photos[index], poses[index], metres) for index in own]
        self.walls = SharedWalls.of(views)
        self.owners = own[self.walls.owners]
        moves, (first, second) = self.walls.normals * metres, self.walls.by_growth
        self.slopes = np.column_stack([-moves, first, moves, second])
        """(P, 6): of the misfits, by x, y and growth of the first owner and then the second."""


def wall_ties(photos: Sequence[Signature], poses: Offsets) -> list[WallTies]:
    metres = _USUAL_CEILING / np.median(poses.scale * [1 + photo.ceiling for photo in photos])
    levels = fclusterdata(floor_levels(poses)[:, None], STEP, "distance")
    return [
        WallTies(photos, poses, np.flatnonzero(levels == level), float(metres))
        for level in np.unique(levels)
    ]


def _viewpoint(photo: Signature, pose: Offsets, metres: float) -> Viewpoint:
    corners = (pose.carry(photo.corners) - pose.shift) * metres
    height = float(pose.scale) * metres
    outline = np.column_stack([corners.imag, corners.real])
    room = Room(outline, height, height * (1 + photo.ceiling))
    return Viewpoint(room, pose.travel[:2] * metres, trust_in(photo.confidence))
