"""N-gram counts that grow a sentence at a time. They serve as a language model, and as an index of the text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from s2s.translation.alignment import Ints, Longs
from s2s.translation.language_model import END, START, LanguageModel, advance, slot_of

ORDER = 4
_SPARE = 2.0  # counts kept back for each kind of word that has followed a history
# A node's columns: its count, the count and the kinds of what follows it, its node without the oldest word, its length,
# and where it last ended.
_COUNT, _FOLLOWED, _KINDS, _SHORTER, _LENGTH, _LAST = range(6)


class Trie(NamedTuple):
    """Each n-gram is a node. Node 0 is the empty one."""

    keys: Longs
    """A hash table of (node, word); -1 marks a free slot."""
    slots: Ints
    nodes: Ints

    @classmethod
    def empty(cls, size: int = 2) -> "Trie":
        return cls(np.full(size, -1, np.int64), np.zeros(size, np.int32), np.zeros((size, 6), np.int32))


class Ngrams:
    def __init__(self) -> None:
        self.words: list[int] = []
        """The sentences end to end, each between START and END."""
        self.trie, self._nodes = Trie.empty(), 1
        self._earlier = np.zeros((0, ORDER), np.int32)

    def add(self, sentences: Sequence[Sequence[int]]) -> None:
        done = len(self.words)
        for sentence in sentences:
            self.words += [START, *sentence, END]
        if len(self.words) > len(self._earlier):
            size = 1 << (len(self.words) * (ORDER + 1)).bit_length()
            self.trie, self._nodes, done = Trie.empty(size), 1, 0
            self._earlier = np.zeros((size // (ORDER + 1), ORDER), np.int32)
        self._nodes = _insert(self.trie, self._earlier, np.array(self.words[done:], np.int32), done, self._nodes)

    def found(self, phrase: Sequence[int], most: int) -> tuple[int, list[int]]:
        """How often the first ORDER words occur, and where the whole phrase starts among the newest `most` of them."""
        count, starts = _found(self.trie, self._earlier, np.array(phrase[:ORDER], np.int32), most)
        return count, [at for at in starts.tolist() if self.words[at : at + len(phrase)] == phrase]


@njit(cache=True)
def _insert(trie: Trie, earlier: Ints, words: Ints, offset: int, made: int) -> int:
    nodes, state = trie.nodes, 0
    for place, word in enumerate(words):
        history, longer = 0 if word == START else state, 0
        while True:
            key = np.int64(history) << 24 | word
            at = slot_of(trie.keys, key)
            if trie.keys[at] == -1:
                trie.keys[at], trie.slots[at], made = key, made, made + 1
                nodes[history, _KINDS] += 1
            node, length = trie.slots[at], nodes[history, _LENGTH] + 1
            nodes[node, _COUNT] += 1
            nodes[history, _FOLLOWED] += 1
            earlier[offset + place, length - 1] = nodes[node, _LAST]
            nodes[node, _LENGTH], nodes[node, _LAST] = length, offset + place
            if longer:
                nodes[longer, _SHORTER] = node
            if not longer or nodes[longer, _LENGTH] == ORDER:
                state = node
            if not history:
                break
            history, longer = nodes[history, _SHORTER], node
    return made


@njit(cache=True)
def _found(trie: Trie, earlier: Ints, words: Ints, most: int) -> tuple[int, Longs]:
    node = 0
    for word in words:
        at = slot_of(trie.keys, np.int64(node) << 24 | word)
        if trie.keys[at] == -1:
            return 0, np.zeros(0, np.int64)
        node = trie.slots[at]
    starts, end = np.zeros(min(most, trie.nodes[node, _COUNT]), np.int64), trie.nodes[node, _LAST]
    for number in range(len(starts)):
        starts[number], end = end - len(words) + 1, earlier[end, len(words) - 1]
    return trie.nodes[node, _COUNT], starts


@njit(cache=True)
def read_mixed(
    model: LanguageModel, trie: Trie, share: float, words: Ints, start: int, end: int, state: int
) -> tuple[float, int]:
    """The log probability of some words, and the state after them, whose upper half is the trie's node.

    The trie has this share of the mixture. It is smoothed by Witten and Bell's method, down to the other model.
    """
    keys, slots, nodes = trie
    total, usual_state, node = 0.0, state & 0xFFFFFFFF, state >> 32
    for place in range(start, end):
        step, usual_state = advance(model, usual_state, words[place])
        history, node, taught, left = node, 0, 0.0, share
        while nodes[history, _FOLLOWED]:
            spare = _SPARE * nodes[history, _KINDS]
            left /= nodes[history, _FOLLOWED] + spare
            at = slot_of(keys, np.int64(history) << 24 | words[place])
            if keys[at] != -1:
                taught += left * nodes[slots[at], _COUNT]
                node = node or (slots[at] if nodes[slots[at], _FOLLOWED] else 0)
            left *= spare
            if not history:
                break
            history = nodes[history, _SHORTER]
        total += np.log(taught + (left + 1 - share) * np.exp(step)) if share else step
    return total, int(node if share else 0) << 32 | usual_state
