"""An utterance made ready for translation: sentences of tokens, with names, numbers and unknown words set aside."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.clitics import is_enclitic, is_proclitic, joined_word
from s2s.text.facts import is_guarded
from s2s.text.knowledge import word_set
from s2s.text.scanning import unmarked
from s2s.text.spelling import nearest_known
from s2s.text.tokens import END_MARKS, NAME, QUESTION, Sentence, Token, WordSpan, number_token, sentences_of
from s2s.text.vocabulary import Vocabulary
from s2s.translation import names
from s2s.translation.constraints import Constraint, IsName, IsNumber
from s2s.translation.questions import end_mark
from s2s.translation.tables import Tables

_LONGEST_PIECE = 44  # tokens; a longer sentence is translated in pieces
_FAMILIAR = 3  # links in the corpus, from which a name is translated like any word, with its gender and article
_MOST_ALTERNATIVES = 8  # in one sentence
_VARIANT_CHANCE = 0.1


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

    @property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]

    def places_of(self, word: int) -> range:
        """The tokens of one word, without a comma after it."""
        inside = [at for at, token in enumerate(self.tokens) if word in token.span.indexes and token.text != ","]
        return range(inside[0], inside[-1] + 1)

    def read_as(self, readings: set[tuple[int, str]]) -> "Source":
        tokens = list(self.tokens)
        for variant in sorted((variant for variant in self.variants if variant[:2] in readings), reverse=True):
            places = self.places_of(variant.word)
            tokens[places.start : places.stop] = [Token(text, tokens[places.start].span) for text in variant.tokens]
        return replace(self, tokens=tuple(tokens), variants=(), readings=tuple(sorted(readings)))


def prepared(hypothesis: Hypothesis, to: str, constraints: Sequence[Constraint], tables: Tables) -> list[Source]:
    language = side_of(hypothesis.language)
    marker = _Marker([word.text for word in hypothesis.words], language, to, tables)
    tokens = tables.vocabulary.tokens(marker.words, language)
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
            variants = sorted(_variants(piece.tokens, hypothesis, tables), key=lambda variant: -variant.chance)
            spans = {token.span for token in piece.tokens}
            unknown, guessed = (tuple(sorted(spans & found)) for found in (marker.unknown, marker.guessed))
            tokens, likeliest = [*opening, *piece.tokens], tuple(variants[:_MOST_ALTERNATIVES])
            sources.append(Source(tuple(tokens), piece.mark, language, likeliest, (), unknown, guessed))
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


class _Marker:
    """Puts placeholders in the place of what must not be translated."""

    def __init__(self, words: list[str], language: str, to: str, tables: Tables) -> None:
        self.words, self.language, self.to, self.tables, self.vocabulary = (
            words,
            language,
            to,
            tables,
            tables.vocabulary,
        )
        self.unknown: set[WordSpan] = set()
        self.guessed: set[WordSpan] = set()

    def name(self, tokens: Sequence[Token], spelling: str | None = None) -> Token:
        span = WordSpan(tokens[0].span.start, tokens[-1].span.end)
        texts = [token.value or token.text for token in tokens]
        written = " ".join(re.sub(r"^\W+|('s)?\W*$", "", unmarked(word)) for word in self.words[span.start : span.end])
        if self.language == "ar" and span.end == span.start + 1:
            written = (
                joined_word(texts)
                if not written.endswith(joined_word(texts)[-2:]) or len(written) > len(joined_word(texts))
                else written
            )
        elif self.language == "en" and len(texts) == 1 and texts[0] in written.lower() != texts[0]:
            written = texts[0]
        return Token(
            NAME, span, spelling or names.spelt(texts, written or " ".join(texts), side_of(self.to), self.vocabulary)
        )

    def constrained(self, tokens: list[Token], constraint: IsName | IsNumber) -> list[Token]:
        inside = [at for at, token in enumerate(tokens) if token.span.overlaps(constraint.span)]
        while inside and (tokens[inside[-1]].text in ("'s", ",") or tokens[inside[-1]].text in END_MARKS):
            inside.pop()
        if not inside:
            return tokens
        start, end = inside[0], inside[-1] + 1
        if isinstance(constraint, IsNumber):
            return [*tokens[:start], number_token(constraint.digits, constraint.span), *tokens[end:]]
        # "And" or "to" joined to a name that the lexicon has is not part of it.
        for at in range(start, end):
            if tuple(token.text for token in tokens[at:end]) in self.vocabulary.known_names:
                start = at
                break
            if not is_proclitic(tokens[at].text):
                break
        return [*tokens[:start], self.name(tokens[start:end], constraint.spelling), *tokens[end:]]

    def with_names(self, tokens: list[Token]) -> list[Token]:
        texts = [token.text for token in tokens]
        known = {start: end for start, end, _ in names.known_names_in(texts, self.vocabulary)}
        result: list[Token] = []
        at = 0
        while at < len(tokens):
            end = known.get(at, at + 1)
            follows_name = bool(result) and result[-1].text == NAME and result[-1].span.end == tokens[at].span.start
            introduced = names.is_introduced(texts, at, self.language) or follows_name
            capital = self.language == "en" and names.is_capitalised(tokens, at, self.words)
            common = all(names.is_common_word(text, self.language, self.vocabulary) for text in texts[at:end])
            if tokens[at].value or is_enclitic("".join(texts[end : end + 1])):
                is_name = False
            elif at in known and not common:
                is_name = (
                    introduced or self._links(texts[end - 1]) < _FAMILIAR or (end > at + 1 and self.language == "en")
                )
            elif at in known:
                is_name = capital or (introduced and self.language == "ar") or end > at + 2
            else:
                is_name = introduced and capital and common and not names.is_introduced(texts, at + 1, self.language)
            if not is_name:
                result.append(tokens[at])
            elif follows_name:
                name = self.name(tokens[at:end])
                result[-1] = Token(
                    NAME, WordSpan(result[-1].span.start, name.span.end), f"{result[-1].value} {name.value}"
                )
            else:
                result.append(self.name(tokens[at:end]))
            at = end if is_name else at + 1
        return result

    def with_unknown(self, tokens: list[Token]) -> list[Token]:
        result: list[Token] = []
        texts = [token.text for token in tokens]
        for at, token in enumerate(tokens):
            if token.value or self._translatable(texts, at):
                result.append(token)
                continue
            # The article is part of an unknown name, and misspelling may have made it up.
            whole = [result.pop(), token] if result and result[-1].text == "ال+" else [token]
            near = (
                nearest_known(joined_word([part.text for part in whole]), self.vocabulary)
                if self.language == "ar"
                else None
            )
            if near and not names.is_introduced(texts, at, "ar"):
                result += [Token(text, token.span) for text in self.vocabulary.arabic_word(near)]
                self.guessed.add(token.span)
            else:
                result.append(self.name(whole))
                # A single letter is a label or an initial, and its sound is all that there is to carry.
                if len(token.text) > 1 or not token.text.isascii():
                    self.unknown.add(token.span)
        return result

    def _links(self, text: str) -> int:
        table = self.tables.directions[self.to].words
        return sum(
            count for number, _, _, count in table.translations(self.tables.root_number(text, self.language)) if number
        )

    def _translatable(self, texts: list[str], at: int) -> bool:
        text = texts[at]
        if (
            text in word_set(self.language, "function_words")
            or "+" in text
            or self.vocabulary.readings(text, self.language)
        ):
            return True
        return self._links(text) > 0 or (
            self.language == "en"
            and any(
                " ".join(texts[start : start + 2]) in self.vocabulary.english for start in (at - 1, at) if start >= 0
            )
        )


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


def _variants(tokens: Sequence[Token], hypothesis: Hypothesis, tables: Tables) -> Iterator[Variant]:
    language, vocabulary = side_of(hypothesis.language), tables.vocabulary
    fixed = {index for token in tokens if token.value for index in token.span.indexes}
    for index in sorted({token.span.start for token in tokens if token.text != ","} - fixed):
        word = hypothesis.words[index]
        heard = max(1 - sum(other.probability for other in word.alternatives), 0.05)
        others = {other.text: min(other.probability / heard, 1.0) for other in word.alternatives}
        if language == "ar":
            others |= dict.fromkeys(vocabulary.other_spellings(re.sub(r"\W", "", unmarked(word.text))), _VARIANT_CHANCE)
        for text, chance in others.items():
            found = [token for token in vocabulary.tokens(text.split(), language) if token.text not in ",.?!"]
            if found and chance > 0.02 and not is_guarded([word.text, *text.split()], language, vocabulary):
                yield Variant(index, text, tuple(token.text for token in found), chance)
