"""Bringing an answer into its label's frame.

A label has its own idea of how the photo is level, and so has an answer. The rotation between them
is a turn about the vertical, which is undone, and a remaining tilt, on which the two disagree.
"""

from dataclasses import dataclass, replace

import numpy as np

from panoplan.datasets.sample import Sample
from panoplan.datasets.subsets import lot
from panoplan.errors import LayoutError
from panoplan.geometry.frame import (
    Array,
    PhotoFrame,
    direction_to_angles,
    distance_at,
    height_at,
    plan_points,
    pose_rotation,
    yaw_rotation,
)
from panoplan.geometry.room import Room

MAX_TILT_DEGREES = 45.0


@dataclass(frozen=True, eq=False)
class Placed:
    """An answer's room, upright, turned to the label's heading and at the label's scale."""

    room: Room
    frame: PhotoFrame
    """Its `to_pixels` says where the room falls in the label's level 1024×512 panorama."""

    @property
    def tilt_degrees(self) -> float:
        return float(np.degrees(np.arccos(np.clip(self.frame.levelling[2, 2], -1, 1))))

    def reprojected(self) -> Room | None:
        """The room that a labeller who clicked these corners in that panorama would get."""
        room = self.room
        if self.tilt_degrees < 1e-3:
            return room
        longitudes, latitudes = direction_to_angles(room.corners_3d() @ self.frame.levelling)
        ceiling, floor = latitudes.T
        if (ceiling <= 0).any() or (floor >= 0).any():
            return None
        distance = distance_at(floor, -room.camera_height)
        height = room.camera_height + height_at(ceiling, distance).mean()
        try:
            return Room(plan_points(longitudes[:, 1], distance), room.camera_height, height)
        except LayoutError:
            return None


def place(room: Room, levelling: Array, sample: Sample) -> Placed:
    """`levelling` takes a direction in the sample's photo to the frame of `room`."""
    to_label = sample.layout.frame.levelling @ levelling.T
    (xx, xy), (yx, yy) = to_label[:2, :2]
    yaw = float(np.arctan2(xy - yx, xx + yy))  # The turn that is nearest to that rotation.
    frame = replace(PhotoFrame.whole(), levelling=yaw_rotation(yaw) @ to_label.T)
    return Placed(room.turned(yaw).at_camera_height(sample.room.camera_height), frame)


def random_pose(sample: Sample, tilt_degrees: float, seed: int) -> Array:
    """A rotation of the sample's photo: levelled, turned by any yaw, then pitched and rolled."""
    rng = np.random.default_rng(lot(sample.name, seed))
    yaw, (pitch, roll) = rng.uniform(-np.pi, np.pi), rng.uniform(-tilt_degrees, tilt_degrees, 2)
    return pose_rotation(pitch, roll).T @ yaw_rotation(yaw) @ sample.layout.frame.levelling
