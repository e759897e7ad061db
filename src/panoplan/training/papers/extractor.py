"""HorizonNet's extractor: a panorama to one token for every four columns."""

from collections.abc import Callable
from itertools import pairwise
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from panoplan.errors import SettingsError
from panoplan.system.plugins import choose_part
from panoplan.training.papers.resnet import ResNet, WrapConv, wrap_columns
from panoplan.training.papers.settings import PaperSettings

BACKBONES: dict[str, Callable[[PaperSettings], nn.Module]] = {
    "resnet50": lambda settings: ResNet((3, 4, 6, 3), bottleneck=True),
    "resnet34": lambda settings: ResNet((3, 4, 6, 3), bottleneck=False),
    "resnet18": lambda settings: ResNet((2, 2, 2, 2), bottleneck=False),
    "resnet18_early": lambda settings: ResNet((2, 2, 1), bottleneck=False),
    "narrow": lambda settings: ResNet((1, 1, 1, 1), bottleneck=False, base=16),
}

_IMAGENET_MEAN = (0.485, 0.456, 0.406)
_IMAGENET_DEVIATION = (0.229, 0.224, 0.225)
_HEIGHT_REDUCTION = 16


def widen(columns: Tensor, width: int) -> Tensor:
    """Upsample (B, C, W) linearly by a whole factor, across the seam too."""
    factor = width // int(columns.shape[-1])
    if factor == 1:
        return columns
    wider = functional.interpolate(wrap_columns(columns, 1), scale_factor=factor, mode="linear")
    return wider[..., factor:-factor]


class HeightCompression(nn.Module):
    """One stage's maps (B, C, H, W) to (B, features, tokens)."""

    def __init__(self, channels: int, rows: int, features: int, tokens: int) -> None:
        super().__init__()
        self.tokens = tokens
        last = features // -(-rows // _HEIGHT_REDUCTION)
        # At the papers' size `last` is C/8, which makes this C, C/2, C/2, C/4, C/8.
        widths = channels, 4 * last, 4 * last, 2 * last, last
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise(widths):
            self.layers.append(WrapConv(inputs, outputs, 3, stride=(2, 1), bias=True))
            self.layers.extend([nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)])

    def forward(self, maps: Tensor) -> Tensor:
        return widen(self.layers(maps).flatten(1, 2).float(), self.tokens)


class ColumnExtractor(nn.Module):
    """uint8 RGB (B, H, W, 3) to tokens (B, W/4, token_width)."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, settings: PaperSettings) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(_IMAGENET_MEAN) * 255, persistent=False)
        self.register_buffer("deviation", torch.tensor(_IMAGENET_DEVIATION) * 255, persistent=False)
        self.backbone = choose_part("backbone", settings.backbone, BACKBONES)(settings)
        self.frozen = settings.freeze_backbone
        if self.frozen:
            self.backbone.requires_grad_(False)
        with torch.no_grad():
            stages = self.backbone.eval()(torch.zeros(1, 3, settings.width // 2, settings.width))
        share, left = divmod(settings.token_width, len(stages))
        self.compressions = nn.ModuleList()
        for _, channels, rows, columns in (maps.shape for maps in stages):
            if left or share % -(-rows // _HEIGHT_REDUCTION) or settings.tokens % columns:
                raise SettingsError(
                    "bad_setting",
                    f"the backbone's {len(stages)} stages, one of them {rows}×{columns}, can't "
                    f"make {settings.tokens} tokens of token_width {settings.token_width}",
                )
            self.compressions.append(HeightCompression(channels, rows, share, settings.tokens))
        self.train()

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.backbone.train(mode and not self.frozen)
        return self

    def forward(self, image: Tensor) -> Tensor:
        stages = self.backbone(((image.float() - self.mean) / self.deviation).permute(0, 3, 1, 2))
        parts = [compress(maps) for compress, maps in zip(self.compressions, stages, strict=True)]
        return torch.cat(parts, dim=1).transpose(1, 2)
