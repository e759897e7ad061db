"""Layers that treat a panorama as a ring."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from panoplan.geometry.frame import column_longitudes


class WrappedBlock(nn.Module):
    """A residual 3×3 convolution on (B, rows, columns, channels) that wraps round the seam."""

    def __init__(self, channels: int, rows_apart: int = 1, columns_apart: int = 1) -> None:
        super().__init__()
        self.reach = columns_apart
        apart = rows_apart, columns_apart
        self.convolution = nn.Conv2d(channels, channels, 3, 1, (rows_apart, 0), apart, bias=False)
        self.norm = nn.BatchNorm2d(channels)

    def forward(self, grid: Tensor) -> Tensor:
        wrapped = torch.cat([grid[:, :, -self.reach :], grid, grid[:, :, : self.reach]], dim=2)
        change = self.norm(self.convolution(wrapped.permute(0, 3, 1, 2)))
        return grid + functional.relu(change).permute(0, 2, 3, 1)


class RingAttention(nn.Module):
    """A transformer block over the columns, which knows only how far round each is from each."""

    def __init__(self, width: int, columns: int, heads: int = 4) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        apart = column_longitudes(columns)[:, None] - column_longitudes(columns)
        waves = np.stack([wave(k * apart) for k in range(1, 9) for wave in (np.cos, np.sin)], -1)
        self.waves: Tensor
        self.register_buffer("waves", torch.tensor(waves).float(), persistent=False)
        self.position = nn.Parameter(0.3 * torch.randn(waves.shape[-1], heads))

    def forward(self, tokens: Tensor) -> Tensor:
        parts = self.project(tokens).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        scores = parts[0] @ parts[1].transpose(2, 3) * parts.shape[-1] ** -0.5
        weights = (scores + (self.waves @ self.position).permute(2, 0, 1)).softmax(-1)
        tokens = tokens + self.merge((weights @ parts[2]).transpose(1, 2).flatten(2))
        return tokens + self.mix(tokens)


def column_folder(channels: int, rows: int, width: int, folded: int = 24) -> nn.Sequential:
    """From (B, columns, rows, channels) to one token a column."""
    return nn.Sequential(
        nn.Linear(channels, folded), nn.GELU(), nn.Flatten(2), nn.Linear(rows * folded, width)
    )


def pooled(tokens: Tensor) -> Tensor:
    """The mean and the maximum of (B, N, width), side by side."""
    return torch.cat([tokens.mean(dim=1), tokens.amax(dim=1)], dim=-1)
