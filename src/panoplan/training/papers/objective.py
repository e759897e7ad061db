"""iBARLE's Eq. 10. With AVG and CSMix off, it is any method's own loss."""

import torch
from torch import Tensor

from panoplan.errors import SettingsError
from panoplan.system.plugins import choose_part
from panoplan.training.column_mix import ColumnMix
from panoplan.training.papers.heads import Outputs
from panoplan.training.papers.losses import LOSSES, wall_normals
from panoplan.training.papers.network import LayoutNetwork
from panoplan.training.papers.settings import PaperSettings


def objective(
    network: LayoutNetwork, tokens: Tensor, targets: Outputs, settings: PaperSettings
) -> dict[str, Tensor]:
    def layout_loss(features: Tensor, labels: Outputs) -> dict[str, Tensor]:
        outputs = network.read(features)
        try:
            with torch.autocast(tokens.device.type, enabled=False):
                return choose_part("loss", settings.loss, LOSSES)(outputs, labels, settings)
        except KeyError as error:
            message = f"the loss {settings.loss} needs {error}; the head gives {', '.join(outputs)}"
            raise SettingsError("bad_setting", message) from error

    def total(features: Tensor, labels: Outputs) -> Tensor:
        return torch.stack(list(layout_loss(features, labels).values())).sum()

    terms = layout_loss(tokens, targets)
    if network.appearance is not None:
        terms["avg"] = settings.avg_weight * total(network.appearance.restyle(tokens), targets)
        terms["avg_autoencoder"] = network.appearance.loss(tokens)
    if settings.csmix:
        mix = ColumnMix.draw(len(tokens), tokens.shape[1], settings.csmix_width)
        mixed = {name: mix(values) for name, values in targets.items()}
        # Moving a column keeps its depth but turns its wall.
        mixed["normal"] = wall_normals(mixed["depth"])
        terms["csmix"] = settings.csmix_weight * total(mix(tokens), mixed)
    return terms
