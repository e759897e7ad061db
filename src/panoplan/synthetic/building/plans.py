"""Floor plans: a rectangle reshaped at its corners and along its walls.

Outlines run counter-clockwise here, so that the room lies to the left (+y) of each wall (+x).
"""

from dataclasses import dataclass
from math import atan2, degrees, dist, pi

import numpy as np
import shapely

from panoplan.geometry.frame import plan_longitude, wrap_angle
from panoplan.geometry.polygon import edge_vectors, polygon_direction
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Outline, Point

_KINDS = {
    "bedroom": 33, "living_room": 31, "dining_room": 5, "kitchen": 5, "office": 5, "bathroom": 5,
    "corridor": 5, "closet": 3, "hall": 8,
}  # fmt: skip
_SIDES = {
    "bedroom": ((2.8, 5.2), (3.3, 7.2)),
    "living_room": ((3.2, 6.4), (4.0, 9.0)),
    "dining_room": ((3.0, 5.5), (3.4, 7.5)),
    "kitchen": ((2.3, 4.6), (3.0, 6.5)),
    "office": ((2.7, 6.5), (3.2, 8.5)),
    "bathroom": ((1.7, 3.0), (2.1, 4.2)),
    "corridor": ((1.1, 2.1), (4.0, 13.0)),
    "closet": ((1.2, 2.1), (1.4, 2.9)),
    "hall": ((5.5, 11.0), (8.0, 16.0)),
}
_CORNERS: dict[str, dict[int, float]] = {
    "box": {4: 1.0},
    "square": {6: 52, 8: 29, 10: 13, 12: 6},
    "slanted": {4: 15, 5: 26, 6: 17, 7: 15, 8: 12, 9: 7, 10: 4, 11: 2, 12: 2},
}
_ADDED_CORNERS = {"skew": 0, "cut": 1, "notch": 2, "bay": 4, "recess": 4}
_SLANTING = ("skew", "cut", "bay")


@dataclass(frozen=True)
class Plan:
    kind: str
    shape: str
    outline: Outline
    hallway: Outline | None
    """The rectangle of a narrow entrance, as in a hotel room."""


def choose_plan(dice: Dice, shape: str, corners: int | None) -> Plan:
    kind = dice.weighted(_KINDS)
    small = kind in ("closet", "bathroom")
    weights = {count: w for count, w in _CORNERS[shape].items() if count <= 8 or not small}
    corners = corners or dice.weighted(weights)
    growth = 1 + 0.025 * (corners - 4)
    while True:
        width, length = (dice(*limits) * growth for limits in _SIDES[kind])
        outline: Outline = [(0.0, 0.0), (width, 0.0), (width, length), (0.0, length)]
        hallway = None
        for step, change in enumerate(_choose_changes(dice, shape, corners)):
            if step == 0 and change == "notch" and width > 2.8 and dice.chance(0.5):
                outline, hallway = _with_hallway(dice, width, length)
            else:
                outline = _changed(dice, outline, change)
        if len(outline) == corners and _is_sound(outline, shape):
            if hallway and not shapely.Polygon(outline).covers(shapely.Polygon(hallway)):
                hallway = None
            return Plan(kind, shape, outline, hallway)
        growth *= 1.003  # A closet has no room for twelve corners.


def _choose_changes(dice: Dice, shape: str, corners: int) -> list[str]:
    left, changes = corners - 4, []
    weights = {"notch": 3.0, "recess": 1.3}
    if shape == "slanted":
        weights |= {"cut": 3.0, "bay": 2.5}
    while left:
        changes.append(
            dice.weighted({c: w for c, w in weights.items() if _ADDED_CORNERS[c] <= left})
        )
        left -= _ADDED_CORNERS[changes[-1]]
    if shape == "slanted" and (not set(changes) & set(_SLANTING) or dice.chance(0.1)):
        changes += ["skew"] * dice.pick((1, 1, 2))
    return changes


def _with_hallway(dice: Dice, width: float, length: float) -> tuple[Outline, Outline]:
    narrow, end = dice(1.0, min(2.0, width - 1.3)), max(length * 0.8, 3.2)
    far = end + dice(1.2, 3.0)
    outline = [(0.0, 0.0), (width, 0.0), (width, end), (narrow, end), (narrow, far), (0.0, far)]
    hallway = [(0.0, end), (narrow, end), (narrow, far), (0.0, far)]
    if dice.chance(0.5):
        return outline, hallway
    return [(-x, y) for x, y in outline[::-1]], [(-x, y) for x, y in hallway[::-1]]


def towards(start: Point, end: Point, along: float, inward: float = 0.0) -> Point:
    x, y = (end[0] - start[0]) / dist(start, end), (end[1] - start[1]) / dist(start, end)
    return start[0] + x * along - y * inward, start[1] + y * along + x * inward


def turn_at(outline: Outline, index: int) -> float:
    """How far the outline turns left at a corner: negative where the corner juts into the room."""
    (ax, ay), (bx, by), (cx, cy) = (outline[(index + k) % len(outline)] for k in (-1, 0, 1))
    return (atan2(cy - by, cx - bx) - atan2(by - ay, bx - ax) + pi) % (2 * pi) - pi


def _changed(dice: Dice, outline: Outline, change: str) -> Outline:
    first = dice.count(0, len(outline) - 1)
    for _ in range(3):
        if turn_at(outline, first) < 0 and change != "cut":
            first = dice.count(0, len(outline) - 1)
    corner, *rest = outline[first:] + outline[:first]
    after, before = rest[0], rest[-1]
    ahead, behind = dist(corner, after), dist(corner, before)
    if change == "skew":
        other, span = dice.pick(((after, behind), (before, ahead)))
        return [towards(corner, other, dice.sign() * span * dice(0.19, 0.65)), *rest]
    if change in ("cut", "notch"):
        share = (0.15, 0.62) if change == "cut" else (0.09, 0.58)
        start = towards(corner, before, behind * dice(*share))
        end = towards(corner, after, ahead * dice(*share))
        if change == "cut":
            if dice.chance(0.4):
                end = towards(corner, after, min(dist(corner, start), ahead * 0.9))
            return [start, end, *rest]
        return [start, (start[0] + end[0] - corner[0], start[1] + end[1] - corner[1]), end, *rest]
    span = ahead * dice(0.25, 0.7)
    near = (ahead - span) * dice(0.2, 0.8)
    depth = dice(0.3, 0.8) if change == "recess" and dice.chance(0.45) else -dice(0.45, 1.6)
    splay = span * dice(0.18, 0.35) if change == "bay" else 0.0
    depth = -splay * dice(0.6, 1.7) if splay else depth
    steps = (near, 0), (near + splay, depth), (near + span - splay, depth), (near + span, 0)
    return [corner, *(towards(corner, after, *step) for step in steps), *rest]


def _is_sound(outline: Outline, shape: str) -> bool:
    if shape == "box":
        return True
    turns = [degrees(turn_at(outline, index)) for index in range(len(outline))]
    if not all(12 < turn < 125 or -90.1 < turn < -12 for turn in turns):
        return False
    polygon = shapely.Polygon(outline)
    if not (polygon.is_valid and polygon.exterior.is_ccw and polygon.minimum_clearance >= 0.3):
        return False
    # One connected space that a person can walk through.
    core = polygon.buffer(-0.42, join_style="mitre")
    if core.geom_type != "Polygon" or core.area < 0.08:
        return False
    points = np.array(outline)
    bearings = plan_longitude(edge_vectors(points)) - polygon_direction(points)
    skews = np.degrees(abs(wrap_angle(bearings, pi / 2)))
    clear_cut = ((skews < 0.01) | (skews > 10.5)).all()
    return bool(clear_cut and (skews.max() > 10) == (shape == "slanted"))
