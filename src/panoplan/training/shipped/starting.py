"""The weights that `--init` starts a head from."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from panoplan.geometry.frame import Array
from panoplan.inference.model_spec import MODEL_FILE
from panoplan.inference.models import BUILT_IN, model_folder
from panoplan.training.checkpoints import read_tensors
from panoplan.training.onnx_export import read_weights

HEAD_FILE = "head.safetensors"
_READERS = ("head.project.weight", "head.details.project.weight")
"""The layers that read the backbone's features."""
_BRIDGE_VIEWS, _BRIDGE_STRIDE = 200, 5
_RIDGE = 0.01


def initial_weights(model: str) -> tuple[dict[str, Tensor], Path]:
    """The weights, and their file. To keep the package small, most built-ins have only a graph."""
    folder = model_folder(model) if model in BUILT_IN else Path(model)
    if model in BUILT_IN and not (folder / HEAD_FILE).exists():
        return read_weights(folder / MODEL_FILE), folder / MODEL_FILE
    return read_tensors(folder / HEAD_FILE), folder / HEAD_FILE


def _some_patches(cache: Sequence[Array]) -> Tensor:
    views = (cache[index] for index in range(min(len(cache), _BRIDGE_VIEWS)))
    patches = [view.reshape(-1, view.shape[-1])[::_BRIDGE_STRIDE] for view in views]
    return torch.from_numpy(np.vstack(patches)).float()


def fit_bridge(small: Sequence[Array], base: Sequence[Array]) -> Tensor:
    """The matrix that best turns the base backbone's reduced features into the small one's."""
    wanted, given = _some_patches(small), _some_patches(base)
    products = (given.T @ given).double()
    products += _RIDGE * products.diagonal().mean() * torch.eye(len(products))
    return torch.linalg.solve(products, (given.T @ wanted).double()).float()


def widened(weights: dict[str, Tensor], bridge: Tensor) -> dict[str, Tensor]:
    """A small backbone's head, made to read half of what it knew from each backbone."""
    readers = {name: weights[name].float() for name in _READERS if name in weights}
    return weights | {
        name: torch.hstack([matrix, matrix @ bridge.T]) / 2
        for name, matrix in readers.items()
        if matrix.shape[1] == bridge.shape[1]
    }
