"""Fits walls to the rows' distributions, so that a floor hidden by a bed defers to the ceiling."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.geometry.frame import Array, plan_longitude, plan_points, wrap_angle
from panoplan.geometry.polygon import dominant_direction
from panoplan.geometry.room import Room
from panoplan.walls.boundaries import room_from_plan
from panoplan.walls.costs import LOG_DISTANCES, STEP, DistanceCosts, read_off
from panoplan.walls.evidence import Evidence
from panoplan.walls.joining import WallLine, join_walls
from panoplan.walls.viterbi import REFERENCE_COLUMNS, Run, find_runs

FINE = STEP / 3
NEARBY = np.arange(-30, 31) * FINE
PLACING = np.arange(-8, 9, 2) * FINE
RATIO_REACH = 30
"""In steps of `FINE`."""
SLANT_SEARCH = np.radians(np.arange(-8.0, 8.1, 1.0))
DIRECTION_SEARCH = np.radians(np.arange(-3.0, 3.1, 0.5))
SQUARE_ENOUGH = np.radians(5.0)
SAME_WALL = 0.12
"""Parallel neighbours closer than this share of their distance are one wall."""
TEMPERATURE = 8.0
"""Neighbouring columns err together, so summed costs overstate how sure they are."""
SCENE_RATIO_SPREAD = 0.08
EDGE_ON = 0.03
"""The least cosine between a ray and its wall's normal."""


def _obliqueness(longitudes: Array, normal: float | Array) -> Array:
    """Log distance along each ray to a wall, less the wall's own log distance."""
    return -np.log(np.maximum(np.cos(longitudes - normal), EDGE_ON))


def _estimate_direction(evidence: Evidence, costs: Array) -> float:
    points = plan_points(evidence.longitudes, np.exp(LOG_DISTANCES[costs.argmin(axis=1)]))
    chords = np.roll(points, -max(len(points) // 20, 1), axis=0) - points
    return dominant_direction(plan_longitude(chords), np.ones(len(points)))


class _Placer:
    """Finds where along the distance grid a run's wall stands."""

    def __init__(self, longitudes: Array, costs: Array) -> None:
        self.longitudes, self.costs = longitudes, costs
        padded = np.pad(costs, ((0, 0), (0, round(-np.log(EDGE_ON) / STEP) + 1)), mode="edge")
        self.shifted = sliding_window_view(padded, costs.shape[1], axis=1)
        """(N, shifts, distances)."""

    def place(self, run: Run, turns: Array) -> tuple[Array, Array]:
        """The best cost and log distance with the wall turned by each of `turns`."""
        costs, longitudes = self.costs[run.columns], self.longitudes[run.columns]
        oblique = _obliqueness(longitudes, run.normal)
        profile = self.shifted[run.columns, np.round(oblique / STEP).astype(int)].sum(axis=0)
        turned = _obliqueness(longitudes[:, None], run.normal + turns)
        # Pivoting about the run's middle keeps the best distance near the centre of the search.
        centres = LOG_DISTANCES[profile.argmin()] + oblique.mean() - turned.mean(axis=0)
        trials = centres[:, None] + PLACING
        wanted = (turned[..., None] + trials).reshape(len(costs), -1)
        totals = read_off(costs, wanted).sum(axis=0).reshape(trials.shape)
        return totals.min(axis=1), trials[np.arange(len(turns)), totals.argmin(axis=1)]

    def log_distance(self, run: Run) -> float:
        return float(self.place(run, np.zeros(1))[1][0])


def _refine_slant(run: Run, placer: _Placer, direction: float) -> Run:
    if run.square:
        return run
    normal = run.normal + SLANT_SEARCH[placer.place(run, SLANT_SEARCH)[0].argmin()]
    skew = float(wrap_angle(normal - direction, np.pi / 2))
    if abs(skew) < SQUARE_ENOUGH:
        return Run(run.columns, normal - skew, square=True)
    return replace(run, normal=normal)


def _merge(runs: list[Run], placer: _Placer) -> list[Run]:
    """Makes one wall of neighbours on nearly the same line."""
    middles = [placer.log_distance(run) for run in runs]
    for index in range(len(runs) if len(runs) > 3 else 0):
        first, second = runs[index - 1], runs[index]
        seam = placer.longitudes[second.columns[:1]]
        gap = middles[index - 1] - middles[index]
        gap += float((_obliqueness(seam, first.normal) - _obliqueness(seam, second.normal))[0])
        if abs(wrap_angle(first.normal - second.normal)) < SQUARE_ENOUGH and abs(gap) < SAME_WALL:
            whole = replace(second, columns=np.concatenate([first.columns, second.columns]))
            kept = [whole if run is second else run for run in runs if run is not first]
            return _merge(kept, placer)
    return runs


def _settle(
    runs: list[Run],
    placer: _Placer,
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
        line = centres[-1] + _obliqueness(placer.longitudes[run.columns], run.normal)[:, None]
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


def fit_walls(evidence: Evidence) -> Room:
    """Square walls where the room is square, and slanted ones at any angle where it is not."""
    costs = DistanceCosts.of(evidence)
    log_ratio = costs.likeliest_log_ratio()
    placer = _Placer(evidence.longitudes, costs.together(log_ratio))
    direction = evidence.direction
    if direction is None:
        direction = _estimate_direction(evidence, placer.costs)
    runs = find_runs(evidence, placer.costs, direction)
    if evidence.direction is None and (square := [run for run in runs if run.square]):
        totals = np.sum([placer.place(run, DIRECTION_SEARCH)[0] for run in square], axis=0)
        turn = float(DIRECTION_SEARCH[totals.argmin()])
        runs = [replace(run, normal=run.normal + turn) for run in runs]
        direction += turn
    runs = _merge([_refine_slant(run, placer, direction) for run in runs], placer)
    log_distances, log_ratio = _settle(runs, placer, costs, log_ratio, evidence)
    edges = placer.longitudes - np.pi / len(placer.longitudes)
    lines = [
        WallLine(run.normal, float(np.exp(log_distance)), float(edges[run.columns[0]]), run.square)
        for run, log_distance in zip(runs, log_distances, strict=True)
    ]
    return room_from_plan(join_walls(lines), float(np.exp(log_ratio)))
