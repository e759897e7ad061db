"""The frozen DINOv2 backbones. The small one is in the package, and the base one is fetched."""

from pathlib import Path
from typing import Literal

import numpy as np

from panoplan.errors import ModelError, missing_extra_message
from panoplan.geometry.frame import Array
from panoplan.inference.models import WEIGHTS
from panoplan.inference.sessions import open_session

BackboneSize = Literal["small", "base"]

PATCH = 14
WIDTH = 384
WIDTHS: dict[BackboneSize, int] = {"small": WIDTH, "base": 768}
STAGES = {"dinov2-{size}-1-9.onnx": (3, 5, 7, 9), "dinov2-{size}-10-12.onnx": (12,)}
"""Each file, and the blocks whose output it gives."""


def _folder_of(size: BackboneSize) -> Path:
    if size == "small":
        return WEIGHTS
    try:
        from panoplan.inference.backbone_hub import fetched_backbone
    except ModuleNotFoundError as cause:
        raise ModelError("missing_extra", missing_extra_message("large", cause.name)) from cause
    return fetched_backbone(size)


class Backbone:
    """Runs as many blocks as the last of `taps` needs.

    Attention's cost grows with the square of the patches, so a panorama is quicker in `tiles`,
    side by side. The head joins them again.
    """

    def __init__(
        self,
        taps: tuple[int, ...],
        threads: int,
        folder: Path | None = None,
        tiles: int = 1,
        size: BackboneSize = "small",
    ) -> None:
        self._taps = taps
        self._tiles = tiles
        folder = folder or _folder_of(size)
        self._stages = [
            (open_session(folder / filename.format(size=size), threads), given)
            for filename, given in STAGES.items()
            if given[0] <= max(taps)
        ]

    def features(self, image: Array) -> Array:
        """(rows, columns, taps × width) for a uint8 RGB image made of whole patches."""
        return np.hstack([self._tile(tile) for tile in np.hsplit(image, self._tiles)])

    def _tile(self, image: Array) -> Array:
        tokens = np.ascontiguousarray(image[None])
        found: dict[int, Array] = {}
        for session, given in self._stages:
            *outputs, tokens = session.run(None, {"input": tokens})
            found.update(zip(given, outputs, strict=True))
        patches = np.concatenate([found[tap][0, 1:] for tap in self._taps], axis=-1)
        return patches.reshape(image.shape[0] // PATCH, image.shape[1] // PATCH, -1)
