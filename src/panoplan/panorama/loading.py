"""From whatever a caller hands over to a checked, whole sphere of pixels."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from panoplan.errors import LayoutWarning, PhotoError
from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.panorama.checks import ambiguous_coverage, check_picture, unstitched_fisheyes
from panoplan.panorama.coverage import check_reach, find_frame, parse_coverage, resized_frame
from panoplan.panorama.decoding import decode
from panoplan.panorama.lines import WORKING_WIDTH
from panoplan.panorama.padding import on_sphere
from panoplan.panorama.sources import Original, PhotoSource, read_source
from panoplan.panorama.structure import Structure
from panoplan.panorama.tags import parse_tags

__all__ = ["Photo", "PhotoSource", "load_photo"]

MIN_WIDTH = 512
_FEW_PIXELS = 12


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: Array = field(repr=False)
    """uint8 RGB: the whole sphere at 2:1, not levelled, with any cropped part filled in."""
    frame: PhotoFrame
    """Of the file's own upright pixels."""
    pose: tuple[float, float] | None
    """Pitch and roll in degrees, as tagged. They may be stale."""
    path: Path | None
    """Absolute. None if the photo came from memory."""
    sha256: str
    """Of the file's bytes, or of the pixels if there was no file."""
    warnings: tuple[LayoutWarning, ...]
    original: Original = field(repr=False)
    structure: Structure | None = field(default=None, repr=False)
    """Its lines, if the checks have found them already."""

    def at_width(self, width: int) -> Array:
        """The same sphere as `pixels`, decoded anew at `width`, or less if the photo is smaller."""
        return on_sphere(decode(self.original, width).pixels, self.frame, width)


def load_photo(
    source: PhotoSource,
    *,
    width: int = 1024,
    coverage: str | None = None,
    check: bool = True,
    frame: PhotoFrame | None = None,
) -> Photo:
    """Read a 360° photo at most `width` wide, or raise a PhotoError that names it and the cause.

    `coverage` says what an untagged photo that is not 2:1 covers: see `parse_coverage`.
    `check=False` takes any picture of the right shape, for photos that were accepted before.
    `frame` is then where its rows were found to lie, as its layout records. It serves a resized
    copy too, and yields to a picture of another shape.
    """
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    try:
        return _load(source, path, width, coverage, check, frame)
    except PhotoError as error:
        raise PhotoError(error.code, error.message, path or _name(source)) from error.__cause__


def _load(
    source: PhotoSource,
    path: Path | None,
    width: int,
    coverage: str | None,
    check: bool,
    known: PhotoFrame | None,
) -> Photo:
    stated = None if coverage is None else parse_coverage(coverage)
    original = read_source(source)
    if check and path and path.suffix.lower() == ".insp":
        raise unstitched_fisheyes()
    # The verdict must not depend on the size that the caller wants.
    decoded = decode(original, max(width, WORKING_WIDTH) if check else width)
    tags = parse_tags(decoded.xmp)
    if check:
        _check_size(*decoded.size)
    frame = known and resized_frame(known, decoded.size)
    frame, warnings = (frame, ()) if frame else find_frame(decoded.size, tags, stated)
    structure = None
    if check:
        if frame:
            check_reach(frame)
        placing = check_picture(decoded.pixels, frame, tags.pose)
        frame, structure = placing.frame, placing.structure
        warnings += (*placing.warnings, *check_reach(frame))
    elif frame is None:
        raise ambiguous_coverage(*decoded.size)
    digest = hashlib.sha256(original if isinstance(original, bytes) else original.tobytes())
    return Photo(
        pixels=on_sphere(decoded.pixels, frame, width),
        frame=frame,
        pose=tags.pose,
        path=path and path.absolute(),
        sha256=digest.hexdigest(),
        warnings=warnings,
        original=original,
        structure=structure,
    )


def _check_size(width: int, height: int) -> None:
    if width < MIN_WIDTH - _FEW_PIXELS:
        raise PhotoError(
            "too_small",
            f"At {width}×{height} pixels, the picture is too small: a 360° photo must be at least "
            f"{MIN_WIDTH} wide. Use the original, not a thumbnail.",
        )


def _name(source: PhotoSource) -> str | None:
    """The file behind an open stream or a Pillow image, if it has one."""
    name = getattr(source, "name", None) or getattr(source, "filename", None)
    return name if isinstance(name, str) and name else None
