"""The learned part of joining: how likely a pose is, given its features."""

import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured, unstructured_to_structured

from panoplan.errors import ModelError
from panoplan.geometry.frame import Array
from panoplan.inference.models import WEIGHTS
from panoplan.joining.patches import PatchBasis

VERIFIER_FILE = "verifier.npz"


def as_records(features: dict[str, Array]) -> Array:
    table = np.stack(list(features.values()), axis=1).astype(np.float32)
    return unstructured_to_structured(table, names=list(features))


def squashed(features: Array) -> Array:
    """Named records as a table. Counts grow only as their logarithms, so that none can run away."""
    return np.arcsinh(structured_to_unstructured(features, np.float64))


@dataclass(frozen=True, eq=False)
class Judge:
    """A network with one hidden layer, from named features to log odds."""

    names: Array
    hidden_weights: Array
    hidden_biases: Array
    weights: Array
    bias: Array

    def odds(self, features: Array) -> Array:
        table = squashed(features[self.names.tolist()])
        return np.tanh(table @ self.hidden_weights + self.hidden_biases) @ self.weights + self.bias


@dataclass(frozen=True, eq=False)
class Verifier:
    basis: PatchBasis
    pairs: Judge
    """Of one photo's pose beside another."""
    fits: Judge
    """Of a loose part's place beside a floor."""

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        arrays = {
            f"{part}.{name}": values
            for part, fields in vars(self).items()
            for name, values in vars(fields).items()
        }
        np.savez(stream, **arrays)
        return stream.getvalue()

    @classmethod
    def load(cls, path: Path) -> "Verifier":
        """Read what `panoplan train --preset verifier` wrote, or raise a ModelError."""
        parts: dict[str, dict[str, Array]] = {}
        try:
            with np.load(path) as stored:
                for key, values in stored.items():
                    part, name = key.split(".")
                    parts.setdefault(part, {})[name] = values
            return cls(
                PatchBasis(**parts["basis"]), Judge(**parts["pairs"]), Judge(**parts["fits"])
            )
        except (OSError, BadZipFile, ValueError, KeyError, TypeError) as error:
            raise ModelError("bad_model", "this is not a readable verifier", path) from error


@lru_cache(maxsize=1)
def shipped_verifier() -> Verifier:
    return Verifier.load(WEIGHTS / VERIFIER_FILE)
