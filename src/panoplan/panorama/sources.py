"""Taking a photo from a path, bytes, a stream, a Pillow image or an array."""

import io
import os
import stat
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from panoplan.errors import PhotoError
from panoplan.geometry.frame import Array
from panoplan.panorama.arrays import to_eight_bits
from panoplan.panorama.containers import check_pixel_count, damaged, open_header

PhotoSource = (
    str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image.Image | Array
)

Original = bytes | Image.Image
"""A file's bytes, or our own copy of pixels that came with no file."""

MAX_FILE_BYTES = 2**31
_CHUNK_BYTES = 2**24


def read_source(source: PhotoSource) -> Original:
    """The photo as it is now: nothing that the caller does to the source later can change it."""
    if isinstance(source, str | os.PathLike):
        return _read_file(Path(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, np.ndarray):
        if source.ndim >= 2:
            check_pixel_count(source.shape[1], source.shape[0])
        return Image.fromarray(to_eight_bits(source))
    if isinstance(source, Image.Image):
        check_pixel_count(*source.size)
        try:
            return source.copy()
        except Exception as error:  # A lazily opened file is decoded only now.
            raise damaged(source.format) from error
    if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        return _read_stream(source)
    raise PhotoError(
        "bad_source",
        f"A {type(source).__name__} is no photo. "
        "Give a path, bytes, a binary stream, a Pillow image or a NumPy array.",
    )


def _read_file(path: Path) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise PhotoError("not_a_file", "This is a folder. Name a photo inside it.")
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe could wait for ever.
            raise PhotoError("not_a_file", "This is not an ordinary file. Save the photo as one.")
        _check_size(status.st_size)
        with path.open("rb") as file:
            if status.st_size > _CHUNK_BYTES:
                open_header(file)  # What the header can refuse is never read into memory.
                file.seek(0)
            return file.read()
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise PhotoError("missing_file", "There is no such file. Check its name.") from error
    except OSError as error:
        raise _unreadable(error) from error


def _read_stream(stream: IO[bytes]) -> bytes:
    data = io.BytesIO()
    try:
        if hasattr(stream, "seekable") and stream.seekable():
            stream.seek(0)  # As Pillow does: a buffer that was just written stands at its end.
        while chunk := stream.read(_CHUNK_BYTES):
            data.write(chunk)
            _check_size(data.tell())
    except (OSError, ValueError) as error:
        raise _unreadable(error) from error
    return data.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise PhotoError(
            "too_large",
            f"The file is over the limit of {MAX_FILE_BYTES // 2**30} GiB. Export it as a JPEG.",
        )


def _unreadable(error: Exception) -> PhotoError:
    cause = getattr(error, "strerror", None) or error
    return PhotoError("unreadable_file", f"The file can't be read: {cause}. Check access to it.")
