"""Trains the encoder that the English detectors read. They must all be trained again after it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from tokenizers import Tokenizer
from transformers import BertModel

from s2s.text.encoder import encoder_folder, load_encoder

from .encoder_lessons import lessons
from .encoder_network import Network, fine_tuned

_ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2"


def train_encoder(data: Path, minutes: float) -> None:
    taught = lessons(data)
    tokenizer = Tokenizer.from_file(str(encoder_folder() / "tokenizer.json"))
    network = fine_tuned(BertModel.from_pretrained(_ORIGINAL, add_pooling_layer=False), tokenizer, taught, minutes)
    export(network, encoder_folder() / "model.onnx")
    load_encoder.cache_clear()


def export(network: Network, path: Path) -> None:
    """Matrices are rounded to 8 bits in small blocks, since a few large values would swamp a whole one."""
    with TemporaryDirectory() as folder:
        full, smaller = Path(folder) / "full.onnx", Path(folder) / "smaller.onnx"
        example, axes = (torch.ones(1, 9, dtype=torch.long),), {"pieces": {1: "length"}}
        torch.onnx.export(network, example, full, input_names=["pieces"], dynamic_axes=axes, dynamo=False)
        quantize_dynamic(full, smaller, op_types_to_quantize=["Gather"])
        quantizer = MatMulNBitsQuantizer(str(smaller), bits=8, block_size=32, is_symmetric=True, accuracy_level=4)
        quantizer.process()
    for node in quantizer.model.model.graph.node:
        node.doc_string = ""  # it holds the paths of the machine that traced it
    quantizer.model.save_model_to_file(str(path))
