"""Answers from one of our models, exactly as `predict` would give them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from panoplan.datasets.pixels import load_sample_photo
from panoplan.datasets.sample import Sample
from panoplan.errors import FitError, SettingsError
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.frames import MAX_TILT_DEGREES, random_pose
from panoplan.evaluation.report import RAW, ModelFacts
from panoplan.inference.predictor import Analysis, Predictor
from panoplan.layout.layout import Layout
from panoplan.panorama.resample import rotate_panorama
from panoplan.walls.fitters import resolve_fitter

_POSED_WIDTH = 2048
"""A photo is turned at up to this width, so that the resampling costs it little sharpness."""


class ModelAnswers:
    """One pass of the network for each photo, fitted in every way that is asked for.

    With `tilt_degrees`, each photo is first turned by any yaw, and pitched and rolled up to that.
    """

    needs_photos = True

    def __init__(
        self,
        predictor: Predictor,
        fitters: Sequence[str] = (),
        *,
        level: bool = True,
        tilt_degrees: float | None = None,
        seed: int = 0,
    ) -> None:
        if tilt_degrees is not None and not 0 <= tilt_degrees <= MAX_TILT_DEGREES:
            raise SettingsError("bad_option", f"the tilt must be 0 to {MAX_TILT_DEGREES:g} degrees")
        spec = predictor.spec
        names = list(dict.fromkeys(fitters or [spec.fitter]))
        self._main, *others = self._fitters = {it: resolve_fitter(it) for it in [*names, RAW]}
        self._predictor, self._level, self._tilt, self._seed = predictor, level, tilt_degrees, seed
        self.other_fitters = tuple(others)
        self.facts = ModelFacts(
            name=spec.name,
            id=predictor.model_id,
            parameters=spec.parameters or None,
            budget=spec.budget or None,
            fitters=names,
        )

    def answer(self, sample: Sample) -> Answer:
        assert sample.image is not None
        if self._tilt is None:
            pose, analysis = np.eye(3), self._predictor.analyse(sample.image, level=self._level)
        else:
            pose = random_pose(sample, self._tilt, self._seed)
            pixels = rotate_panorama(load_sample_photo(sample, _POSED_WIDTH).pixels, pose)
            analysis = self._predictor.analyse(pixels, level=self._level)
        record = self._record(analysis, self._main)
        others = {name: self._fit(analysis, name) for name in self.other_fitters}
        return Answer(record, analysis.frame.levelling @ pose, others)

    def _fit(self, analysis: Analysis, name: str) -> Layout | None:
        """The walls alone. The predictor's fallback applies here too, as to the main fitter."""
        with suppress(FitError):
            return Layout(self._predictor.fit(analysis, self._fitters[name]))
        with suppress(FitError):
            return self._record(analysis, name)
        return None

    def _record(self, analysis: Analysis, name: str) -> Layout:
        layout = self._predictor.predict(analysis, fitter=self._fitters[name])
        return replace(layout, loaded_photo=None)
