"""The built-in size's extractor: the shared backbone's patches to tokens, by convolutions alone.

It stands where the papers have a ResNet-50 and HorizonNet's height compression. Nothing in it looks
round the room, which is left to each paper's sequence model.
"""

import numpy as np
import torch
from torch import Tensor, nn

from panoplan.geometry.frame import column_longitudes
from panoplan.panorama.view import view_latitudes
from panoplan.training.papers.resnet import wrap_columns
from panoplan.training.papers.settings import (
    PATCH_COLUMNS,
    PATCH_ROWS,
    TOKENS_PER_PATCH,
    BuiltInSettings,
)
from panoplan.training.shipped.features import LEVELS_PER_DEVIATION
from panoplan.training.shipped.head import COLUMNS_PER_PATCH, ROWS_PER_PATCH, Reducer
from panoplan.training.shipped.layers import WrappedBlock, column_folder
from panoplan.training.shipped.starting import initial_weights

# As `accurate` has them, since its first layers are taken over.
TAPS = (3, 5, 7, 9, 12)
TILES = 3
CHANNELS = 96
_COMPONENTS = 160
_DILATIONS = (1, 3, 1)

_LINE_SIGNALS = 10
_NEAREST_TO_HORIZON = 0.08


def _accurate(prefix: str) -> dict[str, Tensor]:
    weights, _ = initial_weights("accurate")
    return {
        name.removeprefix(prefix): value
        for name, value in weights.items()
        if name.startswith(prefix)
    }


class PatchStem(nn.Module):
    """`accurate`'s projection and its first two convolutions. They are never trained here."""

    quarter_turn: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.reducer = Reducer(len(TAPS), _COMPONENTS)
        self.project = nn.Linear(len(TAPS) * _COMPONENTS, CHANNELS)
        self.row_embedding = nn.Parameter(torch.zeros(PATCH_ROWS, 1, CHANNELS))
        self.column_embedding = nn.Linear(4, CHANNELS, bias=False)
        turns = 4 * column_longitudes(PATCH_COLUMNS)
        waves = np.stack([wave(k * turns) for k in (1, 2) for wave in (np.cos, np.sin)], -1)
        self.register_buffer("quarter_turn", torch.tensor(waves).float(), persistent=False)
        self.near = nn.Sequential(WrappedBlock(CHANNELS), WrappedBlock(CHANNELS, 2, 2))
        self.requires_grad_(False)

    def load_accurate(self) -> None:
        weights = _accurate("") | _accurate("head.")
        self.load_state_dict({name: weights[name] for name in self.state_dict()})

    def from_levels(self, levels: Tensor) -> Tensor:
        """Cached features (B, rows, columns, channels) to patches of `CHANNELS`."""
        grid = self.project(levels / LEVELS_PER_DEVIATION)
        return self.near(grid + self.row_embedding + self.column_embedding(self.quarter_turn))

    def forward(self, features: Tensor) -> Tensor:
        """The same from the backbone's own features."""
        return self.from_levels((self.reducer(features) * LEVELS_PER_DEVIATION).clamp(-127, 127))


class PatchColumns(nn.Module):
    """The stem's patches (B, rows, columns, CHANNELS) to tokens (B, N, token_width).

    Each column is compressed in height twice: by a linear map, and by a softmax over its rows on
    each side of the horizon. The second keeps an edge's latitude to a fraction of a patch.
    """

    latitudes: Tensor

    def __init__(self, settings: BuiltInSettings) -> None:
        super().__init__()
        self.width = settings.token_width
        self.stem = PatchStem()
        self.hide = nn.Dropout2d(settings.patch_dropout)
        self.far = nn.Sequential(
            *(WrappedBlock(CHANNELS, 1, apart) for apart in _DILATIONS[: settings.convolutions])
        )
        self.fold = column_folder(CHANNELS, PATCH_ROWS, self.width * TOKENS_PER_PATCH, folded=16)
        self.maps = nn.Linear(CHANNELS, ROWS_PER_PATCH * COLUMNS_PER_PATCH)
        latitudes = np.abs(view_latitudes(PATCH_ROWS * ROWS_PER_PATCH)).reshape(2, -1)
        self.register_buffer("latitudes", torch.tensor(latitudes).float(), persistent=False)
        self.step = COLUMNS_PER_PATCH // TOKENS_PER_PATCH
        self.lines = nn.Conv1d(_LINE_SIGNALS, self.width, 3 * self.step, self.step)

    def load_accurate(self) -> None:
        """Start the trained convolutions from `accurate`'s as well."""
        far = _accurate("head.far.")
        self.far.load_state_dict({name: far[name] for name in self.far.state_dict()})
        maps = _accurate("head.maps.")
        self.maps.load_state_dict({name: maps[name][: self.maps.out_features] for name in maps})

    def _line_signals(self, maps: Tensor) -> Tensor:
        """(B, _LINE_SIGNALS, columns) of the two edges that the maps pick out in each column."""
        maps = maps.unflatten(-1, (ROWS_PER_PATCH, COLUMNS_PER_PATCH)).permute(0, 2, 4, 1, 3)
        chances = maps.reshape(len(maps), -1, *self.latitudes.shape).float().softmax(-1)
        latitude = (chances * self.latitudes).sum(-1).transpose(1, 2)
        spread = (chances * self.latitudes.square()).sum(-1).transpose(1, 2) - latitude.square()
        distance = 1 / latitude.clamp(min=_NEAREST_TO_HORIZON).tan()
        wrapped = wrap_columns(distance.log(), 1)
        slope = (wrapped[..., 2:] - wrapped[..., :-2]) * (distance.shape[-1] / (4 * np.pi))
        # Each is brought to about zero mean and unit size.
        signals = [
            4 * latitude - 2.4,
            distance - 1.7,
            2 * wrapped[..., 1:-1] - 0.8,
            slope.detach().atan(),
            (spread.detach().clamp(min=0) + 1e-5).log() / 2 + 4,
        ]
        return torch.cat(signals, dim=1)

    def forward(self, patches: Tensor) -> Tensor:
        half = torch.is_autocast_enabled(patches.device.type)
        patches = patches.to(torch.bfloat16 if half else torch.float32)
        grid = self.far(self.hide(patches.permute(0, 3, 1, 2)).permute(0, 2, 3, 1))
        tokens = self.fold(grid.transpose(1, 2)).reshape(len(grid), -1, self.width)
        maps = self.maps(grid)
        with torch.autocast(patches.device.type, enabled=False):
            lines = self.lines(wrap_columns(self._line_signals(maps), self.step))
        return tokens.float() + lines.transpose(1, 2)
