"""From whatever a caller hands over to a checked, whole sphere of pixels."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import Image

from panoplan.errors import LayoutWarning, PhotoError
from panoplan.geometry.frame import Array, PhotoFrame

PhotoSource = str | Path | bytes | IO[bytes] | Image.Image | Array


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: Array
    frame: PhotoFrame
    pose: tuple[float, float] | None
    path: Path | None
    sha256: str
    warnings: tuple[LayoutWarning, ...]
    _image: Image.Image

    def at_width(self, width: int) -> Array:
        return _reduce(self._image, width)


def _reduce(image: Image.Image, width: int) -> Array:
    width = min(width, image.width) // 2 * 2
    return cv2.resize(np.asarray(image), (width, width // 2), interpolation=cv2.INTER_AREA)


def load_photo(
    source: PhotoSource, *, width: int = 1024, coverage: str | None = None, check: bool = True
) -> Photo:
    path = Path(source).absolute() if isinstance(source, str | Path) else None
    try:
        if isinstance(source, np.ndarray | Image.Image):
            image = Image.fromarray(source) if isinstance(source, np.ndarray) else source
            data = image.tobytes()
        else:
            if isinstance(source, str | Path):
                data = Path(source).read_bytes()
            else:
                data = source if isinstance(source, bytes) else source.read()
            image = Image.open(io.BytesIO(data))
        image = image.convert("RGB")
    except OSError as error:
        raise PhotoError("unreadable_file", "can't be read as an image", path) from error
    if abs(image.width / image.height - 2) > 0.04:
        raise PhotoError("not_a_panorama", "is not a 360° panorama", path)
    digest = hashlib.sha256(data).hexdigest()
    return Photo(
        _reduce(image, width), PhotoFrame.whole(*image.size), None, path, digest, (), image
    )
