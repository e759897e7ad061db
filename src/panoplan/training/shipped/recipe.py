"""Trains or fine-tunes a built-in model: cache the backbone's features, then train the head."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from panoplan.datasets.sample import NOT_A_ROOM
from panoplan.geometry.frame import Array
from panoplan.inference.backbone import PATCH, WIDTHS, BackboneSize
from panoplan.inference.model_spec import MODEL_FILE, ModelSpec
from panoplan.panorama.view import view_latitudes
from panoplan.system.cpus import available_cpus
from panoplan.training.checkpoints import put_weights, read_tensors, save_weights
from panoplan.training.onnx_export import export_onnx
from panoplan.training.recipe import Batch, ParameterGroup, Recipe, Reporter, TrainingData
from panoplan.training.rooms import choose_rooms
from panoplan.training.run_folder import RunFolder
from panoplan.training.shipped.detail_objective import detail_losses, detail_targets
from panoplan.training.shipped.features import (
    LEVELS_PER_DEVIATION,
    CachedFeatures,
    FeatureMaker,
    View,
    training_views,
)
from panoplan.training.shipped.head import (
    COLUMNS_PER_PATCH,
    ROWS_PER_PATCH,
    Head,
    Reducer,
    name_outputs,
)
from panoplan.training.shipped.objective import head_losses, room_targets
from panoplan.training.shipped.settings import COMMON, FINE_TUNING, PRESETS, SMALL, ShippedSettings
from panoplan.training.shipped.starting import HEAD_FILE, fit_bridge, initial_weights, widened

BACKBONE_PARAMETERS = {"small": (753_000, 1_775_232), "base": (1_506_000, 7_089_408)}
"""In the embedding, and in each block."""
REDUCERS: dict[BackboneSize, str] = {"small": "reducer", "base": "base_reducer"}
"""Their names among the weights."""


class ShippedNetwork(nn.Module):
    """All that follows the backbone."""

    def __init__(self, settings: ShippedSettings) -> None:
        super().__init__()
        self.floor_shift = settings.floor_shift
        taps = len(settings.taps)
        self.reducers: dict[BackboneSize, Reducer] = {"small": Reducer(taps, settings.components)}
        if settings.base_components:
            self.reducers["base"] = Reducer(taps, settings.base_components, WIDTHS["base"])
        for size, reducer in self.reducers.items():
            self.add_module(REDUCERS[size], reducer)
        inputs = taps * (settings.components + settings.base_components)
        self.head = Head(
            settings.rows, settings.columns, inputs, settings.channels, details=settings.details
        )

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        limit = 127 / LEVELS_PER_DEVIATION  # As in the cache that the head learned from.
        parts = features.split([each.mean.numel() for each in self.reducers.values()], dim=-1)
        reduced = [each(part) for each, part in zip(self.reducers.values(), parts, strict=True)]
        logits = self.head(torch.cat(reduced, dim=-1).clamp(-limit, limit))
        return name_outputs(logits, self.floor_shift)


@dataclass(frozen=True)
class _Examples:
    views: Sequence[View]
    caches: Sequence[Sequence[Array]]
    """Each backbone's features."""
    chosen: Array
    details: bool
    furnished: bool
    """Whether the labels that give a type also give their door leaves and fixtures."""

    def __len__(self) -> int:
        return len(self.chosen)

    def example(self, index: int, rng: np.random.Generator) -> Batch:
        view = self.views[self.chosen[index]]
        features = np.dstack([cache[self.chosen[index]] for cache in self.caches])
        size = len(features) * ROWS_PER_PATCH, features.shape[1] * COLUMNS_PER_PATCH
        sample, room = view.sample, view.room
        targets = room_targets(room, sample.tags, sample.openings_labelled, *size)
        if self.details:
            furnished = self.furnished and (bool(sample.layout.type) or NOT_A_ROOM in sample.tags)
            targets |= detail_targets(sample, room, furnished, features.shape[:2], size[1])
        return {"features": torch.from_numpy(features), **targets}


class ShippedRecipe(Recipe[ShippedSettings]):
    settings_class = ShippedSettings
    architecture_keys = (
        "rows",
        "columns",
        "taps",
        "tiles",
        "components",
        "base_components",
        "channels",
        "details",
        "mirrored_pass",
        "stretched_pass",
    )
    _reducers: dict[BackboneSize, Reducer]
    _caches: list[CachedFeatures]

    @classmethod
    def defaults(cls, preset: str, size: str, fine_tuning: bool) -> dict[str, Any]:
        values = COMMON | PRESETS[preset] | (SMALL if size == "small" else {})
        return values | FINE_TUNING if fine_tuning else values

    def prepare(self, dataset: Path | None, run: Path, reporter: Reporter) -> TrainingData:
        settings = self.settings
        rooms = choose_rooms(dataset, settings, run, reporter)
        views = training_views(rooms, settings.views)
        self._reducers = ShippedNetwork(settings).reducers
        self._caches = [self._cache(size, views, run, reporter) for size in self._reducers]
        held = set(rooms.validation)
        is_held = np.array([view.sample in held for view in views])
        furnished = any(view.sample.room.fixtures for view in views)
        train, validation = (
            _Examples(views, self._caches, np.flatnonzero(chosen), settings.details, furnished)
            for chosen in (~is_held, is_held)
        )
        return TrainingData(train, validation, rooms.fingerprint, settings.views)

    def _cache(
        self, size: BackboneSize, views: Sequence[View], run: Path, reporter: Reporter
    ) -> CachedFeatures:
        """One backbone's features, through the reducer that the run began with, or a new one."""
        settings, reducer = self.settings, self._reducers[size]
        workers = settings.threads or available_cpus()
        maker = FeatureMaker(
            settings.rows, settings.columns, settings.taps, workers, settings.tiles, size
        )
        weights, path = {}, RunFolder(run).checkpoint
        if path.exists():
            weights = read_tensors(path)
        elif settings.init is not None:
            weights, path = initial_weights(settings.init)
        if f"{REDUCERS[size]}.basis" in weights:
            own = {name: weights[f"{REDUCERS[size]}.{name}"] for name in reducer.state_dict()}
            put_weights(reducer, own, path)
        else:
            maker.fit(reducer, views)
        return maker.cache(
            views,
            reducer,
            Path(settings.cache) if settings.cache else run / "features",
            lambda done: reporter.progress("features", done, len(views)),
        )

    def build_network(self) -> nn.Module:
        network = ShippedNetwork(self.settings)
        for size, reducer in network.reducers.items():
            reducer.load_state_dict(self._reducers[size].state_dict())
        return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def load_initial(self, network: nn.Module, model: str) -> None:
        weights, path = initial_weights(model)
        if self.settings.base_components and "base_reducer.basis" not in weights:
            weights = widened(weights, fit_bridge(*self._caches))
        put_weights(network, weights, path, optional=("head.details.", "base_reducer."))

    def parameter_groups(self, network: Any) -> list[ParameterGroup]:
        hidden: list[nn.Parameter] = []
        other: list[nn.Parameter] = []
        for name, parameter in network.head.named_parameters():
            is_hidden = name.endswith("weight") and min(parameter.shape[:2]) > 16
            (hidden if is_hidden else other).append(parameter)
        return [ParameterGroup(hidden, matrices=True), ParameterGroup(other)]

    def _logits(self, network: Any, levels: Tensor) -> dict[str, Tensor]:
        half = torch.is_autocast_enabled(levels.device.type)
        features = levels.to(torch.bfloat16 if half else torch.float32)
        gain = features.new_full(
            (len(features), 1, 1, features.shape[-1]), 1 / LEVELS_PER_DEVIATION
        )
        gain = nn.functional.dropout(gain, self.settings.dropout, network.training)
        return network.head(features.mul_(gain))

    def losses(self, network: nn.Module, batch: Batch) -> dict[str, Tensor]:
        logits = self._logits(network, batch["features"])
        details = detail_losses(logits, batch) if self.settings.details else {}
        return head_losses(logits, batch) | details

    def scores(self, network: nn.Module, batch: Batch) -> Iterable[float]:
        """The 3D IoU of what the camera sees, from the expected rows."""
        lines = self._logits(network, batch["features"])["lines"].softmax(-1).cpu().numpy()
        rows = np.arange(lines.shape[-1])
        latitudes = -view_latitudes(2 * len(rows))[len(rows) :]
        both = np.stack([lines @ rows, batch["lines"].cpu().numpy()])
        slopes = np.tan(np.interp(both, rows, latitudes))
        areas = slopes[:, :, 1] ** -2
        heights = 1 + np.median(slopes[:, :, 0] / slopes[:, :, 1], axis=-1)
        shared = areas.min(axis=0).sum(axis=-1) * heights.min(axis=0)
        ious = shared / ((areas.sum(axis=-1) * heights).sum(axis=0) - shared)
        return ious[batch["is_room"].cpu().numpy() > 0].tolist()

    def export(self, network: Any, run: Path, budget: str) -> None:
        settings = self.settings
        stored = copy.deepcopy(network).half()
        save_weights(stored, run / HEAD_FILE, {})
        backbones = sum(
            BACKBONE_PARAMETERS[size][0] + BACKBONE_PARAMETERS[size][1] * max(settings.taps)
            for size in network.reducers
        )
        spec = ModelSpec(
            name=settings.name or settings.preset + ("" if settings.init is None else "-tuned"),
            width=settings.columns * PATCH,
            height=settings.rows * PATCH,
            parameters=backbones + sum(each.numel() for each in network.parameters()),
            budget=budget,
            taps=settings.taps,
            tiles=settings.tiles,
            with_base="base" in network.reducers,
            mirrored_pass=settings.mirrored_pass,
            stretched_pass=settings.stretched_pass,
        )
        usual = torch.cat([reducer.mean.flatten() for reducer in network.reducers.values()])
        example = usual + 0.1 * torch.randn(1, settings.rows, settings.columns, len(usual))
        path = run / MODEL_FILE
        export_onnx(network, {"features": example}, path, spec, tolerance=2e-2, half_weights=True)
