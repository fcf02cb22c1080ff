"""Whisper's published safetensors to CTranslate2 int8, with numpy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

from s2s.catalogue.specification import fill_layers, fill_linear, fill_norm
from s2s.errors import ModelError
from s2s.network.weights import Weights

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
        _fill_encoder(spec.encoder, Weights(file, "model.encoder"))
        _fill_decoder(spec.decoder, Weights(file, "model.decoder"))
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


def _fill_encoder(encoder: Any, weights: Weights) -> None:
    fill_linear(weights, encoder.conv1, "conv1")
    fill_linear(weights, encoder.conv2, "conv2")
    _fill_stack(encoder, weights)


def _fill_decoder(decoder: Any, weights: Weights) -> None:
    decoder.embeddings.weight = decoder.projection.weight = weights.tensor("embed_tokens.weight")
    _fill_stack(decoder, weights)


def _fill_stack(stack: Any, weights: Weights) -> None:
    """What the encoder and the decoder have in common."""
    stack.position_encodings.encodings = weights.tensor("embed_positions.weight")
    fill_norm(weights, stack.layer_norm, "layer_norm")
    fill_layers(weights, stack)
