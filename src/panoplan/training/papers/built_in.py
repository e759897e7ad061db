"""The papers' methods at the built-in size: on the shared backbone's cached features."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from panoplan.datasets.groups import room_type
from panoplan.datasets.sample import Sample
from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.inference.backbone import PATCH, WIDTH
from panoplan.inference.model_spec import MODEL_FILE
from panoplan.inference.models import BUILT_IN
from panoplan.training.checkpoints import load_weights, put_weights
from panoplan.training.onnx_export import export_onnx
from panoplan.training.papers.examples import column_targets
from panoplan.training.papers.network import LayoutNetwork, output_columns
from panoplan.training.papers.patch_columns import CHANNELS, TAPS, TILES, PatchColumns, PatchStem
from panoplan.training.papers.recipe import PaperRecipe
from panoplan.training.papers.settings import (
    BUILT_IN_BY_SEQUENCE,
    BUILT_IN_SIZE,
    PATCH_COLUMNS,
    PATCH_ROWS,
    BuiltInSettings,
)
from panoplan.training.recipe import Batch, Network, Reporter, TrainingData
from panoplan.training.rooms import choose_rooms
from panoplan.training.run_folder import RunFolder
from panoplan.training.shipped.features import FeatureMaker, training_views
from panoplan.training.shipped.recipe import BACKBONE_PARAMETERS
from panoplan.training.shipped.starting import initial_weights


def imbalanced(samples: Sequence[Sample], cuboid_share: float) -> tuple[Sample, ...]:
    """Every box, and the first of the other rooms."""
    others = [each for each in samples if room_type(each.room) != "cuboid"]
    boxes = len(samples) - len(others)
    allowed = round(boxes * (1 / cuboid_share - 1)) if cuboid_share else len(others)
    left_out = set(others[allowed:])
    return tuple(each for each in samples if each not in left_out)


@dataclass(frozen=True)
class _PatchExamples:
    patches: Array
    rooms: list[tuple[int, Room]]
    """Each with its place in `patches`."""
    columns: int

    def __len__(self) -> int:
        return len(self.rooms)

    def room(self, index: int) -> Room:
        return self.rooms[index][1]

    def example(self, index: int, rng: np.random.Generator) -> Batch:
        place, room = self.rooms[index]
        patches = torch.from_numpy(self.patches[place])
        return {
            "input": patches,
            "index": torch.tensor(index),
            **column_targets(room, self.columns),
        }


class _OnBackbone(nn.Module):
    """What is exported: the stem, then the network that learned from its output."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        return self.network(self.network.extractor.stem(features))


class BuiltInRecipe(PaperRecipe):
    settings_class = BuiltInSettings
    settings: BuiltInSettings
    architecture_keys = (*PaperRecipe.architecture_keys, "convolutions", "mirrored_pass")
    backbones: ClassVar = {"dinov2": None}
    _stem: PatchStem

    @classmethod
    def defaults(cls, preset: str, size: str, fine_tuning: bool) -> dict[str, Any]:
        values = super().defaults(preset, size, fine_tuning) | BUILT_IN_SIZE
        values |= BUILT_IN_BY_SEQUENCE[values["sequence"]]
        if fine_tuning:
            values |= {"views": 4, "steps": 300, "learning_rate": 3e-4, "validate_every": 50}
        return values

    def prepare(self, dataset: Path | None, run: Path, reporter: Reporter) -> TrainingData:
        settings = self.settings
        rooms = choose_rooms(dataset, settings, run, reporter)
        if settings.cuboid_share:
            kept = imbalanced(rooms.train, settings.cuboid_share)
            rooms = replace(rooms, train=kept, non_rooms=())
        self._stem = self._starting_stem(RunFolder(run)).eval()
        views = training_views(rooms, settings.views)
        maker = FeatureMaker(PATCH_ROWS, PATCH_COLUMNS, TAPS, torch.get_num_threads(), TILES)
        features = maker.cache(
            views,
            self._stem.reducer,
            Path(settings.cache or run / "features"),
            lambda done: reporter.progress("features", done, len(views)),
        )
        patches = self._through_stem(features, run)
        train, self.validation = (
            _PatchExamples(
                patches,
                [(place, view.room) for place, view in enumerate(views) if view.sample in side],
                output_columns(settings),
            )
            for side in (set(rooms.train), set(rooms.validation))
        )
        return TrainingData(train, self.validation, rooms.fingerprint, settings.views)

    def _starting_stem(self, folder: RunFolder) -> PatchStem:
        """A run keeps the stem that it began with, though a later `accurate` may have another."""
        extractor = PatchColumns(self.settings)
        network = LayoutNetwork(extractor, self.settings)
        if folder.checkpoint.exists():
            load_weights(network, folder.checkpoint)
        elif self.settings.init is not None:
            self.load_initial(network, self.settings.init)
        else:
            extractor.stem.load_accurate()
        return extractor.stem

    def _through_stem(self, features: Sequence[Array], run: Path) -> Array:
        """The stem is frozen, so each view passes it once. The result may not fit in memory."""
        shape = len(features), PATCH_ROWS, PATCH_COLUMNS, CHANNELS
        with tempfile.TemporaryFile(dir=run) as file:
            patches = np.memmap(file, np.float16, "w+", shape=shape)
        with torch.autocast("cpu", enabled=self.settings.precision == "bf16"):
            for place in range(len(features)):
                levels = torch.from_numpy(features[place])[None]
                patches[place] = self._stem.from_levels(levels)[0].half().numpy()
        return patches

    def build_network(self) -> LayoutNetwork:
        extractor = PatchColumns(self.settings)
        extractor.stem = self._stem
        if self.settings.warm_start:
            extractor.load_accurate()
        network = LayoutNetwork(extractor, self.settings)
        return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def load_initial(self, network: nn.Module, model: str) -> None:
        if model not in BUILT_IN:
            super().load_initial(network, model)
            return
        weights, path = initial_weights(model)
        weights = {name.removeprefix("network."): value for name, value in weights.items()}
        put_weights(network, weights, path, optional="appearance.")

    def export(self, network: Network, run: Path, budget: str) -> None:
        settings = self.settings
        spec = self.model_spec(network, budget)
        embedding, block = BACKBONE_PARAMETERS["small"]
        spec = replace(
            spec,
            name=settings.preset + ("" if settings.init is None else "-tuned"),
            parameters=embedding + block * max(TAPS) + spec.parameters,
            height=PATCH_ROWS * PATCH,
            taps=TAPS,
            tiles=TILES,
            mirrored_pass=settings.mirrored_pass,
        )
        shape = 1, PATCH_ROWS, PATCH_COLUMNS, len(TAPS) * WIDTH
        inputs = {"features": self._stem.reducer.mean.flatten() + 0.1 * torch.randn(shape)}
        export_onnx(_OnBackbone(network), inputs, run / MODEL_FILE, spec, half_weights=True)
