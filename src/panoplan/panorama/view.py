"""The built-in models' view of a panorama: equirectangular, with its rows spent near the horizon.

Little lies near the poles, while one row near the horizon is worth much distance.
"""

from functools import lru_cache

import cv2
import numpy as np

from panoplan.geometry.frame import Array, angles_to_direction, column_longitudes, row_latitudes
from panoplan.panorama.resample import sample_sphere

HIGHEST_LATITUDE = np.radians(78.0)
POLE_SQUEEZE = 0.22


def view_latitudes(rows: int) -> Array:
    """Each row's latitude, from the top."""
    height = row_latitudes(rows) / (np.pi / 2)
    return HIGHEST_LATITUDE * ((1 - POLE_SQUEEZE) * height + POLE_SQUEEZE * height**5)


@lru_cache(maxsize=4)
def _directions(width: int, height: int) -> Array:
    longitudes = column_longitudes(width).astype(np.float32)
    return angles_to_direction(longitudes, view_latitudes(height).astype(np.float32)[:, None])


def sample_view(pixels: Array, rotation: Array, width: int, height: int) -> Array:
    """The view whose direction d shows the whole sphere `pixels` at Rᵀd."""
    if pixels.shape[1] > 1.4 * width:  # Bilinear samples this far apart would alias.
        size = round(1.33 * width), pixels.shape[0]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return sample_sphere(pixels, cv2.transform(_directions(width, height), rotation.T))
