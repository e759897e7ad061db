"""The benchmark's inputs, all derived from one rendered photo."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from panoplan.geometry.frame import Array, column_longitudes, plan_points
from panoplan.geometry.room import Opening, Room

SAMPLE = Path(__file__).with_name("room.jpg")
JPEG_QUALITY = 92
_GRAIN = 2.0  # Grey levels. An enlarged picture has none, and would decode faster than a camera's.
_GOLDEN_TURN = 0.381966


@cache
def _decoded(photo: Path) -> Array:
    from panoplan.panorama.loading import load_photo

    return load_photo(photo, width=8192).pixels


def sample_pixels(width: int, variant: int = 0, photo: Path = SAMPLE) -> Array:
    """RGB, `width` wide. No two variants face the same way."""
    source = _decoded(photo)
    turned = np.roll(source, round(variant * _GOLDEN_TURN * source.shape[1]), axis=1)
    if width <= source.shape[1]:
        return cv2.resize(turned, (width, width // 2), interpolation=cv2.INTER_AREA)
    pixels = cv2.resize(turned, (width, width // 2), interpolation=cv2.INTER_CUBIC)
    grain = np.random.default_rng(variant).normal(0, _GRAIN, (250, width, 1)).astype(np.int16)
    for top in range(0, len(pixels), len(grain)):
        band = pixels[top : top + len(grain)]
        band[:] = (band + grain[: len(band)]).clip(0, 255)
    return pixels


def write_sample(path: Path, width: int, variant: int = 0, photo: Path = SAMPLE) -> None:
    Image.fromarray(sample_pixels(width, variant, photo)).save(path, quality=JPEG_QUALITY)


def large_room(corners: int = 64) -> Room:
    """A hall with a zigzag outline, and a window in every other wall."""
    polygon = plan_points(column_longitudes(corners), 12.0 + np.arange(corners) % 2)
    windows = tuple(Opening("window", wall, 0.3, 1.1, 0.9, 2.2) for wall in range(0, corners, 2))
    return Room(polygon, 1.6, 3.5, windows)
