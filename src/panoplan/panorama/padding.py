"""Placing a photo on the whole sphere, with what it lacks at the top and bottom filled in."""

import cv2
import numpy as np

from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.panorama.decoding import shrink

_FADE_DEGREES = 8
"""The fill starts in the edge's own colours, as a hard edge could pass for the floor line."""


def on_sphere(pixels: Array, frame: PhotoFrame, width: int) -> Array:
    """A 2:1 sphere at most `width` wide, from pixels that show `frame`'s rows at any size."""
    height = max(1, min(width, pixels.shape[1]) // 2)
    width = 2 * height
    if frame.top == 0 and frame.height == frame.sphere_height:
        return shrink(pixels, width, height)
    top, span = (rows * height / frame.sphere_height for rows in (frame.top, frame.height))
    band = shrink(pixels, width, max(1, round(span)))
    stretch = span / len(band)
    placing = np.array([[1, 0, 0], [0, stretch, top + (stretch - 1) / 2]])
    sphere = cv2.warpAffine(band, placing, (width, height), borderMode=cv2.BORDER_REPLICATE)
    _fill(sphere[: max(0, round(top))][::-1], band[0])
    _fill(sphere[round(top + span) :], band[-1])
    return sphere


def _fill(rows: Array, edge: Array) -> None:
    """Paint `rows`, which run away from the edge, blurring ever more towards its mean colour."""
    if len(rows) == 0:
        return
    fade = _FADE_DEGREES * len(edge) / 360
    spectrum = np.fft.rfft(edge, axis=0)
    waves = np.arange(len(spectrum))[:, None]
    for index, row in enumerate(rows[: int(3 * fade)]):
        # Each row keeps less of the fine detail, and in the end none of the coarse either.
        kept = np.exp(-np.sign(waves) * (index + 1) / fade * (1 + waves / 8))
        row[:] = np.fft.irfft(spectrum * kept, len(edge), axis=0).round().clip(0, 255)
    rows[int(3 * fade) :] = edge.mean(axis=0).round()
