"""Ricoh's adaptive post-processing (Figure 3d), and its Manhattan-only variant (Figure 3b)."""

import numpy as np

from panoplan.geometry.frame import Array, plan_longitude, wrap_angle
from panoplan.geometry.room import Room
from panoplan.walls.boundaries import room_from_plan
from panoplan.walls.evidence import Evidence
from panoplan.walls.joining import WallLine, join_walls
from panoplan.walls.segments import VOTE_SPAN, Segment, main_axis, wall_segments
from panoplan.walls.simplify import ceiling_plan
from panoplan.walls.steps import shows_slant, square_steps

MANHATTAN_TOLERANCE = np.radians(10.0)
_QUARTER = np.pi / 2
_WAVINESS = 0.015
"""How far a network's line strays from straight walls, as a share of its length."""


def is_manhattan(normal: float, axis: float = 0.0) -> bool:
    return bool(abs(wrap_angle(normal - axis, _QUARTER)) <= MANHATTAN_TOLERANCE)


def fit_adaptive(evidence: Evidence) -> Room:
    """Walls whose normal is within 10° of an axis are squared; the others lie as they were seen."""
    plan, ratio = ceiling_plan(evidence)
    lines = _adaptive_lines(evidence, plan, wall_segments(evidence, plan))
    if evidence.corner is None and not all(line.square for line in lines):
        # Most such slants are waves and rounded corners, which a coarser cut passes over.
        lines = _adaptive_lines(evidence, plan, wall_segments(evidence, plan, _WAVINESS))
    return room_from_plan(join_walls(_without_false_corners(lines)), ratio)


def _adaptive_lines(evidence: Evidence, plan: Array, segments: list[Segment]) -> list[WallLine]:
    axis = main_axis(evidence, segments)
    lines = []
    for segment in segments:
        normal = _nearest_axis(segment.normal, axis)
        square = is_manhattan(segment.normal, axis) and segment.is_faced_by(normal)
        unsure = evidence.corner is None and (not square or len(segment.points) < 3)
        if unsure and not shows_slant(plan, segment.columns, axis):
            lines += square_steps(plan, segment.columns, axis)
        else:
            lines.append(segment.square_line(normal)[0] if square else segment.free_line())
    return lines


def fit_manhattan(evidence: Evidence) -> Room:
    """Every wall is squared: by its predicted normal, or without one by HorizonNet's vote."""
    plan, ratio = ceiling_plan(evidence)
    segments = wall_segments(evidence, plan)
    axis = main_axis(evidence, segments)
    choices = [_square_choices(each, axis, evidence.normal is not None) for each in segments]
    lines = [each[0][0] for each in choices]
    if evidence.normal is None:
        # Of three parallel walls in a row, the middle one turns if it is the least sure.
        shares = np.array([each[0][1] for each in choices])
        for index in np.flatnonzero((shares < np.roll(shares, 1)) & (shares < np.roll(shares, -1))):
            trio = lines[index - 1], lines[index], lines[(index + 1) % len(lines)]
            if all(abs(np.sin(each.normal - trio[1].normal)) < 0.5 for each in trio):
                lines[index] = choices[index][-1][0]
    return room_from_plan(join_walls(_without_false_corners(lines)), ratio)


def _nearest_axis(normal: float, axis: float) -> float:
    return float(normal - wrap_angle(normal - axis, _QUARTER))


def _square_choices(
    segment: Segment, axis: float, by_normal: bool
) -> list[tuple[WallLine, float, float]]:
    """The one or two square walls that the camera could see in these columns, best first."""
    middle = float(plan_longitude(segment.points[len(segment.points) // 2]))
    normals = [each for each in axis + _QUARTER * np.arange(4) if segment.is_faced_by(each)]
    choices = [segment.square_line(each) for each in normals or [_nearest_axis(middle, axis)]]
    if by_normal:
        return sorted(choices, key=lambda each: -np.cos(each[0].normal - segment.normal))
    return sorted(choices, key=lambda each: (-each[1], each[2]))


def _without_false_corners(lines: list[WallLine]) -> list[WallLine]:
    """A peak in the middle of a flat wall must not leave a step in it."""
    return [
        line
        for before, line in zip([*lines[-1:], *lines], lines, strict=False)
        if np.cos(before.normal - line.normal) < 1 - 1e-9
        or abs(before.distance - line.distance) > VOTE_SPAN / 2
    ]
