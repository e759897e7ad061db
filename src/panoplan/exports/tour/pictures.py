"""A tour's photos, as sharp as its size allows. They carry none of their files' tags."""

import io
import math

import cv2
import numpy as np
from PIL import Image

from panoplan.exports.tour.stops import Stop
from panoplan.geometry.frame import Array, yaw_rotation
from panoplan.panorama.resample import sample_sphere

WIDEST = 4096
"""Pixels: what every phone can show."""

_ALL_PHOTOS = 15_000_000  # Bytes. A page holds them as text, which is a third longer.
_LEAST_SHARE, _MOST_SHARE = 250_000, 1_500_000
_STEPS = [
    *((WIDEST, quality) for quality in (84, 72, 60)),
    *((3072, quality) for quality in (72, 60)),
    *((2048, quality) for quality in (84, 72, 60, 45)),
    (1536, 45),
    (1024, 45),
]
"""Widths and JPEG qualities, best first."""
_THUMBNAIL = (208, 128)
_THUMBNAIL_PITCH = -0.15


class PhotoPacker:
    """Shares a number of bytes among a tour's photos. What one leaves over goes to the next."""

    def __init__(self, count: int) -> None:
        self._share = min(max(_ALL_PHOTOS / max(count, 1), _LEAST_SHARE), _MOST_SHARE)
        self._spare = 0.0
        self._lengths: dict[tuple[int, int], int] = {}

    def pack(self, pixels: Array) -> bytes:
        self._spare += self._share
        sizes = {pixels.shape[1]: pixels}
        steps = [(min(width, pixels.shape[1]), quality) for width, quality in _STEPS]
        # A shoot's photos are much alike, so what the last one needed says what is worth a try.
        likely = (step for step in steps if self._lengths.get(step, 0) <= self._spare)
        for width, quality in dict.fromkeys([*likely, steps[-1]]):
            if width not in sizes:
                sizes[width] = narrowed(pixels, width)
            data = jpeg_at(sizes[width], quality)
            self._lengths[width, quality] = len(data)
            if len(data) <= self._spare:
                break
        self._spare -= len(data)
        return data


def narrowed(pixels: Array, width: int) -> Array:
    """A whole sphere, at most `width` wide."""
    if pixels.shape[1] <= width:
        return pixels
    is_gentle = pixels.shape[1] < 1.5 * width
    method = cv2.INTER_LINEAR if is_gentle else cv2.INTER_AREA
    return cv2.resize(pixels, (width, width // 2), interpolation=method)


def jpeg_at(pixels: Array, quality: int) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "JPEG", quality=quality, optimize=True)
    return stream.getvalue()


def thumbnail(stop: Stop, pixels: Array) -> bytes:
    """What a visitor who jumps to the stop sees."""
    width, height = (2 * side for side in _THUMBNAIL)
    right = np.linspace(-1, 1, width)
    up = np.linspace(1, -1, height)[:, None] * height / width + _THUMBNAIL_PITCH
    rays = np.stack(np.broadcast_arrays(right, 1.0, up), axis=-1)
    turn = yaw_rotation(stop.bearing - math.radians(stop.photo.heading))
    seen = sample_sphere(pixels, rays @ (turn.T @ stop.photo.frame.levelling))
    return jpeg_at(cv2.resize(seen, _THUMBNAIL, interpolation=cv2.INTER_AREA), 75)
