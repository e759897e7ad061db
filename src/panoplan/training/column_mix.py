"""iBARLE's Complex Structure Mix-up (CSMix), on any column sequence (B, N, ...)."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True, eq=False)
class ColumnMix:
    """Eq. 5: `width` columns of each sample, from `start` on, give way to its partner's.

    Each field has one entry per sample. Columns count modulo `columns`.
    """

    columns: int
    partner: Tensor
    start: Tensor
    partner_start: Tensor
    width: Tensor

    @classmethod
    def draw(
        cls, samples: int, columns: int, shares: tuple[float, float] = (0.0, 1.0)
    ) -> "ColumnMix":
        """Random pairs that swap a run of columns, whose share of the turn is within `shares`.

        An odd sample out takes a run from elsewhere in itself.
        """
        order = torch.randperm(samples)
        partner = torch.empty_like(order)
        partner[order] = order.flip(0)
        own = torch.arange(samples)
        least, most = (min(max(round(share * columns), 1), columns - 1) for share in shares)
        width = torch.randint(least, most + 1, (samples,))[torch.minimum(own, partner)]
        start, spare = torch.randint(columns, (2, samples))
        return cls(columns, partner, start, start[partner].where(partner != own, spare), width)

    def __call__(self, values: Tensor) -> Tensor:
        """Splice features or labels, which may have any whole multiple of `columns` columns."""
        count = values.shape[1]
        fine = count // self.columns
        own = torch.arange(count)
        offset = (own - self.start[:, None] * fine) % count
        inside = offset < self.width[:, None] * fine
        sample = torch.where(inside, self.partner[:, None], torch.arange(len(values))[:, None])
        column = torch.where(inside, (self.partner_start[:, None] * fine + offset) % count, own)
        # Unlike indexing, index_select adds up its gradient in a fixed order on a CPU.
        sources = (sample * count + column).flatten().to(values.device)
        return values.flatten(0, 1).index_select(0, sources).view(values.shape)
