"""Encoding the exports' pictures. They carry none of the photo's tags."""

import io
import zlib

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from panoplan.geometry.frame import Array


def png_bytes(image: Image.Image, description: str | None = None) -> bytes:
    """Marked as ours, so that a later batch does not take it for a photo."""
    text = PngInfo()
    text.add_text("Software", "panoplan")
    if description:
        text.add_text("Description", description)
    stream = io.BytesIO()
    image.save(stream, "PNG", pnginfo=text, compress_level=1, compress_type=zlib.Z_RLE)
    return stream.getvalue()


def jpeg_bytes(pixels: Array | Image.Image, is_drawing: bool = False) -> bytes:
    """A drawing keeps its fine coloured lines, and is marked as ours."""
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    stream = io.BytesIO()
    if is_drawing:
        image.save(stream, "JPEG", quality=92, subsampling=0, comment="panoplan")
    else:
        image.save(stream, "JPEG", quality=88)
    return stream.getvalue()
