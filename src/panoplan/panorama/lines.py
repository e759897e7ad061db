"""The straight lines of a scene, found directly in the equirectangular image.

A straight line is an arc of a great circle. Edge pixels are chained while they face the same way,
lifted onto the sphere, and cut in two until each piece fits a plane through the camera.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from panoplan.geometry.frame import Array, angles_to_direction, x_to_longitude, y_to_latitude

WORKING_WIDTH = 1024
_MAX_LATITUDE = np.radians(78)
"""Nearer the poles, pixels are too stretched to show a direction."""
_BLUR = 0.8
_EDGE_STEPS = (0.6, 1.2)
"""Canny's thresholds in grey levels per pixel: low, as white walls meet in faint edges."""
_USUAL_CONTRAST = 30
"""Grey levels of standard deviation. Darker and paler photos get lower thresholds."""
_GRADIENT_SCALE = 64
"""Gradients are held as whole numbers, in 64ths of a grey level per pixel."""
_MIN_PIXELS = 10
_MAX_SCATTER = 0.3
"""Pixels, root mean square, by which a straight piece may miss its great circle."""
_HALVINGS = 3


@dataclass(frozen=True, eq=False)
class Lines:
    """Arcs of great circles, longest first."""

    normals: Array
    """(n, 3): each is square to every direction in which its line may run."""
    middles: Array
    """(n, 3) unit vectors."""
    lengths: Array
    """(n,) radians."""

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: Array | slice) -> "Lines":
        return Lines(self.normals[index], self.middles[index], self.lengths[index])


def find_lines(pixels: Array) -> Lines:
    """The lines in a whole sphere of RGB pixels."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if grey.shape[1] > WORKING_WIDTH:
        grey = cv2.resize(grey, (WORKING_WIDTH, WORKING_WIDTH // 2), interpolation=cv2.INTER_AREA)
    points, chains = _edge_chains(grey)
    return _straight_pieces(points, chains, pixel=2 * np.pi / grey.shape[1])


def _edge_chains(grey: Array) -> tuple[Array, Array]:
    """Directions (3, n) of edge points, to a fraction of a pixel, and the chain of each."""
    height, width = grey.shape
    skipped = int(height * (0.5 - _MAX_LATITUDE / np.pi))
    smooth = cv2.GaussianBlur(grey[skipped : height - skipped].astype(np.float32), (5, 5), _BLUR)
    gx = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, scale=_GRADIENT_SCALE / 8)
    gy = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, scale=_GRADIENT_SCALE / 8)
    contrast = np.clip(grey[::8, ::8].std() / _USUAL_CONTRAST, 0.4, 1)
    low, high = (step * contrast * _GRADIENT_SCALE for step in _EDGE_STEPS)
    edges = cv2.Canny(gx.astype(np.int16), gy.astype(np.int16), low, high, L2gradient=True)
    edges[:2] = edges[-2:] = edges[:, :2] = edges[:, -2:] = 0
    index = np.flatnonzero(edges.view(bool))
    gx, gy = gx.ravel(), gy.ravel()

    # Chains end where the edge turns into another octant, which also parts them at junctions.
    octant = np.rint(np.arctan2(gy[index], gx[index]) * (4 / np.pi)).astype(np.int8) % 8 + 1
    edges.ravel()[index] = octant
    joint = cv2.dilate(edges, np.ones((3, 3), np.uint8)).ravel()[index] != octant
    edges.ravel()[index[joint]] = 0
    index = index[~joint]
    chains = cv2.connectedComponents(edges, connectivity=8)[1].ravel()[index]
    long_enough = np.bincount(chains)[chains] >= _MIN_PIXELS
    index, chains = index[long_enough], chains[long_enough]

    # The edge lies at the top of a parabola through the gradient's strength across it.
    upright = np.abs(gx[index]) > np.abs(gy[index])
    step = np.where(upright, 1, width)
    before, here, after = (
        np.sqrt(gx[i] ** 2 + gy[i] ** 2) for i in (index - step, index, index + step)
    )
    shift = ((after - before) / np.maximum(2 * (2 * here - before - after), 1e-3)).clip(-1, 1)
    y, x = np.divmod(index, width)
    longitude = x_to_longitude(x + shift * upright, width).astype(np.float32)
    latitude = y_to_latitude(y + skipped + shift * ~upright, height).astype(np.float32)
    return np.ascontiguousarray(angles_to_direction(longitude, latitude).T, np.float64), chains


def _straight_pieces(points: Array, chains: Array, pixel: float) -> Lines:
    found = [(np.empty((0, 3)), np.empty((0, 3)), np.empty(0))]
    for _ in range(_HALVINGS + 1):
        counts = np.bincount(chains)
        kept = counts >= _MIN_PIXELS
        if not kept.any():
            break
        on_kept = kept[chains]
        points, chains = points[:, on_kept], (np.cumsum(kept) - 1)[chains[on_kept]]
        middles, tangents, spread, scatter = _fit_arcs(points, chains, counts[kept])
        straight = scatter < _MAX_SCATTER * pixel
        lengths = np.sqrt(12) * spread
        found.append((np.cross(middles, tangents)[straight], middles[straight], lengths[straight]))
        bent = ~straight[chains]
        points, chains = points[:, bent], chains[bent]
        chains = 2 * chains + (np.einsum("in,ni->n", points, tangents[chains]) > 0)
    lines = Lines(*(np.concatenate(part) for part in zip(*found, strict=True)))
    return lines[np.argsort(-lines.lengths)]


def _fit_arcs(points: Array, chains: Array, counts: Array) -> tuple[Array, Array, Array, Array]:
    """Each chain's middle and tangent, and its points' deviation along and across the tangent."""
    middles = np.stack([np.bincount(chains, axis) for axis in points], axis=1)
    middles = middles / np.linalg.norm(middles, axis=1, keepdims=True)
    east = np.cross(middles, [0.0, 0.0, 1.0])
    east = east / np.linalg.norm(east, axis=1, keepdims=True)
    north = np.cross(east, middles)
    u = points[0] * east[:, 0][chains] + points[1] * east[:, 1][chains]
    v = sum(axis * north[:, i][chains] for i, axis in enumerate(points))
    uu, uv, vv = (np.bincount(chains, product) / counts for product in (u * u, u * v, v * v))
    angle = np.arctan2(2 * uv, uu - vv)[:, None] / 2
    mean, swing = (uu + vv) / 2, np.hypot((uu - vv) / 2, uv)
    tangents = np.cos(angle) * east + np.sin(angle) * north
    return middles, tangents, np.sqrt(mean + swing), np.sqrt(np.maximum(mean - swing, 0))
