"""Fits walls to the rows' distributions, so that a floor hidden by a bed defers to the ceiling."""

from dataclasses import replace

import numpy as np

from panoplan.geometry.frame import wrap_angle
from panoplan.geometry.room import Room
from panoplan.walls.boundaries import room_from_plan
from panoplan.walls.costs import DistanceCosts
from panoplan.walls.evidence import Evidence
from panoplan.walls.joining import WallLine, join_walls
from panoplan.walls.placing import Placer, estimate_direction, obliqueness, settle
from panoplan.walls.viterbi import Run, find_runs

SLANT_SEARCH = np.radians(np.arange(-8.0, 8.1, 1.0))
DIRECTION_SEARCH = np.radians(np.arange(-3.0, 3.1, 0.5))
SQUARE_ENOUGH = np.radians(5.0)
SAME_WALL = 0.12
"""Parallel neighbours closer than this share of their distance are one wall."""
CHOOSING_POWER, PLACING_POWER = 0.5, 1.6
"""Softened rows choose the walls, so that noise seldom adds one. Sharpened rows place them."""


def _refine_slant(run: Run, placer: Placer, direction: float) -> Run:
    if run.square:
        return run
    normal = run.normal + SLANT_SEARCH[placer.place(run, SLANT_SEARCH)[0].argmin()]
    skew = float(wrap_angle(normal - direction, np.pi / 2))
    if abs(skew) < SQUARE_ENOUGH:
        return Run(run.columns, normal - skew, square=True)
    return replace(run, normal=normal)


def _merge(runs: list[Run], placer: Placer) -> list[Run]:
    """Makes one wall of neighbours on nearly the same line."""
    middles = [placer.log_distance(run) for run in runs]
    for index in range(len(runs) if len(runs) > 3 else 0):
        first, second = runs[index - 1], runs[index]
        seam = placer.longitudes[second.columns[:1]]
        gap = middles[index - 1] - middles[index]
        gap += float((obliqueness(seam, first.normal) - obliqueness(seam, second.normal))[0])
        if abs(wrap_angle(first.normal - second.normal)) < SQUARE_ENOUGH and abs(gap) < SAME_WALL:
            whole = replace(second, columns=np.concatenate([first.columns, second.columns]))
            kept = [whole if run is second else run for run in runs if run is not first]
            return _merge(kept, placer)
    return runs


def fit_walls(evidence: Evidence) -> Room:
    """Square walls where the room is square, and slanted ones at any angle where it is not."""
    costs = DistanceCosts.of(evidence, PLACING_POWER)
    log_ratio = costs.likeliest_log_ratio()
    placer = Placer(evidence.longitudes, costs.together(log_ratio))
    direction = evidence.direction
    if direction is None:
        direction = estimate_direction(evidence, placer.costs)
    softened = DistanceCosts.of(evidence, CHOOSING_POWER).together(log_ratio)
    runs = find_runs(evidence, softened, direction)
    if evidence.direction is None and (square := [run for run in runs if run.square]):
        totals = np.sum([placer.place(run, DIRECTION_SEARCH)[0] for run in square], axis=0)
        turn = float(DIRECTION_SEARCH[totals.argmin()])
        runs = [replace(run, normal=run.normal + turn) for run in runs]
        direction += turn
    runs = _merge([_refine_slant(run, placer, direction) for run in runs], placer)
    log_distances, log_ratio = settle(runs, placer, costs, log_ratio, evidence)
    edges = placer.longitudes - np.pi / len(placer.longitudes)
    lines = [
        WallLine(run.normal, float(np.exp(log_distance)), float(edges[run.columns[0]]), run.square)
        for run, log_distance in zip(runs, log_distances, strict=True)
    ]
    return room_from_plan(join_walls(lines), float(np.exp(log_ratio)))
