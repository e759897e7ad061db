"""The papers' presets, for the training loop."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from panoplan.errors import FitError
from panoplan.evaluation.metrics import iou_3d
from panoplan.inference.model_spec import MODEL_FILE, ModelSpec
from panoplan.system.plugins import choose_part
from panoplan.training.checkpoints import load_weights
from panoplan.training.onnx_export import export_onnx
from panoplan.training.papers.augmentations import AUGMENTATIONS
from panoplan.training.papers.examples import PanoramaExamples, RoomExamples
from panoplan.training.papers.extractor import BACKBONES, ColumnExtractor
from panoplan.training.papers.heads import HEADS
from panoplan.training.papers.losses import LOSSES
from panoplan.training.papers.network import LayoutNetwork, output_columns
from panoplan.training.papers.objective import objective
from panoplan.training.papers.resnet import load_pretrained
from panoplan.training.papers.sequences import SEQUENCES
from panoplan.training.papers.settings import PAPER_SIZE, SMALL_SIZE, PaperSettings
from panoplan.training.recipe import Batch, ParameterGroup, Recipe, Reporter, TrainingData
from panoplan.training.rooms import choose_rooms
from panoplan.training.run_folder import RunFolder
from panoplan.walls.boundaries import raw_room
from panoplan.walls.evidence import Evidence


class PaperRecipe(Recipe[PaperSettings]):
    settings_class: ClassVar[type[PaperSettings]] = PaperSettings
    backbones: ClassVar[Mapping[str, Any]] = BACKBONES
    validation: RoomExamples
    architecture_keys: ClassVar[tuple[str, ...]] = (
        *("width", "backbone", "token_width", "sequence"),
        *("head", "depths_per_token", "turned_normals"),
        *("blocks", "attention_heads", "window", "position_bias"),
    )

    def __init__(self, settings: PaperSettings) -> None:
        super().__init__(settings)
        # A misspelt part should be refused before any room is rendered.
        choose_part("backbone", settings.backbone, self.backbones)
        choose_part("sequence", settings.sequence, SEQUENCES)
        choose_part("head", settings.head, HEADS)
        choose_part("loss", settings.loss, LOSSES)
        for name in settings.augmentations:
            choose_part("augmentation", name, AUGMENTATIONS)

    @classmethod
    def defaults(cls, preset: str, size: str, fine_tuning: bool) -> dict[str, Any]:
        values = {"head": preset, "loss": preset, "checkpoint_seconds": 600} | PAPER_SIZE[preset]
        if size == "small":
            values |= SMALL_SIZE
            if fine_tuning:
                values |= {"steps": 300, "learning_rate": 3e-4, "validate_every": 50}
        return values

    def prepare(self, dataset: Path | None, run: Path, reporter: Reporter) -> TrainingData:
        settings = self.settings
        rooms = choose_rooms(dataset, settings, run, reporter)
        shape = settings.width, output_columns(settings)
        train = PanoramaExamples(rooms.train, *shape, settings.augmentations, reporter)
        self.validation = PanoramaExamples(rooms.validation, *shape, (), reporter)
        return TrainingData(train, self.validation, rooms.fingerprint)

    def build_network(self) -> LayoutNetwork:
        extractor = ColumnExtractor(self.settings)
        if self.settings.backbone_weights is not None and self.settings.init is None:
            load_pretrained(extractor.backbone, self.settings.backbone_weights)
        network = LayoutNetwork(extractor, self.settings)
        return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def load_initial(self, network: nn.Module, model: str) -> None:
        load_weights(network, RunFolder(Path(model)).best, optional="appearance.")

    def parameter_groups(self, network: LayoutNetwork) -> list[ParameterGroup]:
        hidden = chain(network.extractor.parameters(), network.sequence.parameters())
        groups = [ParameterGroup(hidden, matrices=True), ParameterGroup(network.head.parameters())]
        if network.appearance is not None:
            groups.append(ParameterGroup(network.appearance.parameters()))
        return groups

    def losses(self, network: LayoutNetwork, batch: Batch) -> dict[str, Tensor]:
        targets = {name: batch[name] for name in batch if name not in ("input", "index")}
        return objective(network, network.extractor(batch["input"]), targets, self.settings)

    def scores(self, network: LayoutNetwork, batch: Batch) -> Iterator[float]:
        """3D IoU in percent, before wall fitting, against the full room."""
        outputs = network(batch["input"])
        lines = (outputs[name].cpu().numpy() for name in ("ceiling", "floor"))
        for index, ceiling, floor in zip(batch["index"].tolist(), *lines, strict=True):
            try:
                yield 100 * iou_3d(self.validation.room(index), raw_room(Evidence(ceiling, floor)))
            except FitError:
                yield 0.0

    def model_spec(self, network: LayoutNetwork, budget: str) -> ModelSpec:
        settings = self.settings
        return ModelSpec(
            name=settings.preset + "-small" * (settings.size == "small"),
            width=settings.width,
            height=settings.width // 2,
            fitter=settings.fitter,
            align=settings.align,
            parameters=sum(each.numel() for each in network.predicting_parameters()),
            budget=budget,
        )

    def export(self, network: LayoutNetwork, run: Path, budget: str) -> None:
        image = self.validation.example(0, np.random.default_rng(0))["input"][None]
        export_onnx(network, {"image": image}, run / MODEL_FILE, self.model_spec(network, budget))
