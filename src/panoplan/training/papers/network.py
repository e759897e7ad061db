"""Extractor, sequence model and head, joined."""

import torch
from torch import Tensor, nn

from panoplan.system.plugins import choose_part
from panoplan.training.appearance import AppearanceVariation
from panoplan.training.papers.heads import HEADS, Outputs
from panoplan.training.papers.sequences import SEQUENCES
from panoplan.training.papers.settings import PaperSettings

EVIDENCE = ("ceiling", "floor", "corner", "normal")


def output_columns(settings: PaperSettings) -> int:
    return choose_part("head", settings.head, HEADS)(settings).columns


class LayoutNetwork(nn.Module):
    def __init__(self, extractor: nn.Module, settings: PaperSettings) -> None:
        super().__init__()
        self.extractor = extractor
        self.sequence = choose_part("sequence", settings.sequence, SEQUENCES)(settings)
        self.head = choose_part("head", settings.head, HEADS)(settings)
        # Built last, so that the other weights start alike with and without it.
        self.appearance = (
            AppearanceVariation(
                settings.token_width, settings.avg_latent, kl_weight=settings.avg_kl_weight
            )
            if settings.avg
            else None
        )

    def predicting_parameters(self) -> list[nn.Parameter]:
        """All but those of AVG, which only trains."""
        parts = self.extractor, self.sequence, self.head
        return [parameter for part in parts for parameter in part.parameters()]

    def read(self, tokens: Tensor) -> Outputs:
        tokens = self.sequence(tokens)
        # bfloat16 steps by 0.4%, which is a sixth of the gap between two of 256 columns.
        with torch.autocast(tokens.device.type, enabled=False):
            return self.head(tokens.float())

    def forward(self, *inputs: Tensor) -> Outputs:
        """What the predictor needs."""
        outputs = self.read(self.extractor(*inputs))
        return {name: outputs[name] for name in EVIDENCE if name in outputs}
