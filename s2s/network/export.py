"""A pre-norm transformer, from weights named as Hugging Face names them, to two ONNX graphs in int8.

Both graphs take any number of rows, with a bias on attention between them. So one row can stand for many rows of
silence, several sentences can be encoded side by side, and a whole tree of outputs grows in one pass.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from s2s.network.graph import Graph
from s2s.network.weights import Weights

HEAD = 64  # the width of an attention head
Matrix = NDArray[np.float32]


class Layers(Graph):
    """Values are rows of the model's width. Keys and values for attention are by head, row and place in the head."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self._heads = width // HEAD

    def looked_up(self, table: Matrix, rows: str) -> str:
        rounded, scales = _int8(table)
        found = self("Cast", self("Gather", rounded, rows), to=TensorProto.FLOAT)
        return self("Mul", found, self("Gather", scales[:, None], rows))

    def placed(self, values: str, weights: Weights) -> str:
        positions = self.input("positions", np.int64, None)
        return self("Add", values, self.looked_up(weights.tensor("embed_positions.weight"), positions))

    def embedded(self, weights: Weights) -> str:
        return self.looked_up(weights.tensor("embed_tokens.weight"), self.input("tokens", np.int64, None))

    def norm(self, values: str, weights: Weights, name: str) -> str:
        return self("LayerNormalization", values, weights.tensor(f"{name}.weight"), weights.tensor(f"{name}.bias"))

    def product(self, values: str, matrix: Matrix, *bias: Matrix) -> str:
        rounded, scales = _int8(matrix)
        return self("DynamicQuantizeMatMul", values, np.ascontiguousarray(rounded.T), scales, "", *bias)

    def linear(self, values: str, weights: Weights, name: str, factor: float = 1.0) -> str:
        return self.product(values, *(weights.tensor(f"{name}.{part}") * factor for part in ("weight", "bias")))

    def linear_by_row(self, values: str, weights: Weights, name: str) -> str:
        """For rows of very different sizes, where rounding to one scale would flatten the small ones."""
        peaks = self("ReduceMax", self("Abs", values), [1])
        product = self.product(self("Div", values, peaks), weights.tensor(f"{name}.weight"))
        return self("Add", self("Mul", product, peaks), weights.tensor(f"{name}.bias"))

    def feed_forward(self, values: str, layer: Weights) -> str:
        wide = self("Gelu", self.linear(self.norm(values, layer, "final_layer_norm"), layer, "fc1"))
        return self("Add", values, self.linear_by_row(wide, layer, "fc2"))

    def memory(self, values: str, weights: Weights) -> tuple[str, str]:
        """Keys and values. A bias on the keys would change no share of attention."""
        keys = self.product(values, weights.tensor("k_proj.weight"))
        return self._by_head(keys), self._by_head(self.linear(values, weights, "v_proj"))

    def given_memory(self, of: str, layer: int) -> tuple[str, str]:
        shape = self._heads, None, HEAD
        return self.input(f"{of}_keys_{layer}", np.float32, *shape), self.input(
            f"{of}_values_{layer}", np.float32, *shape
        )

    def attend(self, rows: str, keys: str, values: str, bias: str, weights: Weights) -> tuple[str, str]:
        """What is found, and each head's shares of attention."""
        queries = self._by_head(self.linear(rows, weights, "q_proj", HEAD**-0.5))
        shares = self("Softmax", self("Add", self("MatMul", queries, self("Transpose", keys, perm=[0, 2, 1])), bias))
        found = self("Reshape", self("Transpose", self("MatMul", shares, values), perm=[1, 0, 2]), [0, -1])
        return self.linear_by_row(found, weights, "out_proj"), shares

    def _by_head(self, values: str) -> str:
        return self("Transpose", self("Reshape", values, [0, self._heads, HEAD]), perm=[1, 0, 2])


def _int8(matrix: Matrix) -> tuple[NDArray[np.int8], Matrix]:
    """With a scale for each row."""
    scales = np.maximum(np.abs(matrix).max(1), 1e-8) / np.float32(127)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def write_encoder(graph: Layers, values: str, model: Weights, folder: Path) -> None:
    """From the rows that `graph` has made of its input, to the keys and values that the decoder attends to."""
    weights, bias = model.under("encoder"), graph.input("bias", np.float32, None, None)
    values = graph.placed(values, weights)
    for layer in weights.layers():
        normed, own = graph.norm(values, layer, "self_attn_layer_norm"), layer.under("self_attn")
        values = graph("Add", values, graph.attend(normed, *graph.memory(normed, own), bias, own)[0])
        values = graph.feed_forward(values, layer)
    values, outputs = graph.norm(values, weights, "layer_norm"), {}
    for number, layer in enumerate(model.under("decoder").layers()):
        memory = graph.memory(values, layer.under("encoder_attn"))
        outputs[f"source_keys_{number}"], outputs[f"source_values_{number}"] = memory
    graph.save(folder / "encoder.onnx", outputs)


def write_decoder(model: Weights, projection: Matrix, watched: Sequence[Sequence[int]], folder: Path) -> None:
    """`watched` holds the layer and number of each head whose attention to the source is given out."""
    graph, weights = Layers(projection.shape[1]), model.under("decoder")
    mask, bias = (graph.input(name, np.float32, None, None) for name in ("mask", "bias"))
    values = graph.placed(graph.embedded(weights), weights)
    outputs, attention = {}, []
    for number, layer in enumerate(weights.layers()):
        normed, own = graph.norm(values, layer, "self_attn_layer_norm"), layer.under("self_attn")
        parts = zip(graph.given_memory("text", number), graph.memory(normed, own), strict=True)
        text_keys, text_values = (graph("Concat", old, new, axis=1) for old, new in parts)
        outputs[f"next_keys_{number}"], outputs[f"next_values_{number}"] = text_keys, text_values
        values = graph("Add", values, graph.attend(normed, text_keys, text_values, mask, own)[0])
        normed = graph.norm(values, layer, "encoder_attn_layer_norm")
        found, shares = graph.attend(normed, *graph.given_memory("source", number), bias, layer.under("encoder_attn"))
        if heads := [head for place, head in watched if place == number]:
            attention.append(graph("Gather", shares, heads))
        values = graph.feed_forward(graph("Add", values, found), layer)
    wanted = graph("Gather", values, graph.input("wanted", np.int64, None))
    scores = graph("LogSoftmax", graph.product(graph.norm(wanted, weights, "layer_norm"), projection))
    watching = {"attention": graph("Concat", *attention, axis=0)} if attention else {}
    graph.save(folder / "decoder.onnx", {"scores": scores, **outputs, **watching})
