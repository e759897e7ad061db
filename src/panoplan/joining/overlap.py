"""What the outlines of many placed photos say of each other."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import maximum_filter1d

from panoplan.geometry.frame import Array
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.walls import wall_tolerance
from panoplan.joining.signature import Signature, ray_index

SAME_FLOOR = 0.6
"""Floors nearer than this in height can't lie over each other."""
_REACH = 5.0
_EVERY = 3
_SIGHT_RAYS = 7


class Outlines:
    """Every photo's walls, ready to be compared in bulk."""

    def __init__(self, photos: Sequence[Signature]) -> None:
        self._distances = np.array([photo.distances for photo in photos])
        self._points = np.array([photo.wall_points[::_EVERY] for photo in photos])
        self._solid = np.array([1 - photo.doorways[::_EVERY] for photo in photos])
        doorways = [photo.doorways for photo in photos]
        self._doorways = maximum_filter1d(doorways, _SIGHT_RAYS, axis=1, mode="wrap")
        self.confidences = np.array([photo.confidence for photo in photos])

    def compare(self, first: Array, second: Array, offsets: Offsets) -> tuple[Array, Array]:
        """For each pair of photos, with the second at its offset: how much they share, and clash.

        Sharing is 1 for two photos of one room that see each other, and 0 from different rooms.
        A clash is the share of one's view in which its wall stands on the other's open floor.
        """
        ours = self._seen_from(first, second, offsets)
        theirs = self._seen_from(second, first, offsets.inverse())
        return np.minimum(ours[0], theirs[0]), (ours[1] + theirs[1]) / 2

    def in_sight(self, first: Array, second: Array, offsets: Offsets) -> Array:
        """From 0 to 1: how near the cameras of each pair are, if no wall stands between them."""
        chances = np.exp(-np.abs(offsets.shift) / 3)
        for viewers, shifts in ((first, offsets.shift), (second, offsets.inverse().shift)):
            towards = viewers, ray_index(shifts)
            clear = np.abs(shifts) < self._distances[towards]
            chances *= np.where(clear, 1, self._doorways[towards].clip(min=0.3))
        return chances

    def _seen_from(self, viewers: Array, seen: Array, offsets: Offsets) -> tuple[Array, Array]:
        points = offsets[:, None].carry(self._points[seen])
        own = offsets.scale[:, None] * np.abs(self._points[seen])
        walls = self._distances[viewers[:, None], ray_index(points)]
        behind = (np.abs(points) - walls) / wall_tolerance(np.maximum(walls, own))
        weights = (own / np.abs(points).clip(min=1e-3)).clip(max=1)
        inside = self._distances[viewers, ray_index(offsets.shift)] - np.abs(offsets.shift)
        shared = (weights * (behind < 1.5)).mean(axis=1) * (0.5 + inside / 0.2).clip(0, 1)
        return shared, (weights * self._solid[seen] * (-behind - 1.5).clip(0, 1)).mean(axis=1)


def floor_levels(poses: Offsets) -> Array:
    return poses.rise - poses.scale


def neighbours(ours: Offsets, theirs: Offsets) -> tuple[Array, Array, Offsets]:
    """Indices of the pairs that stand near each other on one floor, and their offsets."""
    near = np.abs(ours.shift[:, None] - theirs.shift) < _REACH * ours.scale[:, None]
    level = (
        np.abs(floor_levels(ours)[:, None] - floor_levels(theirs))
        < SAME_FLOOR * ours.scale[:, None]
    )
    first, second = np.nonzero(near & level)
    return first, second, ours[first].inverse().then(theirs[second])
