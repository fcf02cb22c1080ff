"""Whisper's published safetensors to two ONNX graphs with int8 weights.

Both take any number of rows, with a bias on attention to each. That lets the encoder stand one row for many rows of
silence, and the decoder extend a whole tree of readings in one pass.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto
from safetensors import safe_open

from s2s.catalogue.onnx_graph import Graph
from s2s.catalogue.published_weights import Weights
from s2s.errors import ModelError

HEAD = 64  # the width of an attention head, in every size of Whisper


def convert(source: Path, target: Path) -> None:
    try:
        shape = json.loads((source / "config.json").read_bytes())
        search = json.loads((source / "generation_config.json").read_bytes())
        with safe_open(source / "model.safetensors", framework="numpy") as file:
            _write_encoder(Weights(file, "model"), shape, target / "encoder.onnx")
            _write_decoder(Weights(file, "model.decoder"), shape, search, target / "decoder.onnx")
    except OSError:
        raise
    except Exception as error:  # safetensors has no narrower class
        raise ModelError(f"{source} does not hold a usable Whisper model: {error}") from error
    for name in ("tokenizer.json", "generation_config.json"):
        shutil.copyfile(source / name, target / name)


def _write_encoder(model: Weights, shape: dict[str, Any], path: Path) -> None:
    """Its outputs are the keys and values that the decoder's layers attend to."""
    graph, weights = _Transformer(shape["d_model"]), model.under("encoder")
    values = graph.input("features", np.float32, 1, shape["num_mel_bins"], None)
    frames, positions = graph.input("frames", np.int64, None), graph.input("positions", np.int64, None)
    bias = graph.input("bias", np.float32, None)
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel = weights.tensor(f"{name}.weight"), weights.tensor(f"{name}.bias")
        values = graph("Gelu", graph("Conv", values, *kernel, strides=[stride], pads=[1, 1]))
    values = graph("Gather", graph("Transpose", graph("Squeeze", values, [0])), frames)
    values = graph("Add", values, graph.looked_up(weights.tensor("embed_positions.weight"), positions))
    for number in range(shape["encoder_layers"]):
        layer = weights.under(f"layers.{number}")
        normed = graph.norm(values, layer, "self_attn_layer_norm")
        own = layer.under("self_attn")
        values = graph("Add", values, graph.attend(normed, *graph.memory(normed, own), bias, own)[0])
        values = graph.feed_forward(values, layer)
    values = graph.norm(values, weights, "layer_norm")
    outputs = {}
    for number in range(shape["decoder_layers"]):
        memory = graph.memory(values, model.under(f"decoder.layers.{number}.encoder_attn"))
        outputs[f"sound_keys_{number}"], outputs[f"sound_values_{number}"] = memory
    graph.save(path, outputs)


def _write_decoder(weights: Weights, shape: dict[str, Any], search: dict[str, Any], path: Path) -> None:
    graph, embedding = _Transformer(shape["d_model"]), weights.tensor("embed_tokens.weight")
    tokens, positions, wanted = (graph.input(name, np.int64, None) for name in ("tokens", "positions", "wanted"))
    mask, bias = graph.input("mask", np.float32, None, None), graph.input("bias", np.float32, None)
    places = graph.looked_up(weights.tensor("embed_positions.weight"), positions)
    values = graph("Add", graph.looked_up(embedding, tokens), places)
    outputs, attention = {}, []
    for number in range(shape["decoder_layers"]):
        layer = weights.under(f"layers.{number}")
        normed = graph.norm(values, layer, "self_attn_layer_norm")
        new_keys, new_values = graph.memory(normed, layer.under("self_attn"))
        old_keys, old_values = graph.given_memory("text", number)
        memory = graph("Concat", old_keys, new_keys, axis=1), graph("Concat", old_values, new_values, axis=1)
        outputs[f"next_text_keys_{number}"], outputs[f"next_text_values_{number}"] = memory
        values = graph("Add", values, graph.attend(normed, *memory, mask, layer.under("self_attn"))[0])
        normed = graph.norm(values, layer, "encoder_attn_layer_norm")
        heard, shares = graph.attend(normed, *graph.given_memory("sound", number), bias, layer.under("encoder_attn"))
        if heads := [head for own, head in search["alignment_heads"] if own == number]:
            attention.append(graph("Gather", shares, heads))
        values = graph.feed_forward(graph("Add", values, heard), layer)
    logits = graph.product(graph.norm(graph("Gather", values, wanted), weights, "layer_norm"), embedding)
    graph.save(
        path, {"scores": graph("LogSoftmax", logits), "attention": graph("Concat", *attention, axis=0), **outputs}
    )


class _Transformer(Graph):
    """Values are rows of the model's width. Keys and values for attention are by head, row and place in the head."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self._heads = width // HEAD

    def looked_up(self, table: NDArray[np.float32], rows: str) -> str:
        return self("Cast", self("Gather", table.astype(np.float16), rows), to=TensorProto.FLOAT)

    def norm(self, values: str, weights: Weights, name: str) -> str:
        return self("LayerNormalization", values, weights.tensor(f"{name}.weight"), weights.tensor(f"{name}.bias"))

    def product(self, values: str, matrix: NDArray[np.float32], *bias: NDArray[np.float32]) -> str:
        scales = np.maximum(np.abs(matrix).max(1), 1e-8) / np.float32(127)
        rounded = np.ascontiguousarray(np.rint(matrix / scales[:, None]).astype(np.int8).T)
        return self("DynamicQuantizeMatMul", values, rounded, scales, "", *bias)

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
        keys = self.product(values, weights.tensor("k_proj.weight"))
        return self._by_head(keys), self._by_head(self.linear(values, weights, "v_proj"))

    def given_memory(self, of: str, layer: int) -> tuple[str, str]:
        keys, values = (
            self.input(f"{of}_{part}_{layer}", np.float32, self._heads, None, HEAD) for part in ("keys", "values")
        )
        return keys, values

    def attend(self, rows: str, keys: str, values: str, bias: str, weights: Weights) -> tuple[str, str]:
        """What is found, and each head's shares of attention."""
        queries = self._by_head(self.linear(rows, weights, "q_proj", HEAD**-0.5))
        shares = self("Softmax", self("Add", self("MatMul", queries, self("Transpose", keys, perm=[0, 2, 1])), bias))
        found = self("Reshape", self("Transpose", self("MatMul", shares, values), perm=[1, 0, 2]), [0, -1])
        return self.linear_by_row(found, weights, "out_proj"), shares

    def _by_head(self, values: str) -> str:
        return self("Transpose", self("Reshape", values, [0, self._heads, HEAD]), perm=[1, 0, 2])
