"""Weights and optimiser state as safetensors files, which hold no code."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.optim import Optimizer

from panoplan.errors import ModelError
from panoplan.system.files import write_atomic
from panoplan.training.run_folder import FORMAT_VERSION, check_format_version

_HEADER_KEY = "panoplan"
_OPTIMISER = "optimiser/"


def save_weights(
    network: nn.Module, path: Path, facts: Mapping[str, Any], optimiser: Optimizer | None = None
) -> None:
    """Write the network, any optimiser's moments and some JSON `facts`, all or nothing."""
    tensors = dict(network.state_dict())
    for index, state in (optimiser.state_dict()["state"] if optimiser else {}).items():
        tensors |= {f"{_OPTIMISER}{index}/{name}": value for name, value in state.items()}
    # Copied, because safetensors refuses views and shared memory.
    copies = {
        name: value.to("cpu", copy=True, memory_format=torch.contiguous_format)
        for name, value in tensors.items()
    }
    header = json.dumps({"format_version": FORMAT_VERSION, **facts})
    write_atomic(path, save(copies, {_HEADER_KEY: header}))


def load_weights(
    network: nn.Module,
    path: Path,
    optimiser: Optimizer | None = None,
    optional: str | tuple[str, ...] = (),
) -> dict[str, Any]:
    """Restore what `save_weights` wrote, and return its facts."""
    facts, tensors = _read(path, with_tensors=True)
    moments = {name: tensors.pop(name) for name in list(tensors) if name.startswith(_OPTIMISER)}
    put_weights(network, tensors, path, optional)
    if optimiser is not None:
        _restore_moments(optimiser, moments)
    return facts


def put_weights(
    network: nn.Module,
    tensors: Mapping[str, Tensor],
    path: Path,
    optional: str | tuple[str, ...] = (),
) -> None:
    """Weights whose names start with `optional` are loaded where both sides have them."""
    weights = {name: value for name, value in tensors.items() if not name.startswith(optional)}
    for name, own in network.state_dict().items():
        if name.startswith(optional):
            weights[name] = tensors.get(name, own)
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        message = "these weights belong to another network; use its preset, size and plug-ins"
        raise ModelError("weights_mismatch", message, path) from error


def read_tensors(path: Path) -> dict[str, Tensor]:
    return _read(path, with_tensors=True)[1]


def read_facts(path: Path) -> dict[str, Any]:
    return _read(path, with_tensors=False)[0]


def _read(path: Path, with_tensors: bool) -> tuple[dict[str, Any], dict[str, Tensor]]:
    try:
        with safe_open(path, "pt") as file:
            facts = json.loads((file.metadata() or {}).get(_HEADER_KEY, "null"))
            check_format_version(facts, path)
            names = file.keys() if with_tensors else []
            # Cloned, so that no mapping keeps the file open while it is replaced.
            return facts, {name: file.get_tensor(name).clone() for name in names}
    except (OSError, SafetensorError, json.JSONDecodeError) as error:
        raise ModelError("bad_checkpoint", f"can't be read: {error}", path) from error


def _restore_moments(optimiser: Optimizer, tensors: Mapping[str, Tensor]) -> None:
    parameters = [each for group in optimiser.param_groups for each in group["params"]]
    state: dict[int, dict[str, Tensor]] = defaultdict(dict)
    for key, value in tensors.items():
        _, index, name = key.split("/")
        # Fused Adam walks raw memory, so a moment must be laid out like its parameter.
        laid_out = (
            value if name == "step" else torch.empty_like(parameters[int(index)]).copy_(value)
        )
        state[int(index)][name] = laid_out
    optimiser.load_state_dict(optimiser.state_dict() | {"state": dict(state)})
