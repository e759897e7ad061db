"""iBARLE's Appearance Variation Generation (AVG), on any column sequence (B, N, D)."""

import torch
from torch import Tensor, nn

_EPSILON = 1e-5


def column_statistics(features: Tensor) -> tuple[Tensor, Tensor]:
    """Mean and deviation (B, D) over the columns."""
    variance, mean = torch.var_mean(features.float(), dim=1, correction=0)
    return mean, (variance + _EPSILON).sqrt()


def adain(features: Tensor, mean: Tensor, deviation: Tensor) -> Tensor:
    """Eq. 4: the same content with other statistics (B, D)."""
    own_mean, own_deviation = column_statistics(features)
    return (features - own_mean[:, None]) * (deviation / own_deviation)[:, None] + mean[:, None]


def statistics_loss(first: tuple[Tensor, Tensor], second: tuple[Tensor, Tensor]) -> Tensor:
    """Eq. 3, averaged over the batch."""
    return ((first[0] - second[0]).norm(dim=1) + (first[1] - second[1]).norm(dim=1)).mean()


def prior_divergence(centre: Tensor, log_variance: Tensor) -> Tensor:
    """KL divergence from a diagonal Gaussian (B, L) to N(0, I), averaged over the batch."""
    return (centre.square() + log_variance.exp() - 1 - log_variance).sum(dim=1).mean() / 2


class AppearanceVariation(nn.Module):
    """A variational autoencoder of feature statistics, whose samples restyle real features.

    `loss` reaches only this module's weights and `restyle` reaches only the features, so one
    backward pass serves both halves of Eq. 10.
    """

    def __init__(self, width: int, latent: int = 32, hidden: int = 256, kl_weight: float = 0.05):
        super().__init__()
        self.latent = latent
        self.kl_weight = kl_weight
        self.encoder = nn.Sequential(
            nn.Linear(2 * width, hidden), nn.GELU(), nn.Linear(hidden, 2 * latent)
        )
        self.decoder = nn.Sequential(
            nn.Linear(latent, hidden), nn.GELU(), nn.Linear(hidden, 2 * width)
        )

    def decode(self, code: Tensor) -> tuple[Tensor, Tensor]:
        mean, log_deviation = self.decoder(code).float().chunk(2, dim=1)
        return mean, log_deviation.exp()

    def loss(self, features: Tensor) -> Tensor:
        mean, deviation = column_statistics(features.detach())
        encoded = self.encoder(torch.cat([mean, deviation.log()], dim=1))
        centre, log_variance = encoded.float().chunk(2, dim=1)
        code = centre + torch.randn_like(centre) * (log_variance / 2).exp()
        rebuilt = statistics_loss((mean, deviation), self.decode(code))
        return rebuilt + self.kl_weight * prior_divergence(centre, log_variance)

    def restyle(self, features: Tensor) -> Tensor:
        with torch.no_grad():
            style = self.decode(torch.randn(len(features), self.latent, device=features.device))
        return adain(features, *style)
