"""Copying published weights into a CTranslate2 specification."""

from typing import Any

import numpy as np

from s2s.network.weights import Weights


def fill_norm(weights: Weights, norm: Any, name: str) -> None:
    norm.gamma, norm.beta = weights.tensor(f"{name}.weight"), weights.tensor(f"{name}.bias")


def fill_linear(weights: Weights, linear: Any, *names: str) -> None:
    """Several names are stacked, since CTranslate2 makes queries, keys and values in one product."""
    matrices = [weights.tensor(f"{name}.weight") for name in names]
    biases = [
        # A bias on the keys changes no attention weight, and Whisper has none.
        np.zeros(len(weight), np.float32) if name.endswith("k_proj") else weights.tensor(f"{name}.bias")
        for name, weight in zip(names, matrices, strict=True)
    ]
    linear.weight, linear.bias = np.concatenate(matrices), np.concatenate(biases)


def fill_layers(weights: Weights, stack: Any) -> None:
    """Of an encoder or a decoder."""
    for number, layer in enumerate(stack.layer):
        own = weights.under(f"layers.{number}")
        fill_norm(own, layer.self_attention.layer_norm, "self_attn_layer_norm")
        fill_linear(own, layer.self_attention.linear[0], "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
        fill_linear(own, layer.self_attention.linear[1], "self_attn.out_proj")
        fill_norm(own, layer.ffn.layer_norm, "final_layer_norm")
        fill_linear(own, layer.ffn.linear_0, "fc1")
        fill_linear(own, layer.ffn.linear_1, "fc2")
        if hasattr(layer, "attention"):
            fill_norm(own, layer.attention.layer_norm, "encoder_attn_layer_norm")
            fill_linear(own, layer.attention.linear[0], "encoder_attn.q_proj")
            fill_linear(own, layer.attention.linear[1], "encoder_attn.k_proj", "encoder_attn.v_proj")
            fill_linear(own, layer.attention.linear[2], "encoder_attn.out_proj")
