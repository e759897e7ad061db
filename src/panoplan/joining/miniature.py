"""A small copy of a photo, for comparing what a doorway shows with the room behind it.

A far doorway is only a patch or two wide, and a bare room gives it no keypoints.
"""

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.panorama.resample import rotate_panorama

WIDTH, HEIGHT = 384, 128
SPAN = 2 * np.pi * HEIGHT / WIDTH
"""Of latitude, about the horizon."""
LEVELS_PER_LOG = 64
_DARKEST = 12
_TO_OPPONENTS = LEVELS_PER_LOG * np.array(
    [[1 / 3, 1 / 3, 1 / 3, -2], [2, 0, -2, 2], [-1, 2, -1, 2]], np.float32
)


def miniature(pixels: Array, rotation: Array) -> Array:
    """(HEIGHT, WIDTH, 3) bytes: brightness, red against blue, and green against both.

    They are logarithms, so another exposure or white balance only adds to them.
    """
    turned = rotate_panorama(pixels, rotation, (2 * WIDTH, WIDTH))
    band = turned[WIDTH // 2 - HEIGHT : WIDTH // 2 + HEIGHT]
    small = cv2.resize(band, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    logs = np.log(small.astype(np.float32) + _DARKEST)
    return cv2.transform(logs, _TO_OPPONENTS).round().clip(0, 255).astype(np.uint8)
