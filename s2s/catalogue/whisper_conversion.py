"""Whisper's published safetensors to CTranslate2 int8, with numpy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from s2s.errors import ModelError

TIMESTAMP_STEP = 0.02  # seconds


def convert(source: Path, target: Path) -> None:
    try:
        spec = _spec(source)
        spec.validate()
        spec.optimize(quantization="int8")
    except Exception as error:  # safetensors and tokenizers have no narrower class in common
        raise ModelError(f"{source} does not hold a usable Whisper model: {error}") from error
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _spec(source: Path) -> Any:
    shape = json.loads((source / "config.json").read_bytes())
    search = json.loads((source / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    with safe_open(source / "model.safetensors", framework="numpy") as file:
        _fill_encoder(spec.encoder, _Weights(file, "model.encoder"))
        _fill_decoder(spec.decoder, _Weights(file, "model.decoder"))
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", shape["vocab_size"]))
    spec.config.suppress_ids = search["suppress_tokens"]
    spec.config.suppress_ids_begin = search["begin_suppress_tokens"]
    spec.config.alignment_heads = search["alignment_heads"]
    spec.config.lang_ids = sorted(search["lang_to_id"].values())
    return spec


def _vocabulary(path: Path, size: int) -> list[str]:
    numbers = Tokenizer.from_file(str(path)).get_vocab()
    tokens = sorted(numbers, key=numbers.__getitem__)
    # Some tokenizer files stop before the timestamps.
    return tokens + [f"<|{step * TIMESTAMP_STEP:.2f}|>" for step in range(size - len(tokens))]


class _Weights:
    """The tensors whose names start alike."""

    def __init__(self, file: Any, stem: str) -> None:
        self._file, self._stem = file, stem

    def under(self, name: str) -> "_Weights":
        return _Weights(self._file, f"{self._stem}.{name}")

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(f"{self._stem}.{name}"), np.float32)

    def fill_norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def fill_linear(self, linear: Any, *names: str) -> None:
        """Several names are stacked, since CTranslate2 makes queries, keys and values in one product."""
        weights = [self.tensor(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self.tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(weights), np.concatenate(biases)


def _fill_encoder(encoder: Any, weights: _Weights) -> None:
    weights.fill_linear(encoder.conv1, "conv1")
    weights.fill_linear(encoder.conv2, "conv2")
    _fill_stack(encoder, weights)


def _fill_decoder(decoder: Any, weights: _Weights) -> None:
    decoder.embeddings.weight = decoder.projection.weight = weights.tensor("embed_tokens.weight")
    _fill_stack(decoder, weights)
    for number, layer in enumerate(decoder.layer):
        own = weights.under(f"layers.{number}")
        own.fill_norm(layer.attention.layer_norm, "encoder_attn_layer_norm")
        own.fill_linear(layer.attention.linear[0], "encoder_attn.q_proj")
        own.fill_linear(layer.attention.linear[1], "encoder_attn.k_proj", "encoder_attn.v_proj")
        own.fill_linear(layer.attention.linear[2], "encoder_attn.out_proj")


def _fill_stack(stack: Any, weights: _Weights) -> None:
    """What the encoder and the decoder have in common."""
    stack.position_encodings.encodings = weights.tensor("embed_positions.weight")
    weights.fill_norm(stack.layer_norm, "layer_norm")
    for number, layer in enumerate(stack.layer):
        own = weights.under(f"layers.{number}")
        own.fill_norm(layer.self_attention.layer_norm, "self_attn_layer_norm")
        own.fill_linear(layer.self_attention.linear[0], "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
        own.fill_linear(layer.self_attention.linear[1], "self_attn.out_proj")
        own.fill_norm(layer.ffn.layer_norm, "final_layer_norm")
        own.fill_linear(layer.ffn.linear_0, "fc1")
        own.fill_linear(layer.ffn.linear_1, "fc2")
