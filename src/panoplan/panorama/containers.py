"""Image file formats: telling them by content, reading their headers and noticing cut-off files."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from PIL import Image, ImageFile, JpegImagePlugin, PngImagePlugin, TiffImagePlugin

from panoplan.errors import PhotoError, missing_extra_message

MAX_PIXELS = 256_000_000
OLDEST_PILLOW_HEIF = (1, 9)
"""As the `heic` extra asks. Some older ones bundle a libheif that a file can make run code."""

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "WebP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(?:....){0,8}avi[fs]",
    "HEIC": rb"....ftyp(?:he[iv][cxms]|mif1|msf1)",
    "BMP": rb"BM....\0\0\0\0",
}
_LIMIT_LOCK = threading.Lock()


def open_header(stream: IO[bytes]) -> ImageFile.ImageFile:
    """An image whose pixels are still to be decoded, and are not too many.

    `Image.open` is passed over, as it would try dozens of formats that no camera writes.
    """
    start = stream.read(64)
    stream.seek(0)
    if not start:
        raise PhotoError("empty_file", "The file is empty. Copy it from the camera again.")
    kind = next((k for k, sign in _SIGNATURES.items() if re.match(sign, start, re.DOTALL)), None)
    if kind is None:
        raise PhotoError(
            "not_an_image",
            f"This is not an image in a known format ({', '.join(_SIGNATURES)}). "
            "Export the 360° photo as a JPEG.",
        )
    if kind == "TIFF":
        _check_tiff_directory(stream, start)
    reader = _reader(kind)
    try:
        with our_pixel_limit():
            image = reader(stream)
    except Image.DecompressionBombError as error:
        raise _too_large("The image") from error
    except Exception as error:  # Pillow's readers raise nearly every type on damaged headers.
        raise damaged(kind) from error
    check_pixel_count(*image.size)
    return image


def check_pixel_count(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(f"At {width}×{height} pixels, the image")


def check_complete(image: ImageFile.ImageFile, data: bytes) -> None:
    """Refuse a cut-off file, just after `open_header`.

    Decoders miss a tail of zeros, and forgive anything once a host program has set Pillow's
    LOAD_TRUNCATED_IMAGES. Those of WebP and AVIF always notice.
    """
    complete = True
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        # Searched from the end of the header, as a thumbnail has an end marker of its own.
        complete = image.fp is not None and data.rfind(b"\xff\xd9", image.fp.tell()) >= 0
    elif isinstance(image, PngImagePlugin.PngImageFile):
        complete = data.rfind(b"IEND\xae\x42\x60\x82") >= 0
    elif isinstance(image, TiffImagePlugin.TiffImageFile):
        tags = image.tag_v2
        starts = tags.get(TiffImagePlugin.STRIPOFFSETS) or tags.get(TiffImagePlugin.TILEOFFSETS)
        sizes = tags.get(TiffImagePlugin.STRIPBYTECOUNTS) or tags.get(
            TiffImagePlugin.TILEBYTECOUNTS
        )
        ends = (start + size for start, size in zip(starts or (), sizes or (), strict=False))
        complete = 0 < max(ends, default=0) <= len(data)
    elif image.format == "HEIF":
        box = data.find(b"mdat") - 4  # The pixels' box starts with its length.
        complete = box > 0 and box + int.from_bytes(data[box : box + 4], "big") <= len(data)
    elif image.format == "BMP":
        complete = int.from_bytes(data[2:6], "little") <= len(data)
    if not complete:
        raise damaged(image.format)


def damaged(kind: str | None) -> PhotoError:
    return PhotoError(
        "damaged_file",
        f"The {kind or 'image'} file is cut off or damaged, or of a kind that can't be decoded. "
        "Copy it again, or export it as a JPEG.",
    )


@contextmanager
def our_pixel_limit() -> Iterator[None]:
    """Pillow's one limit is under what some cameras write, and is the host program's to set."""
    with _LIMIT_LOCK:
        theirs = Image.MAX_IMAGE_PIXELS
        Image.MAX_IMAGE_PIXELS = 2 * MAX_PIXELS  # The AVIF decoder allows half of it.
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = theirs


def _reader(kind: str) -> type[ImageFile.ImageFile]:
    """The rarer formats' libraries are loaded on first use, to keep start-up short."""
    match kind:
        case "JPEG":
            return JpegImagePlugin.JpegImageFile
        case "PNG":
            return PngImagePlugin.PngImageFile
        case "TIFF":
            return TiffImagePlugin.TiffImageFile
        case "WebP":
            from PIL.WebPImagePlugin import WebPImageFile

            return WebPImageFile
        case "AVIF":
            from PIL.AvifImagePlugin import AvifImageFile

            return AvifImageFile
        case "HEIC":
            return _heic_reader()
    from PIL.BmpImagePlugin import BmpImageFile

    return BmpImageFile


def _heic_reader() -> type[ImageFile.ImageFile]:
    """Another program may have installed an older pillow-heif, which is passed over."""
    try:
        import pillow_heif
    except ImportError:
        pass
    else:
        if tuple(map(int, re.findall(r"\d+", pillow_heif.__version__)[:2])) >= OLDEST_PILLOW_HEIF:
            return pillow_heif.HeifImageFile
    needed = missing_extra_message("heic", "pillow-heif {}.{} or later".format(*OLDEST_PILLOW_HEIF))
    advice = f"This is a HEIC file. Unless you export it as a JPEG, {needed}"
    raise PhotoError("missing_extra", advice)


def _check_tiff_directory(stream: IO[bytes], start: bytes) -> None:
    """A TIFF's directory is often its last part, and Pillow prints a warning when it is gone."""
    pointer = start[8:16] if b"+" in start[2:4] else start[4:8]
    size = stream.seek(0, 2)
    stream.seek(0)
    if int.from_bytes(pointer, "little" if start.startswith(b"II") else "big") + 16 > size:
        raise damaged("TIFF")


def _too_large(subject: str) -> PhotoError:
    return PhotoError(
        "too_large",
        f"{subject} is over the limit of {MAX_PIXELS // 10**6} megapixels. "
        "Export it smaller: 4,096 pixels wide is plenty.",
    )
