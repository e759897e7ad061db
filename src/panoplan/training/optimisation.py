"""The optimiser and its learning-rate schedules."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import nn

from panoplan.training.muon import Muon
from panoplan.training.recipe import ParameterGroup
from panoplan.training.settings import LoopSettings

_POLY_POWER = 0.9
_WARM_SHARE = 0.1
_WARM_START = 0.04


def schedule_factor(schedule: str, step: int, steps: int) -> float:
    """The share of the learning rate used at `step`, counted from 0."""
    done = step / steps
    if schedule == "constant":
        return 1.0
    if schedule == "poly":
        return (1 - done) ** _POLY_POWER
    if done < _WARM_SHARE:
        return _WARM_START + (1 - _WARM_START) * done / _WARM_SHARE
    return (1 + math.cos(math.pi * (done - _WARM_SHARE) / (1 - _WARM_SHARE))) / 2


class Optimisation:
    def __init__(
        self, groups: Sequence[ParameterGroup], settings: LoopSettings, steps: int
    ) -> None:
        self._settings = settings
        self._steps = steps
        self._clipped = [
            [each for each in group.parameters if each.requires_grad] for group in groups
        ]
        parts = [
            {
                "params": [each for each in parameters if (each.ndim > 1) == is_matrix],
                "weight_decay": settings.weight_decay * is_matrix,
                "peak": settings.learning_rate * group.learning_rate_scale,
                "muon": group.matrices and is_matrix,
            }
            for group, parameters in zip(groups, self._clipped, strict=True)
            for is_matrix in (True, False)
        ]
        dtype = torch.bfloat16 if settings.precision == "bf16" else torch.float32
        kinds: dict[str, Callable[..., torch.optim.Optimizer]] = {
            "adam": torch.optim.Adam,
            "adamw": torch.optim.AdamW,
            "muon": partial(Muon, dtype=dtype),
        }
        self.optimiser = kinds[settings.optimiser](parts, fused=True)

    def apply_gradients(self, step: int) -> float:
        """Take step number `step`, and return the learning rate that it used."""
        factor = schedule_factor(self._settings.schedule, step, self._steps)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * factor
        if self._settings.clip_norm is not None:
            for parameters in self._clipped:
                nn.utils.clip_grad_norm_(parameters, self._settings.clip_norm)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return self._settings.learning_rate * factor
