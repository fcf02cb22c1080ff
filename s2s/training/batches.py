"""The editor's examples as padded tensors, in batches of like length."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from s2s.training.editor_data import Example
from s2s.translation.editor import END, LONGEST_INPUT, PADDING, START, Subwords, editor_input

_DRAFTS_LEFT_OUT = 0.2  # so that it learns to read the source, and does not only copy
# How much of each kind one pass takes. Field conversation comes first.
_SHARES = {"corpus": 1.0, "open": 0.7, "swapped": 0.4, "back": 0.5}
_MADE_UP = ("swapped", "back")
Numbers = NDArray[np.int64]


class Batches:
    """Row n of the sources is example n with its draft, and row n + count is the same without."""

    def __init__(self, examples: Sequence[Example], subwords: Subwords, size: int, device: str) -> None:
        self._size, self._device, self._chance = size, device, np.random.default_rng(len(examples))
        self._kinds = np.array([example.kind for example in examples])
        self._sources, self._source_lengths = self._padded(
            [
                subwords.pieces(editor_input(each.source, each.draft * with_draft, each.to, each.listener))
                for with_draft in (True, False)
                for each in examples
            ]
        )
        targets = [[START, *subwords.pieces(each.target), END] for each in examples]
        self._targets, self._target_lengths = self._padded(targets)

    def _padded(self, rows: Sequence[list[int]]) -> tuple[Tensor, Numbers]:
        table = np.full((len(rows), LONGEST_INPUT), PADDING, np.int16)
        for own, row in zip(table, rows, strict=True):
            own[: len(row)] = row[:LONGEST_INPUT]
        return torch.from_numpy(table).to(self._device), np.array([min(len(row), LONGEST_INPUT) for row in rows])

    def one_pass(self, made_up: float) -> Iterator[tuple[Tensor, Tensor]]:
        """Shuffled. `made_up` scales the shares of examples that nobody wrote."""
        count = len(self._kinds)
        shares = sum(
            (self._kinds == kind) * share * (made_up if kind in _MADE_UP else 1) for kind, share in _SHARES.items()
        )
        rows = self._chance.permutation(np.flatnonzero(self._chance.random(count) < shares))
        groups = self._grouped(rows + count * (self._chance.random(len(rows)) < _DRAFTS_LEFT_OUT))
        for at in self._chance.permutation(len(groups)):
            yield self._batch(groups[at])

    def in_order(self) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Every example with its draft, and the numbers of those in each batch."""
        for rows in self._grouped(np.arange(len(self._kinds))):
            yield rows.tolist(), *self._batch(rows)

    def _grouped(self, rows: Numbers) -> list[Numbers]:
        sources, targets = self._source_lengths[rows], self._target_lengths[rows % len(self._kinds)]
        order = np.lexsort((targets, sources // 4))
        return np.split(rows[order], np.flatnonzero(np.diff(np.cumsum((sources + targets)[order]) // self._size)) + 1)

    def _batch(self, rows: Numbers) -> tuple[Tensor, Tensor]:
        count, chosen = len(self._kinds), torch.from_numpy(rows).to(self._device, non_blocking=True)
        source = self._sources[chosen, : self._source_lengths[rows].max()]
        return source.long(), self._targets[chosen % count, : self._target_lengths[rows % count].max()].long()
