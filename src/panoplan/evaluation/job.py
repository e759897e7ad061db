"""An evaluation as a user asks for it: by paths and names."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from panoplan.datasets.reading import open_dataset
from panoplan.errors import SettingsError
from panoplan.evaluation.answers import Answerer
from panoplan.evaluation.file_answers import FileAnswers
from panoplan.evaluation.protocols import Protocol, protocol_named
from panoplan.evaluation.run import Evaluation, RunSettings, evaluate_dataset
from panoplan.system.cpus import available_cpus


@dataclass(frozen=True)
class Job:
    """The fields are the options of `panoplan evaluate`."""

    dataset: str | Path
    _: KW_ONLY
    model: str | Path | None = None
    predictions: str | Path | None = None
    fitters: tuple[str, ...] = ()
    """Under a protocol these are scored beside its own."""
    protocol: str | None = None
    split: str | None = None
    layout: str | None = None
    subset: str | None = None
    label_width: int | None = None
    tilt_degrees: float | None = None
    seed: int = 0
    limit: int | None = None
    threads: int | None = None
    label: str | None = None

    def __post_init__(self) -> None:
        tilted = self.tilt_degrees is not None
        if self.predictions is not None and (self.model or self.fitters or tilted):
            message = "--predictions are scored as they are, with no --model, --fitter or --tilt"
            raise SettingsError("bad_option", message)
        if self.protocol is not None and (self.split or self.layout or self.subset or tilted):
            message = (
                "--protocol fixes the rooms, so it takes no --split, --layout, --subset or --tilt"
            )
            raise SettingsError("bad_option", message)

    def run(self, progress: Callable[[int, int], None] | None = None) -> Evaluation:
        protocol = None if self.protocol is None else protocol_named(self.protocol)
        if protocol:
            dataset = protocol.open(Path(self.dataset), self.seed, self.label_width)
        else:
            dataset = open_dataset(
                self.dataset,
                self.split,
                layout=self.layout,
                subset=self.subset,
                label_width=self.label_width,
                seed=self.seed,
            )
        if self.predictions is None:
            answerer = self._model_answers(protocol)
        else:
            answerer = FileAnswers(Path(self.predictions), dataset.samples)
        settings = RunSettings(
            threads=self.threads or available_cpus(),
            limit=self.limit,
            depth_width=protocol.depth_width if protocol else RunSettings.depth_width,
            label=self.label,
            protocol=self.protocol,
            tilt_degrees=self.tilt_degrees,
        )
        return evaluate_dataset(dataset, answerer, settings, progress)

    def _model_answers(self, protocol: Protocol | None) -> Answerer:
        # Imported here, so that scoring saved files does not wait for ONNX Runtime.
        from panoplan.evaluation.model_answers import ModelAnswers
        from panoplan.inference.predictor import Predictor

        return ModelAnswers(
            Predictor(self.model, threads=1),
            (*(protocol.fitters if protocol else ()), *self.fitters),
            level=protocol.level if protocol else True,
            tilt_degrees=self.tilt_degrees,
            seed=self.seed,
        )
