"""Photo Sphere (GPano) tags in an XMP packet: the camera's pose and what the file covers."""

import math
import re
from dataclasses import dataclass

_NAMESPACE = re.compile(
    r"""xmlns:([\w.-]{1,64})\s*=\s*["']https?://ns\.google\.com/photos/1\.0/panorama/?["']"""
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
MAX_XMP_BYTES = 4 * 2**20
"""Only this much of a packet is searched. Longer ones hold embedded pictures or sound."""
_MAX_TAGGED_PIXELS = 1e7


@dataclass(frozen=True)
class Crop:
    """The part of the whole sphere that the file held when it was tagged, in its pixels then."""

    full_width: float
    full_height: float
    width: float
    height: float
    top: float


@dataclass(frozen=True)
class SphereTags:
    projection: str | None = None
    """In lower case."""
    pose: tuple[float, float] | None = None
    """Pitch and roll in degrees. None if neither is tagged, or both are zero."""
    crop: Crop | None = None


def parse_tags(packet: bytes | str) -> SphereTags:
    """Read tags written as elements or as attributes. A missing or absurd one is left out.

    The packet is searched, not parsed as XML: editors leave packets that are not well-formed, and
    one stray ampersand in a caption must not lose the pose.
    """
    text = _COMMENT.sub("", _as_text(packet[:MAX_XMP_BYTES]))
    declared = _NAMESPACE.search(text)
    prefix = re.escape(declared[1] if declared else "GPano")
    values: dict[str, str] = {}
    value = r"""(?:\s*=\s*["']|(?:\s[^<>]{0,200})?>)\s*([^<>"'\s][^<>"']*)["'<]"""
    for name, found in re.findall(rf"(?<=[\s<]){prefix}:(\w+){value}", text):
        values.setdefault(name, found.strip())
    numbers = {name: n for name, found in values.items() if (n := _number(found)) is not None}
    return SphereTags(
        values.get("ProjectionType", "").lower() or None, _pose(numbers), _crop(numbers)
    )


def _as_text(packet: bytes | str) -> str:
    # The tags are ASCII, so without its zero bytes UTF-16 reads like UTF-8.
    text = packet if isinstance(packet, str) else packet.decode("latin-1")
    return text.replace("\0", "")


def _number(text: str) -> float | None:
    try:
        # Some writers use their locale's decimal comma.
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _pose(numbers: dict[str, float]) -> tuple[float, float] | None:
    pitch, roll = (numbers.get(name, 0.0) for name in ("PosePitchDegrees", "PoseRollDegrees"))
    return (pitch, roll) if 0 < max(abs(pitch), abs(roll)) <= 360 else None


def _crop(numbers: dict[str, float]) -> Crop | None:
    full_width = numbers.get("FullPanoWidthPixels", 0)
    full_height = numbers.get("FullPanoHeightPixels", full_width / 2)
    width = numbers.get("CroppedAreaImageWidthPixels", 0)
    height = numbers.get("CroppedAreaImageHeightPixels", 0)
    top = numbers.get("CroppedAreaTopPixels", 0 if height == full_height else -1)
    sizes = (full_width, full_height, width, height)
    if not all(1 <= size <= _MAX_TAGGED_PIXELS for size in sizes):
        return None
    # Stitchers round each number on its own.
    fits = width <= 1.01 * full_width and 0 <= top <= 1.01 * full_height - height
    return Crop(*sizes, top) if fits else None
