"""An utterance made ready for translation: sentences of tokens, with names, numbers and unknown words set aside."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.facts import is_guarded
from s2s.text.knowledge import word_set
from s2s.text.scanning import unmarked
from s2s.text.tokens import QUESTION, Sentence, Token, WordSpan, sentences_of
from s2s.text.vocabulary import Vocabulary
from s2s.translation.adaptation import Adaptation
from s2s.translation.constraints import Constraint, IsName, IsNumber
from s2s.translation.examples import Examples
from s2s.translation.marker import Marker
from s2s.translation.questions import end_mark
from s2s.translation.tables import Tables
from s2s.translation.terms import TermUse

_LONGEST_PIECE = 44  # tokens; a longer sentence is translated in pieces
_MOST_ALTERNATIVES = 8  # in one sentence
_VARIANT_CHANCE = 0.1
# Whisper's English is better than our language model's, which would swap a rare right word for a common one.
_TRUST = {"en": 0.05, "ar": 1.0}


class Variant(NamedTuple):
    """Another reading of one word: an arc of the confusion network."""

    word: int
    text: str
    tokens: tuple[str, ...]
    chance: float
    """Relative to the word that was heard."""


@dataclass(frozen=True)
class Source:
    """One sentence, or a piece of a long one."""

    tokens: tuple[Token, ...]
    mark: str
    language: str
    """`en` or `ar`."""
    variants: tuple[Variant, ...] = ()
    readings: tuple[tuple[int, str], ...] = ()
    """The variants that have been put in the place of words."""
    unknown: tuple[WordSpan, ...] = ()
    """Words that no model knows. They are carried across by their sound."""
    guessed: tuple[WordSpan, ...] = ()
    """Unknown words that were read as a known word one letter away."""
    terms: Mapping[str, TermUse] = field(default_factory=dict)
    """The glossary's terms, by the text of their tokens."""
    adaptation: Adaptation | None = None
    capitals: Mapping[str, str] = field(default_factory=dict)
    """How lessons write English words that the corpus lacks."""

    @property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]

    def capitalised(self, text: str, behind: Token) -> str:
        """A target token as the user wrote it, if that differs."""
        term = self.terms.get(behind.text) if self.language == "ar" else None
        return term.capitalised(text) if term else self.capitals.get(text, "")

    def places_of(self, word: int) -> range:
        """The tokens of one word, without a comma after it."""
        inside = [at for at, token in enumerate(self.tokens) if word in token.span.indexes and token.text != ","]
        return range(inside[0], inside[-1] + 1)

    def read_as(self, readings: set[tuple[int, str]]) -> "Source":
        tokens = list(self.tokens)
        for variant in sorted((variant for variant in self.variants if variant[:2] in readings), reverse=True):
            places = self.places_of(variant.word)
            tokens[places.start : places.stop] = [Token(text, tokens[places.start].span) for text in variant.tokens]
        adaptation = self.adaptation and replace(self.adaptation, texts=[token.text for token in tokens])
        return replace(self, tokens=tuple(tokens), variants=(), readings=tuple(sorted(readings)), adaptation=adaptation)


class Glossed(NamedTuple):
    """An utterance's tokens, where each glossary term is one."""

    tokens: list[Token]
    terms: dict[str, TermUse]


def prepared(
    hypothesis: Hypothesis,
    to: str,
    constraints: Sequence[Constraint],
    tables: Tables,
    glossed: Glossed | None = None,
    examples: Examples | None = None,
) -> list[Source]:
    language, words = side_of(hypothesis.language), [word.text for word in hypothesis.words]
    tokens, terms = glossed or (tables.vocabulary.tokens(words, language), {})
    marker = Marker(words, language, to, tables, terms, examples)
    for constraint in constraints:
        if isinstance(constraint, IsName | IsNumber):
            tokens = marker.constrained(tokens, constraint)
    sources = []
    for sentence in sentences_of(tokens):
        marked = marker.with_unknown(marker.with_names(list(sentence.tokens)))
        mark = end_mark([token.text for token in marked], sentence.mark, tables.question_weights[language])
        for number, piece in enumerate(_pieces(marked, mark)):
            opening = [Token(QUESTION, WordSpan(marked[0].span.start, marked[0].span.start))] * (
                mark == "?" and not number
            )
            variants = sorted(_variants(piece.tokens, terms, hypothesis, tables), key=lambda variant: -variant.chance)
            spans = {token.span for token in piece.tokens}
            unknown, guessed = (tuple(sorted(spans & found)) for found in (marker.unknown, marker.guessed))
            tokens, likeliest = [*opening, *piece.tokens], tuple(variants[:_MOST_ALTERNATIVES])
            own = {token.text: terms[token.text] for token in tokens if token.text in terms}
            sources.append(Source(tuple(tokens), piece.mark, language, likeliest, (), unknown, guessed, own))
    return sources


def with_placeholders(
    target: Sequence[Token], values: Mapping[int, str], language: str, vocabulary: Vocabulary
) -> list[tuple[str, int]]:
    """A finished translation's tokens, each with the place of the source placeholder that it is the value of, or -1.

    Empty unless it has each of the values, and no number of its own.
    """
    found = [(token.value or token.text, -1) for token in target]
    for place, value in values.items():
        wanted = [
            (token.value or token.text, -1) for token in vocabulary.tokens(value.split(), language, respell=False)
        ]
        at = next((at for at in range(len(found)) if found[at : at + len(wanted)] == wanted), None)
        if at is None or not wanted:
            return []
        found[at : at + len(wanted)] = [(value, place)]
    return [] if any((token.value, -1) in found for token in target if token.value) else found


def _pieces(tokens: list[Token], mark: str) -> Iterator[Sentence]:
    def cost(at: int) -> tuple[int, int]:
        """Cut at the latest comma, or failing that before a conjunction, and never inside a word."""
        if tokens[at - 1].span.end > tokens[at].span.start:
            return 3, -at
        return 0 if tokens[at - 1].text == "," or tokens[at].text == "," else 1 if tokens[at].text in joins else 2, -at

    joins = word_set("en", "clause_openers") | word_set("ar", "clause_openers")
    while len(tokens) > _LONGEST_PIECE:
        at = min(range(_LONGEST_PIECE // 3, _LONGEST_PIECE), key=cost)
        yield Sentence(tuple(tokens[:at]), "," if tokens[at].text == "," else "")
        tokens = tokens[at + (tokens[at].text == ",") :]
    yield Sentence(tuple(tokens), mark)


def _variants(
    tokens: Sequence[Token], terms: Container[str], hypothesis: Hypothesis, tables: Tables
) -> Iterator[Variant]:
    language, vocabulary = side_of(hypothesis.language), tables.vocabulary
    fixed = {index for token in tokens if token.value or token.text in terms for index in token.span.indexes}
    for index in sorted({token.span.start for token in tokens if token.text != ","} - fixed):
        word = hypothesis.words[index]
        heard = max(1 - sum(other.probability for other in word.alternatives), 0.05)
        others = {other.text: min(other.probability / heard, 1.0) for other in word.alternatives}
        if language == "ar":
            others |= dict.fromkeys(vocabulary.other_spellings(re.sub(r"\W", "", unmarked(word.text))), _VARIANT_CHANCE)
        for text, chance in others.items():
            found = [token for token in vocabulary.tokens(text.split(), language) if token.text not in ",.?!"]
            if found and chance > 0.02 and not is_guarded([word.text, *text.split()], language, vocabulary):
                yield Variant(index, text, tuple(token.text for token in found), chance * _TRUST[language])
