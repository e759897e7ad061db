"""Matching predicted things to true ones, one to one."""

import numpy as np

from panoplan.geometry.frame import Array


def most_matches(allowed: Array) -> int:
    """How many pairs can be made, given which (row, column) pairs are allowed.

    A least-cost assignment that forbids the other pairs makes just as many.
    """
    owners: dict[int, int] = {}
    for start in np.flatnonzero(allowed.any(axis=1)).tolist():
        _claim_column(start, allowed, owners)
    return len(owners)


def _claim_column(start: int, allowed: Array, owners: dict[int, int]) -> None:
    """Give a row a column if some chain of other rows can each move to another."""
    wanted_by: dict[int, tuple[int, int | None]] = {}
    waiting: list[tuple[int, int | None]] = [(start, None)]
    for row, held in waiting:
        for column in np.flatnonzero(allowed[row]).tolist():
            if column in wanted_by:
                continue
            wanted_by[column] = row, held
            if column in owners:
                waiting.append((owners[column], column))
                continue
            freed: int | None = column
            while freed is not None:
                owners[freed], freed = wanted_by[freed]
            return


def f_measure(matches: int, true: int, predicted: int) -> float:
    return 2 * matches / (true + predicted) if matches else 0.0
