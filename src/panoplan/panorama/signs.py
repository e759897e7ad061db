"""Measurements that tell a stitched panorama from other pictures. `checks` draws the conclusions.

Unless a function says otherwise, it takes the float32 RGB picture that `survey` makes.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.panorama.decoding import shrink

SURVEY_WIDTH = 512
_HEIGHT = SURVEY_WIDTH // 2
_FLAT = 4
"""Grey levels by which an area of one colour may vary after compression."""
MAX_FRAME_COLUMNS = 5
"""A frame this thin leaves the picture only a few pixels off."""
_BLOCK = 8
"""JPEG blocks end at the seam, so the step there is compared with the steps at their other ends."""


def survey(pixels: Array) -> Array:
    """The picture at 512×256 whatever its shape, which also averages noise away."""
    return shrink(pixels, SURVEY_WIDTH, _HEIGHT).astype(np.float32)


def light_level(picture: Array) -> float:
    """The grey level that the brightest tenth of the walls reaches."""
    return float(np.percentile(picture[_HEIGHT // 4 : -_HEIGHT // 4 : 8, ::8].max(axis=2), 90))


def is_blank(picture: Array) -> bool:
    """Whether the picture shows only one colour, horizontal bands, a smooth glow or noise."""
    # Without the poles, where a logo or a time stamp may lie over an otherwise blank frame.
    band = shrink(picture[_HEIGHT // 4 : -_HEIGHT // 4], 128, 32)
    band = band - cv2.reduce(band, 1, cv2.REDUCE_AVG)
    steps = np.abs(band[:, 2:] - band[:, :-2])
    if np.percentile(steps.max(axis=2), 99.5) < 1.5:
        return True
    return _correlation(band[1:], band[:-1]) < 0.3 and _correlation(band[:, 1:], band[:, :-1]) < 0.3


def flat_columns(picture: Array) -> Array:
    """Which columns (width,) have one colour from top to bottom, as no view of a room has."""
    return np.ptp(picture[::2], axis=0).max(axis=1) <= _FLAT


def black_margins(picture: Array) -> tuple[float, float]:
    """The shares of the height that are black at the top and at the bottom."""
    return _margins(picture.reshape(_HEIGHT, -1).max(axis=1) > 2 * _FLAT)


def plain_margins(picture: Array) -> tuple[float, float]:
    """The same for rows of any one colour."""
    spread = cv2.reduce(picture, 1, cv2.REDUCE_MAX) - cv2.reduce(picture, 1, cv2.REDUCE_MIN)
    return _margins(spread.max(axis=(1, 2)) > _FLAT)


def _margins(has_content: Array) -> tuple[float, float]:
    rows = np.flatnonzero(has_content)
    return (rows[0] / _HEIGHT, 1 - (rows[-1] + 1) / _HEIGHT) if len(rows) else (0.5, 0.5)


def has_two_circles(pixels: Array) -> bool:
    """Whether uint8 pixels hold two round images on a plain ground, side by side or stacked."""
    if pixels.shape[0] > pixels.shape[1]:
        pixels = pixels.swapaxes(0, 1)
    # Video frames are taller than their circles, which then sit at the top or in the middle.
    spare = max(0, pixels.shape[0] - pixels.shape[1] // 2)
    size = 32
    x, y = np.meshgrid(*2 * [(np.arange(size) + 0.5) * 2 / size - 1])
    radius = np.tile(np.hypot(x, y), 2)
    # A cap is plain right across the picture, so look for rows that cut the circles.
    rows = (np.abs(y[:, 0]) > 0.55) & (np.abs(y[:, 0]) < 0.85)
    outside, inside = radius[rows] > 1.12, radius[rows] < 0.9
    for top in {0, spare // 2}:
        small = shrink(pixels[top : top + pixels.shape[1] // 2 or 1], 2 * size, size).astype(int)
        contrast = np.abs(small - np.median(small[radius > 1.2], axis=0)).max(axis=2)
        plain = contrast[rows] <= np.clip(np.median(contrast[radius < 0.9]) / 4, _FLAT, 4 * _FLAT)
        cut = (plain.mean(axis=1, where=outside) > 0.85) & (plain.mean(axis=1, where=inside) < 0.5)
        # Both above and below: a plain ceiling alone can have two patches of light.
        if cut.reshape(2, -1).mean(axis=1).min() >= 0.4 and plain[outside].mean() > 0.8:
            return True
    return False


def likeness_of_halves(picture: Array) -> float:
    """The best correlation of the left half's detail with the right's, or the top's with the
    bottom's. It is taken so coarsely that the parallax of a stereo pair does not count."""
    grey = cv2.cvtColor(shrink(picture, 64, 32), cv2.COLOR_RGB2GRAY)
    pairs = np.split(grey, 2, axis=0), np.split(grey, 2, axis=1)
    return max(_correlation(_detail(a), _detail(b)) for a, b in pairs)


@dataclass(frozen=True)
class Ends:
    """How a picture's edges meet. In a whole panorama they all do."""

    jump: float
    """The mean log ratio of the step across the seam to those beside it. Near 0 if they meet."""
    loss: float
    """The correlation lost across the seam by edges that run up to it. 0 if they meet, up to 1."""
    match_anyway: bool
    """Whether the sides would match without a full turn, being plain or mirror images."""
    pole: float
    """The log of how much the more even of the top and bottom rows varies, against other rows."""
    pole_detail: float
    """That ratio for fine detail only, of which a row drawn out from one point has none."""


def measure_ends(picture: Array) -> Ends:
    picture = _without_frame(picture)
    coarse = np.ascontiguousarray(picture[:, ::4])
    means = cv2.repeat(cv2.reduce(coarse, 1, cv2.REDUCE_AVG), 1, coarse.shape[1])
    variation = _row_means(cv2.absdiff(coarse, means))

    # Caps, bars and plain ceilings match across the seam of any picture.
    telling = variation >= 0.15 * np.percentile(variation, 75)

    def step(a: int, b: int) -> Array:
        return np.abs(picture[telling, a] - picture[telling, b]).mean(axis=1)

    noise = 0.5 + 0.04 * variation[telling].mean()
    block_ends = (_BLOCK - 1, _BLOCK), (-_BLOCK - 1, -_BLOCK)
    across = step(0, -1)
    beside = np.max([step(*pair) for pair in ((0, 2), (-1, -3), *block_ends)], axis=0)
    mirrored = np.mean([step(column, -1 - column).mean() for column in (8, 16, 32, 64)])

    # The root lets many faint edges count as much as one strong edge.
    rises = np.diff(picture[:, [(0, -1), *block_ends]].mean(axis=3), axis=0)
    rises = rises[telling[1:] & telling[:-1]]
    rises = np.sign(rises) * np.sqrt(np.abs(rises))
    unmatched = (np.diff(rises, axis=2) ** 2).sum(axis=(0, 2)) / ((rises**2).sum() / 3 + 1)
    has_edges = np.abs(rises).max(initial=0) > 1
    return Ends(
        jump=float(np.log((across + noise) / (beside + noise)).mean()),
        loss=float(np.clip(unmatched[0] - unmatched[1:].mean(), -1, 1)),
        match_anyway=bool(mirrored < min(1.5 * across.mean(), 2 * noise) + noise or not has_edges),
        pole=float(np.log(_pole_ratio(variation) + 0.03)),
        pole_detail=_pole_ratio(_row_means(cv2.absdiff(coarse[:, 1:], coarse[:, :-1]))),
    )


def _without_frame(picture: Array) -> Array:
    spread = picture[::2, :, 1].std(axis=0)
    is_frame = spread < min(0.25 * np.median(spread), 2 * _FLAT)
    # One more column goes, in which the frame and the picture are mixed.
    left, right = (
        int(side[: MAX_FRAME_COLUMNS + 2].cumprod().sum()) for side in (is_frame, is_frame[::-1])
    )
    return picture[:, left + (left > 0) : SURVEY_WIDTH - right - (right > 0)]


def _pole_ratio(rows: Array) -> float:
    return float(min(rows[0], rows[-1]) / (np.median(rows[_HEIGHT // 4 : -_HEIGHT // 4]) + 0.3))


def _row_means(values: Array) -> Array:
    return values.reshape(len(values), -1).mean(axis=1)


def _detail(grey: Array) -> Array:
    """Without the stripes that run through both halves of any picture, such as floors and doors."""
    grey = grey - grey.mean(axis=1, keepdims=True)
    grey = grey - grey.mean(axis=0)
    return grey - cv2.GaussianBlur(grey, (0, 0), 3)


def _correlation(a: Array, b: Array) -> float:
    """1 for equal signals about zero, 0 for unrelated or absent ones."""
    return float(2 * (a * b).sum() / ((a * a).sum() + (b * b).sum() + 1))
