"""How alike each patch of one photo is to each patch of another."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.joining.patches import COLUMNS, ROWS
from panoplan.joining.signature import BYTE_SCALE, Signature

TEMPERATURE = 0.055
_USUAL_COSINE = 0.12
"""A patch with no better match than this anywhere counts as unmatched, not as distinctive."""


@dataclass(frozen=True, eq=False)
class Likeness:
    """Arrays (patches of the first photo, patches of the second), row by row."""

    cosines: Array
    evidence: Array
    """The log odds that the two show one thing. Bare wall is like all bare wall, and gives none."""

    @classmethod
    def of(cls, first: Signature, second: Signature) -> "Likeness":
        one, other = (
            photo.patches.reshape(ROWS * COLUMNS, -1).astype(np.float32)
            for photo in (first, second)
        )
        cosines = one @ other.T
        cosines /= BYTE_SCALE**2
        odds = np.exp(cosines / np.float32(TEMPERATURE))
        floor = np.float32(np.exp(_USUAL_COSINE / TEMPERATURE))
        by_first, by_second = odds.mean(axis=1) + floor, odds.mean(axis=0) + floor
        odds *= 0.5 / np.sqrt(by_first)[:, None]
        odds /= np.sqrt(by_second)
        odds += 0.5
        return cls(cosines, np.log(odds, out=odds))

    def swapped(self) -> "Likeness":
        return Likeness(self.cosines.T, self.evidence.T)
