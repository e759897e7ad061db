"""Tokens (B, N, D) to each method's outputs (B, columns).

Every head gives `ceiling` and `floor` as latitudes, and says how many `columns` it has. Depths and
the ceiling's height above the camera, `ratio`, are in camera heights.
"""

import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from panoplan.geometry.frame import column_longitudes, plan_points
from panoplan.training.papers.settings import PIXELS_PER_TOKEN, PaperSettings

Outputs = dict[str, Tensor]

_NEAREST = 1e-3


def _linear(width: int, *biases: float) -> nn.Linear:
    layer = nn.Linear(width, len(biases))
    with torch.no_grad():
        layer.bias.copy_(torch.tensor(biases))
    return layer


class BoundaryHead(nn.Module):
    """HorizonNet's Yc, Yf and Cw for four columns a token; with `normals`, Ricoh's nx and ny."""

    def __init__(self, settings: PaperSettings, normals: bool) -> None:
        super().__init__()
        self.columns = settings.tokens * PIXELS_PER_TOKEN
        self.normals, self.turned = normals, settings.turned_normals
        starts = [-1.0, 0.478, -0.425] + [0.0, 0.0] * normals
        self.linear = _linear(settings.token_width, *starts * PIXELS_PER_TOKEN)

    def forward(self, tokens: Tensor) -> Outputs:
        signals = self.linear(tokens).reshape(tokens.shape[0], self.columns, -1)
        outputs = {
            "corner_logit": signals[..., 0],
            "corner": signals[..., 0].sigmoid(),
            "ceiling": signals[..., 1],
            "floor": signals[..., 2],
        }
        return outputs | {"normal": self._normal(signals[..., 3:])} if self.normals else outputs

    def _normal(self, signals: Tensor) -> Tensor:
        if not self.turned:
            return signals
        longitudes = column_longitudes(self.columns)
        back, left = (
            torch.as_tensor(-plan_points(longitudes + turn)).to(signals)
            for turn in (0, math.pi / 2)
        )
        return signals[..., :1] * back + signals[..., 1:] * left


class AngleHead(nn.Module):
    """LED²-Net's two bounded latitudes."""

    def __init__(self, settings: PaperSettings) -> None:
        super().__init__()
        self.columns = settings.tokens
        self.linear = _linear(settings.token_width, -0.8, -0.5)

    def forward(self, tokens: Tensor) -> Outputs:
        angles = self.linear(tokens).sigmoid() * (math.pi / 2)
        return {"ceiling": angles[..., 0], "floor": -angles[..., 1]}


class DepthHead(nn.Module):
    """Horizon depth, and a height for each column (iBARLE) or one for the room (LGT-Net)."""

    def __init__(self, settings: PaperSettings, one_height: bool) -> None:
        super().__init__()
        self.columns = settings.tokens * settings.depths_per_token
        # Starting from a round room, not from a point, keeps the first normals defined.
        self.linear = _linear(settings.token_width, *[1.3, 0.8] * settings.depths_per_token)
        self.pool = _linear(self.columns, 0.8) if one_height else None

    def forward(self, tokens: Tensor) -> Outputs:
        depth, ratio = self.linear(tokens).reshape(len(tokens), self.columns, 2).unbind(-1)
        if self.pool is not None:
            ratio = self.pool(ratio).expand_as(depth)
        middle = ratio.sort(dim=1).values[:, (self.columns - 1) // 2 : self.columns // 2 + 1]
        median = middle.mean(dim=1, keepdim=True)
        nearness = 1 / depth.abs().clamp(min=_NEAREST)
        return {
            "depth": depth,
            "ratio": ratio,
            "ceiling": (median.abs() * nearness).atan(),
            "floor": -nearness.atan(),
        }


HEADS: dict[str, Callable[[PaperSettings], nn.Module]] = {
    "horizonnet": partial(BoundaryHead, normals=False),
    "ricoh": partial(BoundaryHead, normals=True),
    "led2net": AngleHead,
    "lgtnet": partial(DepthHead, one_height=True),
    "ibarle": partial(DepthHead, one_height=False),
}
