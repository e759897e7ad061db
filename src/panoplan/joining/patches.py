"""The backbone's patches, shortened so that two photos' can all be compared in milliseconds."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from panoplan.geometry.frame import Array, longitude_to_x, yaw_rotation
from panoplan.inference.backbone import PATCH, Backbone
from panoplan.inference.predictor import Analysis
from panoplan.panorama.view import sample_view, view_latitudes

BLOCKS = (5, 9, 12)
COLUMNS = 48
_VIEW_ROWS = 22
_KEPT_ROWS = slice(1, -1)
"""The poles show the tripod, or a blur over it."""
LATITUDES = view_latitudes(_VIEW_ROWS)[_KEPT_ROWS]
ROWS = len(LATITUDES)
LENGTH = 192
_DARKEST = 20


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


def rows_at(latitudes: Array) -> Array:
    """Fractional rows, which stop at the first and the last."""
    return np.interp(-latitudes, -LATITUDES, np.arange(ROWS))


def patches_at(patches: Array, longitudes: Array, latitudes: Array) -> Array:
    """Bilinear samples (N, length) of `patches` (ROWS, COLUMNS, length)."""
    x, y = longitude_to_x(longitudes, COLUMNS), rows_at(latitudes)
    left, top = np.floor(x).astype(int), y.astype(int).clip(max=ROWS - 2)
    across, down = (x - left)[:, None], (y - top)[:, None]
    upper, lower = (
        patches[row, left % COLUMNS] * (1 - across) + patches[row, (left + 1) % COLUMNS] * across
        for row in (top, top + 1)
    )
    return upper * (1 - down) + lower * down


@lru_cache(maxsize=1)
def _own_backbone() -> Backbone:
    return Backbone(BLOCKS, threads=1)


def full_patches(analysis: Analysis) -> Array:
    """(ROWS, COLUMNS, blocks × 384), from the layout's pass if that ran the backbone."""
    if set(BLOCKS) <= set(analysis.patches):
        blocks = [analysis.patches[block].astype(np.float32) for block in BLOCKS]
    else:
        rotation = yaw_rotation(-analysis.yaw) @ analysis.frame.levelling
        view = sample_view(analysis.photo.pixels, rotation, COLUMNS * PATCH, _VIEW_ROWS * PATCH)
        blocks = np.split(_own_backbone().features(view), len(BLOCKS), axis=-1)
    grid = np.concatenate([unit(block) for block in blocks], axis=-1)
    if grid.shape[:2] != (_VIEW_ROWS, COLUMNS):
        # OpenCV resizes only so many channels at once.
        groups = np.split(grid, grid.shape[-1] // 4, axis=-1)
        grid = np.dstack([cv2.resize(group, (COLUMNS, _VIEW_ROWS)) for group in groups])
    return grid[_KEPT_ROWS]


def patch_tints(pixels: Array, rotation: Array) -> Array:
    """(ROWS, COLUMNS, 2) log red and log blue over green. The backbone is nearly blind to paint."""
    view = sample_view(pixels, rotation, COLUMNS * PATCH, _VIEW_ROWS * PATCH)
    means = cv2.resize(view, (COLUMNS, _VIEW_ROWS), interpolation=cv2.INTER_AREA)[_KEPT_ROWS]
    logs = np.log(means.astype(np.float32) + _DARKEST)
    return logs[..., ::2] - logs[..., 1:2]


@dataclass(frozen=True, eq=False)
class PatchBasis:
    """The whitened principal components of patches, once each row's mean is taken off."""

    row_means: Array
    components: Array

    @classmethod
    def fit(cls, grids: Array) -> "PatchBasis":
        """From the `full_patches` of many photos."""
        row_means = grids.mean(axis=(0, 2))[:, None]
        centred = (grids - row_means).reshape(-1, grids.shape[-1])
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        scaled = axes[:, -LENGTH:] / np.sqrt(variances[-LENGTH:])
        return cls(row_means.astype(np.float16), scaled[:, ::-1].astype(np.float16))

    def shorten(self, grid: Array) -> Array:
        """Unit vectors (ROWS, COLUMNS, LENGTH), the most telling components first."""
        return unit((grid - self.row_means) @ self.components.astype(np.float32))
