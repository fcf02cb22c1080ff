"""Aligning a few new sentence pairs, starting from what the corpus and earlier lessons know of their words."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from s2s.text.clitics import ARTICLE
from s2s.text.transliteration import transliterated
from s2s.translation.alignment import Doubles, Longs, Ragged, cell_keys, expected_counts, grown_links
from s2s.translation.option import is_content
from s2s.translation.tables import Tables

Flags = NDArray[np.bool_]
TokenPair = tuple[Sequence[str], Sequence[str]]
"""English, then Arabic."""
Earlier = Callable[[str], Mapping[str, float]]
"""The chance of each Arabic root, given an English root."""

_AT_ONCE = 1000  # pairs, which keeps time and memory linear
_JUMPS = (0.3, 0.2, 0.3, 0.5, 0.9, 1.6, 2.5, 7.0, 12.0, 5.0, 2.0, 1.0, 0.5, 0.3, 0.3)  # from 7 words back to 7 on
_ROUNDS = 4
_TRUST = 2.0  # sentences that the corpus's opinion of a word counts as
_NEW_PAIR = 0.003  # the chance of two content words that the corpus never paired
_RELATED = 0.05  # the least chance by which one word explains another
_ORPHANS = 0.5  # the chance that a word which nothing explains stands for another such
_UNALIGNED_CONTENT, _UNALIGNED_OTHER = 0.03, 1.0  # how readily a word goes without a counterpart
_LEAST_LIKENESS = 60  # percent


def aligned(
    pairs: Sequence[TokenPair], variety: str, tables: Tables, earlier: Earlier | None = None
) -> list[list[tuple[int, int]]]:
    """For each pair, the places of its linked English and Arabic tokens."""
    starts = range(0, len(pairs), _AT_ONCE)
    return [links for at in starts for links in _aligned(pairs[at : at + _AT_ONCE], variety, tables, earlier)]


def _aligned(
    pairs: Sequence[TokenPair], variety: str, tables: Tables, earlier: Earlier | None
) -> list[list[tuple[int, int]]]:
    numbers: dict[str, int] = {}
    root = tables.vocabulary.root
    left, right = (
        Ragged.of([[numbers.setdefault(root(token, side), len(numbers)) for token in pair[at]] for pair in pairs])
        for at, side in enumerate(("en", "ar"))
    )
    sides, roots = (left.words, left.starts, right.words, right.starts), list(numbers)
    keys, cells = np.unique(cell_keys(*sides), return_inverse=True)
    given = keys >> 32, keys & 0xFFFFFFFF
    content = np.array([is_content(word, "en") and is_content(word, "ar") for word in roots])
    prior = _prior(roots, given, content, variety, tables, earlier)
    cell_starts = np.concatenate(([0], np.cumsum(left.lengths * right.lengths)))
    grids = [
        grid.reshape(-1, width) for grid, width in zip(np.split(cells, cell_starts[1:-1]), right.lengths, strict=True)
    ]
    likeliest = prior.max(0)
    orphans = [_orphans(likeliest[grid], content[given[0][grid[:, 0]]], content[given[1][grid[0]]]) for grid in grids]
    for grid, (rows, columns) in zip(grids, orphans, strict=True):
        own = grid[rows][:, columns]
        prior[:, own] = np.maximum(prior[:, own], _ORPHANS / max(len(rows), len(columns), 1))
    chances, nulls = prior.copy(), np.tile(np.where(content, _UNALIGNED_CONTENT, _UNALIGNED_OTHER), (2, 1))
    posteriors = np.zeros(len(cells), np.float32)
    for _ in range(_ROUNDS):
        counts = expected_counts(*sides, cells, cell_starts, chances, nulls, np.array([_JUMPS] * 2), True, posteriors)[
            0
        ]
        for way in range(2):
            totals = np.bincount(given[way], counts[way])[given[way]]
            chances[way] = (counts[way] + _TRUST * prior[way]) / (totals + _TRUST)
    chosen = np.split(grown_links(posteriors, left.starts, right.starts, cell_starts), cell_starts[1:-1])
    return [
        _adopting(links.reshape(grid.shape), *own, pair)
        for links, grid, own, pair in zip(chosen, grids, orphans, pairs, strict=True)
    ]


def _orphans(chances: Doubles, english: Flags, arabic: Flags) -> tuple[Longs, Longs]:
    """The content words on each side that nothing in the other explains. They are what the user has to teach."""
    return np.flatnonzero(english & (chances.max(1) < _RELATED)), np.flatnonzero(arabic & (chances.max(0) < _RELATED))


def _adopting(links: Flags, rows: Longs, columns: Longs, pair: TokenPair) -> list[tuple[int, int]]:
    """An orphan with no link joins a linked one beside it: a new term often has two words for one."""
    for grid, own, tokens in ((links, rows.tolist(), pair[0]), (links.T, columns.tolist(), pair[1])):
        neighbours = [(one, other) for one, other in pairwise(own) if set(tokens[one + 1 : other]) <= {ARTICLE}]
        for lone, linked in (*neighbours, *(each[::-1] for each in neighbours)):
            if not grid[lone].any():
                grid[lone] = grid[linked]
    return [(one, other) for one, other in np.argwhere(links).tolist()]


def _prior(
    roots: list[str],
    given: tuple[Longs, Longs],
    content: Flags,
    variety: str,
    tables: Tables,
    earlier: Earlier | None,
) -> Doubles:
    """For each pair of roots, the chance of the Arabic given the English, and the reverse."""
    english, arabic = given
    known = np.array([tables.numbers.get(root, len(tables.words)) for root in roots], np.int32)
    prior = np.array(tables.directions[variety].words.between(known[english], known[arabic]), float)
    prior += np.where(content[english] & content[arabic], _NEW_PAIR, _NEW_PAIR / 30)
    # A number is its own translation, and a name or a loan word sounds like its own.
    prior[:, english == arabic] = 1
    for at in np.flatnonzero(content[english] & content[arabic] & (known[english] == len(tables.words))).tolist():
        likeness = fuzz.ratio(_sound(roots[english[at]]), roots[arabic[at]], score_cutoff=_LEAST_LIKENESS) / 100
        prior[:, at] += likeness**4
    if earlier:
        numbers, keys = {root: number for number, root in enumerate(roots)}, english << 32 | arabic
        for one in np.unique(english).tolist():
            for root, chance in earlier(roots[one]).items():
                at = keys.searchsorted(key := one << 32 | numbers.get(root, len(roots)))
                prior[:, at : at + 1] += chance / 2 * (keys[at : at + 1] == key)
    return prior


@lru_cache(maxsize=50_000)
def _sound(word: str) -> str:
    return transliterated(word, "ar")
