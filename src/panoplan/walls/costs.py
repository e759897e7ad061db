"""What it costs, column by column, to put a wall at each distance.

Distances are in camera heights, on a logarithmic grid. Turning a wall, or raising the ceiling,
is then a shift along that grid.
"""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array, latitude_at
from panoplan.walls.boundaries import ceiling_distances, floor_distances
from panoplan.walls.evidence import Evidence

STEP = 0.015
LOG_DISTANCES = np.arange(np.log(0.1), np.log(25.0), STEP)
LOG_RATIOS = np.arange(-130, 100) * STEP
OUTLIER = 0.002
"""Added to every row's probability, which bounds what one wrong column can cost."""
LINE_SPREAD = np.radians(1.0)
"""The doubt given to a network that names one row and no distribution."""


def _on_grid(probabilities: Array, latitudes: Array, power: float) -> Array:
    """(N, distances) from (R, N), for a plane one camera height from the camera."""
    wanted = latitude_at(np.exp(LOG_DISTANCES), 1.0)
    position = np.interp(wanted, latitudes, np.arange(len(latitudes)))
    lower = np.minimum(position.astype(int), len(latitudes) - 2)
    share = (position - lower).astype(np.float32)
    chances = np.nan_to_num(probabilities.T.astype(np.float32)).clip(0, 1) ** power
    logs = np.log(chances / (chances.sum(axis=1, keepdims=True) + 1e-9) + 1e-6)
    return np.exp(logs[:, lower] * (1 - share) + logs[:, lower + 1] * share)


def _round_line(distances: Array) -> Array:
    offset = latitude_at(np.exp(LOG_DISTANCES), 1.0) - latitude_at(distances[:, None], 1.0)
    return (0.3 * np.exp(-np.abs(offset) / LINE_SPREAD)).astype(np.float32)


def read_off(costs: Array, log_distances: Array) -> Array:
    """Interpolates costs (N, distances) at log distances (N, K)."""
    position = np.clip((log_distances - LOG_DISTANCES[0]) / STEP, 0, len(LOG_DISTANCES) - 1.001)
    lower = position.astype(int)
    share = position - lower
    rows = np.arange(len(costs))[:, None]
    return costs[rows, lower] * (1 - share) + costs[rows, lower + 1] * share


@dataclass(frozen=True, eq=False)
class DistanceCosts:
    floor: Array
    """(N, distances)."""
    ceiling: Array
    """The same, were the ceiling one camera height up."""

    @classmethod
    def of(cls, evidence: Evidence, power: float = 1.0) -> "DistanceCosts":
        """A `power` over 1 sharpens the rows' distributions, and one under 1 softens them."""
        lines = floor_distances(evidence), ceiling_distances(evidence, 1.0)
        if rows := evidence.rows:
            chances = [_on_grid(each, rows.latitudes, power) for each in (rows.floor, rows.ceiling)]
        else:
            chances = [_round_line(line) for line in lines]
        return cls(*(-np.log(each + np.float32(OUTLIER)) for each in chances))

    def together(self, log_ratio: float) -> Array:
        """(N, distances) for both lines, with the ceiling exp(`log_ratio`) above the camera."""
        shifted = np.arange(len(LOG_DISTANCES)) - round(log_ratio / STEP)
        return self.floor + self.ceiling.take(shifted, axis=1, mode="clip")

    def likeliest_log_ratio(self) -> float:
        """The shift under which the two lines agree best, whatever the walls."""
        size = 512  # A quick length, with room for the longest shift.
        spectra = []
        for costs in (self.floor[::2], self.ceiling[::2]):
            chances = np.maximum(np.exp(-costs) - OUTLIER, 0) * _ROW_WIDTHS
            chances /= chances.sum(axis=1, keepdims=True) + 1e-9
            spectra.append(np.fft.rfft(chances, size))
        agreement = np.fft.irfft(spectra[0] * spectra[1].conj(), size)
        agreement = agreement[:, np.round(LOG_RATIOS / STEP).astype(int)]
        return float(LOG_RATIOS[np.log(agreement.clip(0) + OUTLIER).sum(axis=0).argmax()])


_ROW_WIDTHS = (1 / np.cosh(LOG_DISTANCES)).astype(np.float32)
