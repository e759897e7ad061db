"""Resizes each photo's outline until it agrees with the others.

A photo's commonest error is the level of its floor, which scales its whole outline about the
camera. The cameras' places are known apart from that, so shared walls show the right size.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from panoplan.geometry.frame import Array
from panoplan.joining.plan.shared_walls import SharedWalls
from panoplan.joining.plan.viewpoint import Viewpoint

SIZE_SPREAD = 0.045
SHARED_SPREAD = 0.01
OUTLYING = 1.5
_TOLERANCES = (4.0, 3.0, 2.0, 1.5, 1.0, 1.0, 1.0)
"""In standard errors. Narrowing them step by step lets a badly sized outline find its walls."""


def agree_on_sizes(views: Sequence[Viewpoint]) -> list[Viewpoint]:
    shared = SharedWalls.of(views)
    count = len(shared.misfits)
    where = np.tile(np.arange(count), 2), shared.owners.ravel()
    effect = sparse.csr_array((shared.by_growth.ravel(), where), shape=(count, len(views)))
    trust = np.array([view.trust for view in views])
    growth = np.zeros(len(views))
    for tolerance in _TOLERANCES:
        weights = shared.weights(shared.misfits + effect @ growth, tolerance)
        weighted = effect.T @ sparse.diags_array(weights)
        prior = _prior(trust, growth)
        growth = np.linalg.solve((weighted @ effect).toarray() + prior, -weighted @ shared.misfits)
    factors = 1 + growth.clip(-0.3, 0.3)
    return [view.resized(float(factor)) for view, factor in zip(views, factors, strict=True)]


def _prior(trust: Array, growth: Array) -> Array:
    """Outlines err a little together, and each by itself mostly a little but sometimes a lot."""
    own = growth - np.average(growth, weights=trust)
    spreads = (SIZE_SPREAD**2 / trust) * (1 + (own / (OUTLYING * SIZE_SPREAD)) ** 2)
    return np.linalg.inv(np.diag(spreads) + SHARED_SPREAD**2)
