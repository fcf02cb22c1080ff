"""An OPUS-MT model to CTranslate2 int8, without torch: from safetensors, or from the Marian archive."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.converters import OpusMTConverter
from ctranslate2.specs import Activation, TransformerSpec
from safetensors import safe_open

from s2s.catalogue.specification import fill_layers
from s2s.errors import ModelError
from s2s.network.weights import Weights

_ACTIVATIONS = {"relu": Activation.RELU, "gelu": Activation.GELU, "swish": Activation.SWISH, "silu": Activation.SWISH}
_TIED = {"model.shared.weight", "model.encoder.embed_tokens.weight", "model.decoder.embed_tokens.weight"}


def convert(source: Path, target: Path) -> None:
    if not any((source / file).is_file() for file in ("model.safetensors", "decoder.yml")):
        raise ModelError(
            f"{source} has neither model.safetensors nor a Marian decoder.yml. Pickled .bin weights are never loaded."
        )
    try:
        if (source / "model.safetensors").is_file():
            spec = _spec(source)
            spec.validate()
            spec.optimize(quantization="int8")
            spec.save(str(target))
        else:
            OpusMTConverter(str(source)).convert(str(target), quantization="int8", force=True)
        for file in ("source.spm", "target.spm"):
            shutil.copyfile(source / file, target / file)
    except Exception as error:  # safetensors and the converter have no narrower class in common
        raise ModelError(f"{source} does not hold a usable OPUS-MT model: {error}") from error


def _spec(source: Path) -> Any:
    shape = json.loads((source / "config.json").read_bytes())
    numbers = json.loads((source / "vocab.json").read_bytes())
    # The last word is padding, which was added for publication. Marian starts from a vector of zeros instead.
    vocabulary = sorted(numbers, key=numbers.__getitem__)[: shape["pad_token_id"]]
    layers = shape["encoder_layers"], shape["decoder_layers"]
    activation = _ACTIVATIONS[shape["activation_function"]]
    spec = TransformerSpec.from_config(layers, shape["encoder_attention_heads"], pre_norm=False, activation=activation)
    width = shape["d_model"]
    angles = np.arange(shape["max_position_embeddings"])[:, None] / 10_000 ** (np.arange(0, width, 2) / width)
    with safe_open(source / "model.safetensors", framework="numpy") as file:
        # Tied tensors are stored once, under any one of their names.
        tied = min(_TIED.intersection(file.keys()))
        embedding = np.asarray(file.get_tensor(tied)[: len(vocabulary)], np.float32)
        spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = embedding
        spec.decoder.projection.bias = np.asarray(
            file.get_tensor("final_logits_bias")[0, : len(vocabulary)], np.float32
        )
        for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.scale_embeddings = bool(shape["scale_embedding"])
            stack.position_encodings.encodings = np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)
            fill_layers(Weights(file, f"model.{name}"), stack)
    spec.decoder.start_from_zero_embedding = True
    spec.config.add_source_eos, spec.config.decoder_start_token = True, "</s>"
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    return spec
