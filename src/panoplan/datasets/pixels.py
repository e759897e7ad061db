"""A sample's photo, as its label sees it."""

import cv2
import numpy as np

from panoplan.datasets.sample import Sample
from panoplan.errors import DatasetError
from panoplan.geometry.frame import Array
from panoplan.panorama.loading import Photo, load_photo
from panoplan.panorama.resample import rotate_panorama


def load_sample_photo(sample: Sample, width: int = 1024) -> Photo:
    if sample.image is None:
        raise DatasetError("no_photo", "the label's photo is absent", sample.name)
    return load_photo(sample.image, width=width, check=False)


def level_pixels(sample: Sample, width: int = 1024) -> Array:
    """uint8 RGB (width / 2, width, 3): the whole sphere, in the frame of `sample.room`."""
    pixels = load_sample_photo(sample, width).pixels
    if pixels.shape[1] != width:
        pixels = cv2.resize(pixels, (width, width // 2), interpolation=cv2.INTER_CUBIC)
    if np.allclose(sample.layout.frame.levelling, np.eye(3)):
        return pixels
    return rotate_panorama(pixels, sample.layout.frame.levelling)
