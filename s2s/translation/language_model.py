"""An n-gram language model with interpolated, modified Kneser-Ney smoothing, kept as a finite automaton."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from s2s.translation.alignment import Floats, Ints, Longs, Ragged

# Word numbers that every vocabulary reserves.
UNKNOWN, START, END = 0, 1, 2
RESERVED = ("<unk>", "<s>", "</s>")
_WORD_BITS = 24


class LanguageModel(NamedTuple):
    """Each n-gram is a state. State 0 is the empty history."""

    keys: Longs
    """A hash table of (state, word); -1 marks a free slot."""
    slots: Ints
    """The state that each key leads to."""
    log_probability: Floats
    backoff: Floats
    shorter: Ints
    """The state with the oldest word forgotten."""
    context: Ints
    """The longest ending of the n-gram that anything follows, so that more hypotheses can be merged."""


def train_language_model(text: Ragged, order: int = 5) -> LanguageModel:
    words = np.insert(text.words, text.starts[1:], END)
    words = np.insert(words, text.starts[:-1] + np.arange(len(text.lengths)), START).astype(np.int64)
    words = np.append(words, UNKNOWN)
    # Number the n-grams order by order. `ending[i]` is the n-gram that ends at word i, or -1.
    keys, shorter, raw, opens, bounds = [np.array([-1])], [np.array([0])], [np.array([0])], [np.array([False])], [0, 1]
    ending = np.zeros(len(words), np.int64)
    for length in range(order):
        history = np.roll(ending, 1) if length else ending
        fits = np.flatnonzero((history >= 0) & (((words != START) & (words != UNKNOWN)) | (length == 0)))
        unique, first, inverse, counts = np.unique(
            history[fits] << _WORD_BITS | words[fits], return_index=True, return_inverse=True, return_counts=True
        )
        keys.append(unique)
        shorter.append(ending[fits[first]])
        raw.append(counts)
        opens.append(words[fits[first] - length] == START)
        ending = np.full(len(words), -1)
        ending[fits] = inverse + bounds[-1]
        bounds.append(bounds[-1] + len(unique))
    key, suffix, states = np.concatenate(keys), np.concatenate(shorter), bounds[-1]
    # Below the top order an n-gram counts the different words seen before it, unless it starts the sentence.
    uses_raw = np.concatenate(opens) | (np.arange(states) >= bounds[-2])
    count = np.where(uses_raw, np.concatenate(raw), np.bincount(suffix, minlength=states))
    count[key == START] = 0

    probability, backoff = np.empty(states), np.ones(states)
    probability[0] = 1 / (bounds[2] - bounds[1])
    context = np.zeros(states, np.int32)
    followed = np.bincount(key[1:] >> _WORD_BITS, minlength=states) > 0
    for low, high in pairwise(bounds[1:]):
        counts, history = count[low:high], key[low:high] >> _WORD_BITS
        discount = _discounts(counts)[np.minimum(counts, 3)]
        total = np.bincount(history, counts, states)[history]
        backoff[history] = np.bincount(history, discount, states)[history] / total
        probability[low:high] = (counts - discount) / total + backoff[history] * probability[suffix[low:high]]
        context[low:high] = np.where(followed[low:high], np.arange(low, high), context[suffix[low:high]])
    table, slots = _hashed(key)
    logs = np.log(probability).astype(np.float32), np.log(backoff).astype(np.float32)
    return LanguageModel(table, slots, *logs, suffix.astype(np.int32), context)


def _discounts(counts: Longs) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more (Chen and Goodman 1998)."""
    n = np.bincount(np.minimum(counts, 5), minlength=6) + 1.0
    ratio = n[1] / (n[1] + 2 * n[2])
    return np.array(
        [0, *(np.clip(k - (k + 1) * ratio * n[k + 1] / n[k], 0.1, k - 0.05) for k in (1, 2, 3))], np.float32
    )


@njit(cache=True, inline="always")
def slot_of(keys: Longs, key: int) -> int:
    mask = len(keys) - 1
    at = (key * 0x2545F4914F6CDD1D >> 29) & mask
    while keys[at] != key and keys[at] != -1:
        at = (at + 1) & mask
    return at


@njit(cache=True)
def _hashed(key: Longs) -> tuple[Longs, Ints]:
    size = 2
    while size < 1.5 * len(key):
        size *= 2
    keys, slots = np.full(size, -1, np.int64), np.zeros(size, np.int32)
    for state in range(1, len(key)):
        at = slot_of(keys, key[state])
        keys[at], slots[at] = key[state], state
    return keys, slots


@njit(cache=True)
def advance(model: LanguageModel, state: int, word: int) -> tuple[float, int]:
    """The log probability of the word in this state, and the state after it."""
    total = 0.0
    while True:
        at = slot_of(model.keys, int(state) << _WORD_BITS | word)
        if model.keys[at] != -1:
            return total + model.log_probability[model.slots[at]], model.context[model.slots[at]]
        if state == 0:
            word = UNKNOWN
        else:
            total += model.backoff[state]
            state = model.shorter[state]


@njit(cache=True)
def sentence_log_probability(model: LanguageModel, words: Ints) -> float:
    total, state = 0.0, advance(model, 0, START)[1]
    for word in words:
        step, state = advance(model, state, word)
        total += step
    return total + advance(model, state, END)[0]
