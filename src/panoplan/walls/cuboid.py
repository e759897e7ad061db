"""The forced cuboid, with which the papers score datasets that hold nothing but boxes."""

from dataclasses import replace

import numpy as np

from panoplan.errors import FitError
from panoplan.geometry.frame import Array, plan_points, turn_plan
from panoplan.geometry.room import Room
from panoplan.walls.boundaries import room_from_plan
from panoplan.walls.costs import LOG_DISTANCES, STEP, DistanceCosts
from panoplan.walls.evidence import Evidence
from panoplan.walls.placing import TEMPERATURE, Placer, estimate_direction, obliqueness, settle
from panoplan.walls.segments import corner_peaks, cut_segments, main_axis, wall_segments
from panoplan.walls.simplify import ceiling_plan
from panoplan.walls.viterbi import REFERENCE_COLUMNS, Run

_NOOK_SHARE = 0.7
"""A box may leave out a nook that the camera sees, but should have no wall standing inside it.
So a side that is too near pays only this share of the cost."""
_POWER = 0.6
"""Softens the rows, since a room that is no true box must bend to fit one."""
_SIDES = np.arange(4) * (np.pi / 2)


def fit_cuboid(evidence: Evidence) -> Room:
    """Four square walls: the likeliest under the rows' distributions, if the model gives them."""
    sides, axis, ratio = (
        _between_corners(evidence) if evidence.rows is None else _likeliest(evidence)
    )
    front, right, back, left = sides
    corners = [[-left, front], [right, front], [right, -back], [-left, -back]]
    return room_from_plan(turn_plan(corners, axis), ratio)


def _likeliest(evidence: Evidence) -> tuple[Array, float, float]:
    costs = DistanceCosts.of(evidence, _POWER)
    log_ratio = costs.likeliest_log_ratio()
    placer = Placer(evidence.longitudes, costs.together(log_ratio))
    axis = evidence.direction
    if axis is None:
        axis = estimate_direction(evidence, placer.costs)
    log_sides = _expected_log_sides(
        Placer(evidence.longitudes, _allowing_nooks(placer.costs)), axis
    )
    seen = (log_sides + obliqueness(evidence.longitudes[:, None], axis + _SIDES)).argmin(axis=1)
    sides = sorted(set(seen.tolist()))  # A corridor's far end may fall between two columns.
    runs = [Run(np.flatnonzero(seen == side), axis + side * np.pi / 2, True) for side in sides]
    log_sides[sides], log_ratio = settle(runs, placer, costs, log_ratio, evidence)
    return np.exp(log_sides), axis, float(np.exp(log_ratio))


def _allowing_nooks(costs: Array) -> Array:
    least = costs.min(axis=1, keepdims=True)
    too_near = np.arange(costs.shape[1]) < costs.argmin(axis=1)[:, None]
    return np.where(too_near, least + _NOOK_SHARE * (costs - least), costs)


def _expected_log_sides(placer: Placer, axis: float) -> Array:
    """Over all boxes on the distance grid. Each quarter turn sees only two neighbouring walls."""
    temperature = TEMPERATURE * len(placer.longitudes) / REFERENCE_COLUMNS
    quarters = (placer.longitudes - axis) % (2 * np.pi) // (np.pi / 2) % 4
    chances = []
    for side, normal in enumerate(axis + _SIDES):
        costs = _quarter_costs(placer, np.flatnonzero(quarters == side), normal)
        chances.append(np.exp((costs.min() - costs) / temperature) + 1e-70)
    pairs = [chances[side] @ chances[(side + 1) % 4] for side in range(4)]
    beliefs = np.array([(pairs[side] * pairs[side - 2].T).sum(axis=1) for side in range(4)])
    return beliefs @ LOG_DISTANCES / beliefs.sum(axis=1)


def _quarter_costs(placer: Placer, columns: Array, normal: float) -> Array:
    """(distances, distances) for the wall that faces `normal` and the next one clockwise."""
    columns = columns[np.argsort((placer.longitudes[columns] - normal + 1) % (2 * np.pi))]
    shifts = [
        np.round(obliqueness(placer.longitudes[columns], facing) / STEP).astype(int)
        for facing in (normal, normal + np.pi / 2)
    ]
    first, second = (
        np.pad(placer.shifted[columns, shift].cumsum(axis=0), ((1, 0), (0, 0))) for shift in shifts
    )
    here, there = np.ogrid[: len(LOG_DISTANCES), : len(LOG_DISTANCES)]
    corner = np.searchsorted(shifts[0] - shifts[1], there - here)
    return (first[corner, here] + (second[-1] - second)[corner, there]).astype(float)


def _between_corners(evidence: Evidence) -> tuple[Array, float, float]:
    """Between the four strongest corners, or else the four outermost points."""
    plan, ratio = ceiling_plan(evidence)
    axis = main_axis(evidence, wall_segments(replace(evidence, corner=None), plan))
    outermost = (plan @ plan_points(axis + _SIDES + np.pi / 4).T).argmax(axis=0)
    strongest = [] if evidence.corner is None else [corner_peaks(evidence.corner)[:4]]
    for breaks in (*strongest, outermost):
        if len(set(breaks)) == 4 and (sides := _sides(evidence, plan, breaks, axis)).min() > 0:
            return sides, axis, ratio
    raise FitError("no_fit", "no box fits round the camera")


def _sides(evidence: Evidence, plan: Array, breaks: Array, axis: float) -> Array:
    """The distances to the wall ahead along `axis`, and to the others clockwise from it."""
    segments = cut_segments(evidence, plan, breaks)
    normals = np.array([each.normal for each in segments])
    first = int(np.argmax([np.cos(np.roll(normals, -n) - axis - _SIDES).sum() for n in range(4)]))
    ordered = segments[first:] + segments[:first]
    lines = (each.square_line(axis + side)[0] for each, side in zip(ordered, _SIDES, strict=True))
    return np.array([line.distance for line in lines])
