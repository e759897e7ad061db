"""The latitudes that a picture's rows really have, from the way its lines run.

A level line's slope in a panorama follows from its latitude and the direction of its wall. So a
room's lines meet in three square directions only if each row is given its true latitude.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.panorama.lines import Lines
from panoplan.panorama.vanishing import REACH, Axes, agreement, tolerances

_UPRIGHT_LINES, _SLOPING_LINES = 50, 180
"""Lines that run down the picture stay as they are under any warp, and only hold the axes."""
_UPRIGHT = 0.06
_SLACKS = (6, 4, 2.5, 1.5, 1, 1)
_SCALES = (0.5, 1.3)
_HIGHEST = 1.55
_NUDGE = 1e-3
_PAST_POLE = np.radians(93)
# Shares of the sloping lines' support.
_SCALE_PRICE = 0.02
"""Most pictures have square pixels."""
_PAST_POLE_PRICE = 0.1

# Where each search starts: scale, shift, then whether it is a cylinder and which of the two are
# free. A cylinder's scale can't be found, since any scale leaves its lines straight.
_STARTS = np.array(
    [
        (1.0, 0.0, False, False, False),
        (1.0, 0.17, False, False, True),
        (1.0, -0.17, False, False, True),
        (0.85, 0.0, False, True, True),
        (0.8, 0.22, False, True, True),
        (0.8, -0.22, False, True, True),
        (0.65, 0.0, False, True, True),
        (1.0, 0.0, True, False, True),
    ]
)


@dataclass(frozen=True)
class Warp:
    """A row shown at latitude y is at `scale` × y + `shift`. On a cylinder, that is its tangent."""

    scale: float
    shift: float
    cylinder: bool
    evidence: float
    """How much better the lines fit than as shown, in standard errors."""
    share: float
    """Of the sloping lines, that then run along the axes."""
    passes_a_pole: bool
    """Whether it puts some of the picture where only padding could be."""

    def latitude(self, shown: Array) -> Array:
        mapped = self.scale * shown + self.shift
        return np.arctan(mapped) if self.cylinder else mapped


def find_warp(lines: Lines, axes: Axes, edges: Array) -> Warp:
    """The warp under which most lines run along square axes, which start from `axes`.

    `edges` are the latitudes at which the picture's top and bottom are shown.
    """
    sloping = np.abs(lines.normals[:, 2]) > _UPRIGHT
    chosen = np.where(
        sloping, sloping.cumsum() <= _SLOPING_LINES, (~sloping).cumsum() <= _UPRIGHT_LINES
    )
    lines, sloping = lines[chosen], sloping[chosen]
    shown, tolerance = _ShownLines.of(lines), tolerances(lines)
    warps, cylinder, free = _STARTS[:, :2].copy(), _STARTS[:, 2:3] > 0, _STARTS[:, 3:, None]
    directions = np.tile(axes.directions, (len(warps), 1, 1))
    for slack in _SLACKS:
        miss, slopes = shown.misses(directions, warps, cylinder)
        slopes[:, 3:] *= free
        weighted = slopes * (agreement(miss, slack * tolerance) * (REACH / tolerance) ** 2)[:, None]
        curvature = weighted @ slopes.swapaxes(1, 2) + 100 * np.eye(5)
        steps = -np.linalg.solve(curvature, weighted @ miss[..., None])[..., 0]
        directions = directions @ np.array([cv2.Rodrigues(step[:3])[0].T for step in steps])
        warps += steps[:, 3:]
        warps[:, 0] = warps[:, 0].clip(*_SCALES)
    agreed = agreement(shown.misses(directions, warps, cylinder)[0], tolerance)
    reach = np.abs(warps[:, :1] * edges + warps[:, 1:]).max(axis=1)
    past_pole = (reach > _PAST_POLE) & ~cylinder[:, 0]
    prices = _SCALE_PRICE * free[:, 0, 0] + _PAST_POLE_PRICE * past_pole
    support = agreed[:, sloping] @ lines.lengths[sloping]
    best = int((agreed @ lines.lengths - prices * support).argmax())
    share = float(support[best] / (lines.lengths[sloping].sum() + 0.5))
    gains = (agreed[best] - agreed[0]) * np.sqrt(lines.lengths)
    evidence = gains.sum() / np.sqrt(gains @ gains + 0.01)
    scale, shift = warps[best].tolist()
    return Warp(
        scale, shift, bool(cylinder[best, 0]), float(evidence), share, bool(past_pole[best])
    )


@dataclass(frozen=True, eq=False)
class _ShownLines:
    """Each line as a place and a heading in the picture."""

    latitude: Array
    outward: Array
    """(3, n) level unit vectors at each line's longitude."""
    eastward: Array
    run: Array
    """The cosine and the sine of the line's angle with the rows."""
    rise: Array

    @classmethod
    def of(cls, lines: Lines) -> "_ShownLines":
        latitude = np.arcsin(lines.middles[:, 2])
        outward = lines.middles * [1, 1, 0] / np.cos(latitude)[:, None]
        eastward = outward[:, [1, 0, 2]] * [1, -1, 0]
        tangents = np.cross(lines.normals, lines.middles)
        run, rise = (tangents * eastward).sum(axis=1), tangents[:, 2] / np.cos(latitude)
        return cls(
            *(part.astype(np.float32) for part in (latitude, outward.T, eastward.T, run, rise))
        )

    def misses(self, directions: Array, warps: Array, cylinder: Array) -> tuple[Array, Array]:
        """For k sets of axes and warps, the sine (k, n) by which each line misses its nearest axis,
        and its slopes (k, 5, n) against a turn of the axes, the scale and the shift.

        Angles are taken in the picture, so that no warp gains by flattening the lines.
        """
        directions, warps = directions.astype(np.float32), warps.astype(np.float32)
        parts = directions @ self.eastward, directions @ self.outward, directions[..., 2:]
        east, out, up = (part.swapaxes(0, 1) for part in parts)
        each_miss = self._miss(east, out, up, warps, cylinder)
        nearest = np.abs(each_miss).argmin(axis=0)
        x, y, z = np.moveaxis(directions[np.arange(len(warps))[:, None], nearest], -1, 0)
        # The nearest axis as it is, then nudged about X, Y and Z.
        still = np.zeros_like(x)
        x, y, z = (
            axis + _NUDGE * np.array([still, *turns])
            for axis, turns in ((x, (still, z, -y)), (y, (-z, still, x)), (z, (y, -x, still)))
        )
        east = x * self.eastward[0] + y * self.eastward[1]
        out = x * self.outward[0] + y * self.outward[1]
        miss, *turned = self._miss(east, out, z, warps, cylinder)
        nudged = warps + _NUDGE * np.eye(2, dtype=np.float32)[:, None]
        warped = self._miss(east[0], out[0], z[0], nudged, cylinder)
        return miss, (np.array([*turned, *warped]) - miss).swapaxes(0, 1) / _NUDGE

    def _miss(self, east: Array, out: Array, up: Array, warps: Array, cylinder: Array) -> Array:
        scale, shift = warps[..., :1], warps[..., 1:]
        mapped = scale * self.latitude + shift
        true = np.where(cylinder, np.arctan(mapped), mapped).clip(-_HIGHEST, _HIGHEST)
        cos, sin = np.cos(true), np.sin(true)
        run = east * (np.cos(self.latitude) / cos)
        rise = (up * cos - out * sin) / (scale * np.where(cylinder, cos**2, 1))
        return (run * self.rise - rise * self.run) / np.sqrt(run**2 + rise**2 + 1e-4)
