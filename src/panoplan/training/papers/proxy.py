"""iBARLE on the built-in models' cached DINOv2 features: a proxy for its ablation that suits a CPU.

The paper trains its backbone. Here only a thin layer lies before AVG and CSMix.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from panoplan.datasets.groups import room_type
from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.inference.backbone import PATCH, WIDTH
from panoplan.inference.model_spec import MODEL_FILE
from panoplan.training.checkpoints import load_weights, save_weights
from panoplan.training.onnx_export import export_onnx
from panoplan.training.papers.examples import column_targets
from panoplan.training.papers.network import LayoutNetwork, output_columns
from panoplan.training.papers.recipe import PaperRecipe
from panoplan.training.papers.resnet import WrapConv
from panoplan.training.papers.settings import PaperSettings
from panoplan.training.recipe import Batch, Reporter, TrainingData
from panoplan.training.rooms import choose_rooms
from panoplan.training.shipped.features import LEVELS_PER_DEVIATION, FeatureMaker, View
from panoplan.training.shipped.head import Reducer

_ROWS, _COLUMNS = 22, 48
_TAPS = (3, 5, 7, 9, 12)
_COMPONENTS = 160
_WIDTH = _COLUMNS * PATCH
_TOKENS_PER_PATCH = 2
_PATCH_CHANNELS = 32


class ProxySettings(PaperSettings):
    free_on_resume: ClassVar[frozenset[str]] = PaperSettings.free_on_resume | {"cache"}

    width: int = Field(_WIDTH, ge=_WIDTH, le=_WIDTH)
    backbone: Literal["dinov2"] = "dinov2"
    backbone_weights: None = None
    freeze_backbone: Literal[True] = True
    augmentations: tuple[()] = ()
    init: None = None
    cuboid_share: float = Field(0.0, ge=0, lt=1)
    """Other rooms are left out of training until boxes make up at least this share."""
    cache: str | None = None
    """Where features are kept, so that runs can share them; by default in the run's folder."""

    @property
    def tokens(self) -> int:
        return _COLUMNS * _TOKENS_PER_PATCH


def imbalanced(rooms: Sequence[Room], cuboid_share: float) -> list[int]:
    """Every box, and the first of the other rooms."""
    is_box = [room_type(room) == "cuboid" for room in rooms]
    boxes = [index for index, box in enumerate(is_box) if box]
    others = [index for index, box in enumerate(is_box) if not box]
    allowed = round(len(boxes) * (1 / cuboid_share - 1)) if cuboid_share else None
    return sorted(boxes + others[:allowed])


@dataclass(frozen=True)
class _FeatureExamples:
    features: Sequence[Array]
    rooms: list[tuple[int, Room]]
    """Each with its place in `features`."""
    columns: int

    def __len__(self) -> int:
        return len(self.rooms)

    def room(self, index: int) -> Room:
        return self.rooms[index][1]

    def example(self, index: int, rng: np.random.Generator) -> Batch:
        place, room = self.rooms[index]
        levels = torch.from_numpy(self.features[place])
        return {"input": levels, "index": torch.tensor(index), **column_targets(room, self.columns)}


class _FeatureColumns(nn.Module):
    """Cached features (B, rows, columns, channels) to tokens."""

    def __init__(self, settings: ProxySettings) -> None:
        super().__init__()
        self.width = settings.token_width
        self.narrow = nn.Linear(len(_TAPS) * _COMPONENTS, _PATCH_CHANNELS)
        self.context = nn.Sequential(
            WrapConv(_PATCH_CHANNELS, _PATCH_CHANNELS, 3),
            nn.BatchNorm2d(_PATCH_CHANNELS),
            nn.ReLU(),
        )
        outputs = self.width * _TOKENS_PER_PATCH
        self.fold = nn.Sequential(
            nn.Conv2d(_PATCH_CHANNELS, outputs, (_ROWS, 1), bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
        )

    def forward(self, levels: Tensor) -> Tensor:
        half = torch.is_autocast_enabled(levels.device.type)
        features = levels.to(torch.bfloat16 if half else torch.float32)
        maps = (self.narrow(features) / LEVELS_PER_DEVIATION).permute(0, 3, 1, 2)
        columns = self.fold(maps + self.context(maps))[:, :, 0].transpose(1, 2)
        return columns.reshape(levels.shape[0], -1, self.width).float()


class _OnBackbone(nn.Module):
    def __init__(self, reducer: nn.Module, network: nn.Module) -> None:
        super().__init__()
        self.reducer, self.network = reducer, network

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        return self.network((self.reducer(features) * LEVELS_PER_DEVIATION).clamp(-127, 127))


class ProxyRecipe(PaperRecipe):
    settings_class = ProxySettings
    settings: ProxySettings
    architecture_keys = ()
    backbones: ClassVar = {"dinov2": None}

    @classmethod
    def defaults(cls, preset: str, size: str, fine_tuning: bool) -> dict[str, Any]:
        values = super().defaults("ibarle", "small", fine_tuning=False)
        for key in ("width", "backbone", "backbone_weights", "freeze_backbone"):
            del values[key]
        return values | {"steps": 700, "validate_every": 350, "token_width": 128}

    def prepare(self, dataset: Path | None, run: Path, reporter: Reporter) -> TrainingData:
        settings = self.settings
        rooms = choose_rooms(dataset, settings, run, reporter)
        # Scenes that are no room keep their places, so that the built-in models' cache serves too.
        scenes = sorted((*rooms.train, *rooms.validation, *rooms.non_rooms), key=lambda it: it.name)
        used = {*rooms.train, *rooms.validation}
        while scenes and scenes[-1] not in used:
            scenes.pop()
        views = [View.of(each) for each in scenes]
        features = self._cache(views, Path(settings.cache or run / "features"), reporter)
        placed = {view.sample: (place, view.room) for place, view in enumerate(views)}
        kept = imbalanced([each.room for each in rooms.train], settings.cuboid_share)
        train, self.validation = (
            _FeatureExamples(features, [placed[each] for each in side], output_columns(settings))
            for side in ([rooms.train[index] for index in kept], rooms.validation)
        )
        return TrainingData(train, self.validation, rooms.fingerprint)

    def _cache(self, views: list[View], folder: Path, reporter: Reporter) -> Sequence[Array]:
        maker = FeatureMaker(_ROWS, _COLUMNS, _TAPS, torch.get_num_threads())
        self._reducer, stored = Reducer(len(_TAPS), _COMPONENTS), folder / "reducer.safetensors"
        if stored.exists():
            load_weights(self._reducer, stored)
        elif views:
            maker.fit(self._reducer, views)
            save_weights(self._reducer, stored, {})
        return maker.cache(
            views,
            self._reducer,
            folder,
            lambda done: reporter.progress("features", done, len(views)),
        )

    def build_network(self) -> LayoutNetwork:
        return LayoutNetwork(_FeatureColumns(self.settings), self.settings)

    def export(self, network: LayoutNetwork, run: Path, budget: str) -> None:
        spec = replace(self.model_spec(network, budget), height=_ROWS * PATCH, taps=_TAPS)
        shape = 1, _ROWS, _COLUMNS, len(_TAPS) * WIDTH
        example = self._reducer.mean.flatten() + 0.1 * torch.randn(shape)
        export_onnx(
            _OnBackbone(self._reducer, network), {"features": example}, run / MODEL_FILE, spec
        )
