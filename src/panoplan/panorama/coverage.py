"""Which part of the sphere a photo covers: by its tags, its shape or its owner's word."""

import math
import re
from dataclasses import dataclass

import numpy as np

from panoplan.errors import LayoutWarning, PhotoError, SettingsError
from panoplan.geometry.frame import Array, PhotoFrame, y_to_latitude
from panoplan.panorama.tags import SphereTags

_SHAPE_TOLERANCE = 0.024
"""The share by which a photo's proportions may be off: 6 rows at 512×256, 12 at 1024×512."""
_STATED_TOLERANCE = 0.05
"""People round the coverage that they state."""
_MIN_TURN_DEGREES = 356
MIN_REACH_DEGREES = 25
"""Above and below the horizon. Any less misses the floor line of every wall within 3.4 m."""
_AMPLE_REACH_DEGREES = 50

_OTHER_PROJECTIONS = ("cylindrical", "rectilinear", "cubemap", "fisheye", "stereographic")
"""Any other name may be a garbled or homemade word for equirectangular, so the pixels decide."""

_COVERAGE_IGNORED = LayoutWarning(
    "coverage_ignored",
    "The stated coverage does not fit this photo, so its own shape and tags were followed.",
)

_NUMBER = r"([+-]?\d{1,3}(?:\.\d+)?)°?"


@dataclass(frozen=True)
class Coverage:
    """A full turn between two latitudes in degrees. None puts the horizon in the middle."""

    latitudes: tuple[float, float] | None = None


def parse_coverage(text: str) -> Coverage:
    """Read `360`, `360x120`, or a top and a bottom latitude such as `70,-50`."""
    typed = str(text).strip().lower().replace("−", "-")
    if match := re.fullmatch(rf"{_NUMBER}(?:\s*[x×*]\s*{_NUMBER})?", typed):
        if float(match[1]) != 360:
            raise _bad_coverage(text, "is not a full turn, which a floor plan needs")
        if match[2] is None:
            return Coverage()
        top, bottom = float(match[2]) / 2, -float(match[2]) / 2
    elif match := re.fullmatch(rf"{_NUMBER}\s*[,;: ]\s*{_NUMBER}", typed):
        top, bottom = float(match[1]), float(match[2])
    else:
        raise _bad_coverage(text, "can't be read")
    if not -90 <= bottom < 0 < top <= 90:
        raise _bad_coverage(text, "must reach above and below the horizon, by 90° at most")
    return Coverage((top, bottom))


def find_frame(
    size: tuple[int, int], tags: SphereTags, coverage: Coverage | None
) -> tuple[PhotoFrame | None, tuple[LayoutWarning, ...]]:
    """Where a photo's rows lie on the sphere, or None if nothing says.

    One coverage may be stated for a mixed folder, so it yields to a photo that it does not fit.
    """
    width, height = size
    own = _tagged_frame(width, height, tags)
    if tags.projection in _OTHER_PROJECTIONS:
        raise wrong_projection(f"Its tags say that the projection is {tags.projection}")
    if own is None and _alike(width, 2 * height):
        own = PhotoFrame.whole(width, height)
    if coverage is None:
        return own, ()
    if stated := _stated_frame(width, height, coverage, own):
        return stated, ()
    if own is None:
        raise PhotoError(
            "coverage_mismatch",
            f"The stated coverage does not fit a photo of {width}×{height} pixels. A full turn of "
            f"that shape is {360 * height / width:.0f}° high, of the 180° that there are.",
        )
    return own, () if coverage.latitudes is None else (_COVERAGE_IGNORED,)


def centred_frame(width: int, height: int) -> PhotoFrame | None:
    """A full turn with the horizon in the middle. None if the photo is too tall for that."""
    spare = width / 2 - height
    return PhotoFrame(width, height, width / 2, spare / 2) if spare > 0 else None


def resized_frame(frame: PhotoFrame, size: tuple[int, int]) -> PhotoFrame | None:
    """The same rows of the sphere in a copy of another size. None if its shape differs."""
    width, height = size
    if not _alike(width / height, frame.width / frame.height):
        return None
    sphere_height = height * (frame.sphere_height / frame.height)
    return PhotoFrame(width, height, sphere_height, height * (frame.top / frame.height))


def row_edge_latitudes(frame: PhotoFrame, margins: tuple[float, float] = (0, 0)) -> Array:
    """Of a photo's top and bottom edges, less these shares of its height. Bars may pass a pole."""
    rows = frame.top + frame.height * np.array([margins[0], 1 - margins[1]])
    return y_to_latitude(rows - 0.5, frame.sphere_height)


def check_reach(frame: PhotoFrame) -> tuple[LayoutWarning, ...]:
    """Refuse, or warn of, a crop that leaves out where walls meet the floor or the ceiling."""
    top, bottom = map(math.degrees, row_edge_latitudes(frame))
    if round(min(top, -bottom)) < MIN_REACH_DEGREES:
        raise narrow_coverage(top, bottom)
    if round(min(top, -bottom)) >= _AMPLE_REACH_DEGREES:
        return ()
    message = f"{_reach(top, bottom)}, so walls near the camera may be misplaced."
    return (LayoutWarning("cropped_view", message),)


def narrow_coverage(top: float, bottom: float) -> PhotoError:
    return PhotoError(
        "narrow_coverage",
        f"{_reach(top, bottom)}: too little to show where walls meet the floor and the ceiling. "
        "Shoot the whole sphere.",
    )


def partial_sweep(evidence: str) -> PhotoError:
    return PhotoError(
        "partial_sweep",
        f"{evidence}: this sweep covers less than a full turn, so walls are missing. "
        "Shoot all 360°, with a 360° camera or a phone's photo sphere mode.",
    )


def wrong_projection(evidence: str) -> PhotoError:
    return PhotoError(
        "wrong_projection", f"{evidence}. Export it as an equirectangular 360° photo."
    )


def _reach(top: float, bottom: float) -> str:
    return f"The photo covers only the latitudes from {top:+.0f}° to {bottom:+.0f}°"


def _stated_frame(
    width: int, height: int, coverage: Coverage, own: PhotoFrame | None
) -> PhotoFrame | None:
    if coverage.latitudes is None:
        return None if own else centred_frame(width, height)
    top, bottom = coverage.latitudes
    sphere_height = height * 180 / (top - bottom)
    is_squeezed_sphere = top - bottom == 180 and own is None
    if not (is_squeezed_sphere or _alike(width, 2 * sphere_height, _STATED_TOLERANCE)):
        return None
    return PhotoFrame(width, height, sphere_height, (90 - top) / 180 * sphere_height)


def _tagged_frame(width: int, height: int, tags: SphereTags) -> PhotoFrame | None:
    crop = tags.crop
    # Resizing leaves the tags true, and cropping does not.
    if crop is None or not _alike(width / height, crop.width / crop.height):
        return None
    if (turn := 360 * crop.width / crop.full_width) < _MIN_TURN_DEGREES:
        raise partial_sweep(f"Its tags say {turn:.0f}°")
    if not _alike(crop.full_width, 2 * crop.full_height):
        return None  # Some tools tag a picture of any shape as a whole sphere.
    scale = height / crop.height
    return PhotoFrame(width, height, height * (crop.full_height / crop.height), crop.top * scale)


def _alike(a: float, b: float, tolerance: float = _SHAPE_TOLERANCE) -> bool:
    return abs(a - b) <= tolerance * max(a, b)


def _bad_coverage(text: str, fault: str) -> SettingsError:
    return SettingsError(
        "bad_coverage",
        f"The coverage {str(text)[:40]!r} {fault}. "
        "Give degrees as 360x120, or the top and bottom latitude as 70,-50.",
    )
