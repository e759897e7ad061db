"""Picks the cheapest sequence of walls round the camera.

A state is a wall's direction and distance. Staying on a wall is free, turning a corner has a
price, and a jump in distance, which means an occlusion, has a higher one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.geometry.frame import Array, plan_longitude, wrap_angle
from panoplan.walls.costs import STEP
from panoplan.walls.evidence import Evidence

DIRECTIONS = 36
STEEPEST_VIEW = np.radians(88.0)
REFERENCE_COLUMNS = 256
"""Prices are per this many columns, so that they hold for any network's width."""
REACH = 2
"""How many grid steps apart two walls may be in neighbouring columns and still meet."""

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
    count, distances = costs.shape
    normals = direction + np.arange(DIRECTIONS) * (2 * np.pi / DIRECTIONS)
    square = np.arange(DIRECTIONS) % (DIRECTIONS // 4) == 0
    view = np.abs(wrap_angle(evidence.longitudes[:, None] - normals))
    shifts = np.round(-np.log(np.cos(np.minimum(view, STEEPEST_VIEW))) / STEP).astype(int)
    extra = _direction_costs(evidence, normals, square).astype(np.float32)

    unit = count / REFERENCE_COLUMNS
    entry = (np.where(square, 0.0, SLANTED_WALL_PRICE) * unit).astype(np.float32)[:, None]
    cornerness = np.full(count, 0.5) if evidence.corner is None else evidence.corner
    cornerness = np.nan_to_num(cornerness + np.roll(cornerness, 1)).clip(0.04, 2) / 2
    doubt = -CORNER_WEIGHT * np.log(cornerness)
    turn, jump = ((price + doubt) * unit for price in (CORNER_PRICE, OCCLUSION_PRICE))
    ramp = (np.arange(distances) * STEP * DEPTH_PRICE * unit).astype(np.float32)

    # Cutting the circle at the surest corner makes it a line; a needless cut is merged later.
    order = np.roll(np.arange(count), -int(cornerness.argmax()))
    margin = int(shifts.max())
    # totals[step, direction, distance seen in this column]. The margins let a row slide.
    padded = np.full((DIRECTIONS, distances + 2 * margin), np.inf, dtype=np.float32)
    windows = sliding_window_view(padded, distances, axis=1)
    current = padded[:, margin : margin + distances]
    history: list[tuple[Array, Array]] = []
    arriving = np.zeros(distances, dtype=np.float32)
    for step, column in enumerate(order):
        facing = np.flatnonzero(view[column] < STEEPEST_VIEW)
        slide = shifts[order[step - 1], facing] - shifts[column, facing]
        totals = np.minimum(windows[facing, margin + slide], arriving + entry[facing])
        totals += costs[column]
        totals += extra[column, facing, None]
        history.append((facing, totals))
        if step and len(gone := history[-2][0][view[column, history[-2][0]] >= STEEPEST_VIEW]):
            current[gone] = np.inf
        current[facing] = totals
        cheapest = totals.min(axis=0)
        following = order[(step + 1) % count]
        jumped = np.minimum(
            np.minimum.accumulate(cheapest - ramp) + ramp,
            np.minimum.accumulate((cheapest + ramp)[::-1])[::-1] - ramp,
        )
        arriving = np.minimum(
            _spread(cheapest) + float(turn[following]), jumped + float(jump[following])
        )

    runs = []
    end = count
    facing, totals = history[-1]
    row, distance = np.unravel_index(totals.argmin(), totals.shape)
    state = facing[row]
    for step in range(count - 1, 0, -1):
        column = order[step]
        facing, totals = history[step - 1]
        earlier = distance + shifts[order[step - 1], state] - shifts[column, state]
        rows = np.flatnonzero(facing == state)
        stay = totals[rows[0], earlier] if len(rows) and 0 <= earlier < distances else np.inf
        changes = np.abs(ramp - ramp[distance]) + jump[column]
        changes[max(distance - REACH, 0) : distance + REACH + 1] = turn[column]
        changes += totals.min(axis=0)
        if stay <= changes.min() + entry[state, 0]:
            distance = earlier
            continue
        runs.append(Run(order[step:end], float(normals[state]), bool(square[state])))
        distance, end = changes.argmin(), step
        state = facing[totals[:, distance].argmin()]
    runs.append(Run(order[:end], float(normals[state]), bool(square[state])))
    return runs[::-1]


def _spread(values: Array) -> Array:
    """The minimum within `REACH` places."""
    spread = values.copy()
    for offset in range(1, REACH + 1):
        np.minimum(spread[offset:], values[:-offset], out=spread[offset:])
        np.minimum(spread[:-offset], values[offset:], out=spread[:-offset])
    return spread
