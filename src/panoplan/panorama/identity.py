"""Knowing a photo again after it was renamed, moved or given other tags."""

import io
import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, JpegImagePlugin

from panoplan.errors import PhotoError
from panoplan.panorama.containers import open_header
from panoplan.panorama.decoding import decode
from panoplan.panorama.sources import Original, read_source
from panoplan.system.files import digest_of, file_digest
from panoplan.system.once import once

_REMEMBERED = 20_000
_DECODED_WIDTH = 256


def picture_digest(original: Original) -> str | None:
    """A SHA-256 of the picture, whatever its tags. None if it is no picture that can be read.

    Layout files hold it, so the formula never changes.
    """
    with suppress(PhotoError):
        image = open_header(io.BytesIO(original)) if isinstance(original, bytes) else None
        if isinstance(original, bytes) and isinstance(image, JpegImagePlugin.JpegImageFile):
            # The coded pixels, which are a tenth of the work of decoding them.
            start = image.fp.tell() if image.fp else 0
            coded = original[start : original.find(b"\xff\xd9", start)]
            return digest_of(coded + _turn(image))
        return digest_of(decode(original, _DECODED_WIDTH).pixels.tobytes())
    return None


def _turn(image: JpegImagePlugin.JpegImageFile) -> bytes:
    with suppress(Exception):  # Pillow raises nearly every type on damaged EXIF.
        return bytes([int(image.getexif().get(ExifTags.Base.Orientation) or 1)])
    return b"\1"


def stamp(path: Path) -> tuple[int, int] | None:
    """A file's size and time, which change when it is written."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class Identity:
    """A photo file's digests."""

    path: Path
    sha256: str | None

    @once
    def picture(self) -> str | None:
        with suppress(PhotoError):
            return picture_digest(read_source(self.path))
        return None

    def matches(self, sha256: str | None, picture: str | None) -> bool:
        if sha256 is not None and sha256 == self.sha256:
            return True
        return picture is not None and picture == self.picture


_identities: OrderedDict[tuple[object, ...], Identity] = OrderedDict()
_lock = threading.Lock()


def identify(path: Path) -> Identity:
    """Reads the file once for as long as it stays as it is."""
    if (identity := already_identified(path)) is not None:
        return identity
    state, identity = _state(path), Identity(path, file_digest(path))
    with _lock:
        _identities[state] = identity
        if len(_identities) > _REMEMBERED:
            _identities.popitem(last=False)
    return identity


def already_identified(path: Path) -> Identity | None:
    return _identities.get(_state(path))


def _state(path: Path) -> tuple[object, ...]:
    with suppress(OSError):
        status = path.stat()
        return (
            path.absolute(),
            status.st_ino,
            status.st_size,
            status.st_mtime_ns,
            status.st_ctime_ns,
        )
    return (path.absolute(),)
