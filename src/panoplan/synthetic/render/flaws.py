"""What a real 360° camera does to a picture: bloom, sharpening, noise and a hidden tripod."""

from functools import cache

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.synthetic.dice import Dice

_COVERS = {"none": 60, "disc": 7, "logo": 13, "smear": 11, "ball": 3, "bands": 6}


def _blurred(image: Array, sigma: float) -> Array:
    margin = int(3 * sigma) + 1
    wrapped = cv2.copyMakeBorder(image, 0, 0, margin, margin, cv2.BORDER_WRAP)
    return cv2.GaussianBlur(wrapped, (2 * margin + 1,) * 2, sigma)[:, margin:-margin]


@cache
def _grain(rows: int, columns: int) -> Array:
    return (
        np.random.RandomState(0)
        .normal(128, 24, (2 * rows, columns, 3))
        .clip(0, 255)
        .astype(np.uint8)
    )


def with_flaws(image: Array, dice: Dice, moment: Dice, scanner: bool) -> Array:
    rows, columns = image.shape[:2]
    if scanner:
        # Merging exposures heightens contrast nearby, which leaves haloes round dark things.
        small = cv2.resize(image, (columns // 8, rows // 8), interpolation=cv2.INTER_AREA)
        broad = cv2.resize(_blurred(small, dice(0.6, 2) * columns / 1024), (columns, rows))
        clarity = dice(0, 0.45)
        image = cv2.addWeighted(image, 1 + clarity, broad, -clarity, 0)
        _fade_pole(image, dice(0.11, 0.2))
        _fade_pole(image[::-1], dice(0.1, 0.19))
    else:
        if dice.chance(0.6):
            small = cv2.resize(image, (columns // 8, rows // 8), interpolation=cv2.INTER_LINEAR)
            bloom = _blurred(np.maximum(small, 225) - 225, dice(0.8, 2.5))
            image = cv2.addWeighted(image, 1, cv2.resize(bloom, (columns, rows)), dice(0.3, 1.6), 0)
        image = _cover_poles(image, dice)
    sharpening = dice(-0.5, 0.9)
    image = cv2.addWeighted(image, 1 + sharpening, _blurred(image, dice(0.7, 1.5)), -sharpening, 0)
    first, amount = moment.count(0, rows), dice.scale(0.3, 3.5) / 24
    image = cv2.addWeighted(
        image, 1, _grain(rows, columns)[first : first + rows], amount, -128 * amount
    )
    if dice.chance(0.25):
        encoded = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, dice.count(40, 85)))[1]
        image = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return image


def _fade_pole(image: Array, share: float) -> None:
    """Fill the lowest `share` of the rows from those above, as scanners do, which can't see there.

    It hides where a near wall meets the floor.
    """
    rows, columns = image.shape[:2]
    band, feather = int(rows * share), max(rows // 28, 1)
    rim = cv2.resize(image[-band - feather : -band + 1], (128, 1), interpolation=cv2.INTER_AREA)
    # Each row takes a wider blur of the rim than the last, down to a single colour at the pole.
    waves = np.fft.rfft(rim.astype(np.float32), axis=1)
    blurs = 0.025 + 1.2 * np.linspace(0, 1, 12)[:, None, None] ** 2
    steps = np.fft.irfft(waves * np.exp(-((blurs * np.arange(65)[:, None]) ** 2) / 2), axis=1)
    fill = cv2.resize(steps.clip(0, 255).astype(np.uint8), (columns, band + feather))
    blend = np.linspace(0, 1, 2 * feather + 2)[1:-1, None, None]
    edge = image[-band - feather :][: 2 * feather]
    fill[: 2 * feather] = edge + blend * (fill[: 2 * feather] - edge.astype(np.float32))
    image[-band - feather :] = fill


def _cover_poles(image: Array, dice: Dice) -> Array:
    """What hides the tripod: a disc, a logo, a smear or a mirror ball; or a band never captured."""
    rows, columns = image.shape[:2]
    cover = dice.weighted(_COVERS)
    band = int(rows * dice(0.05, 0.17))
    colour = dice.pick(((0, 0, 0), (240, 240, 240), tuple(dice.count(0, 255) for _ in range(3))))
    if cover == "smear":
        image[-band:] = cv2.blur(image[-band:], (columns // 8, band))
    elif cover == "ball":
        image[-band:] = cv2.resize(image[-band::-1], (columns, band))
    elif cover == "bands":
        image[-band:], image[: int(band * dice(0, 1.1))] = 0, 0
    elif cover != "none":
        image[-band:] = colour
    if cover == "logo":
        ink = tuple((part + 128) % 256 for part in colour)
        for x in range(0, columns, max(band // 2, 2)):
            stroke = [(x + dice(0, band * 0.4), rows - band * dice(0.45, 0.9)) for _ in range(4)]
            cv2.polylines(
                image, [np.array(stroke, np.int32)], False, ink, 1 + band // 30, cv2.LINE_AA
            )
    return image
