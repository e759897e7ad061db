"""The trained part of the built-in models: from backbone features to per-column evidence."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from panoplan.geometry.frame import column_longitudes
from panoplan.geometry.room import OPENING_KINDS
from panoplan.inference.backbone import WIDTH
from panoplan.panorama.view import view_latitudes
from panoplan.training.shipped.details import Details, name_details
from panoplan.training.shipped.layers import RingAttention, WrappedBlock, column_folder, pooled
from panoplan.walls.evidence import SCENE_KINDS

ROWS_PER_PATCH = 8
COLUMNS_PER_PATCH = 6
COLUMN_OUTPUTS = {"corner": 1, "slanted": 1, "facing": 2, "kinds": 1 + len(OPENING_KINDS)}


class Reducer(nn.Module):
    """Each tap's leading principal components, at unit variance. Fitted once, not trained."""

    mean: Tensor
    basis: Tensor

    def __init__(self, taps: int, components: int, width: int = WIDTH) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(taps, 1, width))
        self.register_buffer("basis", torch.zeros(taps, width, components))

    def _by_tap(self, features: Tensor) -> Tensor:
        return features.reshape(-1, *self.basis.shape[:2]).transpose(0, 1)

    def fit(self, features: Tensor) -> None:
        tokens = self._by_tap(features)
        self.mean.copy_(tokens.mean(dim=1, keepdim=True).half())
        spread = tokens.std(dim=1, keepdim=True)
        standard = (tokens - self.mean) / spread
        variances, axes = torch.linalg.eigh((standard.mT @ standard).double() / tokens.shape[1])
        basis = (axes / variances.clamp(min=1e-6).sqrt()[:, None]).flip(-1) / spread.mT
        # Rounded as it will be stored, so that the cached features stay the shipped ones.
        self.basis.copy_(basis[..., : self.basis.shape[-1]].half())

    def forward(self, features: Tensor) -> Tensor:
        """(..., taps × width) to (..., taps × components)."""
        reduced = (self._by_tap(features) - self.mean) @ self.basis
        return reduced.transpose(0, 1).reshape(*features.shape[:-1], -1)


class Head(nn.Module):
    """Reads reduced features (B, rows, columns, channels) of a view that faces a wall."""

    def __init__(
        self,
        rows: int,
        columns: int,
        inputs: int,
        channels: int = 96,
        width: int = 160,
        details: bool = False,
    ) -> None:
        super().__init__()
        folded = 24
        self.project = nn.Linear(inputs, channels)
        self.row_embedding = nn.Parameter(0.2 * torch.randn(rows, 1, channels))
        self.column_embedding = nn.Linear(4, channels, bias=False)
        turns = 4 * column_longitudes(columns)
        waves = np.stack([wave(k * turns) for k in (1, 2) for wave in (np.cos, np.sin)], -1)
        self.quarter_turn: Tensor
        self.register_buffer("quarter_turn", torch.tensor(waves).float(), persistent=False)
        self.near = nn.Sequential(WrappedBlock(channels), WrappedBlock(channels, 2, 2))
        self.fold = column_folder(channels, rows, width, folded)
        self.ring = nn.Sequential(
            RingAttention(width, columns), RingAttention(width, columns), nn.LayerNorm(width)
        )
        self.unfold = nn.Sequential(
            nn.Linear(width, rows * folded),
            nn.Unflatten(2, (rows, folded)),
            nn.Linear(folded, channels),
        )
        self.far = nn.Sequential(
            WrappedBlock(channels), WrappedBlock(channels, 1, 3), WrappedBlock(channels)
        )
        self.maps = nn.Linear(channels, 3 * ROWS_PER_PATCH * COLUMNS_PER_PATCH)
        self.refold = column_folder(channels, rows, width, folded)
        self.columns = nn.Sequential(
            nn.GELU(), nn.Linear(width, COLUMNS_PER_PATCH * sum(COLUMN_OUTPUTS.values()))
        )
        self.whole = nn.Sequential(
            nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, 1 + len(SCENE_KINDS))
        )
        shape = rows, columns, inputs, channels, width, COLUMNS_PER_PATCH
        self.details = Details(*shape) if details else None

    def forward(self, features: Tensor) -> dict[str, Tensor]:
        """Logits. `lines` (B, 2, N, R) counts rows from the horizon, and `edges` from the top."""
        grid = self.project(features)
        grid = grid + (self.row_embedding + self.column_embedding(self.quarter_turn)).to(grid.dtype)
        grid = self.near(grid)
        tokens = self.ring(self.fold(grid.transpose(1, 2)))
        grid = self.far(grid + self.unfold(tokens).transpose(1, 2))

        batch, rows, columns, _ = grid.shape
        maps = self.maps(grid)
        maps = maps.reshape(batch, rows, columns, 3, ROWS_PER_PATCH, COLUMNS_PER_PATCH)
        # Rows come last in memory, where a softmax over them is quickest.
        maps = maps.permute(0, 3, 2, 5, 1, 4).reshape(batch, 3, -1, rows * ROWS_PER_PATCH).float()
        above, below = maps[:, 0].chunk(2, dim=-1)
        tokens = tokens + self.refold(grid.transpose(1, 2))
        signals = self.columns(tokens).reshape(batch, columns * COLUMNS_PER_PATCH, -1).float()
        whole = self.whole(pooled(tokens)).float()
        return {
            "lines": torch.stack([above.flip(-1), below], dim=1),
            "edges": maps[:, 1:],
            **dict(zip(COLUMN_OUTPUTS, signals.split([*COLUMN_OUTPUTS.values()], -1), strict=True)),
            "log_ratio": whole[:, 0] * 0.3 - 0.1,
            "scene": whole[:, 1:] - 3.0,
            **(self.details(features, grid, tokens) if self.details else {}),
        }


def name_outputs(logits: dict[str, Tensor], floor_shift: float = 0.0) -> dict[str, Tensor]:
    """The head's logits as the outputs that the predictor reads."""
    _, _, columns, rows = logits["edges"].shape
    latitudes = torch.tensor(view_latitudes(rows), dtype=torch.float32).to(logits["edges"].device)
    longitudes = torch.tensor(column_longitudes(columns), dtype=torch.float32).to(latitudes.device)
    above, below = logits["lines"].softmax(-1).unbind(1)
    moved = floor_shift * below[..., :-1]
    below = below + functional.pad(moved, (1, 0)) - functional.pad(moved, (0, 1))
    lines = torch.stack([above, below], dim=1)
    ceiling, floor = (lines @ latitudes[rows // 2 :].neg()).unbind(1)
    along, across = logits["facing"].unbind(-1)
    sin, cos = longitudes.sin(), longitudes.cos()
    return {
        "ceiling": ceiling,
        "floor": -floor,
        "rows": lines.transpose(2, 3),
        "corner": logits["corner"][..., 0].sigmoid(),
        "slanted": logits["slanted"][..., 0].sigmoid(),
        "normal": -torch.stack([along * sin + across * cos, along * cos - across * sin], dim=-1),
        "opening_kinds": logits["kinds"].softmax(-1).transpose(1, 2),
        # Sharpened, so that a second, weaker peak does not drag the mean between the two.
        "opening_edges": (2 * logits["edges"]).softmax(-1) @ latitudes,
        "ratio": logits["log_ratio"].exp(),
        "scene": logits["scene"].sigmoid(),
        **(name_details(logits) if "types" in logits else {}),
    }
