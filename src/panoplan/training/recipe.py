"""What the training loop needs to know about a model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol

import numpy as np
from torch import Tensor, nn

from panoplan.training.checkpoints import load_weights
from panoplan.training.run_folder import RunFolder
from panoplan.training.settings import LoopSettings, Settings

Batch = dict[str, Tensor]
Network = Any
"""Whichever module the recipe's own `build_network` made."""


class Examples(Protocol):
    def __len__(self) -> int: ...

    def example(self, index: int, rng: np.random.Generator) -> Batch:
        """One example, without a batch axis. All of its randomness must come from `rng`."""


@dataclass(frozen=True)
class TrainingData:
    train: Examples
    validation: Examples
    fingerprint: str = ""
    """Changes when the rooms do, so that a run is not resumed on other data."""
    examples_per_room: int = 1


@dataclass(frozen=True)
class ParameterGroup:
    """Parameters that are clipped together and share a learning rate."""

    parameters: Iterable[nn.Parameter]
    learning_rate_scale: float = 1.0
    matrices: bool = False
    """Hidden layers, whose weights Muon takes over from AdamW when it is the optimiser."""


class Reporter:
    """Hears how a run is going. This one stays silent."""

    def progress(self, stage: str, done: int, total: int) -> None:
        pass

    def note(self, text: str) -> None:
        pass


class Recipe(ABC, Generic[Settings]):
    """The loop seeds torch before `build_network` and before every step."""

    settings_class: ClassVar[type[LoopSettings]]
    architecture_keys: ClassVar[tuple[str, ...]] = ()
    """Settings that a fine-tuning run takes over from the run that it starts from."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @classmethod
    def defaults(cls, preset: str, size: str, fine_tuning: bool) -> dict[str, Any]:
        """The preset's values, where they differ from those of `settings_class`."""
        return {}

    @abstractmethod
    def prepare(self, dataset: Path | None, run: Path, reporter: Reporter) -> TrainingData:
        """Read or render the rooms. Called at every start, first in the main process."""

    @abstractmethod
    def build_network(self) -> nn.Module:
        """Everything that learns, as it is before the first step."""

    def load_initial(self, network: Network, model: str) -> None:
        """Load the weights that `--init` names."""
        load_weights(network, RunFolder(Path(model)).best)

    def parameter_groups(self, network: Network) -> list[ParameterGroup]:
        return [ParameterGroup(network.parameters())]

    @abstractmethod
    def losses(self, network: Network, batch: Batch) -> dict[str, Tensor]:
        """Named, weighted scalars. The loop logs each and minimises their sum."""

    @abstractmethod
    def scores(self, network: Network, batch: Batch) -> Iterable[float]:
        """One validation score per example; higher is better."""

    @abstractmethod
    def export(self, network: Network, run: Path, budget: str) -> None:
        """Make `run` a model. `network` has its best weights, on the CPU and in eval mode."""
