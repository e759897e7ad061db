"""What is scored: any source of rooms for a dataset's photos."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from panoplan.datasets.sample import Sample
from panoplan.evaluation.report import ModelFacts
from panoplan.geometry.frame import Array
from panoplan.layout.layout import Layout


@dataclass(frozen=True, eq=False)
class Answer:
    record: Layout
    levelling: Array = field(default_factory=lambda: np.eye(3))
    """Takes a direction in the sample's photo to the frame of the rooms."""
    other_fits: dict[str, Layout | None] = field(default_factory=dict)
    """None where that fitter found no room."""


class Answerer(Protocol):
    """It is called from several threads at once."""

    facts: ModelFacts
    other_fitters: tuple[str, ...]
    needs_photos: bool

    def answer(self, sample: Sample) -> Answer:
        """Raises a PanoplanError where there is no answer."""
