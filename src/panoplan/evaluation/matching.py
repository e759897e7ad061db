"""Matching predicted things to true ones, one to one."""

from panoplan.geometry.frame import Array


def most_matches(allowed: Array) -> int:
    """How many pairs can be made, given which (row, column) pairs are allowed.

    A least-cost assignment that forbids the other pairs makes just as many.
    """
    from scipy.optimize import linear_sum_assignment

    return int(allowed[linear_sum_assignment(allowed, maximize=True)].sum())


def f_measure(matches: int, true: int, predicted: int) -> float:
    return 2 * matches / (true + predicted) if matches else 0.0
