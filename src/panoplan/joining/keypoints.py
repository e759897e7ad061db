"""Small marks that can be found again from another spot: blobs and saddles, described by SIFT.

OpenCV's own detector spends most of its time on the finest marks, which seldom match indoors.
"""

import cv2
import numpy as np

from panoplan.geometry.frame import Array, latitude_to_y, x_to_longitude, y_to_latitude
from panoplan.panorama.resample import rotate_panorama

WIDTH = 1536
MOST_KEYPOINTS = 2000
LATITUDES = np.radians([66.0, -60.0])
"""Lower down is the tripod, which would match itself in every photo."""
FINEST_BLUR = 1.6
OCTAVES, STEPS = 4, 2
FAINTEST = 0.5
SIZE_PER_BLUR = 2.4
KINDS = ("bright blob", "dark blob", "saddle")
"""A mark can only match one of its own kind, which saves two thirds of the comparing."""
_SEAM = 32
"""Columns repeated on each side, so that marks on the seam are whole."""


def find_keypoints(pixels: Array, rotation: Array) -> tuple[Array, Array, Array]:
    """Longitudes and latitudes (N, 2), upright RootSIFT descriptors (N, 128), and `KINDS` (N,).

    They are in the frame whose direction d shows the RGB sphere `pixels` at Rᵀd.
    """
    grey = rotate_panorama(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), rotation, (WIDTH, WIDTH // 2))
    top, bottom = latitude_to_y(LATITUDES, WIDTH // 2).astype(int)
    band = np.pad(grey[top:bottom], [(0, 0), (_SEAM, _SEAM)], mode="wrap")
    band = cv2.createCLAHE(2.5, (16, 8)).apply(band)
    marks = _marks(band)
    marks = marks[(marks[:, 0] >= _SEAM) & (marks[:, 0] < WIDTH + _SEAM)]
    marks = marks[np.argsort(-marks[:, 2], kind="stable")[:MOST_KEYPOINTS]]
    if not len(marks):
        return np.empty((0, 2)), np.empty((0, 128)), np.empty(0, np.int8)
    keypoints = [
        cv2.KeyPoint(x, y, SIZE_PER_BLUR * _blur(octave, step), 0, 1, int(octave + 256 * step))
        for x, y, _, octave, step, _ in marks
    ]
    descriptors = cv2.SIFT.create().compute(band, keypoints)[1]
    longitudes = x_to_longitude(marks[:, 0] - _SEAM, WIDTH)
    latitudes = y_to_latitude(marks[:, 1] + top, WIDTH // 2)
    shares = descriptors / descriptors.sum(axis=1, keepdims=True).clip(min=1)
    return np.stack([longitudes, latitudes], axis=1), np.sqrt(shares), marks[:, 5].astype(np.int8)


def _blur(octave: float, step: float) -> float:
    return FINEST_BLUR * 2 ** (octave + step / STEPS)


def _marks(grey: Array) -> Array:
    """(N, 6): x, y, strength, octave, step and kind of each peak of the Hessian's determinant."""
    image = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), FINEST_BLUR)
    found = []
    for octave in range(OCTAVES):
        for step in range(STEPS):
            blur = _blur(0, step)
            xx = cv2.Sobel(image, -1, 2, 0, ksize=1)
            yy = cv2.Sobel(image, -1, 0, 2, ksize=1)
            xy = cv2.Sobel(image, -1, 1, 1, ksize=1, scale=0.25)
            determinant = xx * yy - xy * xy
            x, y, strength = _peaks(np.abs(determinant) * np.float32(blur**4))
            at = np.rint([y, x]).astype(int)
            kind = np.where(determinant[*at] < 0, 2, xx[*at] > 0)
            # Coarse marks survive a change of viewpoint better.
            strength *= np.sqrt(_blur(octave, step))
            parts = x * 2**octave, y * 2**octave, strength, octave, step, kind
            found.append(np.stack(np.broadcast_arrays(*parts), axis=1))
            image = cv2.GaussianBlur(image, (0, 0), np.sqrt(_blur(0, step + 1) ** 2 - blur**2))
        image = np.ascontiguousarray(image[::2, ::2])
    return np.vstack(found)


def _peaks(response: Array) -> tuple[Array, Array, Array]:
    """Local maxima, to a fraction of a pixel."""
    highest = cv2.dilate(response, np.ones((5, 5), np.uint8))
    y, x = np.add(np.nonzero(((response >= highest) & (response > FAINTEST))[1:-1, 1:-1]), 1)
    peak = response[y, x]

    def offset(before: Array, after: Array) -> Array:
        return (before - after) / (2 * (before + after - 2 * peak) - 1e-6)

    across = offset(response[y, x - 1], response[y, x + 1])
    return x + across, y + offset(response[y - 1, x], response[y + 1, x]), peak
