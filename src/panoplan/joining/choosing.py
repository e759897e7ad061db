"""Which pairs of photos are worth scoring, at a two-hundredth of the cost of scoring them."""

from collections.abc import Sequence

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.patches import COLUMNS, unit
from panoplan.joining.signature import Signature

_ROWS = slice(3, 17)
_TELLING_REGIONS = 12
_PHOTOS_AT_ONCE = 64


def _regions(photo: Signature) -> Array:
    """Unit vectors for squares of four patches."""
    patches = photo.patches[_ROWS].astype(np.float32)
    squares = patches.reshape(-1, 2, COLUMNS // 2, 2, patches.shape[-1]).sum(axis=(1, 3))
    return unit(squares.reshape(-1, patches.shape[-1]))


def resemblance(photos: Sequence[Signature]) -> Array:
    """(N, N): how much better some part of one photo is matched in another than in most.

    A few regions decide, since a doorway may be all that two neighbouring rooms share.
    """
    regions = np.array([_regions(photo) for photo in photos])
    count, size, length = regions.shape
    best = np.zeros((count, count, size), np.float16)
    for first in range(count):
        for start in range(first + 1, count, _PHOTOS_AT_ONCE):
            others = slice(start, start + _PHOTOS_AT_ONCE)
            cosines = (regions[others].reshape(-1, length) @ regions[first].T).reshape(
                -1, size, size
            )
            best[first, others], best[others, first] = cosines.max(axis=1), cosines.max(axis=2)
    scores = np.empty((count, count))
    for first, stored in enumerate(best):
        matched = stored.astype(np.float32)
        surprise = np.sort(matched - matched.sum(axis=0) / max(count - 1, 1), axis=1)
        scores[first] = surprise[:, -_TELLING_REGIONS:].mean(axis=1)
    return scores + scores.T
