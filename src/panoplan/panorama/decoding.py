"""Decoding a photo to upright 8-bit RGB, no larger than is needed."""

import io
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import ExifTags, Image, JpegImagePlugin

from panoplan.errors import PhotoError
from panoplan.geometry.frame import Array
from panoplan.panorama.arrays import to_eight_bits
from panoplan.panorama.containers import check_complete, damaged, open_header, our_pixel_limit
from panoplan.panorama.sources import Original

_STRIP_PIXELS = 2**22
"""Larger images are converted a strip at a time, so that no second whole copy is made."""
_FILLER_GREY = 128
"""What a JPEG decoder paints once the data has run out."""


@dataclass(frozen=True, eq=False)
class Decoded:
    pixels: Array
    """uint8 RGB, upright and area-filtered."""
    size: tuple[int, int]
    """The file's own upright width and height."""
    xmp: bytes | str


def decode(original: Original, width: int) -> Decoded:
    """The photo at `width`, or at its own width if that is less."""
    image = open_header(io.BytesIO(original)) if isinstance(original, bytes) else original
    try:
        if isinstance(original, bytes):
            check_complete(image, original)  # type: ignore[arg-type]
        return _decode(image, width)
    except (PhotoError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise nearly every type on damaged data.
        raise damaged(image.format) from error


def shrink(pixels: Array, width: int, height: int) -> Array:
    if pixels.shape[:2] == (height, width):
        return pixels
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)


def _decode(image: Image.Image, width: int) -> Decoded:
    is_jpeg = isinstance(image, JpegImagePlugin.JpegImageFile)
    if image.format in ("TIFF", "AVIF"):  # Pillow checks these again as it decodes them.
        with our_pixel_limit():
            image.load()
    elif not is_jpeg:
        image.load()  # TIFF and HEIC turn themselves upright, and a PNG's tags may come last.
    orientation, xmp = _orientation(image), image.info.get("xmp")
    is_turned = orientation >= 5
    full_width, full_height = image.size[::-1] if is_turned else image.size
    width = min(width, full_width)
    height = max(1, round(full_height * width / full_width))
    target = (height, width) if is_turned else (width, height)

    if is_jpeg and (draft := image.draft(None, target)) and draft[1][2:] != image.size:
        # The last row and column of a reduced JPEG stand for only part of a pixel.
        image = image.resize(image.size, Image.Resampling.BICUBIC, box=draft[1])
    pixels = _reduced_rgb(image, *target)
    if is_jpeg and _ends_in_filler(pixels):
        raise damaged("JPEG")
    packet = xmp if isinstance(xmp, bytes | str) else b""
    return Decoded(_upright(pixels, orientation), (full_width, full_height), packet)


def _orientation(image: Image.Image) -> int:
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    except Exception:  # Broken EXIF data leaves the picture as it is, as in any viewer.
        return 1
    return int(orientation) if orientation in range(1, 9) else 1


def _upright(pixels: Array, orientation: int) -> Array:
    if orientation >= 5:
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    if orientation in (3, 4, 7, 8):
        pixels = pixels[::-1]
    return np.ascontiguousarray(pixels)


def _reduced_rgb(image: Image.Image, width: int, height: int) -> Array:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255.
        image = Image.fromarray(to_eight_bits(np.asarray(image)))
    rows = max(1, _STRIP_PIXELS // image.width)
    if rows >= image.height:
        return shrink(_rgb(image), width, height)
    narrowed = np.empty((image.height, width, 3), np.uint8)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        narrowed[top : top + rows] = shrink(_rgb(strip), width, strip.height)
    return shrink(narrowed, width, height)


def _rgb(image: Image.Image) -> Array:
    if image.mode == "P":  # Straight to RGB, a palette with transparency makes Pillow warn.
        image = image.convert("RGBA")
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _ends_in_filler(pixels: Array) -> bool:
    """Whether a cut-off JPEG was closed with an end marker, as recovery tools do.

    Less than a quarter of the height could be a grey cap over the tripod, and does no more harm.
    """
    last_quarter = pixels[len(pixels) * 3 // 4 :: 4, ::16]
    return bool((last_quarter == _FILLER_GREY).all() and (pixels[0] != _FILLER_GREY).any())
