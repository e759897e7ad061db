"""Builds the shipped backbone: DINOv2-S as two ONNX graphs with int8 matrix products.

The graphs are written node by node, since that gives fused attention and any input size, which a
traced export does not. They are cut after block 9 so that a model can stop there.
"""

from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from panoplan.geometry.frame import Array
from panoplan.inference.backbone import PATCH, STAGES, WIDTH
from panoplan.inference.models import WEIGHTS
from panoplan.system.files import write_atomic

CHECKPOINT = "facebook/dinov2-small"
HEADS = 6
PRETRAINED_GRID = 37
IMAGE_MEAN = np.array([0.485, 0.456, 0.406]) * 255
IMAGE_DEVIATION = np.array([0.229, 0.224, 0.225]) * 255
# Seven bits: with eight, pairs of products saturate on processors without VNNI.
WEIGHT_LIMIT = 63
RUNTIME = "com.microsoft"


class _Graph:
    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, op: str, *inputs: str | Array, name: str = "", **attributes: object) -> str:
        name = name or f"n{len(self.nodes)}"
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(op, names, [name], **attributes))  # type: ignore[arg-type]
        return name

    def constant(self, value: Array) -> str:
        value = value.astype(np.float32) if value.dtype == np.float64 else value
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def pair(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def norm(self, tokens: str, name: str, output: str = "") -> str:
        return self.add("LayerNormalization", tokens, *self.pair(name), epsilon=1e-6, name=output)

    def linear(self, tokens: str, name: str, gain: Array | float = 1.0) -> str:
        weight, bias = self.pair(name)
        weight = weight.T * gain
        step = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_LIMIT
        whole = np.round(weight / step).astype(np.int8)
        return self.add(
            "DynamicQuantizeMatMul", tokens, whole, step, "", bias * gain, domain=RUNTIME
        )

    def block(self, tokens: str, index: int, output: str) -> str:
        name = f"encoder.layer.{index}"
        normed = self.norm(tokens, f"{name}.norm1")
        parts = [
            self.linear(normed, f"{name}.attention.attention.{part}")
            for part in ("query", "key", "value")
        ]
        mixed = self.add("MultiHeadAttention", *parts, num_heads=HEADS, domain=RUNTIME)
        gain = self.weights[f"{name}.layer_scale1.lambda1"]
        tokens = self.add("Add", tokens, self.linear(mixed, f"{name}.attention.output.dense", gain))
        wide = self.linear(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        wide = self.add("Gelu", wide, domain=RUNTIME)
        gain = self.weights[f"{name}.layer_scale2.lambda1"]
        return self.add("Add", tokens, self.linear(wide, f"{name}.mlp.fc2", gain), name=output)

    def embed(self, image: str) -> str:
        pixels = self.add("Cast", image, to=TensorProto.FLOAT)
        pixels = self.add("Transpose", pixels, perm=[0, 3, 1, 2])
        weight, bias = self.pair("embeddings.patch_embeddings.projection")
        weight = weight / IMAGE_DEVIATION[:, None, None]
        bias = bias - (weight * IMAGE_MEAN[:, None, None]).sum(axis=(1, 2, 3))
        patches = self.add("Conv", pixels, weight, bias, strides=[PATCH, PATCH])
        positions = self.weights["embeddings.position_embeddings"]
        grid = positions[0, 1:].T.reshape(1, WIDTH, PRETRAINED_GRID, PRETRAINED_GRID)
        table = self.add("Cast", grid.astype(np.float16), to=TensorProto.FLOAT)
        table = self.add("Resize", table, "", "", self.add("Shape", patches), mode="linear")
        tokens = self.add("Reshape", self.add("Add", patches, table), np.array([1, WIDTH, -1]))
        summary = self.weights["embeddings.cls_token"] + positions[:, :1]
        return self.add("Concat", summary, self.add("Transpose", tokens, perm=[0, 2, 1]), axis=1)


def _tokens(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", WIDTH])


def _stage(weights: dict[str, Array], first: int, taps: tuple[int, ...]) -> bytes:
    """Blocks `first` + 1 to the last tap. It gives each tap, normalised, then the raw tokens."""
    graph = _Graph(weights)
    image = helper.make_tensor_value_info("input", TensorProto.UINT8, [1, "height", "width", 3])
    tokens = "input" if first else graph.embed("input")
    for index in range(first, taps[-1]):
        tokens = graph.block(tokens, index, f"block{index + 1}")
    outputs = [graph.norm(f"block{tap}", "layernorm", f"tap{tap}") for tap in taps]
    body = helper.make_graph(
        graph.nodes,
        "dinov2",
        [_tokens("input") if first else image],
        [_tokens(name) for name in (*outputs, tokens)],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME, 1)]
    return helper.make_model(body, opset_imports=versions, ir_version=9).SerializeToString()


def build_backbone(folder: Path) -> None:
    """Download the checkpoint, and write the backbone's files into `folder`."""
    weights = load_file(hf_hub_download(CHECKPOINT, "model.safetensors"))
    first = 0
    for filename, taps in STAGES.items():
        write_atomic(folder / filename, _stage(weights, first, taps))
        first = taps[-1]


if __name__ == "__main__":
    build_backbone(WEIGHTS)
