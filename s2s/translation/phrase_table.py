"""Phrase pairs that are consistent with the word alignment, with their scores and how they reorder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from s2s.translation.alignment import Floats, Ints, Links, Longs, Ragged
from s2s.translation.word_table import NOTHING, WordTable

LONGEST_PHRASE = 7  # tokens
_KEPT = 12  # translations of each source phrase
_DISCOUNT = 0.7
_HASH_STEP = 1_099_511_628_211
MONOTONE, SWAP, APART = 0, 1, 2


class PhraseTable(NamedTuple):
    """A pair is kept as the place of one example in the corpus, which also gives its word alignment."""

    keys: Longs
    """The hash of each pair's source phrase, sorted."""
    places: Ints
    """Each pair's start in the source text, and its start and end in `target`."""
    scores: NDArray[np.float16]
    """The logs of both phrase probabilities and both lexical weights, one over the count, the content words dropped
    and inserted, and the log chance of each orientation to the phrase before and to the phrase after."""
    target: Ints
    aligned_to: Ints
    """For each place in `target`, a place in the source text, or -1."""

    def rows(self, phrase: Sequence[int]) -> range:
        key = 0
        for word in phrase:
            key = (key * _HASH_STEP + word + 1) & 0x7FFFFFFFFFFFFFFF
        return range(self.keys.searchsorted(key), self.keys.searchsorted(key, "right"))


def count_phrase_table(
    source: Ragged, target: Ragged, links: Links, roots: Ints, is_content: NDArray[np.bool_], words: WordTable
) -> PhraseTable:
    """Only the sentence pairs that have links are used."""
    forward, backward = words.between(roots[source.words[links.left]], roots[target.words[links.right]])
    nothing = np.array(NOTHING)
    source_sums = _sums(links.left, backward, words.between(roots[source.words], nothing)[1], is_content[source.words])
    target_sums = _sums(links.right, forward, words.between(nothing, roots[target.words])[0], is_content[target.words])
    reach = [_reach(links.left, links.right, len(source.words)), _reach(links.right, links.left, len(target.words))]
    found = _extract(source.words, source.starts, target.words, target.starts, np.unique(links.sentence), *reach)
    source_key, target_key, source_start, source_end, target_start, target_end, before, after = found.T

    lexical = np.hstack(
        [target_sums[target_end] - target_sums[target_start], source_sums[source_end] - source_sums[source_start]]
    )
    _, pair, counts = np.unique(source_key * 31 + target_key * _HASH_STEP, return_inverse=True, return_counts=True)
    # The best aligned example stands for each pair.
    quality, best = lexical[:, 0] + lexical[:, 2], np.full(len(counts), -np.inf)
    np.maximum.at(best, pair, quality)
    example = np.empty(len(counts), np.int64)
    example[pair[quality == best[pair]]] = np.flatnonzero(quality == best[pair])
    lex_forward, inserted, lex_backward, dropped = lexical[example].T
    phrase_forward = _smoothed(source_key[example], counts, lex_forward)
    phrase_backward = _smoothed(target_key[example], counts, lex_backward)

    order = np.lexsort((-(phrase_forward + 0.3 * (phrase_backward + lex_forward + lex_backward)), source_key[example]))
    keys = source_key[example[order]]
    kept = order[np.arange(len(keys)) - keys.searchsorted(keys) < _KEPT]
    columns = [phrase_forward, phrase_backward, lex_forward, lex_backward, 1 / counts, dropped, inserted]
    turns = [_orientations(pair, turn, source_key[example], counts)[kept] for turn in (before, after)]
    scores = np.column_stack([*(column[kept] for column in columns), *turns]).astype(np.float16)
    chosen = example[kept]
    places = np.column_stack([source_start[chosen], target_start[chosen], target_end[chosen]]).astype(np.int32)
    aligned_to = np.full(len(target.words), -1, np.int32)
    strongest_last = np.argsort(forward * backward)
    aligned_to[links.right[strongest_last]] = links.left[strongest_last]
    return PhraseTable(source_key[chosen], places, scores, target.words, aligned_to)


def _sums(linked: Longs, weight: Floats, unaligned_weight: Floats, is_content: NDArray[np.bool_]) -> Floats:
    """Running totals of each word's log lexical weight, and of unaligned content words."""
    links = np.bincount(linked, minlength=len(is_content))
    mean = np.where(links, np.bincount(linked, weight, len(links)) / np.maximum(links, 1), unaligned_weight)
    columns = np.column_stack([np.log(mean + 1e-5), is_content & (links == 0)])
    return np.vstack([[0, 0], np.cumsum(columns, axis=0)])


def _reach(own: Longs, other: Longs, size: int) -> Longs:
    """The first and last word that each word is linked to. For an unaligned word the last is -1."""
    reach = np.tile([1 << 40, -1], (size, 1))
    np.minimum.at(reach[:, 0], own, other)
    np.maximum.at(reach[:, 1], own, other)
    return reach


def _smoothed(given: Longs, counts: Longs, log_lexical: Floats) -> Floats:
    """Absolute discounting, backed off to the lexical weight."""
    group = np.unique(given, return_inverse=True)[1]
    total, kinds = np.bincount(group, counts)[group], np.bincount(group)[group]
    result: Floats = np.log((counts - _DISCOUNT + _DISCOUNT * kinds * np.exp(log_lexical)) / total)
    return result


def _orientations(pair: Longs, turn: Longs, source_key: Longs, counts: Longs) -> Floats:
    """A rare pair leans on the other pairs of its source phrase, and those on all."""
    seen = np.bincount(pair * 3 + turn, minlength=3 * len(counts)).reshape(-1, 3)
    group = np.unique(source_key, return_inverse=True)[1]
    by_source = np.column_stack([np.bincount(group, column) for column in seen.T]) + seen.sum(0) / seen.sum()
    prior = (by_source / by_source.sum(1, keepdims=True))[group]
    result: Floats = np.log((seen + prior) / (counts[:, None] + 1))
    return result


@njit(cache=True)
def _hash(words: Ints, start: int, end: int) -> int:
    key = 0
    for at in range(start, end):
        key = (key * _HASH_STEP + words[at] + 1) & 0x7FFFFFFFFFFFFFFF
    return key


@njit(cache=True)
def _extract(
    source: Ints, source_starts: Longs, target: Ints, target_starts: Longs, pairs: Longs, out: Longs, back: Longs
) -> Longs:
    """A row for each occurrence: both hashes, both spans, and its orientation to the words before and after."""
    rows, count = np.empty((1024, 8), np.int64), 0
    for pair in pairs:
        first, last = target_starts[pair], target_starts[pair + 1]
        for start in range(source_starts[pair], source_starts[pair + 1]):
            low, high = 1 << 40, -1
            for end in range(start + 1, min(start + LONGEST_PHRASE, source_starts[pair + 1]) + 1):
                low, high = min(low, out[end - 1, 0]), max(high, out[end - 1, 1])
                consistent = 0 <= high - low < LONGEST_PHRASE
                for at in range(low, high + 1 if consistent else low):
                    consistent &= back[at, 1] < 0 or (back[at, 0] >= start and back[at, 1] < end)
                if not consistent:
                    continue
                # The nearest aligned target words on either side bound the phrase, and show its orientation.
                left, right = low - 1, high + 1
                while left >= first and back[left, 1] < 0:
                    left -= 1
                while right < last and back[right, 1] < 0:
                    right += 1
                lead, trail = start - 1, end
                while lead >= source_starts[pair] and out[lead, 1] < 0:
                    lead -= 1
                while trail < source_starts[pair + 1] and out[trail, 1] < 0:
                    trail += 1
                if left < first:
                    before = MONOTONE if lead < source_starts[pair] else APART
                else:
                    before = MONOTONE if back[left, 1] == lead else SWAP if back[left, 0] == trail else APART
                if right == last:
                    after = MONOTONE if trail == source_starts[pair + 1] else APART
                else:
                    after = MONOTONE if back[right, 0] == trail else SWAP if back[right, 1] == lead else APART
                for open_at in range(low, max(left, low - 3), -1):
                    for close_at in range(high + 1, min(right, high + 3, open_at + LONGEST_PHRASE) + 1):
                        if count == len(rows):
                            rows = np.concatenate((rows, rows))
                        rows[count, 0], rows[count, 1] = _hash(source, start, end), _hash(target, open_at, close_at)
                        rows[count, 2], rows[count, 3], rows[count, 4], rows[count, 5] = start, end, open_at, close_at
                        rows[count, 6], rows[count, 7] = before, after
                        count += 1
    return rows[:count]
