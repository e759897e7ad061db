"""Each method's loss, as named and weighted terms. Equation numbers are iBARLE's.

Targets are `ceiling`, `floor`, `corner`, `depth` and `ratio` (B, N), and `normal` (B, N, 2).
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, l1_loss

from panoplan.geometry.frame import column_longitudes, plan_points
from panoplan.training.papers.heads import Outputs
from panoplan.training.papers.settings import PaperSettings

Loss = Callable[[Outputs, Outputs, PaperSettings], dict[str, Tensor]]

_EPSILON = 1e-6
_LOWEST_LATITUDE = 1e-3


def wall_normals(depth: Tensor) -> Tensor:
    """Eq. 6: inward unit normals (B, N, 2) of the edges from each column's point to the next."""
    rays = torch.as_tensor(plan_points(column_longitudes(depth.shape[1]))).to(depth)
    points = depth[..., None] * rays
    edges = points.roll(-1, 1) - points
    along = edges / (edges.square().sum(-1, keepdim=True) + _EPSILON**2).sqrt()
    return torch.stack([along[..., 1], -along[..., 0]], dim=-1)


def normal_turns(normals: Tensor) -> Tensor:
    """Eq. 8's angle between neighbouring normals. Unlike arccos, its slope is finite at 0."""
    following = normals.roll(-1, 1)
    sine = normals[..., 0] * following[..., 1] - normals[..., 1] * following[..., 0]
    return torch.atan2(sine.abs(), (normals * following).sum(-1) + _EPSILON**2)


def depth_steps(depth: Tensor) -> Tensor:
    """Eq. 8's depth gradient."""
    return depth.roll(-1, 1) - depth


def _gradient_loss(found: Tensor, true: Tensor, normals: Tensor, true_normals: Tensor) -> Tensor:
    """Eq. 9."""
    turns = l1_loss(normal_turns(normals), normal_turns(true_normals))
    return turns + l1_loss(depth_steps(found), depth_steps(true))


def _sine_gradient_loss(
    found: Tensor, true: Tensor, normals: Tensor, true_normals: Tensor
) -> Tensor:
    """LGT-Net's released form. An edge's sine from X is its normal's x."""
    error = normals[..., 0] - true_normals[..., 0]
    return (error.roll(1, 1) - error.roll(-1, 1)).abs().mean()


def _depth_loss(gradient_loss: Callable[..., Tensor]) -> Loss:
    def loss(outputs: Outputs, targets: Outputs, settings: PaperSettings) -> dict[str, Tensor]:
        depths = outputs["depth"], targets["depth"]
        normals, true_normals = map(wall_normals, depths)
        terms = {
            "depth": settings.depth_weight * l1_loss(*depths),
            "height": settings.height_weight * l1_loss(outputs["ratio"], targets["ratio"]),
            "normal": settings.normal_weight * (1 - (normals * true_normals).sum(-1)).mean(),
        }
        if settings.gradient_loss:
            gradient = gradient_loss(*depths, normals, true_normals)
            terms["gradient"] = settings.gradient_weight * gradient
        return terms

    return loss


def _boundary_terms(outputs: Outputs, targets: Outputs, weight: float) -> dict[str, Tensor]:
    return {
        "ceiling": weight * l1_loss(outputs["ceiling"], targets["ceiling"]),
        "floor": weight * l1_loss(outputs["floor"], targets["floor"]),
        "corner": binary_cross_entropy_with_logits(outputs["corner_logit"], targets["corner"]),
    }


def horizonnet_loss(outputs: Outputs, targets: Outputs, settings: PaperSettings) -> Outputs:
    """One mean over both boundaries, plus the corners' cross-entropy."""
    return _boundary_terms(outputs, targets, weight=0.5)


def ricoh_loss(outputs: Outputs, targets: Outputs, settings: PaperSettings) -> Outputs:
    nx, ny = (outputs["normal"] - targets["normal"]).abs().mean(dim=(0, 1))
    return _boundary_terms(outputs, targets, weight=1.0) | {"nx": nx, "ny": ny}


def led2net_loss(outputs: Outputs, targets: Outputs, settings: PaperSettings) -> Outputs:
    """Both boundaries as horizon depth, the ceiling's through the true height."""
    ceiling, floor = (
        latitude.clamp(min=_LOWEST_LATITUDE) for latitude in (outputs["ceiling"], -outputs["floor"])
    )
    return {
        "ceiling": l1_loss(targets["ratio"] / ceiling.tan(), targets["depth"]),
        "floor": l1_loss(1 / floor.tan(), targets["depth"]),
    }


LOSSES: dict[str, Loss] = {
    "horizonnet": horizonnet_loss,
    "ricoh": ricoh_loss,
    "led2net": led2net_loss,
    "lgtnet": _depth_loss(_sine_gradient_loss),
    "ibarle": _depth_loss(_gradient_loss),
}
