"""Telling a cube map: six square faces, in any arrangement, whose edges join up."""

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.panorama.decoding import shrink

_GRIDS = ((3, 4), (4, 3), (2, 3), (3, 2), (1, 6), (6, 1))
"""Rows and columns of faces: crosses, blocks and strips."""
_SIDE = 128
_SHAPE_TOLERANCE = 0.02
_PLAIN = 2.0
"""Grey levels of standard deviation, below which an edge would match any other plain one."""
_EMPTY = 0.1
_CLOSE = 0.3
_FEWEST_JOINS = 3


def is_cube_map(pixels: Array) -> bool:
    """Whether square tiles form a cross, or continue each other though they lie apart."""
    height, width = pixels.shape[:2]
    for rows, columns in _GRIDS:
        if abs(width * rows / (height * columns) - 1) < _SHAPE_TOLERANCE:
            picture = shrink(pixels, columns * _SIDE, rows * _SIDE).astype(np.float32)
            tiles = picture.reshape(rows, _SIDE, columns, _SIDE, 3).swapaxes(1, 2)
            if _is_cross(tiles) or _distant_joins(tiles) >= _FEWEST_JOINS:
                return True
    return False


def _is_cross(tiles: Array) -> bool:
    """A bare room's edges are too plain to match, but the six unused tiles are still empty."""
    empty = tiles[:, :, 8:-8, 8:-8].std(axis=(2, 3)).max(axis=-1) < _EMPTY
    return bool(empty.size == 12 and empty.sum() == 6)


def _distant_joins(tiles: Array) -> int:
    rows, columns = tiles.shape[:2]
    # One pixel in, as shrinking mixes a tile's outermost pixels with its neighbours'.
    edges = np.stack([tiles[:, :, 1], tiles[:, :, -2], tiles[..., 1, :], tiles[..., -2, :]], axis=2)
    edges = edges.reshape(-1, _SIDE // 4, 4, 3).mean(axis=2)
    # Each edge's middle in the picture, in tiles. The far sides of a full turn are neighbours too.
    offsets = np.array([(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)])
    places = (np.indices((rows, columns)).reshape(2, -1).T[:, None] + offsets).reshape(-1, 2)
    places[:, 1] %= columns
    owners = np.arange(len(edges)) // 4

    variation = edges.std(axis=1).mean(axis=1)
    gaps = np.minimum(
        np.abs(edges[:, None] - edges).mean(axis=(2, 3)),
        np.abs(edges[:, None] - edges[:, ::-1]).mean(axis=(2, 3)),
    )
    least = np.minimum.outer(variation, variation)
    apart = (places[:, None] != places).any(axis=2) & (owners[:, None] != owners)
    joins = apart & (least > _PLAIN) & (gaps < _CLOSE * least)
    # A cube's edge meets one other, while stripes across a picture match all along it.
    single = joins.sum(axis=1) == 1
    return int(joins[single][:, single].sum()) // 2
