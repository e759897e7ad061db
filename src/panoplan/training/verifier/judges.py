"""Fits a small network whose answer can only rise with the evidence for it.

Renders are cleaner than photographs. A network that may bend any way learns their quirks; one that
is held to the plain meaning of each feature carries over.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from panoplan.geometry.frame import Array
from panoplan.joining.verifier import Judge, squashed

_BOUNDS = {1: (0, None), 0: (None, None), -1: (None, 0)}
_MOST_STEPS = 300
_SUREST = 100


@dataclass(frozen=True, eq=False)
class Choice:
    """Rival answers to one question. Perhaps none is right."""

    features: Array
    right: Array


def fit_judge(
    choices: Sequence[Choice], senses: Mapping[str, int], units: int, decay: float, seed: int
) -> Judge:
    """An answer's odds are against none being right.

    `senses` names the features to use: 1 speaks for, -1 against, and 0 may do either.
    """
    names = list(senses)
    table = np.vstack([squashed(choice.features[names]) for choice in choices if len(choice.right)])
    right = np.concatenate([choice.right for choice in choices])
    owners = np.repeat(np.arange(len(choices)), [len(choice.right) for choice in choices])
    none_right = np.array([not choice.right.any() for choice in choices])
    mean, spread = table.mean(axis=0), table.std(axis=0) + 1e-3
    table = np.column_stack([(table - mean) / spread, np.ones(len(table))]).astype(np.float32)
    signs = np.concatenate([np.repeat([*senses.values(), 0], units), np.ones(units, int), [0]])

    def unpack(values: Array) -> tuple[Array, Array, Array]:
        return values[: -units - 1].reshape(-1, units), values[-units - 1 : -1], values[-1]

    def loss(values: Array) -> tuple[float, Array]:
        inner, outer, bias = unpack(values)
        hidden = np.tanh(table @ inner.astype(np.float32))
        odds = np.exp((hidden @ outer + bias).clip(-_SUREST, _SUREST))
        totals = np.bincount(owners, odds, len(choices)) + 1
        wanted = np.bincount(owners, odds * right, len(choices)) + none_right
        misses = odds * (1 / totals[owners] - right / wanted[owners])
        back = (misses[:, None] * outer * (1 - hidden**2)).astype(np.float32)
        slopes = np.concatenate([(table.T @ back).ravel(), misses @ hidden, [misses.sum()]])
        # Biases go free, and the outer weights nearly so: they only set how sure it can get.
        held = values * np.concatenate(
            [np.full(len(names) * units, decay), np.zeros(units), np.full(units, decay / 30), [0]]
        )
        return float(np.log(totals / wanted).sum() + held @ values / 2), slopes + held

    start = np.random.default_rng(seed).normal(0, 0.15, len(signs))
    start = np.where(signs, np.abs(start) * signs, start)
    bounds = [_BOUNDS[sign] for sign in signs]
    best = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": _MOST_STEPS}).x
    inner, outer, bias = unpack(best)
    weights = inner[:-1] / spread[:, None]
    return Judge(np.array(names), weights, inner[-1] - mean @ weights, outer, np.array(bias))
