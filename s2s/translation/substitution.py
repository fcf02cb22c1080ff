"""Putting glossary terms into a finished translation: a corrected sentence, or OPUS-MT's."""

from collections.abc import Sequence

import numpy as np

from s2s.languages import side_of
from s2s.text.clitics import ARTICLE, is_enclitic
from s2s.text.tokens import Token, WordSpan
from s2s.text.writing import written
from s2s.translation.incremental_alignment import aligned
from s2s.translation.option import is_content
from s2s.translation.source import Source
from s2s.translation.tables import Tables
from s2s.translation.terms import TermUse, with_terms

_RELATED = 0.1  # the least chance by which one word stands for another
_OPENING, _CLOSING = "\"'“‘([«", "\"'”’)]».,;:?!،؛؟"


def with_terms_put_in(text: str, said: Sequence[str], sources: Sequence[Source], to: str, tables: Tables) -> str:
    """Only the words that stand for a term change. Empty if it cannot be told which those are."""
    uses = [
        (token.span, each.terms[token.text]) for each in sources for token in each.tokens if token.text in each.terms
    ]
    if not uses:
        return text
    vocabulary, language, words = tables.vocabulary, side_of(to), text.split()
    whole = WordSpan(sources[0].tokens[0].span.start, sources[-1].tokens[-1].span.end)
    source = [token for token in vocabulary.tokens(said, sources[0].language) if token.span.overlaps(whole)]
    for number, (span, use) in enumerate(uses):
        target = vocabulary.tokens(words, language, respell=False)
        times = sum(other.lemma == use.lemma for _, other in uses[: number + 1])
        if _has(target, use, times, language, tables):
            continue
        places = _standing_for(span, source, target, to, tables)
        if not places:
            return ""
        first, last = target[places.start].span.start, target[places.stop - 1].span.end
        new = _rewritten(target, places, use, language, tables)
        old = " ".join(words[first:last])
        new = new[0].upper() + new[1:] if not first else new
        words[first:last] = (
            old[: len(old) - len(old.lstrip(_OPENING))] + new + old[len(old.rstrip(_CLOSING)) :]
        ).split()
    return " ".join(words)


def _has(target: Sequence[Token], use: TermUse, times: int, language: str, tables: Tables) -> bool:
    linked = [((token.value or token.text).lower(), -1) for token in target]
    return bool(with_terms(linked, [""] * times, {"": use}, language, tables.vocabulary))


def _standing_for(span: WordSpan, source: Sequence[Token], target: Sequence[Token], to: str, tables: Tables) -> range:
    """The target tokens that are aligned to these source words, and to no others."""
    language = "ar" if to == "en" else "en"
    texts = [[token.value or token.text for token in side] for side in (source, target)]
    links = aligned([(texts[1], texts[0]) if to == "en" else (texts[0], texts[1])], "ar" if to == "en" else to, tables)[
        0
    ]
    links = [(other, one) if to == "en" else (one, other) for one, other in links]
    links = [(i, j) for i, j in links if is_content(texts[0][i], language) and is_content(texts[1][j], side_of(to))]
    sources, targets = (
        np.array([tables.root_number(text, side) for text in each])
        for each, side in zip(texts, (language, side_of(to)), strict=True)
    )
    related = tables.directions[to].words.between(sources[:, None], targets)[0] > _RELATED
    inside = np.array([token.span.overlaps(span) for token in source])
    # A word that the corpus knows as the translation of another is never replaced, whatever it was aligned to.
    own = [j for i, j in links if inside[i] and (related[inside, j].any() or not related[:, j].any())]
    places = range(min(own, default=0), max(own, default=-1) + 1)
    return range(0) if any(j in places and not source[i].span.overlaps(span) for i, j in links) else places


def _rewritten(target: Sequence[Token], places: range, use: TermUse, language: str, tables: Tables) -> str:
    """The words that hold these tokens, with the term in their place and the same clitics around it."""
    vocabulary, span = tables.vocabulary, WordSpan(target[places.start].span.start, target[places.stop - 1].span.end)
    readings = vocabulary.readings(target[places.start].text, language)
    forms = [reading.form for reading in readings if reading.entry.part_of_speech == use.lemma.part_of_speech != "noun"]
    inner = [token.text for token in target[places.start : places.stop] if "+" in token.text]
    before, after = (
        [token.text for token in part if token.span.overlaps(span) and token.text not in _CLOSING]
        for part in (target[: places.start], target[places.stop :])
    )
    before += [token for token in inner if token == ARTICLE][:1]
    after = [*(token for token in inner if is_enclitic(token)), *after]
    linked = [(token, -1) for token in (*before, *use.tokens(language, vocabulary, "".join(forms[:1])), *after)]
    shaped = with_terms(linked, [""], {"": use}, language, vocabulary) or linked
    tokens = [Token(text, span, use.capitalised(text) if language == "en" else "") for text, _ in shaped]
    return " ".join(word for word, _ in written(tokens, "", language, vocabulary))
