"""ResNets whose convolutions wrap round the panorama. Weights have torchvision's names."""

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from panoplan.errors import ModelError


def wrap_columns(maps: Tensor, margin: int) -> Tensor:
    """Pad the last axis on each side with what lies across the seam."""
    return torch.cat([maps[..., -margin:], maps, maps[..., :margin]], dim=-1) if margin else maps


class WrapConv(nn.Conv2d):
    """Wraps horizontally and pads with zeros vertically."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        size: int,
        stride: int | tuple[int, int] = 1,
        bias: bool = False,
    ) -> None:
        super().__init__(inputs, outputs, size, stride, padding=(size // 2, 0), bias=bias)

    def forward(self, maps: Tensor) -> Tensor:
        return super().forward(wrap_columns(maps, self.kernel_size[1] // 2))


class _Block(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int, bottleneck: bool) -> None:
        super().__init__()
        self.outputs = width * 4 if bottleneck else width
        shapes = (
            [(inputs, width, 1, 1), (width, width, 3, stride), (width, self.outputs, 1, 1)]
            if bottleneck
            else [(inputs, width, 3, stride), (width, width, 3, 1)]
        )
        self.depth = len(shapes)
        for number, shape in enumerate(shapes, 1):
            self.add_module(f"conv{number}", WrapConv(*shape))
            self.add_module(f"bn{number}", nn.BatchNorm2d(shape[1]))
        self.downsample: nn.Module = nn.Identity()
        if stride != 1 or inputs != self.outputs:
            shortcut = WrapConv(inputs, self.outputs, 1, stride)
            self.downsample = nn.Sequential(shortcut, nn.BatchNorm2d(self.outputs))

    def forward(self, maps: Tensor) -> Tensor:
        shortcut = self.downsample(maps)
        for number in range(1, self.depth + 1):
            maps = getattr(self, f"bn{number}")(getattr(self, f"conv{number}")(maps))
            maps = (maps + shortcut if number == self.depth else maps).relu_()
        return maps


class ResNet(nn.Module):
    """Normalised images (B, 3, H, W) to each stage's maps, at 1/4, 1/8, ... of that size."""

    def __init__(self, depths: Sequence[int], bottleneck: bool, base: int = 64) -> None:
        super().__init__()
        self.conv1 = WrapConv(3, base, 7, stride=2)
        self.bn1 = nn.BatchNorm2d(base)
        self.stages = len(depths)
        inputs = base
        for stage, depth in enumerate(depths):
            blocks = []
            for stride in [2 if stage else 1] + [1] * (depth - 1):
                blocks.append(_Block(inputs, base << stage, stride, bottleneck))
                inputs = blocks[-1].outputs
            self.add_module(f"layer{stage + 1}", nn.Sequential(*blocks))

    def forward(self, image: Tensor) -> list[Tensor]:
        maps = [functional.max_pool2d(self.bn1(self.conv1(image)).relu_(), 3, 2, padding=1)]
        for stage in range(self.stages):
            maps.append(getattr(self, f"layer{stage + 1}")(maps[-1]))
        return maps[1:]


def load_pretrained(backbone: nn.Module, source: str) -> None:
    """From a safetensors file or a Hugging Face repository. Its classifier is ignored."""
    try:
        is_file = Path(source).suffix == ".safetensors"
        weights = load_file(source if is_file else hf_hub_download(source, "model.safetensors"))
        backbone.load_state_dict({name: weights[name] for name in backbone.state_dict()})
    except Exception as error:  # The hub's, the file's and torch's errors share no base class.
        reason = str(error).partition("\n")[0]
        raise ModelError(
            "no_backbone_weights",
            f"can't give this backbone its weights ({type(error).__name__}: {reason}); set "
            'backbone_weights to a matching safetensors file, or to "none"',
            source,
        ) from error
