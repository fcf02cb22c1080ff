"""The corpus as aligned tokens: what every table is counted from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from s2s.text.lexicon import VARIETIES, entries
from s2s.text.tokens import NAME, QUESTION, Sentence, Token, WordSpan, sentences_of
from s2s.text.vocabulary import Vocabulary
from s2s.translation.alignment import Ints, Links, Ragged, align
from s2s.translation.corpus import Row
from s2s.translation.language_model import RESERVED
from s2s.translation.names import known_names_in

FROM_LEXICON = -1


@dataclass(frozen=True)
class Bitext:
    words: list[str]
    """The tokens of both languages, and their roots, by number."""
    roots: Ints
    """The root of each."""
    english: Ragged
    arabic: Ragged
    links: Links
    """English on the left."""
    iraqi: NDArray[np.bool_]
    row: Ints
    """The corpus row of each pair, or FROM_LEXICON."""


def sentence_pairs(one: list[Token], other: list[Token]) -> list[tuple[Sentence, Sentence]]:
    """Sentence by sentence where both sides have as many, and otherwise as one."""
    sides = sentences_of(one), sentences_of(other)
    if len(sides[0]) == len(sides[1]) or not all(sides):
        return list(zip(*sides, strict=False))
    comma = Token(",", WordSpan(0, 0))
    first, second = (
        Sentence(tuple(token for sentence in side for token in (comma, *sentence.tokens))[1:], side[-1].mark)
        for side in sides
    )
    return [(first, second)]


def aligned_bitext(rows: Sequence[Row], vocabulary: Vocabulary) -> Bitext:
    numbers = {word: number for number, word in enumerate(RESERVED)}
    sides: tuple[list[list[int]], list[list[int]]] = [], []
    origins = []
    for row, variety, *pair in _pairs(rows, vocabulary):
        origins.append((row, variety == "acm"))
        for side, tokens in zip(sides, pair, strict=True):
            side.append([numbers.setdefault(token, len(numbers)) for token in tokens])
    roots = [vocabulary.root(word, "en" if word.isascii() else "ar") for word in numbers]
    root_numbers = [numbers.setdefault(root, len(numbers)) for root in roots]
    root_of = np.array([*root_numbers, *range(len(roots), len(numbers))], np.int32)
    english, arabic = map(Ragged.of, sides)
    links = align(*(Ragged(root_of[side.words], side.starts) for side in (english, arabic)))
    row_of, iraqi = np.array(origins, np.int32).T
    return Bitext(list(numbers), root_of, english, arabic, links, iraqi.astype(bool), row_of)


def _pairs(rows: Sequence[Row], vocabulary: Vocabulary) -> Iterator[tuple[int, str, list[str], list[str]]]:
    for number, row in enumerate(rows):
        english = vocabulary.tokens(row.text["en"].split(), "en", respell=False)
        for variety in VARIETIES:
            arabic = vocabulary.tokens(row.text[variety].split(), "ar", respell=False)
            for sentences in sentence_pairs(english, arabic):
                opening = [QUESTION] * (sentences[0].mark == "?")
                left, right = ([*opening, *(token.text for token in sentence.tokens)] for sentence in sentences)
                yield number, variety, left, right
                if nameless := _without_names(left, right, vocabulary):
                    yield number, variety, *nameless
    for entry in entries():
        for variety, lemma in entry.lemmas.items():
            tokens = [token for word in lemma.words[1:] for token in vocabulary.arabic_word(word)]
            head = vocabulary.arabic_word(lemma.words[0]) if entry.part_of_speech == "other" else [lemma.citation]
            yield FROM_LEXICON, variety, entry.english.split(), [*head, *tokens]


def _without_names(english: list[str], arabic: list[str], vocabulary: Vocabulary) -> tuple[list[str], list[str]] | None:
    """The pair again with placeholders for its names, which teaches where any name goes."""
    english, arabic, replaced = list(english), list(arabic), False
    for start, end, name in reversed(list(known_names_in(english, vocabulary))):
        spelt = [token for word in name.written.split() for token in vocabulary.arabic_word(word)]
        at = next((at for at in range(len(arabic)) if arabic[at : at + len(spelt)] == spelt), None)
        if at is not None:
            english[start:end], arabic[at : at + len(spelt)], replaced = [NAME], [NAME], True
    return (english, arabic) if replaced else None
