"""Refusing pictures that would give a plausible but wrong room, with what to do instead."""

from dataclasses import replace

import numpy as np

from panoplan.errors import LayoutWarning, PhotoError
from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.panorama import signs
from panoplan.panorama.coverage import (
    MIN_REACH_DEGREES,
    centred_frame,
    narrow_coverage,
    partial_sweep,
    row_edge_latitudes,
    wrong_projection,
)
from panoplan.panorama.cube_maps import is_cube_map
from panoplan.panorama.reframing import Placing, place_by_lines

# Log odds that a picture is no panorama, from a logistic fit to real and drawn panoramas and to
# ordinary photos and partial sweeps cut from them.
_JUMP, _LOSS, _POLE, _SQUARE_SHARE, _BASE = 4.5, 5.3, 0.7, -13.7, 0.7
_USUAL_POLE = -2.5
_OPEN_POLE = 0.3
"""Above this, neither the top nor the bottom row has shrunk to a point."""

_ROOM_LIKE = 0.35
"""A share of square lines that only pixels in their right places on the sphere reach."""
_SURELY_A_ROOM = 0.55
_BARE_ROOM_LIKE = 0.85
_UNLIKE_A_ROOM = 0.25
_STEREO_LIKENESS = 0.7

_TOO_DARK, _DARK, _USUAL_LIGHT = 24, 60, 200
_DIM = LayoutWarning("dark_photo", "The photo is dark, so walls may be misplaced. Check the plan.")

_MESSAGES = {
    "too_dark": "The photo is too dark to show the walls. Switch the lights on or raise the "
    "exposure, and shoot again.",
    "blank_image": "The picture is blank, or only noise. Check the lens caps and the light, and "
    "shoot again.",
    "unstitched_fisheyes": "This holds two unstitched fisheye images. Export it from the camera's "
    "own app as a 360° photo (equirectangular, 2:1).",
    "stereo_pair": "This is a stereo pair, with a view for each eye. Export it as a mono 360° "
    "photo, or crop it to one eye's view.",
    "not_a_panorama": "This is an ordinary photo or only part of a turn, not a 360° panorama. "
    "Shoot with a 360° camera or a phone's photo sphere mode.",
}


def check_picture(
    pixels: Array, frame: PhotoFrame | None, pose: tuple[float, float] | None
) -> Placing:
    """Where the pixels lie on the sphere. `frame` is None if nothing says what they cover."""
    height, width = pixels.shape[:2]
    picture = signs.survey(pixels)
    light = signs.light_level(picture)
    if light < _TOO_DARK and not signs.is_blank(picture * (_USUAL_LIGHT / max(light, 1))):
        raise _refusal("too_dark")
    if signs.is_blank(picture):
        raise _refusal("blank_image")
    if frame is None and is_cube_map(pixels):
        raise wrong_projection("This is a cube map, with the view cut into six square faces")
    guess = frame or centred_frame(width, height)
    placing = place_by_lines(pixels, guess, pose, signs.plain_margins(picture)) if guess else None
    square_share = placing.structure.square_share if placing else 0.0

    if square_share < _SURELY_A_ROOM and signs.has_two_circles(pixels):
        raise unstitched_fisheyes()
    if signs.flat_columns(picture).sum() > signs.MAX_FRAME_COLUMNS:
        raise PhotoError(
            "not_a_panorama",
            "This is not a full 360° panorama: it has a border, or a strip with nothing in it. "
            "If a border is all that is wrong, crop it off. Otherwise shoot the whole sphere.",
        )

    ends = signs.measure_ends(picture)
    is_whole = placing is not None and placing.is_whole
    doubt = _BASE + _JUMP * ends.jump + _LOSS * ends.loss
    doubt += _POLE * (ends.pole if is_whole else _USUAL_POLE)
    # A bare room seen from its very centre has like halves too, but they join into one room.
    one_room = _ROOM_LIKE if doubt < 1 else _BARE_ROOM_LIKE
    if square_share < one_room and signs.likeness_of_halves(picture) > _STEREO_LIKENESS:
        raise _refusal("stereo_pair")
    if doubt + _SQUARE_SHARE * square_share > 0 or (
        ends.match_anyway and square_share < _UNLIKE_A_ROOM
    ):
        if width > 2.2 * height:
            raise partial_sweep("Its left and right ends don't meet")
        raise _refusal("not_a_panorama")
    if placing and placing.is_cylinder:
        raise wrong_projection("Its lines bend as in a cylindrical panorama")
    if frame is None or placing is None:
        raise ambiguous_coverage(width, height)
    if is_whole and ends.pole_detail > _OPEN_POLE and square_share < _ROOM_LIKE:
        raise PhotoError(
            "not_a_panorama",
            "This is not a whole 360° panorama: its top and bottom are not straight up and "
            "down. If it was cropped or stretched to 2:1, use the original.",
        )
    top, bottom = np.degrees(row_edge_latitudes(placing.frame, signs.black_margins(picture)))
    if max(top, -bottom) < MIN_REACH_DEGREES - 1:
        raise narrow_coverage(top, bottom)
    return replace(placing, warnings=(*placing.warnings, _DIM)) if light < _DARK else placing


def unstitched_fisheyes() -> PhotoError:
    return _refusal("unstitched_fisheyes")


def ambiguous_coverage(width: int, height: int) -> PhotoError:
    if width > 2 * height:
        example = f"360x{360 * height / width:.0f}"
        meaning = (
            "to let its lines find the horizon, or give the top and bottom latitude, as 70,-50"
        )
    else:
        example, meaning = "360x180", "if it is a whole sphere that was squeezed"
    return PhotoError(
        "ambiguous_coverage",
        "This looks like a full turn, but it is not 2:1 and no valid tags say what it covers, so "
        f'it is ambiguous. Use --coverage {example} (in Python, coverage="{example}") {meaning}.',
    )


def _refusal(code: str) -> PhotoError:
    return PhotoError(code, _MESSAGES[code])
