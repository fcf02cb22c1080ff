"""Lexical weights: how likely one root is as the translation of another."""

from typing import NamedTuple

import numpy as np

from s2s.translation.alignment import Floats, Ints, Longs
from s2s.translation.language_model import UNKNOWN

NOTHING = UNKNOWN  # what an unaligned word is aligned to


class WordTable(NamedTuple):
    keys: Longs
    """Source root and target root, sorted."""
    forward: Floats
    """The chance of the target, given the source."""
    backward: Floats
    seen: Ints

    def between(self, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """Both weights for arrays of roots that broadcast together; 0 for a pair never seen."""
        keys = sources.astype(np.int64) << 32 | targets
        at = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        found = self.keys[at] == keys
        return self.forward[at] * found, self.backward[at] * found

    def translations(self, source: int) -> list[tuple[int, float, float, int]]:
        """Each target root with its two weights and its count, likeliest first."""
        low, high = self.keys.searchsorted([source << 32, source + 1 << 32])
        columns = (
            self.keys[low:high] & 0xFFFFFFFF,
            self.forward[low:high],
            self.backward[low:high],
            self.seen[low:high],
        )
        return sorted(zip(*(column.tolist() for column in columns), strict=True), key=lambda row: -row[1])


def count_word_table(sources: Ints, targets: Ints) -> WordTable:
    """From the two roots of every link, and of every unaligned word with NOTHING."""
    keys, counts = np.unique(sources.astype(np.int64) << 32 | targets, return_counts=True)
    source, target = keys >> 32, keys & 0xFFFFFFFF
    # Half a count is kept back, so that a pair seen once is not a certainty.
    forward = counts / (np.bincount(source, counts)[source] + 0.5)
    backward = counts / (np.bincount(target, counts)[target] + 0.5)
    return WordTable(keys, forward.astype(np.float32), backward.astype(np.float32), counts.astype(np.int32))
