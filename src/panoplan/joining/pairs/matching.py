"""Which keypoints of two photos look alike."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.keypoints import KINDS
from panoplan.joining.signature import BYTE_SCALE, Signature

MOST_MATCHES = 256
_SURE_MARGIN = 0.2
"""A match counts in full when the runner-up is this much further off."""
_LEAST_WEIGHT = 0.2


@dataclass(frozen=True, eq=False)
class Matches:
    """The most distinct first."""

    indices: Array
    """(M, 2) keypoints of the first photo and of the second."""
    weights: Array
    first: Array
    """(M, 3) rays."""
    second: Array

    def __len__(self) -> int:
        return len(self.weights)


def match(first: Signature, second: Signature) -> Matches:
    """The keypoints that are each other's nearest."""
    found = np.vstack([_mutual(first, second, kind) for kind in range(len(KINDS))])
    gaps, next_gaps = np.sqrt((1.02 - found[:, 2:].T / BYTE_SCALE**2).clip(min=1e-4))
    margins = 1 - gaps / next_gaps
    order = np.argsort(gaps - margins, kind="stable")[:MOST_MATCHES]
    indices = found[order, :2].astype(int)
    weights = (margins[order] / _SURE_MARGIN).clip(_LEAST_WEIGHT, 1)
    return Matches(indices, weights, first.rays[indices[:, 0]], second.rays[indices[:, 1]])


def _mutual(first: Signature, second: Signature, kind: int) -> Array:
    """(M, 4): the two indices, the product of their descriptors, and the runner-up's."""
    ours, theirs = np.flatnonzero(first.kinds == kind), np.flatnonzero(second.kinds == kind)
    if not len(ours) or not len(theirs):
        return np.empty((0, 4))
    # Sums of byte products are exact in float32, so every machine finds the same matches.
    one, other = first.descriptors[ours], second.descriptors[theirs]
    alike = one.astype(np.float32) @ other.astype(np.float32).T
    nearest = alike.argmax(axis=1)
    best = alike[np.arange(len(nearest)), nearest]
    mutual = np.flatnonzero(best >= alike.max(axis=0)[nearest])
    others = alike[mutual]
    others[np.arange(len(mutual)), nearest[mutual]] = 0
    return np.stack([ours[mutual], theirs[nearest[mutual]], best[mutual], others.max(axis=1)], 1)
