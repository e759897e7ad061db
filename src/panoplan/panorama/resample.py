"""Looking up directions in an equirectangular image that covers the whole sphere."""

import cv2
import numpy as np

from panoplan.geometry.frame import (
    Array,
    angles_to_direction,
    column_longitudes,
    latitude_to_y,
    longitude_to_x,
    row_latitudes,
)

_MAP_WIDTH = 4096
"""OpenCV takes only maps with sides under 32,767, so other shapes are folded into such rows."""


def sample_sphere(pixels: Array, directions: Array) -> Array:
    """Bilinear samples (..., channels) along directions (..., 3) of any length, in the image frame.

    The image is (height, width) or (height, width, channels), of uint8, uint16 or float32. It wraps
    at the seam. Nothing is filtered, so it should be about as fine as the directions are.
    """
    directions = np.asarray(directions, dtype=np.float32)
    shape = directions.shape[:-1]
    count = directions.size // 3
    if count == 0:
        return np.empty(shape + pixels.shape[2:], pixels.dtype)
    if len(shape) != 2 or max(shape) > _MAP_WIDTH:
        columns = min(count, _MAP_WIDTH)
        directions = np.resize(directions, (-(-count // columns), columns, 3))
    height, width = pixels.shape[:2]
    # As direction_to_angles, but on contiguous planes and without hypot: several times faster.
    x, y, z = cv2.split(directions)
    column = longitude_to_x(np.arctan2(x, y), width)
    row = latitude_to_y(np.arctan2(z, cv2.magnitude(x, y)), height).clip(0, height - 1)
    samples = cv2.remap(pixels, column, row, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return samples.reshape(column.size, -1)[:count].reshape(shape + pixels.shape[2:])


def sphere_directions(width: int, height: int) -> Array:
    """The float32 unit vectors (height, width, 3) through a whole panorama's pixels."""
    longitudes = column_longitudes(width).astype(np.float32)
    return angles_to_direction(longitudes, row_latitudes(height).astype(np.float32)[:, None])


def rotate_panorama(pixels: Array, rotation: Array, size: tuple[int, int] | None = None) -> Array:
    """The panorama whose direction d shows the source's Rᵀd. `size` is its (width, height)."""
    return _transform(pixels, np.asarray(rotation).T, size)


def stretch_panorama(pixels: Array, kx: float, ky: float) -> Array:
    """A level panorama of the same scene with every X multiplied by `kx` and every Y by `ky`."""
    return _transform(pixels, np.diag([1 / kx, 1 / ky, 1.0]), None)


def _transform(pixels: Array, to_source: Array, size: tuple[int, int] | None) -> Array:
    width, height = size or (pixels.shape[1], pixels.shape[0])
    if pixels.shape[1] > 1.5 * width:  # Bilinear samples this far apart would alias.
        pixels = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    return sample_sphere(pixels, cv2.transform(sphere_directions(width, height), to_source))
