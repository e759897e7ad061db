"""Corner lists: a ceiling pixel and a floor pixel per corner, in the order that walks the room.

HorizonNet's `label_cor` files, Structured3D's `layout.txt` and several models' outputs hold these.
"""

import re
from pathlib import Path

import numpy as np

from panoplan.datasets.sample import LABEL_LIMIT_BYTES
from panoplan.errors import DatasetError
from panoplan.geometry.frame import (
    ASSUMED_CAMERA_HEIGHT,
    Array,
    PhotoFrame,
    distance_at,
    height_at,
    plan_points,
    wrap_angle,
    x_to_longitude,
    y_to_latitude,
)
from panoplan.geometry.polygon import as_clockwise, clockwise_area
from panoplan.geometry.room import MAX_CORNERS, Room
from panoplan.system.files import read_text

GRID_WIDTH, GRID_HEIGHT = 1024, 512
"""The grid that the field's labels and pixel metrics use."""

_NUMBER = re.compile(r"[-+]?([0-9]{1,20}([.,][0-9]{0,30})?|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"-?[1-9],[0-9]{3}")
_COMMENT = re.compile(r"#(?![A-Z][A-Z/0]+\b).*")
"""Not a spreadsheet's `#N/A` or `#REF!`, which stands for a number that is lost."""
_PAIR_TOLERANCE = GRID_WIDTH / 100


def read_numbers(path: Path, per_line: int) -> Array:
    """(lines, per_line) numbers, set apart by blanks, commas or semicolons."""
    rows: list[list[str]] = []
    text = read_text(path, LABEL_LIMIT_BYTES, error=DatasetError)
    for number, line in enumerate(text.rstrip("\x1a").splitlines(), start=1):
        words = _COMMENT.sub("", line).replace('"', " ").replace(";", " ").split()
        # `1,5 2,5` has decimal commas. In `1,5` or `1, 5` the comma sets two numbers apart.
        if len(words) != per_line or any("," in (word[0], word[-1]) for word in words):
            words = " ".join(words).replace(",", " ").split()
        is_header = not rows and "".join(words).lower() == "xyz"[:per_line]
        if not words or is_header:
            continue
        if len(words) != per_line or not all(map(_NUMBER.fullmatch, words)):
            message = f"line {number} should hold {per_line} numbers, not {line.strip()[:40]!r}"
            raise DatasetError("bad_label", message, path)
        rows.append(words)
    words = [word for row in rows for word in row]
    commas = [word for word in words if "," in word]
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        message = (
            f"{commas[0]} may have a decimal comma or a thousands comma; write it with neither"
        )
        raise DatasetError("ambiguous_number", message, path)
    return np.array([float(word.replace(",", ".")) for word in words]).reshape(-1, per_line)


def as_pairs(points: Array) -> Array:
    """(N, 2, 2) corners from (2N, 2) pixels."""
    if len(points) % 2 or not 3 <= len(points) // 2 <= MAX_CORNERS:
        raise DatasetError(
            "bad_label",
            f"it has {len(points)} points, but a room needs a ceiling point and a floor point for "
            f"each of 3 to {MAX_CORNERS} corners",
        )
    return points.reshape(-1, 2, 2)


def read_corners(path: Path, photo: PhotoFrame, label_width: int | None = None) -> Array:
    """A file's corners (N, 2, 2), clockwise, brought to the 1024×512 grid.

    The file doesn't say which grid it is on: the usual one, or its photo's. The horizon tells them
    apart, since it must run between the ceiling and the floor, at the same height all round.
    """
    pairs = as_pairs(read_numbers(path, 2))
    grids = {(GRID_WIDTH, GRID_HEIGHT), (photo.width, photo.height)}
    if label_width is not None:
        grids = {(label_width, label_width // 2)}
    readings = [(pairs + 0.5) * [GRID_WIDTH / w, GRID_HEIGHT / h] - 0.5 for w, h in sorted(grids)]
    fitting = sorted(filter(_fits_grid, readings), key=_height_spread)
    if not fitting:
        sizes = " or ".join(f"{w}×{h}" for w, h in sorted(grids))
        raise DatasetError(
            "off_grid",
            f"on a grid of {sizes}, each ceiling point must lie above the horizon and the floor "
            "point after it below; --label-width names another grid",
            path,
        )
    if len(fitting) > 1 and _height_spread(fitting[1]) < 2 * _height_spread(fitting[0]) + 1e-6:
        raise DatasetError(
            "ambiguous_grid",
            f"the corners fit both 1024×512 and the photo's {photo.width}×{photo.height}; "
            "say which with --label-width",
            path,
        )
    pairs = fitting[0]
    backwards = clockwise_area(_plan_and_heights(pairs)[0]) < 0
    return np.roll(pairs[::-1], 1, axis=0) if backwards else pairs


def _fits_grid(pairs: Array) -> bool:
    x, ceiling, floor = pairs[..., 0], pairs[:, 0, 1], pairs[:, 1, 1]
    horizon = (GRID_HEIGHT - 1) / 2
    inside = (x >= -1).all() and (x <= GRID_WIDTH).all()
    rows = (ceiling > -0.5) & (ceiling < horizon) & (floor > horizon) & (floor < GRID_HEIGHT - 0.5)
    return bool(inside and rows.all())


def _plan_and_heights(pairs: Array) -> tuple[Array, Array]:
    """Each corner's place, and the ceiling's height above the camera there, in camera heights."""
    ceiling, floor = y_to_latitude(pairs[..., 1], GRID_HEIGHT).T
    distance = distance_at(floor, -1.0)
    longitude = x_to_longitude(pairs[:, 1, 0], GRID_WIDTH)
    return plan_points(longitude, distance), height_at(ceiling, distance)


def _height_spread(pairs: Array) -> float:
    return float(np.log(_plan_and_heights(pairs)[1]).std())


def room_from_corners(pairs: Array, camera_height: float = ASSUMED_CAMERA_HEIGHT) -> Room:
    """The floor points give the plan, and the ceiling is at the mean of the corners' heights."""
    if not _fits_grid(pairs):
        message = "each ceiling point must lie above the horizon, and each floor point below"
        raise DatasetError("off_grid", message)
    gaps = np.abs(wrap_angle(pairs[:, 0, 0] - pairs[:, 1, 0], GRID_WIDTH))
    if gaps.max() > _PAIR_TOLERANCE:
        raise DatasetError(
            "unpaired_corner",
            f"corner {gaps.argmax() + 1}'s ceiling and floor points are {gaps.max():.0f} columns "
            "apart, so they are not one corner",
        )
    plan, heights = _plan_and_heights(pairs)
    room_height = camera_height * (1 + heights.mean())
    return Room(as_clockwise(plan * camera_height), camera_height, room_height)


def from_leftmost(pairs: Array) -> Array:
    """The same walk from its leftmost corner. Sorting would scramble hidden corners."""
    return np.roll(pairs, -int(pairs[:, 0, 0].argmin()), axis=0)


def corner_text(pairs: Array) -> str:
    return "".join(f"{x:.3f} {y:.3f}\n" for x, y in pairs.reshape(-1, 2))
