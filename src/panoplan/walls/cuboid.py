"""The forced cuboid, with which the papers score datasets that hold nothing but boxes."""

from dataclasses import replace

import numpy as np

from panoplan.errors import FitError
from panoplan.geometry.frame import Array, plan_points, turn_plan
from panoplan.geometry.room import Room
from panoplan.walls.boundaries import room_from_plan
from panoplan.walls.evidence import Evidence
from panoplan.walls.segments import corner_peaks, cut_segments, main_axis, wall_segments
from panoplan.walls.simplify import ceiling_plan

_SIDES = np.arange(4) * (np.pi / 2)


def fit_cuboid(evidence: Evidence) -> Room:
    """Four square walls between the four strongest corners, or else the four outermost points."""
    plan, ratio = ceiling_plan(evidence)
    axis = main_axis(evidence, wall_segments(replace(evidence, corner=None), plan))
    outermost = (plan @ plan_points(axis + _SIDES + np.pi / 4).T).argmax(axis=0)
    strongest = [] if evidence.corner is None else [corner_peaks(evidence.corner)[:4]]
    for breaks in (*strongest, outermost):
        if len(set(breaks)) == 4 and (sides := _sides(evidence, plan, breaks, axis)).min() > 0:
            front, right, back, left = sides
            corners = [[-left, front], [right, front], [right, -back], [-left, -back]]
            return room_from_plan(turn_plan(corners, axis), ratio)
    raise FitError("no_fit", "no box fits round the camera")


def _sides(evidence: Evidence, plan: Array, breaks: Array, axis: float) -> Array:
    """The distances to the wall ahead along `axis`, and to the others clockwise from it."""
    segments = cut_segments(evidence, plan, breaks)
    normals = np.array([each.normal for each in segments])
    first = int(np.argmax([np.cos(np.roll(normals, -n) - axis - _SIDES).sum() for n in range(4)]))
    ordered = segments[first:] + segments[:first]
    lines = (each.square_line(axis + side)[0] for each, side in zip(ordered, _SIDES, strict=True))
    return np.array([line.distance for line in lines])
