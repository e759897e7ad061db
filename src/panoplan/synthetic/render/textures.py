"""A bank of tileable procedural textures, which materials colour.

A texture has three channels: the share of a material's second colour, a brightness, and the share
of its third colour.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from panoplan.geometry.frame import Array
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.render.surfaces import LEVELS, TEXELS

Channels = tuple[ArrayLike, ArrayLike, ArrayLike]
_V, _U = (np.mgrid[:TEXELS, :TEXELS].astype(np.float32) + 0.5) / TEXELS


def _random(dice: Dice, *shape: int) -> Array:
    # RandomState's sequence, unlike Generator's, is frozen across NumPy versions.
    return np.random.RandomState(dice.count(0, 2**30)).random_sample(shape).astype(np.float32)


def _noise(dice: Dice, across: int, down: int | None = None) -> Array:
    """Smooth, tileable, within about ±1."""
    down = down or across
    cells = _random(dice, down, across) * 2 - 1
    if (across, down) == (TEXELS, TEXELS):
        return cells
    scale = np.array([[across / TEXELS, 0, 0], [0, down / TEXELS, 0]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(cells, scale, _U.shape, flags=flags, borderMode=cv2.BORDER_WRAP)


def _clouds(dice: Dice, cells: int, octaves: int = 4, keep: float = 0.55) -> Array:
    return np.sum([_noise(dice, cells << k) * keep**k for k in range(octaves)], axis=0)


def _step(values: Array, sharpness: float = 8) -> Array:
    return np.clip(values * sharpness + 0.5, 0, 1)


def _blocks(dice: Dice, across: int, down: int, shift: float, joint: float) -> tuple[Array, Array]:
    """A random value for each block of a bond, and the joints between them."""
    row = (_V * down).astype(int)
    u = _U * across + row * shift
    values = _random(dice, down, across)[row, u.astype(int) % across]
    return values, (u % 1 < joint * across / TEXELS) | (_V * down % 1 < joint * down / TEXELS)


def _plaster(dice: Dice) -> Channels:
    return 0.5 + 0.35 * _clouds(dice, 3, 5), 1 + dice(0, 0.04) * _noise(dice, 128), 0


def _wear(dice: Dice) -> Channels:
    marks = _step(_clouds(dice, 40, 2) - 0.95, 4)
    return 0.5 + 0.17 * _clouds(dice, 4, 6, 0.75) - 0.4 * marks, 1, 0


def _stipple(dice: Dice) -> Channels:
    return 0.5 + 0.2 * _clouds(dice, 3), 1 + dice(0.04, 0.12) * _clouds(dice, 64, 2, 0.9), 0


def _wood(dice: Dice) -> Channels:
    grain = _noise(dice, 24, 2) * 0.3 + _noise(dice, 96, 5) * 0.25 + _noise(dice, 5, 2) * 0.2
    return 0.5 + grain, 1 + 0.08 * _noise(dice, 200, 16), 0


def _planks(dice: Dice) -> Channels:
    values, joints = _blocks(dice, dice.count(1, 3), dice.pick((10, 14, 20)), dice(0.3, 0.45), 1)
    grain = 0.2 * _noise(dice, 6, 128) + 0.15 * _noise(dice, 4, 40)
    return 0.5 + (values - 0.5) * dice(0.3, 1) + grain, 1 - dice(0.1, 0.55) * joints, 0


def _boards(dice: Dice) -> Channels:
    """Wide boards, streaked and knotted."""
    values, joints = _blocks(dice, dice.count(1, 2), dice.pick((8, 10, 12)), dice(0.3, 0.45), 1)
    x, y = (_U + 7 * values) * TEXELS, (_V + 3 * values) * TEXELS + 2 * _noise(dice, 6, 12)
    streaks = 0.3 * _noise(dice, 5, 90) + 0.3 * _noise(dice, 4, 30) + 0.15 * _noise(dice, 24, 128)
    streaks = streaks + 1.2 * _step(_noise(dice, 28, 56) - 1.05, 5)
    grain = cv2.remap(streaks, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP)
    return 0.45 + (values - 0.5) * dice(0.2, 0.7) + grain, 1 - dice(0.05, 0.3) * joints, 0


def _parquet(dice: Dice) -> Channels:
    if dice.chance(0.5):
        turned = ((_U * 4).astype(int) + (_V * 4).astype(int)) % 2
        values = _blocks(dice, 4, 20, 0, 1)[0]
        values = np.where(turned, values.T * 0.7, 0.3 + values * 0.7)
    else:
        strip = ((_V + abs(_U * 3 % 1 - 0.5) / 3) * 20).astype(int) % 20
        values = _random(dice, 20, 6)[strip, (_U * 6).astype(int)]
    return values, 1 + 0.08 * _noise(dice, 64), 0


def _tiles(dice: Dice) -> Channels:
    values, joints = _blocks(dice, dice.pick((4, 4, 2)), 4, dice.pick((0, 0, 0.5)), dice(1, 2.2))
    return 0.5 + (values - 0.5) * dice(0.1, 0.9) + dice(0.1, 0.4) * _clouds(dice, 8), 1, joints


def _chequer(dice: Dice) -> Channels:
    if dice.chance(0.5):
        return ((_U * 4).astype(int) + (_V * 4).astype(int)) % 2, 1 + 0.05 * _noise(dice, 32), 0
    inset = abs(_U * 4 % 1 - 0.5) + abs(_V * 4 % 1 - 0.5) > dice(0.7, 0.85)
    return inset, 1 - 0.3 * _blocks(dice, 4, 4, 0, 1)[1], 0


def _bricks(dice: Dice) -> Channels:
    values, joints = _blocks(dice, 4, 14, 0.5, dice(2, 3.5))
    return values, 1 + 0.2 * _clouds(dice, 16), joints


def _stones(dice: Dice) -> Channels:
    values, joints = _blocks(dice, dice.count(3, 5), dice.count(5, 10), dice(0.3, 0.6), 3)
    x, y = (TEXELS * axis + 7 * _noise(dice, 9) for axis in (_U, _V))
    bent = cv2.remap(np.dstack([values, joints]), x, y, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP)
    return bent[..., 0], 1 + 0.25 * _clouds(dice, 12), bent[..., 1]


def _marble(dice: Dice) -> Channels:
    return np.exp(-abs(_clouds(dice, 3, 6)) * dice(3, 9)), 1 + 0.06 * _clouds(dice, 6), 0


def _pile(dice: Dice) -> Channels:
    speckle = dice(0.05, 0.22) * _noise(dice, TEXELS) + dice(0.02, 0.1) * _noise(dice, 64)
    return 0.5 + 0.3 * _clouds(dice, 4), 1 + speckle, 0


def _creases(dice: Dice) -> Array:
    return (
        0.9
        + 0.2 * np.sqrt(abs(_noise(dice, 6, 2) + 0.3 * _noise(dice, 5, 9)))
        + 0.1 * _noise(dice, 9, 4)
    )


def _cloth(dice: Dice) -> Channels:
    return 0.5 + 0.3 * _clouds(dice, 4), _creases(dice) + 0.05 * _noise(dice, 128), 0


def _stripes(dice: Dice) -> Channels:
    count = dice.pick((4, 6, 8, 12))
    first, second = _U * count % 1 < dice(0.2, 0.6), (_U * count + 0.3) % 1 < dice(0, 0.2)
    if dice.chance(0.35):
        return first * 0.5 + first.T * 0.5, 1, second * 0.5 + second.T * 0.5
    return first, 1, second


def _motif(dice: Dice, repeats: int, cells: int) -> Array:
    """Noise mirrored into an ornament, and repeated."""
    x, y = (abs(axis * repeats % 1 - 0.5) * TEXELS for axis in (_U, _V))
    return cv2.remap(_clouds(dice, cells, 2), x, y, cv2.INTER_LINEAR)


def _pattern(dice: Dice) -> Channels:
    if dice.chance(0.45):
        return (
            _step(_clouds(dice, 20, 3) - 0.25, 3),
            _creases(dice),
            _step(_clouds(dice, 16, 3) - 0.55, 4),
        )
    repeats = dice.pick((2, 4, 4, 8))
    return (
        _step(_motif(dice, repeats, 8) - 0.1),
        _creases(dice),
        _step(_motif(dice, repeats, 8) - 0.5),
    )


def _wallpaper(dice: Dice) -> Channels:
    repeats = dice.pick((2, 4, 4, 8))
    return _step(_motif(dice, repeats, 12) - 0.2, 4), 1, _step(_motif(dice, repeats, 10) - 0.7)


def _folds(dice: Dice) -> Channels:
    phase = _U * dice.count(9, 16) + 0.6 * _noise(dice, 8, 1) + 0.2 * _noise(dice, 10, 2)
    shade = 1.25 - dice(0.45, 0.8) * (1 - abs(np.sin(np.pi * phase))) + 0.2 * _noise(dice, 24, 1)
    return dice.pick((_cloth, _pattern, _stripes, _pattern))(dice)[0], shade * 0.9, 0


def _slats(dice: Dice) -> Channels:
    return 0.5 + 0.3 * _noise(dice, 3, 16), 1.1 - dice(0.4, 0.8) * (_V * 16 % 1) ** 3, 0


def _from_edge() -> Array:
    return 0.5 - np.maximum(abs(_U - 0.5), abs(_V - 0.5))


def _rug(dice: Dice) -> Channels:
    edge, border = _from_edge(), dice(0.05, 0.16)
    field = _step(_motif(dice, dice.pick((1, 1, 3)), dice.count(16, 40)) - 0.2)
    lines = (abs(edge - border) < 0.008) | (abs(edge - 0.025) < 0.008)
    accent = np.maximum(lines, _step(_motif(dice, 2, 30) - dice(0.3, 0.9)))
    return np.where(edge < border, 1 - field * 0.6, field), 1 + 0.1 * _noise(dice, 128), accent


def _art(dice: Dice) -> Channels:
    first = _step(_clouds(dice, 3, 5) + (_V - 0.5) * dice(0, 4), dice(1, 5))
    return first, 1 + 0.4 * _clouds(dice, 5, 5), _step(_clouds(dice, 4, 4) - 0.35, dice(2, 8))


def _poster(dice: Dice) -> Channels:
    """Hard-edged shapes and scribbles."""
    image = np.full((TEXELS, TEXELS, 3), (0, 128, 0), np.uint8)
    for _ in range(dice.count(15, 60)):
        ink = dice.pick((0, 255)), dice.count(40, 170), dice.pick((0, 0, 255))
        middle, reach = _random(dice, 2) * TEXELS, dice.scale(15, 110)
        corners = (middle + (_random(dice, dice.count(3, 5), 2) - 0.5) * reach).astype(np.int32)
        if dice.chance(0.55):
            cv2.fillPoly(image, [corners], ink, cv2.LINE_AA)
        elif dice.chance(0.5):
            cv2.circle(image, corners[0].tolist(), int(reach / 4), ink, -1, cv2.LINE_AA)
        else:
            cv2.polylines(image, [corners], False, ink, 2, cv2.LINE_AA)
    return image[..., 0] / 255, image[..., 1] / 128, image[..., 2] / 255


def _panel(dice: Dice, across: int, down: int) -> Channels:
    u, v = abs(_U * across % 1 - 0.5), abs(_V * down % 1 - 0.5)
    inside = np.minimum((0.5 - u) / across - dice(0.08, 0.12), ((0.5 - v) / down - 0.05) * 2)
    groove = np.exp(-((inside / 0.016) ** 2)) * dice(0.25, 0.5)
    return (
        _wood(dice)[0],
        (1 - groove - 0.05 * (inside > 0)) * (0.4 + 0.6 * (_from_edge() > 0.006)),
        0,
    )


def _books(dice: Dice) -> Channels:
    book = np.cumsum(_random(dice, TEXELS) < 0.22)
    second, shade, third, tall = _random(dice, 4, TEXELS)[:, book][:, None]
    shade = (0.3 + 1.4 * shade) * (1 + 0.5 * (abs(_V - 0.3 - 0.3 * third) < 0.04))
    return (second > 0.6) + 0 * _V, np.where(0.35 * tall < _V, shade, 0.08), (third > 0.7) + 0 * _V


def _facade(dice: Dice) -> Channels:
    pane = (abs(_U * 4 % 1 - 0.5) < dice(0.15, 0.45)) & (abs(_V * 4 % 1 - 0.5) < dice(0.2, 0.35))
    lit = _blocks(dice, 4, 4, 0, 0)[0]
    return 0.5 + 0.3 * _clouds(dice, 4), 1 + pane * (lit - 0.5), pane


_RECIPES: dict[str, tuple[int, Callable[[Dice], Channels]]] = {
    "wear": (1, _wear),  # First, where the surfaces look for it.
    "plaster": (3, _plaster),
    "stipple": (2, _stipple),
    "boards": (8, _boards),
    "poster": (10, _poster),
    "wood": (3, _wood),
    "planks": (8, _planks),
    "parquet": (4, _parquet),
    "tiles": (8, _tiles),
    "chequer": (4, _chequer),
    "bricks": (2, _bricks),
    "stones": (4, _stones),
    "marble": (2, _marble),
    "pile": (4, _pile),
    "cloth": (3, _cloth),
    "stripes": (8, _stripes),
    "pattern": (16, _pattern),
    "wallpaper": (10, _wallpaper),
    "folds": (8, _folds),
    "slats": (2, _slats),
    "rug": (10, _rug),
    "art": (12, _art),
    "door": (6, lambda dice: _panel(dice, dice.count(1, 2), dice.count(2, 3))),
    "panel": (3, lambda dice: _panel(dice, 1, 1)),
    "books": (4, _books),
    "facade": (4, _facade),
    "turf": (
        3,
        lambda dice: (_step(_clouds(dice, 3, 6, 0.7), 0.7), 1 + 0.25 * _noise(dice, TEXELS), 0),
    ),
    "leaves": (2, lambda dice: (_step(_clouds(dice, 8), 1), 1 + 0.6 * _clouds(dice, 32, 3), 0)),
    "clouds": (4, lambda dice: (_step(_clouds(dice, 4, 6) + dice.spread(0.6), 1.2), 1, 0)),
}


@dataclass(frozen=True)
class TextureBank:
    texels: Array
    """A row per texture: its levels of detail end to end, the channels packed 20 bits apart."""
    families: dict[str, range]


def _packed(channels: Channels) -> Array:
    image = np.empty((TEXELS, TEXELS, 3), np.float32)
    image[..., 0], image[..., 1], image[..., 2] = channels
    image[..., 1] /= 2
    level: Array = (np.clip(image, 0, 1) * 255 + 0.5).astype(np.uint8)
    levels = []
    for _ in range(LEVELS):
        levels.append(level.reshape(-1, 3))
        level = cv2.resize(level, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    second, shade, third = np.concatenate(levels).T.astype(np.int64)
    return second | shade << 20 | third << 40


@cache
def texture_bank() -> TextureBank:
    rows: list[Array] = []
    families = {}
    for name, (count, recipe) in _RECIPES.items():
        families[name] = range(len(rows), len(rows) + count)
        rows += [_packed(recipe(Dice(f"{name} {variant}"))) for variant in range(count)]
    return TextureBank(np.stack(rows), families)
