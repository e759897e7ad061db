"""The frozen DINOv2-S backbone that the built-in models share."""

from pathlib import Path

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.inference.models import WEIGHTS
from panoplan.inference.sessions import open_session

PATCH = 14
WIDTH = 384
STAGES = {"dinov2-small-1-9.onnx": (3, 5, 7, 9), "dinov2-small-10-12.onnx": (12,)}
"""Each file, and the blocks whose output it gives."""


class Backbone:
    """Runs as many blocks as the last of `taps` needs.

    Attention's cost grows with the square of the patches, so a panorama is quicker in `tiles`,
    side by side. The head joins them again.
    """

    def __init__(
        self, taps: tuple[int, ...], threads: int, folder: Path = WEIGHTS, tiles: int = 1
    ) -> None:
        self._taps = taps
        self._tiles = tiles
        self._stages = [
            (open_session(folder / filename, threads), given)
            for filename, given in STAGES.items()
            if given[0] <= max(taps)
        ]

    def features(self, image: Array) -> Array:
        """(rows, columns, taps × WIDTH) for a uint8 RGB image made of whole patches."""
        return np.hstack([self._tile(tile) for tile in np.hsplit(image, self._tiles)])

    def _tile(self, image: Array) -> Array:
        tokens = np.ascontiguousarray(image[None])
        found: dict[int, Array] = {}
        for session, given in self._stages:
            *outputs, tokens = session.run(None, {"input": tokens})
            found.update(zip(given, outputs, strict=True))
        patches = np.concatenate([found[tap][0, 1:] for tap in self._taps], axis=-1)
        return patches.reshape(image.shape[0] // PATCH, image.shape[1] // PATCH, -1)
