"""The editor's network, in torch, and its export to CTranslate2. Only training imports this."""

import math
import random
from pathlib import Path
from typing import Any

import torch
from ctranslate2.specs import TransformerSpec
from torch import Tensor, nn
from torch.nn import functional

from s2s.translation.editor import LONGEST_INPUT

WIDTH, HIDDEN, HEADS, ENCODER_LAYERS, DECODER_LAYERS = 256, 768, 4, 3, 3
PADDING = 0  # the number of <unk>, which is never a target
_DROPOUT = 0.1


class _Dropout:
    """Slices of one ready-made mask. On a CPU, drawing a fresh one takes as long as the layer itself."""

    def __init__(self) -> None:
        self._mask = torch.empty(0)

    def __call__(self, values: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return values
        if len(self._mask) < 2 * values.numel():
            kept = torch.rand(4 * values.numel(), device=values.device) > _DROPOUT
            self._mask = (kept / (1 - _DROPOUT)).to(torch.bfloat16)
        at = random.randrange(len(self._mask) - values.numel())
        return values * self._mask[at : at + values.numel()].view(values.shape)


_dropout = _Dropout()


class _Attention(nn.Module):
    def __init__(self, crosses: bool) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        sizes = (WIDTH, 2 * WIDTH, WIDTH) if crosses else (3 * WIDTH, WIDTH)
        self.linear = nn.ModuleList(nn.Linear(WIDTH, size, bias=False) for size in sizes)

    def forward(self, values: Tensor, mask: Tensor, memory: Tensor | None = None) -> Tensor:
        first = self.linear[0](self.norm(values))
        parts = first.chunk(3, -1) if memory is None else (first, *self.linear[1](memory).chunk(2, -1))
        query, key, value = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts)
        # Written out, because the fused kernel's backward pass is slow on a CPU.
        mixed = (query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5 + mask).softmax(-1) @ value
        return values + _dropout(self.linear[-1](mixed.transpose(1, 2).flatten(2)))


class _Layer(nn.Module):
    def __init__(self, decodes: bool) -> None:
        super().__init__()
        self.own = _Attention(crosses=False)
        self.cross = _Attention(crosses=True) if decodes else None
        self.norm = nn.LayerNorm(WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, HIDDEN, bias=False), nn.Linear(HIDDEN, WIDTH, bias=False)

    def forward(self, values: Tensor, mask: Tensor, memory: Tensor | None = None) -> Tensor:
        if self.cross:
            future = values.new_full((values.shape[1],) * 2, -math.inf).triu(1)
            values = self.cross(self.own(values, future), mask, memory)
        else:
            values = self.own(values, mask)
        return values + _dropout(self.narrow(functional.relu(self.widen(self.norm(values)))))


class Transformer(nn.Module):
    """Pre-norm, with one embedding for input and output."""

    positions: Tensor

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, WIDTH)
        nn.init.normal_(self.embedding.weight, std=WIDTH**-0.5)
        angles = torch.arange(LONGEST_INPUT + 2)[:, None] / 1000 ** (torch.arange(0, WIDTH, 2) / WIDTH)
        self.register_buffer("positions", torch.cat([angles.sin(), angles.cos()], 1))
        self.encoder = nn.ModuleList(_Layer(decodes=False) for _ in range(ENCODER_LAYERS))
        self.decoder = nn.ModuleList(_Layer(decodes=True) for _ in range(DECODER_LAYERS))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def _embedded(self, words: Tensor) -> Tensor:
        values = self.embedding(words) * math.sqrt(WIDTH) + self.positions[: words.shape[1]]
        return _dropout(values.to(torch.bfloat16))

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """The mean loss on a batch. `target` opens with <s> and closes with </s>."""
        mask = (source != PADDING)[:, None, None, :].to(torch.bfloat16).log()
        memory = self._embedded(source)
        for layer in self.encoder:
            memory = layer(memory, mask)
        memory = self.encoder_norm(memory)
        values = self._embedded(target[:, :-1])
        for layer in self.decoder:
            values = layer(values, mask, memory)
        real = target[:, 1:] != PADDING
        logits = functional.linear(self.decoder_norm(values[real]), self.embedding.weight)
        return functional.cross_entropy(logits, target[:, 1:][real], label_smoothing=0.1 if self.training else 0)

    def export(self, vocabulary: list[str], folder: Path) -> None:
        spec = TransformerSpec.from_config((ENCODER_LAYERS, DECODER_LAYERS), HEADS, pre_norm=True)
        embedding = _array(self.embedding.weight)
        spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = embedding
        for side, layers, norm in (
            (spec.encoder, self.encoder, self.encoder_norm),
            (spec.decoder, self.decoder, self.decoder_norm),
        ):
            side.position_encodings.encodings = _array(self.positions)
            _copy_norm(side.layer_norm, norm)
            for layer_spec, layer in zip(side.layer, layers, strict=True):
                _copy_layer(layer_spec, layer)
        spec.register_source_vocabulary(vocabulary)
        spec.register_target_vocabulary(vocabulary)
        spec.validate()
        spec.optimize("int8")
        spec.save(str(folder))


def _array(tensor: Tensor) -> Any:
    return tensor.detach().float().cpu().numpy()


def _copy_norm(spec: Any, norm: nn.LayerNorm) -> None:
    spec.gamma, spec.beta = _array(norm.weight), _array(norm.bias)


def _copy_layer(spec: Any, layer: Any) -> None:
    for attention_spec, attention in (
        (spec.self_attention, layer.own),
        *([(spec.attention, layer.cross)] if layer.cross else []),
    ):
        _copy_norm(attention_spec.layer_norm, attention.norm)
        for linear_spec, linear in zip(attention_spec.linear, attention.linear, strict=True):
            linear_spec.weight = _array(linear.weight)
    _copy_norm(spec.ffn.layer_norm, layer.norm)
    spec.ffn.linear_0.weight, spec.ffn.linear_1.weight = _array(layer.widen.weight), _array(layer.narrow.weight)
