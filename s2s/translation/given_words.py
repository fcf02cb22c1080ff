"""Options for the words that a reviewer requires, so that each replaces a wrong word and is not just added."""

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz import fuzz

from s2s.languages import side_of
from s2s.text.tokens import NAME, PLACEHOLDERS, QUESTION
from s2s.text.transliteration import transliterated
from s2s.translation.demands import Demands
from s2s.translation.option import Option, is_content
from s2s.translation.source import Source
from s2s.translation.table_options import keeps_facts
from s2s.translation.tables import Tables

_PLACES = 16  # source words that a given word is tried for
_NEW_SENSE, _NEW_WORD = 0.002, 0.03  # the chances that it translates a rare word, and a word that the corpus lacks
_RARE = 30  # links in the corpus
_SMALL_WORD = 0.05  # the chance that it takes in a preposition or an article too
_ADDED_CONTENT, _ADDED_OTHER = 0.001, 0.02  # the chances that it translates nothing
_NEARNESS = 3.0  # how closely the order of given words follows the source's


def given_options(
    source: Source, to: str, others: Sequence[Option], demands: Demands, number: int, tables: Tables
) -> list[Option]:
    """The phrase as the translation of each likely source word, with or without the small words before that."""
    phrase, texts, language = demands.required[number], source.texts, side_of(to)
    stem = max(phrase, key=lambda token: (is_content(token, language), len(token)))
    sources = np.array([tables.root_number(text, source.language) for text in texts], np.int32)
    targets = np.array([tables.root_number(token, language) for token in phrase], np.int32)
    lexical = np.maximum(*tables.directions[to].words.between(sources[:, None], targets)).astype(float)
    chances = np.maximum(lexical[:, phrase.index(stem)], list(_guesses(stem, source, to, others, tables)))
    if number < demands.ordered:
        # The third of five words is likely to stand near the middle.
        away = (np.arange(len(texts)) + 0.5) / len(texts) - (number + 1) / (demands.ordered + 1)
        chances *= np.exp(-_NEARNESS * (demands.ordered + 2) * away**2)
    options = []
    for at in np.argsort(-chances)[:_PLACES].tolist():
        chance, start = chances[at], at
        while chance > 1e-5 and _replaceable(source, start):
            if keeps_facts(texts[start : at + 1], phrase, to, tables):
                links = (at - start,) * len(phrase)
                options.append(Option.made(start, at + 1, phrase, links, (chance, chance))._replace(taught=True))
            start -= 1
            if start < max(at - 2, 0) or is_content(texts[start], source.language) or len(phrase) == 1:
                break
            chance *= max(lexical[start].max(), _SMALL_WORD)
    chance = _ADDED_CONTENT if is_content(stem, language) else _ADDED_OTHER
    return [*options, Option.made(0, 0, phrase, (-1,) * len(phrase), (chance, chance))]


def _replaceable(source: Source, at: int) -> bool:
    text, span, _ = source.tokens[at]
    return span in source.unknown if text == NAME else text not in (*PLACEHOLDERS, QUESTION, ",", *source.terms)


def _guesses(stem: str, source: Source, to: str, others: Sequence[Option], tables: Tables) -> Iterator[float]:
    """For each source token, a chance that needs no corpus: the stem looks like its sound, or like its translations."""
    known: dict[int, set[str]] = {}
    for option in others:
        for word, link in zip(option.tokens, option.links, strict=True):
            if link >= 0 and option.end - option.start <= 2:
                known.setdefault(option.start + link, set()).add(word)
    for at, token in enumerate(source.tokens):
        if not is_content(stem, side_of(to)) or not (token.text == NAME or is_content(token.text, source.language)):
            yield 0.0
            continue
        words = (
            [token.value.lower()]
            if token.value
            else [*known.get(at, ()), transliterated(token.text, side_of(to)).lower()]
        )
        likeness = max((fuzz.ratio(stem, word) / 100 for word in words), default=0)
        rows = tables.directions[to].words.translations(tables.root_number(token.text, source.language))
        seen = 0 if token.value else sum(row[3] for row in rows)
        # The less the corpus knows of a word, the likelier it is to have a translation that the corpus lacks.
        yield max(_NEW_SENSE * _RARE / (_RARE + seen), _NEW_WORD * (not seen), 0.9 * likeness**5)
