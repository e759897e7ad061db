"""The one way from torch to an ONNX file, checked against torch before it is written."""

import io
import math
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn

from panoplan.errors import ExportError
from panoplan.inference.model_spec import METADATA_KEY, ModelSpec
from panoplan.system.files import write_atomic

_OPSET = 17
_SMALL_WEIGHT = 1000
_HALF = ".half"


def export_onnx(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    path: Path,
    spec: ModelSpec | None = None,
    tolerance: float | None = None,
    half_weights: bool = False,
) -> None:
    """Write `to_onnx` to `path`."""
    write_atomic(path, to_onnx(module, inputs, spec, tolerance, half_weights))


@torch.no_grad()
def to_onnx(
    module: nn.Module,
    inputs: Mapping[str, Tensor],
    spec: ModelSpec | None = None,
    tolerance: float | None = None,
    half_weights: bool = False,
) -> bytes:
    """The graph of a module that takes `inputs` in order and returns a dict of tensors.

    The dicts' keys become the graph's names, and the shapes are fixed to those of `inputs`.
    `half_weights` stores large weights as float16, which halves the file; it still runs in float32.
    `read_weights` can read such a graph.
    """
    expected: dict[str, Tensor] = module.eval()(*inputs.values())
    stream = io.BytesIO()
    with warnings.catch_warnings():
        # Tracing warns about fixed shapes, which are meant. What matters is checked below.
        warnings.simplefilter("ignore")
        # The tracing exporter keeps an LSTM as one node and writes no source paths into the file.
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(expected),
            opset_version=_OPSET,
            dynamo=False,
            # The runtime folds them anyway, and this leaves each weight under its own name.
            do_constant_folding=not half_weights,
        )
    model = onnx.load_from_string(stream.getvalue())
    if half_weights:
        _halve_weights(model.graph)
    if spec is not None:
        onnx.helper.set_model_props(model, {METADATA_KEY: spec.to_json()})
    graph = model.SerializeToString()
    _check_matches(graph, inputs, expected, tolerance or (2e-2 if half_weights else 1e-3))
    return graph


def read_weights(path: Path) -> dict[str, Tensor]:
    """The weights in a graph that was exported with `half_weights`, by their names in torch."""
    return {
        weight.name.removesuffix(_HALF): torch.tensor(onnx.numpy_helper.to_array(weight))
        for weight in onnx.load(path, load_external_data=False).graph.initializer
    }


def _halve_weights(graph: onnx.GraphProto) -> None:
    for weight in graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and math.prod(weight.dims) > _SMALL_WEIGHT:
            name, half = weight.name, onnx.numpy_helper.to_array(weight).astype(np.float16)
            weight.CopyFrom(onnx.numpy_helper.from_array(half, name + _HALF))
            cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)


def _check_matches(
    graph: bytes, inputs: Mapping[str, Tensor], expected: Mapping[str, Tensor], tolerance: float
) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    feed = {each.name: inputs[each.name].numpy() for each in session.get_inputs()}
    for (name, wanted), found in zip(expected.items(), session.run(None, feed), strict=True):
        if not np.allclose(found, wanted.numpy(), rtol=tolerance, atol=tolerance):
            gap = np.abs(found - wanted.numpy()).max()
            raise ExportError("onnx_mismatch", f"ONNX differs from torch by {gap:.3g} in {name}")
