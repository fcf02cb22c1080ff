"""Whisper's published safetensors to our ONNX graphs, with numpy alone."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors import safe_open

from s2s.errors import ModelError
from s2s.network.export import Layers, write_decoder, write_encoder
from s2s.network.weights import Weights


def convert(source: Path, target: Path) -> None:
    try:
        heads = json.loads((source / "generation_config.json").read_bytes())["alignment_heads"]
        with safe_open(source / "model.safetensors", framework="numpy") as file:
            model = Weights(file, "model")
            write_encoder(*_sound_rows(model.under("encoder")), model, target)
            write_decoder(model, model.tensor("decoder.embed_tokens.weight"), heads, target)
    except OSError:
        raise
    except Exception as error:  # safetensors has no narrower class
        raise ModelError(f"{source} does not hold a usable Whisper model: {error}") from error
    for name in ("tokenizer.json", "generation_config.json"):
        shutil.copyfile(source / name, target / name)


def _sound_rows(weights: Weights) -> tuple[Layers, str]:
    """`frames` picks the rows, so that one frame of silence can be used many times."""
    width, bands, _ = weights.tensor("conv1.weight").shape
    graph = Layers(width)
    values = graph.input("features", np.float32, 1, bands, None)
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel = weights.tensor(f"{name}.weight"), weights.tensor(f"{name}.bias")
        values = graph("Gelu", graph("Conv", values, *kernel, strides=[stride], pads=[1, 1]))
    rows = graph("Transpose", graph("Squeeze", values, [0]))
    return graph, graph("Gather", rows, graph.input("frames", np.int64, None))
