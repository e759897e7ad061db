"""Arrays of any usual type and range as 8-bit pixels."""

import cv2
import numpy as np

from panoplan.errors import PhotoError
from panoplan.geometry.frame import Array


def to_eight_bits(array: Array) -> Array:
    """A uint8 copy, grey (height, width) or RGB (height, width, 3), without any alpha channel.

    Whole numbers run to 255 or to 65,535, and floats to 1 or to 255: the values tell which.
    """
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4 or array.size == 0:
        raise _bad_array(f"has the shape {array.shape}")
    if array.dtype.kind not in "uif":
        raise _bad_array(f"holds {array.dtype} values")
    array = array[..., :3] if array.shape[2] >= 3 else array[..., 0]
    if array.dtype == np.uint8:
        return array.copy()
    low, high = float(array.min()), float(array.max())
    if not (low >= -0.25 and high <= 65535):  # Resampled floats overshoot a little. NaN fails too.
        raise _bad_array(f"holds values from {low:g} to {high:g}")
    if array.dtype.kind == "f":
        # Highlights may pass 1, so most of the picture decides and not its peak.
        usual = np.percentile(array[::8, ::8], 90)
        white = 1 if usual <= 4 else 255 if usual <= 1020 else 65535
        array = array.astype(np.float32).clip(min=0)
    else:
        white = 255 if high <= 255 else 65535
        array = array.astype(np.uint16, copy=False)
    return cv2.convertScaleAbs(array, alpha=255 / white)


def _bad_array(fault: str) -> PhotoError:
    return PhotoError(
        "bad_array",
        f"The pixel array {fault}. Give (height, width) grey or (height, width, 3 or 4) RGB, "
        "as uint8, uint16 or floats from 0 to 1.",
    )
