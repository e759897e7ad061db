"""The models that let columns inform each other: tokens (B, N, D) in and out."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from panoplan.training.papers.settings import PaperSettings


class BiLstm(nn.Module):
    def __init__(self, settings: PaperSettings) -> None:
        super().__init__()
        width = settings.token_width
        self.lstm = nn.LSTM(
            width, width // 2, 2, batch_first=True, dropout=settings.dropout, bidirectional=True
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.dropout(self.lstm(tokens)[0])


def relative_positions(count: int, circular: bool) -> Tensor:
    """(count, count) rows of a position table: circular distances, or signed offsets from 0."""
    offsets = torch.arange(count)[None] - torch.arange(count)[:, None]
    return torch.minimum(offsets.abs(), count - offsets.abs()) if circular else offsets + count - 1


class Attention(nn.Module):
    """Self-attention over `count` tokens, with a learned term for their relative position."""

    positions: Tensor

    def __init__(self, settings: PaperSettings, count: int, circular: bool) -> None:
        super().__init__()
        self.heads = settings.attention_heads
        self.after_softmax = settings.position_bias == "after_softmax"
        self.project = nn.Linear(settings.token_width, 3 * settings.token_width, bias=False)
        self.merge = nn.Linear(settings.token_width, settings.token_width)
        rows = count // 2 + 1 if circular else 2 * count - 1
        self.table = nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, self.heads)))
        self.register_buffer("positions", relative_positions(count, circular), persistent=False)

    def forward(self, tokens: Tensor) -> Tensor:
        batch, count, width = tokens.shape
        projected = self.project(tokens).view(batch, count, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind()
        logits = query @ key.transpose(2, 3) * (width // self.heads) ** -0.5
        bias = nn.functional.embedding(self.positions, self.table).permute(2, 0, 1)
        weights = logits.softmax(-1) + bias if self.after_softmax else (logits + bias).softmax(-1)
        return self.merge((weights @ value).transpose(1, 2).reshape(batch, count, width))


class SwgBlock(nn.Module):
    """`kind` is W (windows), S (windows shifted by half) or G (global)."""

    def __init__(self, settings: PaperSettings, kind: str) -> None:
        super().__init__()
        width = settings.token_width
        self.span = settings.tokens if kind == "G" else settings.window
        self.shift = settings.window // 2 if kind == "S" else 0
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(settings, self.span, circular=kind == "G")
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        normed = self.norm(tokens).roll(-self.shift, 1) if self.shift else self.norm(tokens)
        mixed = self.attention(normed.reshape(-1, self.span, tokens.shape[2])).view(tokens.shape)
        tokens = tokens + (mixed.roll(self.shift, 1) if self.shift else mixed)
        return tokens + self.mlp(tokens)


def swg_transformer(settings: PaperSettings) -> nn.Module:
    return nn.Sequential(*(SwgBlock(settings, kind) for kind in settings.blocks))


SEQUENCES: dict[str, Callable[[PaperSettings], nn.Module]] = {
    "lstm": BiLstm,
    "swg": swg_transformer,
}
