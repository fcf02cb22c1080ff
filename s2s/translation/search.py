"""The beam search over phrase options: arrays in, arrays out."""

from typing import NamedTuple

import numpy as np
from numba import njit

from s2s.translation.alignment import Doubles, Ints, Longs
from s2s.translation.language_model import END, START, LanguageModel, advance
from s2s.translation.ngrams import Trie, read_mixed
from s2s.translation.phrase_table import APART, MONOTONE, SWAP

MOST_POSITIONS = 62  # coverage is one integer
_LONGEST_JUMP = 6
_THRESHOLD = 7.0  # a hypothesis this far behind the best is not scored further
_NEVER = -1e30
# The features that depend on the order of phrases.
PATH_FEATURES = ("language_model", "distortion", "turn_before", "turn_after")


class Lattice(NamedTuple):
    """The options for one sentence.

    Positions past `length` are required words: covering one means that the word was put in the translation.
    An option whose span is empty covers only such positions.
    """

    length: int
    positions: int
    walls: Longs
    """For each position, the next one that nothing may be moved across."""
    spans: Longs
    masks: Longs
    scores: Doubles
    turns: Doubles
    """Log chances of each orientation to the phrase before, then to the phrase after."""
    words: Ints
    word_starts: Longs
    ordered: int
    """How many of the required words, from the first, must be covered in order."""
    lessons: Trie
    share: float
    """The weight of the lessons' n-grams in the language model."""


@njit(cache=True)
def _step(spans: Longs, previous: int, start: int, end: int) -> tuple[int, int]:
    """The distance and orientation from the previous option (-1 for none) to a span."""
    last_start, last_end = (-1, 0) if previous < 0 else (spans[previous, 0], spans[previous, 1])
    return abs(start - last_end), MONOTONE if start == last_end else SWAP if end == last_start else APART


@njit(cache=True)
def _read(model: LanguageModel, words: Ints, start: int, end: int, state: int) -> tuple[float, int]:
    total = 0.0
    for at in range(start, end):
        step, state = advance(model, state, words[at])
        total += step
    return total, state


@njit(cache=True)
def _read_both(lattice: Lattice, model: LanguageModel, words: Ints, state: int) -> tuple[float, int]:
    return read_mixed(model, lattice.lessons, lattice.share, words, 0, len(words), state)


@njit(cache=True)
def _words(lattice: Lattice, option: int) -> Ints:
    return lattice.words[lattice.word_starts[option] : lattice.word_starts[option + 1]]


@njit(cache=True)
def _outlook(lattice: Lattice, model: LanguageModel, weight: float) -> tuple[Doubles, Doubles]:
    """Each option's score out of context, and the best score that each span can hope for."""
    alone = lattice.scores.copy()
    best = np.full((lattice.length + 1, lattice.length + 1), -1e4)
    for option in range(len(alone)):
        alone[option] += weight * _read_both(lattice, model, _words(lattice, option), 0)[0]
        start, end = lattice.spans[option, 0], lattice.spans[option, 1]
        best[start, end] = max(best[start, end], alone[option])
    for width in range(2, lattice.length + 1):
        for start in range(lattice.length - width + 1):
            for middle in range(start + 1, start + width):
                best[start, start + width] = max(
                    best[start, start + width], best[start, middle] + best[middle, start + width]
                )
    return alone, best


@njit(cache=True)
def _prices(lattice: Lattice, alone: Doubles, outlook: Doubles) -> Doubles:
    """The least that each required word can add to the score. Without it, the search would put them all off."""
    prices = np.full(lattice.positions - lattice.length, _NEVER)
    for bit in range(len(prices)):
        for option in range(len(alone)):
            if lattice.masks[option] >> lattice.length == 1 << bit:
                start, end = lattice.spans[option, 0], lattice.spans[option, 1]
                prices[bit] = max(prices[bit], alone[option] - (outlook[start, end] if end > start else 0.0))
    return prices


@njit(cache=True)
def _future(outlook: Doubles, length: int, covered: int) -> tuple[float, int]:
    """The outlook for what is not covered, and the first gap."""
    total, opened, gap = 0.0, -1, length
    for at in range(length + 1):
        if at < length and not covered >> at & 1:
            opened, gap = at if opened < 0 else opened, min(gap, at)
        elif opened >= 0:
            total, opened = total + outlook[opened, at], -1
    return total, gap


@njit(cache=True)
def _insert(scores: Doubles, paths: Longs, score: float, text: int, state: int, rank: int, option: int) -> bool:
    """Put a derivation in a state's sorted list, in place of a worse one with the same text. False if it is full."""
    if score <= scores[-1]:
        return False
    at = 0
    while at < len(scores) - 1 and scores[at] > _NEVER and paths[at, 0] != text:
        at += 1
    if score > scores[at]:
        while at > 0 and scores[at - 1] < score:
            scores[at] = scores[at - 1]
            for column in range(4):
                paths[at, column] = paths[at - 1, column]
            at -= 1
        scores[at], paths[at, 0], paths[at, 1], paths[at, 2], paths[at, 3] = score, text, state, rank, option
    return True


@njit(cache=True)
def search(lattice: Lattice, model: LanguageModel, weights: Doubles, beam: int, count: int) -> Longs:
    """The options of up to `count` different translations, best first: a row each, padded with -1.

    `weights` are those of PATH_FEATURES. Stack k holds the states that cover k positions.
    """
    length, options = lattice.length, len(lattice.scores)
    alone, outlook = _outlook(lattice, model, weights[0])
    prices, closing = _prices(lattice, alone, outlook), np.full(1, END, np.int32)
    sizes = np.zeros(options, np.int64)
    for option in range(options):
        for at in range(lattice.positions):
            sizes[option] += lattice.masks[option] >> at & 1
    slots = (lattice.positions + 1) * beam
    # A state: coverage, language model state, last option with a span, first gap.
    states, filled = np.zeros((slots, 4), np.int64), np.zeros(lattice.positions + 1, np.int64)
    scores, paths = np.full((slots, count), _NEVER), np.zeros((slots, count, 4), np.int64)
    states[0, 1], states[0, 2], filled[0], scores[0, 0] = (
        _read_both(lattice, model, np.full(1, START, np.int32), 0)[1],
        -1,
        1,
        0.0,
    )
    arcs, gains, estimates = np.empty((beam * options, 6), np.int64), np.empty(beam * options), np.empty(beam * options)

    for stack in range(1, lattice.positions + 1):
        made, best = 0, _NEVER
        for option in range(options):
            start, end, earlier = lattice.spans[option, 0], lattice.spans[option, 1], stack - sizes[option]
            for state in range(earlier * beam, earlier * beam + filled[earlier] if earlier >= 0 else earlier * beam):
                covered, last, gap = states[state, 0], states[state, 2], states[state, 3]
                if covered & lattice.masks[option]:
                    continue
                gain = lattice.scores[option]
                if end > start:
                    if start > gap and (end > lattice.walls[gap] or end - gap > _LONGEST_JUMP + 1):
                        continue
                    distance, turn = _step(lattice.spans, last, start, end)
                    gain += weights[1] * distance + weights[2] * lattice.turns[option, turn]
                    gain += weights[3] * lattice.turns[last, 3 + turn] if last >= 0 else 0.0
                    last = option
                covered |= lattice.masks[option]
                in_order = covered >> length & (1 << lattice.ordered) - 1
                if in_order & in_order + 1:
                    continue
                future, gap = _future(outlook, length, covered)
                for bit in range(len(prices)):
                    future += 0.0 if covered >> length + bit & 1 else prices[bit]
                future += weights[1] * abs(lattice.spans[last, 1] - gap) if gap < length and last >= 0 else 0.0
                if scores[state, 0] + gain + alone[option] - lattice.scores[option] + future < best - 2 * _THRESHOLD:
                    continue
                low, high, history = lattice.word_starts[option], lattice.word_starts[option + 1], states[state, 1]
                # Every array that is passed has its references counted, so this call is kept narrow.
                if lattice.share:
                    fluency, history = read_mixed(
                        model, lattice.lessons, lattice.share, lattice.words, low, high, history
                    )
                else:
                    fluency, history = _read(model, lattice.words, low, high, history)
                if stack == lattice.positions:
                    fluency += _read_both(lattice, model, closing, history)[0]
                    distance, turn = _step(lattice.spans, last, length, length + 1)
                    gain += weights[1] * distance + weights[3] * lattice.turns[last, 3 + turn]
                    history, last = 0, -1
                gains[made] = gain + weights[0] * fluency
                estimates[made] = scores[state, 0] + gains[made] + future
                best = max(best, estimates[made])
                arcs[made, 0], arcs[made, 1], arcs[made, 2], arcs[made, 3] = covered, history, last, gap
                arcs[made, 4], arcs[made, 5] = state, option
                made += estimates[made] >= best - _THRESHOLD or count > 1
        for arc in np.argsort(-estimates[:made])[: 8 * beam]:
            slot, full = stack * beam, stack * beam + filled[stack]
            while slot < full and not (
                states[slot, 0] == arcs[arc, 0]
                and states[slot, 1] == arcs[arc, 1]
                and lattice.spans[states[slot, 2], 1] == lattice.spans[arcs[arc, 2], 1]
            ):
                slot += 1
            if slot == (stack + 1) * beam:
                continue
            if slot == full:
                for column in range(4):
                    states[slot, column] = arcs[arc, column]
                filled[stack] += 1
            state, option = arcs[arc, 4], arcs[arc, 5]
            for rank in range(count):
                text = paths[state, rank, 0]
                for at in range(lattice.word_starts[option], lattice.word_starts[option + 1]):
                    text = text * 1_000_003 + lattice.words[at] + 1
                score = scores[state, rank] + gains[arc]
                if score < _NEVER / 2 or not _insert(scores[slot], paths[slot], score, text, state, rank, option):
                    break

    found = np.full((count, lattice.positions), -1, np.int64)
    finished = 0
    while finished < count and scores[lattice.positions * beam, finished] > _NEVER:
        state, rank, at = lattice.positions * beam, finished, lattice.positions
        while state:
            at -= 1
            found[finished, at] = paths[state, rank, 3]
            state, rank = paths[state, rank, 1], paths[state, rank, 2]
        finished += 1
    return found[:finished]


@njit(cache=True)
def path_features(lattice: Lattice, model: LanguageModel, path: Longs) -> Doubles:
    """The PATH_FEATURES of one derivation."""
    values = np.zeros(4)
    state, last = _read_both(lattice, model, np.full(1, START, np.int32), 0)[1], -1
    for option in path:
        fluency, state = _read_both(lattice, model, _words(lattice, option), state)
        values[0] += fluency
        if lattice.spans[option, 1] > lattice.spans[option, 0]:
            distance, turn = _step(lattice.spans, last, lattice.spans[option, 0], lattice.spans[option, 1])
            values[1] += distance
            values[2] += lattice.turns[option, turn]
            values[3] += lattice.turns[last, 3 + turn] if last >= 0 else 0.0
            last = option
    distance, turn = _step(lattice.spans, last, lattice.length, lattice.length + 1)
    values[0] += _read_both(lattice, model, np.full(1, END, np.int32), state)[0]
    values[1] += distance
    values[3] += lattice.turns[last, 3 + turn]
    return values
