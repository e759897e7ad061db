"""The head's branch for all but the room's shape: its type, door leaves and fixtures."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from panoplan.geometry.fixtures import FIXTURE_KINDS
from panoplan.layout.layout import ROOM_TYPES
from panoplan.training.shipped.layers import RingAttention, WrappedBlock, column_folder, pooled
from panoplan.walls.evidence import FIXTURE_BOX, LEAF_KINDS, SWINGS

LEAF_OUTPUTS = {"leaf_kinds": 1 + len(LEAF_KINDS), "swings": 1 + len(SWINGS), "hinge": 1}
_CHANNELS = 64
_BACKGROUND_ODDS = 6.0


class Details(nn.Module):
    """Reads the backbone's features afresh, since the walls' layers learn to ignore furniture."""

    def __init__(
        self, rows: int, columns: int, inputs: int, channels: int, width: int, fine: int
    ) -> None:
        """`channels` and `width` are the head's own. A patch spans `fine` columns of output."""
        super().__init__()
        self.fine = fine
        self.project = nn.Linear(inputs, _CHANNELS)
        self.borrow = nn.Linear(channels, _CHANNELS)
        self.near = nn.Sequential(WrappedBlock(_CHANNELS), WrappedBlock(_CHANNELS, 1, 2))
        self.fixtures = nn.Linear(_CHANNELS, 1 + len(FIXTURE_KINDS) + len(FIXTURE_BOX))
        self.fold = column_folder(_CHANNELS, rows, width, 16)
        self.ring = nn.Sequential(RingAttention(width, columns), nn.LayerNorm(width))
        self.leaves = nn.Linear(width, fine * sum(LEAF_OUTPUTS.values()))
        self.types = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(2 * (width + _CHANNELS), width),
            nn.GELU(),
            nn.Linear(width, len(ROOM_TYPES)),
        )

    def forward(self, features: Tensor, grid: Tensor, tokens: Tensor) -> dict[str, Tensor]:
        """Logits, from the head's input, its last `grid` and its `tokens` for the columns."""
        things = self.near(functional.gelu(self.project(features)) + 0.3 * self.borrow(grid))
        fixtures = self.fixtures(things).float()
        background, kinds, boxes = fixtures.split([1, len(FIXTURE_KINDS), len(FIXTURE_BOX)], -1)
        tokens = self.ring(tokens + self.fold(things.transpose(1, 2)))
        leaves = self.leaves(tokens).reshape(len(tokens), tokens.shape[1] * self.fine, -1).float()
        whole = torch.cat([pooled(tokens), pooled(things.flatten(1, 2))], dim=-1)
        return {
            "fixture_kinds": torch.cat([background + _BACKGROUND_ODDS, kinds], dim=-1),
            "fixture_boxes": 0.3 * boxes,
            **dict(zip(LEAF_OUTPUTS, leaves.split([*LEAF_OUTPUTS.values()], -1), strict=True)),
            "types": self.types(whole).float(),
        }


def name_details(logits: dict[str, Tensor]) -> dict[str, Tensor]:
    """The branch's logits as the outputs that the predictor reads, with the columns last."""
    return {
        "fixture_kinds": logits["fixture_kinds"].softmax(-1).permute(0, 3, 1, 2),
        "fixture_boxes": logits["fixture_boxes"].permute(0, 3, 1, 2),
        "leaf_kinds": logits["leaf_kinds"].softmax(-1).transpose(1, 2),
        "swings": logits["swings"].softmax(-1).transpose(1, 2),
        "hinge": logits["hinge"][..., 0].sigmoid(),
        "types": logits["types"].softmax(-1),
    }
