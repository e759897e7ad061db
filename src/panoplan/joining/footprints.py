"""The floor that placed photos show between them, as a picture to look points up in."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.floors import Floor
from panoplan.joining.patches import unit
from panoplan.joining.signature import Signature

CELL = 0.06
_MARGIN = 0.6
_FURTHEST = 8.0
"""A layout that reaches further from its camera is cut off there."""
_SAME_DOOR = 0.3
_OUTSIDE_WINDOW = 0.35


class Footprint:
    """Of one floor, in its frame."""

    def __init__(self, photos: Sequence[Signature], floor: Floor) -> None:
        self.floor = floor
        trusted = floor.trusted
        self.members, self.poses = floor.members[trusted], floor.poses[trusted]
        self.photos = [photos[index] for index in self.members]
        outlines = [
            self.poses[index].carry(photo.corners / (np.abs(photo.corners) / _FURTHEST).clip(min=1))
            for index, photo in enumerate(self.photos)
        ]
        corners = np.concatenate(outlines)
        self.origin = complex(corners.real.min(), corners.imag.min()) - _MARGIN * (1 + 1j)
        size = self._pixels(corners).max(axis=0)[::-1] + round(_MARGIN / CELL) + 1
        self.covered = np.zeros(size, np.uint8)
        for outline in outlines:
            cv2.fillPoly(self.covered, [self._pixels(outline)], (1,))

    def _pixels(self, points: Array) -> Array:
        cells = (points - self.origin) / CELL
        return np.rint(np.stack([cells.imag, cells.real], axis=-1)).astype(np.int32)

    def points(self, picture: Array) -> Array:
        rows, columns = np.nonzero(picture)
        return self.origin + CELL * (rows + 1j * columns)

    def at(self, picture: Array, points: Array) -> Array:
        """Beyond the picture, its edge's value."""
        pixels = self._pixels(points).clip(0, np.array(picture.shape[::-1]) - 1)
        return picture[pixels[..., 1], pixels[..., 0]]

    @cached_property
    def gaps(self) -> Array:
        """The distance to the floor's edge: negative on the floor."""
        inside, outside = (
            cv2.distanceTransform(side, cv2.DIST_L2, 3) for side in (self.covered, 1 - self.covered)
        )
        return (outside - inside) * CELL

    @cached_property
    def hull(self) -> Array:
        corners = cv2.convexHull(cv2.findNonZero(self.covered))
        return cv2.fillConvexPoly(np.zeros_like(self.covered), corners, (1,))

    @cached_property
    def box(self) -> Array:
        """The low and the high corner of the bounding box."""
        points = self.points(self.covered)
        return np.array([complex(end(points.real), end(points.imag)) for end in (np.min, np.max)])

    @cached_property
    def ceiling(self) -> float:
        """Above the floor."""
        return float(np.median(self.poses.scale * [1 + photo.ceiling for photo in self.photos]))

    @cached_property
    def daylight(self) -> Array:
        """Points just outside the windows, where no room can be."""
        found = []
        for index, photo in enumerate(self.photos):
            outside = photo.wall_points - _OUTSIDE_WINDOW * photo.normals
            found.append(self.poses[index].carry(outside[photo.windows > 0.7]))
        return np.concatenate(found)

    @cached_property
    def free_doors(self) -> list[tuple[int, int]]:
        """Each door with no known floor behind it, as its nearest photo and its index there."""
        sightings = [
            (abs(ends.mean()), index, door)
            for index, photo in enumerate(self.photos)
            for door, ends in enumerate(photo.doors)
        ]
        found = []
        centres: list[complex] = []
        for _, index, door in sorted(sightings):
            start, end = self.poses[index].carry(self.photos[index].doors[door])
            centre, inward = (start + end) / 2, 1j * (end - start) / abs(end - start)
            if all(abs(centre - other) > _SAME_DOOR for other in centres):
                centres.append(centre)
                if self.at(self.gaps, centre - 0.45 * inward) > -0.1:
                    found.append((index, door))
        return found


def kinship(one: Footprint, other: Footprint) -> float:
    """How alike two floors look. Rooms of one home share their flooring, paint and camera."""
    ours, theirs = (
        unit(np.array([photo.patches.mean(axis=(0, 1)) for photo in footprint.photos]))
        for footprint in (one, other)
    )
    return float((ours @ theirs.T).max())
