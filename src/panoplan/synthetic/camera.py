"""From light to a photograph: exposure, tone, and the flaws of a real 360° camera."""

from functools import cache
from math import pi, sqrt

import cv2
import numpy as np

from panoplan.geometry.frame import Array, column_longitudes, row_latitudes
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.raycast import ONE, f32, kernel
from panoplan.synthetic.rendering import Exposure
from panoplan.synthetic.shading import soften_edges

_METER = 64, 32
_HEADROOM = 16.0
"""The brightest light that the tone curve tells apart, where 1 is a bright white wall."""
_CURVE_STEPS = 2048


@kernel
def _tone(radiance: Array, gain: Array, balance: Array, curve: Array, saturation: float) -> Array:
    """Bytes (rows, columns, 3). The curve is tabulated against the square root of the light."""
    _, rows, columns = radiance.shape
    image = np.empty((rows, columns, 3), np.uint8)
    steps = np.empty((3, columns), np.uint32)
    scale, last = f32((_CURVE_STEPS - 1) / sqrt(_HEADROOM)), f32(_CURVE_STEPS - 1)
    for row in range(np.uint64(rows)):
        for band in range(3):
            own, grey = f32(saturation) * balance[band], (ONE - f32(saturation)) * balance[1]
            for column in range(np.uint64(columns)):
                light = own * radiance[band, row, column] + grey * radiance[1, row, column]
                steps[band, column] = min(
                    sqrt(max(light * gain[row, column], f32(0))) * scale, last
                )
        for column in range(np.uint64(columns)):
            for band in range(3):
                image[row, column, band] = curve[steps[band, column]]
    return image


def develop(exposure: Exposure, dice: Dice, width: int, flaws: bool) -> Array:
    """The RGB photograph, `width` wide."""
    radiance = exposure.radiance
    _, rows, columns = radiance.shape
    step = max(columns // (2 * _METER[0]), 1)
    meter = cv2.merge(
        [
            cv2.resize(band[::step, ::step], _METER, interpolation=cv2.INTER_AREA)
            for band in radiance
        ]
    )
    stops = np.log(meter.mean(axis=-1) + 1e-3)
    level = float(np.quantile(stops[4:24], 0.6))
    # Many panoramas are merged from several exposures, which evens out their light.
    local = cv2.GaussianBlur(np.tile(stops - level, 3), (0, 0), 3)[:, _METER[0] : -_METER[0]]
    target = dice.scale(0.23, 0.78) if flaws else 0.6
    gain = target * np.exp(-level - dice(0, 0.5) * np.clip(local, -1.5, 1.5))
    cast = np.median(meter[4:18].reshape(-1, 3), axis=0) + 1e-4
    balance = (cast.mean() / cast) ** dice(0.0, 0.55)
    if flaws:
        # Stitched frames differ a little in exposure.
        around = column_longitudes(_METER[0]) * dice.count(1, 4) + dice(0, 2 * pi)
        gain = gain * (
            1 + dice(0, 0.12) * np.sin(around) * np.cos(row_latitudes(_METER[1]))[:, None]
        )
        balance = balance * np.exp(
            [0.03 + dice.spread(0.12), dice.spread(0.07), dice.spread(0.28) - 0.08]
        )
    gain = cv2.resize(gain.astype(f32), (columns, rows))
    image = _tone(radiance, gain, balance.astype(f32), _curve(dice), dice(0.85, 1.15))
    image = soften_edges(image, exposure.seen, exposure.corners)
    if columns != width:
        image = cv2.resize(image, (width, width // 2), interpolation=cv2.INTER_AREA)
    return _with_flaws(image, dice) if flaws else image


def _curve(dice: Dice) -> Array:
    light = np.linspace(0, sqrt(_HEADROOM), _CURVE_STEPS) ** 2
    shoulder = dice(1.2, 2.6)
    tone = np.minimum(1.04 * light / (1 + light**shoulder) ** (1 / shoulder), 1) ** (
        1 / dice(1.8, 2.3)
    )
    tone += dice(0, 0.55) * (tone * tone * (3 - 2 * tone) - tone)
    black = dice(-0.03, 0.03)
    return (np.clip(black + (1 - black) * tone, 0, 1) * 255 + 0.5).astype(np.uint8)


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


def _with_flaws(image: Array, dice: Dice) -> Array:
    rows, columns = image.shape[:2]
    if dice.chance(0.6):
        small = cv2.resize(image, (columns // 8, rows // 8), interpolation=cv2.INTER_LINEAR)
        bloom = _blurred(cv2.subtract(small, (225, 225, 225, 0)), dice(0.8, 2.5))
        image = cv2.addWeighted(image, 1, cv2.resize(bloom, (columns, rows)), dice(0.3, 1.6), 0)
    image = _cover_poles(image, dice)
    sharpening = dice(-0.5, 0.9)
    image = cv2.addWeighted(image, 1 + sharpening, _blurred(image, dice(0.7, 1.5)), -sharpening, 0)
    first, amount = dice.count(0, rows), dice.scale(0.4, 4) / 24
    image = cv2.addWeighted(
        image, 1, _grain(rows, columns)[first : first + rows], amount, -128 * amount
    )
    if dice.chance(0.25):
        encoded = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, dice.count(40, 85)))[1]
        image = cv2.imdecode(encoded, cv2.IMREAD_COLOR)
    return image


def _cover_poles(image: Array, dice: Dice) -> Array:
    """What hides the tripod: a disc, a logo, a smear or a mirror ball; or a band never captured."""
    rows, columns = image.shape[:2]
    cover = dice.weighted({"none": 50, "disc": 8, "logo": 13, "smear": 12, "ball": 5, "bands": 10})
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
