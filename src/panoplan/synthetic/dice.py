"""Random choices that stay the same in every Python version."""

from collections.abc import Mapping, Sequence
from math import exp, log
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Call it for a uniform number. It uses only `Random.random`, whose sequence is fixed."""

    def __init__(self, seed: str) -> None:
        self._next = Random(seed).random

    def __call__(self, low: float, high: float) -> float:
        return low + (high - low) * self._next()

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def spread(self, reach: float) -> float:
        """Within ±reach, most often near 0."""
        return (self._next() - self._next()) * reach

    def scale(self, low: float, high: float) -> float:
        """Uniform in its logarithm."""
        return exp(self(log(low), log(high)))

    def count(self, low: int, high: int) -> int:
        """A whole number, both ends included."""
        return low + int(self._next() * (high - low + 1))

    def sign(self) -> int:
        return 1 if self._next() < 0.5 else -1

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._next() * len(options))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        left = self._next() * sum(weights.values())
        for option, weight in weights.items():
            left -= weight
            if left < 0:
                return option
        return max(weights, key=weights.__getitem__)
