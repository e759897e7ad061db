"""How far away a wall stands, once it is known which columns see it and which way it faces."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.geometry.frame import Array, plan_longitude, plan_points
from panoplan.geometry.polygon import dominant_direction
from panoplan.walls.costs import LOG_DISTANCES, STEP, DistanceCosts, read_off
from panoplan.walls.evidence import Evidence
from panoplan.walls.viterbi import REFERENCE_COLUMNS, Run

FINE = STEP / 3
NEARBY = np.arange(-30, 31) * FINE
PLACING = np.arange(-8, 9, 2) * FINE
RATIO_REACH = 30
"""In steps of `FINE`."""
TEMPERATURE = 8.0
"""Neighbouring columns err together, so summed costs overstate how sure they are."""
SCENE_RATIO_SPREAD = 0.08
EDGE_ON = 0.03
"""The least cosine between a ray and its wall's normal."""


def obliqueness(longitudes: Array, normal: float | Array) -> Array:
    """Log distance along each ray to a wall, less the wall's own log distance."""
    return -np.log(np.maximum(np.cos(longitudes - normal), EDGE_ON))


def estimate_direction(evidence: Evidence, costs: Array) -> float:
    points = plan_points(evidence.longitudes, np.exp(LOG_DISTANCES[costs.argmin(axis=1)]))
    chords = np.roll(points, -max(len(points) // 20, 1), axis=0) - points
    return dominant_direction(plan_longitude(chords), np.ones(len(points)))


class Placer:
    """Finds where along the distance grid a run's wall stands."""

    def __init__(self, longitudes: Array, costs: Array) -> None:
        self.longitudes, self.costs = longitudes, costs
        padded = np.pad(costs, ((0, 0), (0, round(-np.log(EDGE_ON) / STEP) + 1)), mode="edge")
        self.shifted = sliding_window_view(padded, costs.shape[1], axis=1)
        """(N, shifts, distances)."""

    def place(self, run: Run, turns: Array) -> tuple[Array, Array]:
        """The best cost and log distance with the wall turned by each of `turns`."""
        costs, longitudes = self.costs[run.columns], self.longitudes[run.columns]
        oblique = obliqueness(longitudes, run.normal)
        profile = self.shifted[run.columns, np.round(oblique / STEP).astype(int)].sum(axis=0)
        turned = obliqueness(longitudes[:, None], run.normal + turns)
        # Pivoting about the run's middle keeps the best distance near the centre of the search.
        centres = LOG_DISTANCES[profile.argmin()] + oblique.mean() - turned.mean(axis=0)
        trials = centres[:, None] + PLACING
        wanted = (turned[..., None] + trials).reshape(len(costs), -1)
        totals = read_off(costs, wanted).sum(axis=0).reshape(trials.shape)
        return totals.min(axis=1), trials[np.arange(len(turns)), totals.argmin(axis=1)]

    def log_distance(self, run: Run) -> float:
        return float(self.place(run, np.zeros(1))[1][0])


def settle(
    runs: list[Run],
    placer: Placer,
    costs: DistanceCosts,
    log_ratio: float,
    evidence: Evidence,
) -> tuple[list[float], float]:
    """The expected log distance of each wall, and of the one ceiling that they share."""
    changes = np.arange(-RATIO_REACH, RATIO_REACH + 1)
    reach = len(NEARBY) // 2 + RATIO_REACH
    wide = np.arange(-reach, reach + 1) * FINE
    pairing = np.arange(len(NEARBY)) - changes[:, None] + RATIO_REACH
    temperature = TEMPERATURE * len(placer.longitudes) / REFERENCE_COLUMNS
    centres, tables = [], []
    for run in runs:
        centres.append(placer.log_distance(run))
        line = centres[-1] + obliqueness(placer.longitudes[run.columns], run.normal)[:, None]
        floor = read_off(costs.floor[run.columns], line + NEARBY).sum(axis=0)
        ceiling = read_off(costs.ceiling[run.columns], line - log_ratio + wide).sum(axis=0)
        table = (floor + ceiling[pairing]) / temperature
        tables.append(np.exp(table.min() - table) + 1e-300)
    chances = np.array(tables)  # (walls, ratio changes, distance changes)
    marginals = chances.sum(axis=2)
    belief = np.log(marginals).sum(axis=0)
    ratios = log_ratio + changes * FINE
    if evidence.ratio is not None and 0 < evidence.ratio < np.inf:
        belief -= 0.5 * ((ratios - np.log(evidence.ratio)) / SCENE_RATIO_SPREAD) ** 2
    weights = np.exp(belief - belief.max())
    weights /= weights.sum()
    moves = (chances @ NEARBY / marginals) @ weights
    return (np.array(centres) + moves).tolist(), float(ratios @ weights)
