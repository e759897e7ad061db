"""DINOv2 as two ONNX graphs with int8 matrix products.

The graphs are written node by node, since that gives fused attention and any input size, which a
traced export does not. They are cut after block 9 so that a model can stop there.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from panoplan.geometry.frame import Array
from panoplan.inference.backbone import PATCH

HEAD_WIDTH = 64
PRETRAINED_GRID = 37
IMAGE_MEAN = np.array([0.485, 0.456, 0.406]) * 255
IMAGE_DEVIATION = np.array([0.229, 0.224, 0.225]) * 255
# Seven bits: with eight, pairs of products saturate on processors without VNNI.
WEIGHT_LIMIT = 63
RUNTIME = "com.microsoft"


class _Graph:
    def __init__(self, weights: dict[str, Array], has_outliers: bool) -> None:
        self.weights = weights
        self.has_outliers = has_outliers
        self.width = weights["layernorm.weight"].size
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

    def product(self, tokens: str, weight: Array, *bias: Array) -> str:
        step = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_LIMIT
        whole = np.round(weight / step).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", tokens, whole, step, "", *bias, domain=RUNTIME)

    def linear(self, tokens: str, name: str, gain: Array | float = 1.0) -> str:
        weight, bias = self.pair(name)
        return self.product(tokens, weight.T * gain, bias * gain)

    def linear_by_token(self, tokens: str, name: str, gain: Array) -> str:
        """Scales each token alone. A few are fifty times the rest, and would use up the 8 bits."""
        weight, bias = self.pair(name)
        peaks = self.add("ReduceMax", tokens, np.array([-1], dtype=np.int64))
        scaled = self.product(self.add("Div", tokens, peaks), weight.T * gain)
        return self.add("Add", self.add("Mul", scaled, peaks), bias * gain)

    def block(self, tokens: str, index: int, output: str) -> str:
        name = f"encoder.layer.{index}"
        normed = self.norm(tokens, f"{name}.norm1")
        parts = [
            self.linear(normed, f"{name}.attention.attention.{part}")
            for part in ("query", "key", "value")
        ]
        heads = self.width // HEAD_WIDTH
        mixed = self.add("MultiHeadAttention", *parts, num_heads=heads, domain=RUNTIME)
        gain = self.weights[f"{name}.layer_scale1.lambda1"]
        tokens = self.add("Add", tokens, self.linear(mixed, f"{name}.attention.output.dense", gain))
        wide = self.linear(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        wide = self.add("Gelu", wide, domain=RUNTIME)
        gain = self.weights[f"{name}.layer_scale2.lambda1"]
        narrow = self.linear_by_token if self.has_outliers else self.linear
        return self.add("Add", tokens, narrow(wide, f"{name}.mlp.fc2", gain), name=output)

    def embed(self, image: str) -> str:
        pixels = self.add("Cast", image, to=TensorProto.FLOAT)
        pixels = self.add("Transpose", pixels, perm=[0, 3, 1, 2])
        weight, bias = self.pair("embeddings.patch_embeddings.projection")
        weight = weight / IMAGE_DEVIATION[:, None, None]
        bias = bias - (weight * IMAGE_MEAN[:, None, None]).sum(axis=(1, 2, 3))
        patches = self.add("Conv", pixels, weight, bias, strides=[PATCH, PATCH])
        positions = self.weights["embeddings.position_embeddings"]
        grid = positions[0, 1:].T.reshape(1, self.width, PRETRAINED_GRID, PRETRAINED_GRID)
        table = self.add("Cast", grid.astype(np.float16), to=TensorProto.FLOAT)
        table = self.add("Resize", table, "", "", self.add("Shape", patches), mode="linear")
        tokens = self.add("Reshape", self.add("Add", patches, table), np.array([1, self.width, -1]))
        summary = self.weights["embeddings.cls_token"] + positions[:, :1]
        return self.add("Concat", summary, self.add("Transpose", tokens, perm=[0, 2, 1]), axis=1)


def _tokens(name: str, width: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", width])


def stage_graph(
    weights: dict[str, Array], first: int, taps: tuple[int, ...], has_outliers: bool
) -> bytes:
    """Blocks `first` + 1 to the last tap. It gives each tap, normalised, then the raw tokens."""
    graph = _Graph(weights, has_outliers)
    image = helper.make_tensor_value_info("input", TensorProto.UINT8, [1, "height", "width", 3])
    tokens = "input" if first else graph.embed("input")
    for index in range(first, taps[-1]):
        tokens = graph.block(tokens, index, f"block{index + 1}")
    outputs = [graph.norm(f"block{tap}", "layernorm", f"tap{tap}") for tap in taps]
    body = helper.make_graph(
        graph.nodes,
        "dinov2",
        [_tokens("input", graph.width) if first else image],
        [_tokens(name, graph.width) for name in (*outputs, tokens)],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME, 1)]
    return helper.make_model(body, opset_imports=versions, ir_version=9).SerializeToString()
