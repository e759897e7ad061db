"""Picks the cheapest sequence of walls round the camera.

A state is a wall's direction and distance. Staying on a wall is free, turning a corner has a
price, and a jump in distance, which means an occlusion, has a higher one.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.geometry.frame import Array, plan_longitude, wrap_angle
from panoplan.walls.costs import STEP
from panoplan.walls.evidence import Evidence

DIRECTIONS = 18
"""Over a half turn: of two opposite directions, a column can face only one."""
STEEPEST_VIEW = np.radians(88.0)
REFERENCE_COLUMNS = 256
"""Prices are per this many columns, so that they hold for any network's width."""
REACH = 2
"""How many grid steps apart two walls may be in neighbouring columns and still meet."""

LIKELY = 1.0
"""Distances that cost no column less than this over its best, and lie `SPARE_STEPS` beyond those
that do, are not searched."""
SPARE_STEPS = 12

CORNER_PRICE = 13.0
OCCLUSION_PRICE = 36.0
DEPTH_PRICE = 40.0
"""Per unit of log distance jumped: a far recess adds much floor on few columns' word."""
SLANTED_WALL_PRICE = 30.0
SLANTED_COLUMN_PRICE = 0.3
# How much the network's other outputs count beside its rows.
SLANT_WEIGHT = 0.3
CORNER_WEIGHT = 4.0
NORMAL_WEIGHT = 1.0


@dataclass(frozen=True, eq=False)
class Run:
    """Consecutive columns that see one wall."""

    columns: Array
    normal: float
    square: bool


def _direction_costs(evidence: Evidence, normals: Array, square: Array) -> Array:
    """(N, directions): what each direction costs in each column, at any distance."""
    costs = np.tile(np.where(square, 0.0, SLANTED_COLUMN_PRICE), (len(evidence.floor), 1))
    if evidence.slanted is not None:
        slanted = np.nan_to_num(evidence.slanted).clip(0.01, 0.99)[:, None]
        costs -= SLANT_WEIGHT * np.log(np.where(square, 1 - slanted, slanted))
    if evidence.normal is not None:
        normal = np.nan_to_num(evidence.normal)
        apart = wrap_angle(normals - plan_longitude(-normal)[:, None])
        sureness = np.hypot(*normal.T).clip(0, 1)[:, None]
        costs += NORMAL_WEIGHT * sureness * np.minimum(np.abs(apart), 1.0)
    return costs


def find_runs(evidence: Evidence, costs: Array, direction: float) -> list[Run]:
    """The walls that explain `costs` (N, distances) best, clockwise."""
    costs = _within_reach(costs)
    count, distances = costs.shape
    axes = direction + np.arange(DIRECTIONS) * (np.pi / DIRECTIONS)
    square = np.arange(DIRECTIONS) % (DIRECTIONS // 2) == 0
    behind = np.cos(evidence.longitudes[:, None] - axes) < 0
    normals = axes + np.pi * behind
    view = np.abs(wrap_angle(evidence.longitudes[:, None] - normals))
    seen = (view < STEEPEST_VIEW) & (behind == np.roll(behind, 1, axis=0))

    unit = count / REFERENCE_COLUMNS
    cornerness = np.full(count, 0.5) if evidence.corner is None else evidence.corner
    cornerness = np.nan_to_num(cornerness + np.roll(cornerness, 1)).clip(0.04, 2) / 2
    # Cutting the circle at the surest corner makes it a line; a needless cut is merged later.
    order = np.roll(np.arange(count), -int(cornerness.argmax()))
    doubt = -CORNER_WEIGHT * np.log(cornerness[order])
    shifts = np.round(-np.log(np.cos(np.minimum(view[order], STEEPEST_VIEW))) / STEP).astype(int)
    extra = _direction_costs(evidence, normals, square)
    trellis = _Trellis(
        costs=costs[order],
        extra=np.where(seen, extra, np.inf)[order].astype(np.float32),
        slides=np.roll(shifts, 1, axis=0) - shifts,
        entry=np.where(square, 0.0, SLANTED_WALL_PRICE * unit).astype(np.float32),
        turn=((CORNER_PRICE + doubt) * unit).astype(np.float32),
        jump=((OCCLUSION_PRICE + doubt) * unit).astype(np.float32),
        ramp=(np.arange(distances) * STEP * DEPTH_PRICE * unit).astype(np.float32),
    )
    return [
        Run(order[steps], float(normals[order[steps.start], state]), bool(square[state]))
        for steps, state in trellis.cheapest_path()
    ]


def _within_reach(costs: Array) -> Array:
    """Without the nearest and farthest distances, which no column asks for."""
    asked = np.flatnonzero((costs < costs.min(axis=1, keepdims=True) + LIKELY).any(axis=0))
    if len(asked) == 0:
        return costs
    return costs[:, max(asked[0] - SPARE_STEPS, 0) : asked[-1] + SPARE_STEPS + 1]


@dataclass(frozen=True, eq=False)
class _Trellis:
    """Every price, with one step for each column. Distances are those seen in that column."""

    costs: Array
    """(steps, distances)."""
    extra: Array
    """(steps, directions): infinite for a wall that is seen edge-on."""
    slides: Array
    """(steps, directions): how much farther a wall was seen one step before."""
    entry: Array
    """(directions,) for starting a wall."""
    turn: Array
    """(steps,) for a corner just before each."""
    jump: Array
    ramp: Array
    """(distances,): a jump also pays the difference of these."""

    def cheapest_path(self) -> list[tuple[slice, int]]:
        """Each wall's steps and direction."""
        totals, arrivals = self._totals()
        end = len(totals)
        state, distance = np.unravel_index(totals[-1].argmin(), totals[-1].shape)
        walls = []
        for step in range(end - 1, 0, -1):
            earlier = distance + self.slides[step, state]
            stay = totals[step - 1, state, earlier] if 0 <= earlier < len(self.ramp) else np.inf
            if stay <= arrivals[step, distance] + self.entry[state]:
                distance = earlier
                continue
            walls.append((slice(step, end), int(state)))
            changes = np.abs(self.ramp - self.ramp[distance]) + self.jump[step]
            changes[max(distance - REACH, 0) : distance + REACH + 1] = self.turn[step]
            before = totals[step - 1] + changes
            (state, distance), end = np.unravel_index(before.argmin(), before.shape), step
        return [(slice(0, end), int(state)), *walls[::-1]]

    def _totals(self) -> tuple[Array, Array]:
        """The cheapest way to each (step, direction, distance), and to a new wall at each."""
        count, distances = self.costs.shape
        margin = int(np.abs(self.slides).max())  # Lets a row slide.
        padded = np.full((count, DIRECTIONS, distances + 2 * margin), np.inf, dtype=np.float32)
        totals = padded[..., margin : margin + distances]
        windows = sliding_window_view(padded, distances, axis=2)
        arrivals = np.zeros((count, distances), dtype=np.float32)
        directions, offsets = np.arange(DIRECTIONS), margin + self.slides
        entry, extra = self.entry[:, None], self.extra[..., None]
        ramps, near = np.array([-self.ramp, self.ramp[::-1]]), np.ones((1, 2 * REACH + 1), np.uint8)
        totals[0] = entry + self.costs[0] + extra[0]
        for step in range(1, count):
            cheapest = np.minimum.reduce(totals[step - 1])
            both_ways = np.array([cheapest, cheapest[::-1]])
            outward, inward = np.minimum.accumulate(both_ways + ramps, axis=1) - ramps
            jumped = np.minimum(outward, inward[::-1]) + self.jump[step]
            turned = cv2.erode(cheapest[None], near)[0] + self.turn[step]
            np.minimum(turned, jumped, out=arrivals[step])
            here = windows[step - 1, directions, offsets[step]]
            np.minimum(here, arrivals[step] + entry, out=here)
            here += self.costs[step]
            np.add(here, extra[step], out=totals[step])
        return totals, arrivals
