"""Finding the glossary's terms in an utterance, in any case or number and with any clitics."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from s2s.learning.current import Current
from s2s.learning.keys import term_key
from s2s.learning.lessons import Stored, Term
from s2s.learning.term_forms import Base, arabic_bases, english_bases, term_use
from s2s.learning.term_reading import is_another_word, token_text
from s2s.text.clitics import ARTICLE
from s2s.text.english import english_tokens
from s2s.text.knowledge import word_set
from s2s.text.scanning import scanned
from s2s.text.tokens import Token, WordSpan
from s2s.text.vocabulary import Vocabulary
from s2s.translation.names import is_common_word
from s2s.translation.source import Glossed
from s2s.translation.terms import TermUse


class _Found(NamedTuple):
    end: int
    bases: tuple[Base, ...]
    term: Term
    use: TermUse


class Glossary:
    """The terms for one target language."""

    def __init__(self, to: str, vocabulary: Vocabulary) -> None:
        self._to, self._language, self._vocabulary = to, "ar" if to == "en" else "en", vocabulary
        self._terms: dict[tuple[str, ...], Term] = {}
        self._openings: set[tuple[str, ...]] = set()

    def learn(self, new: Sequence[Stored]) -> None:
        for each in new:
            if isinstance(each.lesson, Term):
                self._add(each.lesson)

    def _add(self, term: Term) -> None:
        """It replaces an older one, except that a term for one variety goes before one for both."""
        key = tuple(term_key(term.arabic if self._to == "en" else term.en, self._language).split())
        older = self._terms.get(key)
        if self._to == "en" or term.variety == self._to or not (term.variety or (older and older.variety)):
            self._terms[key] = term
            self._openings.update(key[:end] for end in range(1, len(key) + 1))

    def glossed(self, words: Sequence[str], fixed: Sequence[WordSpan] = ()) -> Glossed | None:
        """The longest term wins, from the left. None is looked for in the `fixed` words. None if there is no term."""
        if not self._terms:
            return None
        pieces = english_tokens(words) if self._language == "en" else list(_arabic_pieces(words))
        found: dict[int, _Found] = {}
        at = 0
        while at < len(pieces):
            matches = (each for each in self._matches(pieces, at, ()) if self._may_be(each, pieces, at, words, fixed))
            if longest := max(matches, key=lambda each: each.end, default=None):
                found[at] = longest
            at = longest.end if longest else at + 1
        return self._collapsed(words, pieces, found) if found else None

    def _matches(self, pieces: Sequence[Token], at: int, so_far: tuple[Base, ...]) -> Iterator[_Found]:
        bases = english_bases if self._language == "en" else arabic_bases
        for base in bases((pieces[at].value or pieces[at].text).lower(), self._vocabulary) if at < len(pieces) else ():
            key = tuple(each.key for each in (*so_far, base))
            # A conjunction or a preposition in the middle would cut the term in two.
            if key in self._openings and not (so_far and set(base.before) - {ARTICLE}):
                if (term := self._terms.get(key)) and (
                    use := term_use(term, (*so_far, base), self._to, self._vocabulary)
                ):
                    yield _Found(at + 1, (*so_far, base), term, use)
                yield from self._matches(pieces, at + 1, (*so_far, base))

    def _may_be(
        self, found: _Found, pieces: Sequence[Token], at: int, words: Sequence[str], fixed: Sequence[WordSpan]
    ) -> bool:
        span, term = WordSpan(pieces[at].span.start, pieces[found.end - 1].span.end), found.term.en
        if any(map(span.overlaps, fixed)):
            return False
        if self._to != "en":
            # "WHO" and "US" are not "who" and "us".
            if term.isupper() and term.lower() in word_set("en", "function_words"):
                return term in words[span.start]
            texts = [piece.text for piece in pieces]
            return found.end > at + 1 or not is_another_word(found.use, texts, at, self._vocabulary)
        # Whole words are replaced, so whatever else is written in them, or counted with them, would be lost.
        others = (*pieces[max(at - 2, 0) : at], *pieces[found.end : found.end + 2])
        return not any(each.span.overlaps(span) and each.text not in ",.?!" for each in others) and all(
            span.start <= each.span.start and each.span.end <= span.end
            for each in self._vocabulary.tokens(words, "ar")
            if each.span.overlaps(span)
        )

    def _collapsed(self, words: Sequence[str], pieces: Sequence[Token], found: dict[int, _Found]) -> Glossed:
        usual, terms = self._vocabulary.tokens(words, self._language), {}
        replaced: dict[int, tuple[int, list[Token]]] = {}
        for at, (end, bases, term, use) in found.items():
            span = WordSpan(pieces[at].span.start, pieces[end - 1].span.end)
            text = token_text(use, bases, self._to, self._vocabulary)
            is_pointed_at = any(piece.text in ("the", "this", "that") for piece in pieces[max(at - 2, 0) : at])
            is_bare = (
                self._lacks_article(term, use)
                if self._to == "en"
                else words[span.start][0].isupper() and not is_pointed_at
            )
            terms[text] = replace(use, is_name=is_bare and use.english.istitle() and use.form == "singular")
            before = [token for token in bases[0].before if token != ARTICLE]
            definite = any(ARTICLE in base.before for base in bases) and not self._lacks_article(term, use)
            owner = [token for base in bases for token in base.after]
            texts = [*before, *[ARTICLE] * (definite and not owner), text, *owner]
            first, last = (at, end) if self._language == "en" else _places(usual, span)
            replaced[first] = last, [Token(each, span) for each in texts]
        for first, (last, tokens) in sorted(replaced.items(), reverse=True):
            usual[first:last] = tokens
        return Glossed(usual, terms)

    def _lacks_article(self, term: Term, use: TermUse) -> bool:
        """Whether it has one in Arabic alone: "Qayyarah" and "Camp 7", but not "the Red Crescent"."""
        words = term.en.lower().split()
        if any(word[0].isdigit() for word in words[1:]):
            return True
        is_phrase = len(words) > 1 and all(is_common_word(word, "en", self._vocabulary) for word in words)
        return use.lemma.definite and not term.en.islower() and not is_phrase


@cache
def current_glossary(vocabulary: Vocabulary, to: str) -> Current[Glossary]:
    return Current(partial(Glossary, to, vocabulary), Term)


def _arabic_pieces(words: Sequence[str]) -> Iterator[Token]:
    for token in scanned(words, "ar"):
        yield from [token] if token.value else (Token(part, token.span) for part in token.text.split("-"))


def _places(tokens: Sequence[Token], span: WordSpan) -> tuple[int, int]:
    inside = [at for at, token in enumerate(tokens) if token.span.overlaps(span) and token.text not in ",.?!"]
    return inside[0], inside[-1] + 1
