"""The editor's network, in torch. Only training imports this."""

import warnings
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from s2s.translation.editor import LONGEST_INPUT, PADDING

WIDTH, HIDDEN, HEADS, ENCODER_LAYERS, DECODER_LAYERS = 384, 1024, 6, 5, 3
_INNER_DROPOUT, _DROPOUT = 0.1, 0.2
# From torch's names to Hugging Face's, which the export reads.
_NAMES = {"multihead_attn": "encoder_attn", "linear1": "fc1", "linear2": "fc2", "norm1": "self_attn_layer_norm"}
_NORMS = {
    "encoder": {"norm": "layer_norm", "norm2": "final_layer_norm"},
    "decoder": {"norm": "layer_norm", "norm2": "encoder_attn_layer_norm", "norm3": "final_layer_norm"},
}


class Transformer(nn.Module):
    """Pre-norm, with one embedding for input and output."""

    positions: Tensor

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(pieces, WIDTH)
        nn.init.normal_(self.embedding.weight, std=WIDTH**-0.5)
        angles = torch.arange(LONGEST_INPUT + 2)[:, None] / 1000 ** (torch.arange(0, WIDTH, 2) / WIDTH)
        self.register_buffer("positions", torch.cat([angles.sin(), angles.cos()], 1))
        sizes = WIDTH, HEADS, ENCODER_LAYERS, DECODER_LAYERS, HIDDEN
        with warnings.catch_warnings(action="ignore"):  # about a fast path that a pre-norm model never takes
            self.core = nn.Transformer(*sizes, _INNER_DROPOUT, "gelu", batch_first=True, norm_first=True)
        for name, module in self.core.named_modules():
            if name.endswith(("dropout1", "dropout2", "dropout3")):  # those on what a block adds
                module.p = _DROPOUT

    def _embedded(self, pieces: Tensor) -> Tensor:
        values = self.embedding(pieces) * WIDTH**0.5 + self.positions[: pieces.shape[1]]
        return functional.dropout(values, _INNER_DROPOUT, self.training)

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor]:
        padding = source == PADDING
        return self.core.encoder(self._embedded(source), src_key_padding_mask=padding), padding

    def decode(self, target: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        future = torch.ones((target.shape[1],) * 2, dtype=torch.bool, device=target.device).triu(1)
        return self.core.decoder(
            self._embedded(target), memory, tgt_mask=future, tgt_is_causal=True, memory_key_padding_mask=padding
        )

    def logits(self, decoded: Tensor) -> Tensor:
        return functional.linear(decoded, self.embedding.weight)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """The mean loss on a batch. `target` opens with <s> and closes with </s>."""
        logits = self.logits(self.decode(target[:, :-1], *self.encode(source))).flatten(0, 1)
        smoothing = 0.1 if self.training else 0
        return functional.cross_entropy(
            logits, target[:, 1:].flatten(), ignore_index=PADDING, label_smoothing=smoothing
        )

    def published(self) -> dict[str, Any]:
        """Its tensors under the names that the export reads."""
        tensors = {"projection": self.embedding.weight}
        for side in _NORMS:
            tensors[f"{side}.embed_tokens.weight"] = self.embedding.weight * WIDTH**0.5
            tensors[f"{side}.embed_positions.weight"] = self.positions
        for name, tensor in self.core.state_dict().items():
            *path, last = ((_NAMES | _NORMS[name.split(".")[0]]).get(part, part) for part in name.split("."))
            if last.startswith("in_proj_"):
                for letter, part in zip("qkv", tensor.chunk(3), strict=True):
                    tensors[".".join([*path, f"{letter}_proj", last.removeprefix("in_proj_")])] = part
            else:
                tensors[".".join([*path, last])] = tensor
        return {f"model.{name}": tensor.detach().float().cpu().numpy().copy() for name, tensor in tensors.items()}
