"""Word alignment: IBM model 1, then hidden Markov models in both directions, trained to agree (Liang et al. 2006)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

_MODEL_1_ROUNDS, _MARKOV_ROUNDS = 4, 4
_LONGEST_JUMP = 7
_NULL = 0.08  # the chance that a word has no counterpart


@dataclass(frozen=True)
class Ragged:
    """Sentences of word numbers, end to end."""

    words: Ints
    starts: Longs

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]]) -> "Ragged":
        starts = np.cumsum([0, *map(len, sentences)], dtype=np.int64)
        return cls(np.fromiter(chain.from_iterable(sentences), np.int32, starts[-1]), starts)

    @property
    def lengths(self) -> Longs:
        return np.diff(self.starts)

    def only(self, chosen: NDArray[np.bool_]) -> "Ragged":
        return Ragged(
            self.words[np.repeat(chosen, self.lengths)], np.concatenate(([0], np.cumsum(self.lengths[chosen])))
        )


@dataclass(frozen=True)
class Links:
    """Aligned words, as places in the two `Ragged.words` arrays, with the sentence pair that each is in."""

    sentence: Longs
    left: Longs
    right: Longs

    def flipped(self) -> "Links":
        return Links(self.sentence, self.right, self.left)

    def within(self, chosen: NDArray[np.bool_]) -> "Links":
        keep = chosen[self.sentence]
        return Links(self.sentence[keep], self.left[keep], self.right[keep])


def align(left: Ragged, right: Ragged) -> Links:
    cell_starts = np.concatenate(([0], np.cumsum(left.lengths * right.lengths)))
    pairs, cells = np.unique(cell_keys(left.words, left.starts, right.words, right.starts), return_inverse=True)
    given = (pairs >> 32, pairs & 0xFFFFFFFF)
    tables = np.ones((2, len(pairs)))
    words = max(left.words.max(), right.words.max()) + 1
    nulls = np.stack([np.bincount(side.words, minlength=words) / len(side.words) for side in (right, left)])
    jumps = np.ones((2, 2 * _LONGEST_JUMP + 1))
    jumps[:] = 1 / (1 + np.abs(np.arange(-_LONGEST_JUMP, _LONGEST_JUMP + 1) - 1))
    posteriors = np.zeros(len(cells), np.float32)
    for step in range(_MODEL_1_ROUNDS + _MARKOV_ROUNDS):
        sides = left.words, left.starts, right.words, right.starts
        counts, null_counts, jump_counts = expected_counts(
            *sides, cells, cell_starts, tables, nulls, jumps, step >= _MODEL_1_ROUNDS, posteriors
        )
        for way in range(2):
            # The added count keeps a rare word from explaining everything around it.
            tables[way] = (counts[way] + 1e-7) / (np.bincount(given[way], counts[way])[given[way]] + 0.5)
        nulls = (null_counts + 1e-4) / null_counts.sum(axis=1, keepdims=True)
        if step >= _MODEL_1_ROUNDS:
            jumps = (jump_counts + 1) / jump_counts.sum(axis=1, keepdims=True)
    chosen = np.flatnonzero(grown_links(posteriors, left.starts, right.starts, cell_starts))
    sentence = np.searchsorted(cell_starts, chosen, "right") - 1
    row, column = np.divmod(chosen - cell_starts[sentence], right.lengths[sentence])
    return Links(sentence, left.starts[sentence] + row, right.starts[sentence] + column)


@njit(cache=True)
def cell_keys(left: Ints, left_starts: Longs, right: Ints, right_starts: Longs) -> Longs:
    keys = np.empty((np.diff(left_starts) * np.diff(right_starts)).sum(), np.int64)
    at = 0
    for pair in range(len(left_starts) - 1):
        for i in range(left_starts[pair], left_starts[pair + 1]):
            for j in range(right_starts[pair], right_starts[pair + 1]):
                keys[at] = np.int64(left[i]) << 32 | right[j]
                at += 1
    return keys


@njit(cache=True, fastmath=True)
def _posteriors(emit: Doubles, null: Doubles, jumps: Doubles, markov: bool, jump_counts: Doubles) -> Doubles:
    """For each observed word (row), the chance that each hidden word (column) made it.

    A word with no counterpart leaves the state where it was.
    """
    steps, states = emit.shape
    result = np.zeros((steps, states))
    if not markov:
        for t in range(steps):
            total = null[t] * _NULL * states + emit[t].sum()
            for i in range(states):
                result[t, i] = emit[t, i] / total
        return result
    move = np.empty((states + 1, states))  # row 0 is the start
    for old in range(states + 1):
        for new in range(states):
            move[old, new] = jumps[min(max(new + 1 - old, -_LONGEST_JUMP), _LONGEST_JUMP) + _LONGEST_JUMP]
        scale = (1 - _NULL) / move[old].sum()
        for new in range(states):
            move[old, new] *= scale
    forward, backward, scales = np.zeros((steps + 1, states + 1)), np.ones((steps + 1, states + 1)), np.empty(steps)
    forward[0, 0] = 1
    for t in range(steps):
        for old in range(states + 1):
            forward[t + 1, old] += forward[t, old] * _NULL * null[t]
            for new in range(states):
                forward[t + 1, new + 1] += forward[t, old] * move[old, new] * emit[t, new]
        scales[t] = 1 / forward[t + 1].sum()
        for old in range(states + 1):
            forward[t + 1, old] *= scales[t]
    for t in range(steps - 1, -1, -1):
        for old in range(states + 1):
            total = _NULL * null[t] * backward[t + 1, old] * scales[t]
            for new in range(states):
                arc = move[old, new] * emit[t, new] * backward[t + 1, new + 1] * scales[t]
                total += arc
                result[t, new] += forward[t, old] * arc
                jump = min(max(new + 1 - old, -_LONGEST_JUMP), _LONGEST_JUMP)
                jump_counts[jump + _LONGEST_JUMP] += forward[t, old] * arc
            backward[t, old] = total
    return result


@njit(cache=True)
def expected_counts(
    left: Ints,
    left_starts: Longs,
    right: Ints,
    right_starts: Longs,
    cells: Longs,
    cell_starts: Longs,
    tables: Doubles,
    nulls: Doubles,
    jumps: Doubles,
    markov: bool,
    posteriors: Floats,
) -> tuple[Doubles, Doubles, Doubles]:
    """One expectation step. Way 0 makes the right side from the left, and way 1 the left from the right."""
    counts, null_counts, jump_counts = np.zeros(tables.shape), np.zeros(nulls.shape), np.zeros(jumps.shape)
    for pair in range(len(cell_starts) - 1):
        lefts, rights = (
            left[left_starts[pair] : left_starts[pair + 1]],
            right[right_starts[pair] : right_starts[pair + 1]],
        )
        rows, columns, first = len(lefts), len(rights), cell_starts[pair]
        emit_right, emit_left = np.empty((columns, rows)), np.empty((rows, columns))
        null_right, null_left = np.empty(columns), np.empty(rows)
        for i in range(rows):
            null_left[i] = nulls[1, lefts[i]]
            for j in range(columns):
                null_right[j] = nulls[0, rights[j]]
                emit_right[j, i] = tables[0, cells[first + i * columns + j]]
                emit_left[i, j] = tables[1, cells[first + i * columns + j]]
        one = _posteriors(emit_right, null_right, jumps[0], markov, jump_counts[0])
        other = _posteriors(emit_left, null_left, jumps[1], markov, jump_counts[1])
        for j in range(columns):
            null_counts[0, rights[j]] += max(0.0, 1 - one[j].sum())
        for i in range(rows):
            null_counts[1, lefts[i]] += max(0.0, 1 - other[i].sum())
            for j in range(columns):
                cell, agreed = first + i * columns + j, one[j, i] * other[i, j]
                # A little of each direction's own belief lets one word align to several.
                counts[0, cells[cell]] += 0.9 * agreed + 0.1 * one[j, i]
                counts[1, cells[cell]] += 0.9 * agreed + 0.1 * other[i, j]
                posteriors[cell] = (one[j, i] + other[i, j]) / 2
    return counts, null_counts, jump_counts


@njit(cache=True)
def grown_links(posteriors: Floats, left_starts: Longs, right_starts: Longs, cell_starts: Longs) -> NDArray[np.bool_]:
    """Links that both directions believe, grown into neighbours that one believes and that cover a new word."""
    links = posteriors > 0.55
    for pair in range(len(cell_starts) - 1):
        rows, columns = left_starts[pair + 1] - left_starts[pair], right_starts[pair + 1] - right_starts[pair]
        grid = links[cell_starts[pair] : cell_starts[pair + 1]].reshape(rows, columns)
        belief = posteriors[cell_starts[pair] : cell_starts[pair + 1]].reshape(rows, columns)
        for sweep in range(3):
            for i in range(rows):
                for j in range(columns):
                    if belief[i, j] > 0.3 and not grid[i, j]:
                        new_left, new_right = not grid[i].any(), not grid[:, j].any()
                        touches = grid[max(i - 1, 0) : i + 2, max(j - 1, 0) : j + 2].any()
                        grid[i, j] = ((new_left or new_right) and touches) or (sweep == 2 and new_left and new_right)
    return links
