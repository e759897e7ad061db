"""Which way is up in a photo, and which way its walls run."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from panoplan.errors import LayoutWarning
from panoplan.geometry.frame import (
    Array,
    angles_to_direction,
    plan_longitude,
    pose_rotation,
    wrap_angle,
)
from panoplan.panorama.decoding import shrink
from panoplan.panorama.lines import Lines
from panoplan.panorama.loading import Photo
from panoplan.panorama.resample import sample_sphere
from panoplan.panorama.structure import IMAGE_UP, Structure
from panoplan.panorama.upright import upright_score
from panoplan.panorama.vanishing import Axes, fit_axes, turn_votes

# In degrees.
_STITCHING_NOISE = 0.4
"""Lines in well-levelled real photos disagree with the horizon by up to about this much."""
_MAX_TILT_ERROR = 1.0
_TAG_ERROR = 1.5
_LEVELLED_ERROR = 0.7
_TAGS_CONTRADICTED = 6.0
_MAX_UNTAGGED_TILT = 43.0
"""30° of both pitch and roll make 41°. From 45° on, a wall may pass for the ceiling."""

_MIN_SUPPORT = 2.0
"""Radians of line along the axes: less than the bare edges of any room."""
_MIN_YAW_SUPPORT = 0.5
_MIN_YAW_CONTRAST = 1.6
_FLOOR_BELOW, _FLOOR_SAY = -0.3, 0.3
"""Low lines count for less in choosing the yaw: tiles, rugs and furniture may lie diagonally."""
_TRUST_IN_TAGS = 1.0
"""Log odds that tags still describe the pixels. Doubled upside down, where looks tell least."""
_CLEAR_ODDS = 3.5

_FEW_LINES = LayoutWarning(
    "few_lines",
    "The photo has too few straight lines to level it by, so the camera was trusted.",
)
_STALE_POSE = LayoutWarning(
    "pose_tags_ignored",
    "The photo's pitch and roll tags disagree with the picture, so they were ignored.",
)
_TURNED = LayoutWarning(
    "turned_upright", "The photo seems to be upside down or on its side, so it was turned upright."
)
UNCERTAIN_UP = LayoutWarning(
    "uncertain_up",
    "It is unclear which way is up in this photo. Check that the walls are drawn upright over it.",
)


@dataclass(frozen=True, eq=False)
class Levelling:
    rotation: Array
    """R with level = R @ image. The image's centre keeps longitude 0."""
    yaw: float | None
    """The walls' main direction, as a level longitude in [-π/4, π/4). None if they have none."""
    warnings: tuple[LayoutWarning, ...] = ()


def level(photo: Photo, about_up: Array | None = None) -> Levelling:
    """Level a photo by its lines. Pose tags only say where to look, as they are often stale.

    `about_up`, a direction in the image, overrules both the tags and the photo's own top.
    """
    tagged = pose_rotation(*(photo.pose or (0, 0)))
    structure = photo.structure or Structure.of(photo.pixels, photo.pose)
    lines, axes = structure.lines, structure.axes
    if about_up is None:
        up, warnings = _choose_up(photo, lines, axes, tagged[2])
    else:
        up, warnings = axes.nearest(about_up), _overruled(photo, about_up, tagged[2])
    error = np.degrees(axes.error_of(up))
    if axes.support < _MIN_SUPPORT or error > _MAX_TILT_ERROR:
        if about_up is None:
            return Levelling(tagged, None, (_FEW_LINES,))
        return Levelling(_rotation_to(about_up), None, (*warnings, _FEW_LINES))
    noise = max(_STITCHING_NOISE, 2 * error)
    confirmed = (given for given in (np.eye(3), tagged) if _degrees_between(up, given[2]) < noise)
    rotation = next(confirmed, _rotation_to(up))
    return Levelling(rotation, _yaw(lines, up, rotation), warnings)


def is_expected(photo: Photo, up: Array) -> bool:
    """Whether a direction in the image is about where the photo's top or its tags put up."""
    givens = IMAGE_UP, pose_rotation(*(photo.pose or (0, 0)))[2]
    return min(_degrees_between(up, given) for given in givens) <= _MAX_UNTAGGED_TILT


def _overruled(photo: Photo, up: Array, tagged_up: Array) -> tuple[LayoutWarning, ...]:
    if not is_expected(photo, up):
        return (_TURNED,)
    is_stale = photo.pose and _degrees_between(up, tagged_up) > _TAGS_CONTRADICTED
    return (_STALE_POSE,) if is_stale else ()


def facing_yaw(pixels: Array, levelling: Levelling) -> float:
    """The level longitude that faces the brightest of the four walls, or 0 if there are none.

    A model answers a little differently for each wall that it faces. Choosing by the scene keeps
    the answer the same whichever way the camera pointed.
    """
    if levelling.yaw is None:
        return 0.0
    grey = shrink(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), 256, 128)
    longitudes = levelling.yaw - np.pi / 4 + np.arange(256) * (np.pi / 128)
    band = angles_to_direction(longitudes, np.linspace(-0.7, 0.7, 16)[:, None])
    light = sample_sphere(grey, band @ levelling.rotation).reshape(16, 4, -1).mean(axis=(0, 2))
    return float(wrap_angle(levelling.yaw + light.argmax() * np.pi / 2))


def _choose_up(
    photo: Photo, lines: Lines, axes: Axes, tagged_up: Array
) -> tuple[Array, tuple[LayoutWarning, ...]]:
    by_tags, by_image = axes.nearest(tagged_up), axes.nearest(IMAGE_UP)
    tags_miss = _degrees_between(by_tags, tagged_up)
    tilt = _degrees_between(by_image, IMAGE_UP)
    odds = np.inf  # In favour of the axis that the tags point at.
    if by_tags @ by_image < 0.5:
        odds = (
            _TRUST_IN_TAGS * (1 - by_tags @ by_image)
            + _log_likelihood(tags_miss / _TAG_ERROR)
            - _log_likelihood(tilt / _LEVELLED_ERROR)
            + upright_score(photo.pixels, lines, axes, by_tags)
            - upright_score(photo.pixels, lines, axes, by_image)
        )
    warnings = []
    if photo.pose and (odds < 0 or tags_miss > _TAGS_CONTRADICTED):
        warnings.append(_STALE_POSE)
    if abs(odds) < _CLEAR_ODDS or min(tags_miss, tilt) > _MAX_UNTAGGED_TILT:
        warnings.append(UNCERTAIN_UP)
    return by_tags if odds >= 0 else by_image, tuple(warnings)


def _log_likelihood(standard_errors: float) -> float:
    """Student's t with two degrees of freedom, in two dimensions: large misses do happen."""
    return -2 * np.log1p(standard_errors**2 / 2)


def _degrees_between(a: Array, b: Array) -> float:
    return float(np.degrees(np.arccos(np.clip(a @ b, -1, 1))))


def _rotation_to(up: Array) -> Array:
    pitch, roll = np.arcsin(np.clip(up[1], -1, 1)), np.arctan2(-up[0], up[2])
    return pose_rotation(np.degrees(pitch), np.degrees(roll))


def _yaw(lines: Lines, up: Array, rotation: Array) -> float | None:
    say = np.where(lines.middles @ up < _FLOOR_BELOW, _FLOOR_SAY, 1)
    turns, votes = turn_votes(replace(lines, lengths=lines.lengths * say), up)
    usual = np.median(votes)
    if votes.max() < max(_MIN_YAW_CONTRAST * usual, usual + _MIN_YAW_SUPPORT):
        return None
    wall = fit_axes(lines, turns[votes.argmax()], up).directions[0]
    return float(wrap_angle(plan_longitude(rotation @ wall), np.pi / 2))
