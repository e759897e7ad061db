"""From light to a photograph: exposure, white balance and tone."""

from math import pi, sqrt

import cv2
import numpy as np

from panoplan.geometry.frame import Array, column_longitudes, row_latitudes
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.render.flaws import with_flaws
from panoplan.synthetic.render.kernels import ONE, f32, kernel
from panoplan.synthetic.render.rendering import Exposure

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


@kernel
def _soften_edges(image: Array, seen: Array, corners: Array) -> Array:
    """Anti-alias an image (rows, columns, 3), given the solids seen at its pixels' corners.

    A corner on another solid takes the colour of a neighbouring pixel on that solid.
    """
    rows, columns = seen.shape
    result = image.copy()
    for row in range(1, rows - 1):
        for column in range(columns):
            own, after = seen[row, column], (column + 1 if column + 1 < columns else 0)
            above = (corners[row, column] ^ own) | (corners[row, after] ^ own)
            if not (above | (corners[row + 1, column] ^ own) | (corners[row + 1, after] ^ own)):
                continue
            red = green = blue = 0
            for corner in range(4):
                other = corners[row + (corner >> 1), after if corner & 1 else column]
                j, i = row + (corner & 2) - 1, (after if corner & 1 else column - 1)
                if other == own:
                    j, i = row, column
                elif seen[j, column] == other:
                    i = column
                elif seen[row, i] == other:
                    j = row
                red, green, blue = (
                    red + image[j, i, 0],
                    green + image[j, i, 1],
                    blue + image[j, i, 2],
                )
            result[row, column, 0] = (red + 2 * image[row, column, 0] + 3) // 6
            result[row, column, 1] = (green + 2 * image[row, column, 1] + 3) // 6
            result[row, column, 2] = (blue + 2 * image[row, column, 2] + 3) // 6
    return result


def develop(exposure: Exposure, dice: Dice, moment: Dice, width: int, flaws: bool) -> Array:
    """The RGB photograph, `width` wide.

    `dice` choose the camera, which a shoot keeps, and `moment` what changes from photo to photo.
    """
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
    # A scanner's photos are bright and flat, and blind at both poles.
    scanner = dice.chance(0.4)
    target = dice(0.45, 0.8) if scanner else dice(0.2, 0.75)
    target = target * moment.scale(0.85, 1.15) if flaws else 0.7
    evening_out = dice(0.45, 0.85) if scanner else dice(0, 0.6)
    gain = target * np.exp(-level - evening_out * np.clip(local, -1.5, 1.5))
    cast = np.median(meter[4:18].reshape(-1, 3), axis=0) + 1e-4
    balance = (cast.mean() / cast) ** dice(0.1, 0.9)
    if flaws:
        # Stitched frames differ a little in exposure.
        around = column_longitudes(_METER[0]) * dice.count(1, 4) + moment(0, 2 * pi)
        gain = gain * (
            1 + dice(0, 0.12) * np.sin(around) * np.cos(row_latitudes(_METER[1]))[:, None]
        )
        tint = [0.01 + dice.spread(0.1), dice.spread(0.05), dice.spread(0.22) - 0.04]
        balance = balance * np.exp(np.add(tint, [moment.spread(0.04), 0, moment.spread(0.07)]))
    gains = cv2.resize(gain.astype(f32), (columns, rows))
    image = _tone(
        radiance,
        gains,
        balance.astype(f32),
        _curve(dice, scanner),
        dice(0.85, 1.35 if scanner else 1.15),
    )
    image = _soften_edges(image, exposure.seen, exposure.corners)
    if columns != width:
        image = cv2.resize(image, (width, width // 2), interpolation=cv2.INTER_AREA)
    return with_flaws(image, dice, moment, scanner) if flaws else image


def _curve(dice: Dice, scanner: bool) -> Array:
    light = np.linspace(0, sqrt(_HEADROOM), _CURVE_STEPS) ** 2
    shoulder = dice(1.0, 1.5) if scanner else dice(1.2, 2.6)
    tone = np.minimum(1.04 * light / (1 + light**shoulder) ** (1 / shoulder), 1) ** (
        1 / dice(1.8, 2.3)
    )
    tone += dice(0, 0.55) * (tone * tone * (3 - 2 * tone) - tone)
    black = dice(-0.03, 0.03)
    return (np.clip(black + (1 - black) * tone, 0, 1) * 255 + 0.5).astype(np.uint8)
