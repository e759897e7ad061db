"""Muon: momentum whose singular values are all pushed towards 1, for hidden weight matrices."""

from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_ADAM_RMS = 0.2
# The published quintic Newton-Schulz iteration, which trades exactness for few rounds.
_COEFFICIENTS = (3.4445, -4.7750, 2.0315)
_ROUNDS = 5


def orthogonalise(matrix: Tensor) -> Tensor:
    """The matrix with the same singular vectors and singular values of about 0.7 to 1.2."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide = matrix.T if tall else matrix
    wide = wide / wide.norm().clamp(min=1e-7)
    linear, cubic, quintic = _COEFFICIENTS
    for _ in range(_ROUNDS):
        gram = wide @ wide.T
        wide = wide.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return wide.T if tall else wide


class Muon(torch.optim.AdamW):
    """Muon for the groups marked `muon`, and AdamW for the rest. torch's own takes only 2D weights.

    Updates are scaled to the size of Adam's, so that both share a learning rate and a decay.
    """

    def __init__(self, groups: list[dict[str, Any]], dtype: torch.dtype, fused: bool) -> None:
        super().__init__(groups, fused=fused)
        self.dtype = dtype

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for parameter in group["params"] if group["muon"] else ():
                if parameter.grad is not None:
                    self._update(parameter, parameter.grad, group["lr"], group["weight_decay"])
                    parameter.grad = None  # So that AdamW passes over it.
        super().step()

    def _update(self, parameter: Tensor, gradient: Tensor, rate: float, decay: float) -> None:
        state = self.state[parameter]
        if not state:
            # AdamW expects a `step` in every state that it loads.
            state |= {"step": torch.zeros(()), "momentum": torch.zeros_like(parameter)}
        state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
        matrix = gradient.lerp(state["momentum"], _MOMENTUM).to(self.dtype).flatten(1)
        update = orthogonalise(matrix).reshape(parameter.shape)
        scale = _ADAM_RMS * max(matrix.shape) ** 0.5
        parameter.mul_(1 - rate * decay).add_(update, alpha=-rate * scale)
