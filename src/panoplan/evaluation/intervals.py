"""How sure a difference between two variants is, given the luck of the rooms and of the seeds."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float | None = None
    """The 95% interval, which one room can't give."""
    high: float | None = None


def paired_difference(own: Array, base: Array, strata: list[list[int]]) -> Difference | None:
    """`own` less `base`, each (seeds, rooms), as the unweighted mean over some sets of rooms.

    Only rooms that have a value in every run count. The variances of each stratum's mean and of
    each side's seeds add, with Welch's degrees of freedom.
    """
    from scipy.special import stdtrit

    known = np.isfinite(own.sum(axis=0) + base.sum(axis=0))
    kept = [rooms for rooms in ([room for room in it if known[room]] for it in strata) if rooms]
    if not kept:
        return None
    gains = own.mean(axis=0) - base.mean(axis=0)
    mean = float(np.mean([gains[rooms].mean() for rooms in kept]))
    everyone = [room for rooms in kept for room in rooms]
    if len(everyone) < 2:
        return Difference(mean)
    parts = []  # (variance, degrees of freedom)
    for rooms in kept:
        like = rooms if len(rooms) > 1 else everyone  # A lone room borrows the spread of all.
        parts.append((gains[like].var(ddof=1) / len(rooms) / len(kept) ** 2, len(like) - 1))
    for side in (own, base):
        if len(side) > 1:
            seeds = np.mean([side[:, rooms].mean(axis=1) for rooms in kept], axis=0)
            parts.append((seeds.var(ddof=1) / len(side), len(side) - 1))
    variances, freedoms = np.array(parts).T
    if (total := variances.sum()) == 0:
        return Difference(mean, mean, mean)
    freedom = 1 / ((variances / total) ** 2 / freedoms).sum()
    reach = float(stdtrit(freedom, 0.975) * np.sqrt(total))  # Student's t.
    return Difference(mean, mean - reach, mean + reach)
