"""Which way is up in a photo, and which way its walls run."""

from dataclasses import dataclass

import numpy as np

from panoplan.errors import LayoutWarning
from panoplan.geometry.frame import Array, pose_rotation
from panoplan.panorama.loading import Photo


@dataclass(frozen=True, eq=False)
class Levelling:
    rotation: Array
    yaw: float | None
    warnings: tuple[LayoutWarning, ...] = ()


def level(photo: Photo) -> Levelling:
    return Levelling(pose_rotation(*photo.pose) if photo.pose else np.eye(3), None)
