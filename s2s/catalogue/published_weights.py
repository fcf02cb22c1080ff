"""Copying published safetensors into a CTranslate2 specification. Whisper and Marian name theirs alike."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Weights:
    """The tensors whose names start alike."""

    def __init__(self, file: Any, stem: str) -> None:
        self._file, self._stem = file, stem

    def under(self, name: str) -> "Weights":
        return Weights(self._file, f"{self._stem}.{name}")

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(f"{self._stem}.{name}"), np.float32)

    def fill_norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def fill_linear(self, linear: Any, *names: str) -> None:
        """Several names are stacked, since CTranslate2 makes queries, keys and values in one product."""
        weights = [self.tensor(f"{name}.weight") for name in names]
        biases = [
            # A bias on the keys changes no attention weight, and Whisper has none.
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self.tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(weights), np.concatenate(biases)

    def fill_layers(self, stack: Any) -> None:
        """Of an encoder or a decoder."""
        for number, layer in enumerate(stack.layer):
            own = self.under(f"layers.{number}")
            own.fill_norm(layer.self_attention.layer_norm, "self_attn_layer_norm")
            own.fill_linear(layer.self_attention.linear[0], "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
            own.fill_linear(layer.self_attention.linear[1], "self_attn.out_proj")
            own.fill_norm(layer.ffn.layer_norm, "final_layer_norm")
            own.fill_linear(layer.ffn.linear_0, "fc1")
            own.fill_linear(layer.ffn.linear_1, "fc2")
            if hasattr(layer, "attention"):
                own.fill_norm(layer.attention.layer_norm, "encoder_attn_layer_norm")
                own.fill_linear(layer.attention.linear[0], "encoder_attn.q_proj")
                own.fill_linear(layer.attention.linear[1], "encoder_attn.k_proj", "encoder_attn.v_proj")
                own.fill_linear(layer.attention.linear[2], "encoder_attn.out_proj")
