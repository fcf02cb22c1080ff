"""Options that grammar gives from Arabic into English: any inflection of a known lemma, and whole noun phrases."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from s2s.text.clitics import ARTICLE, is_enclitic
from s2s.text.english import english_forms
from s2s.text.knowledge import knowledge, word_set
from s2s.text.lexicon import Lemma, entries
from s2s.text.tokens import FEW, NUMBER
from s2s.translation.demands import Sense
from s2s.translation.lemmas import HELD_CHANCE, Pairing, pairings
from s2s.translation.option import Option
from s2s.translation.tables import Tables
from s2s.translation.terms import TermUse


class _Match(NamedTuple):
    """A lemma that a token may be the first word of."""

    rest: tuple[str, ...]
    part_of_speech: str
    forms: tuple[str, ...]
    pairings: list[Pairing]


class IntoEnglish:
    """The rules for one sentence."""

    def __init__(
        self, tables: Tables, texts: Sequence[str], senses: Sequence[Sense], terms: Mapping[str, TermUse]
    ) -> None:
        self.terms = terms
        self.senses = {(sense.start, sense.end): sense.renderings for sense in senses}
        self.tables, self.texts = tables, list(texts)
        self.owners = knowledge("en", "words")["owners"]

    def agreeing(self, option: Option) -> list[Option]:
        return [option]

    def options(self) -> Iterator[Option]:
        for start in range(len(self.texts)):
            seen = set()
            for end, match in self._matches(start):
                for pairing in match.pairings:
                    for english in self._inflected(pairing.english, match, start):
                        if (end, english) not in seen:
                            seen.add((end, english))
                            tokens = tuple(english.split())
                            yield Option.made(start, end, tokens, (0,) * len(tokens), pairing.chances, from_lexicon=1)
                if match.part_of_speech == "noun":
                    yield from self._noun_phrases(start, end, match)
                    yield from self._time_ago(start, end, match)
            for phrase, pair in _uninflected(self.tables).get(self.texts[start], {}).items():
                end = start + len(phrase)
                if tuple(self.texts[start:end]) == phrase and self.terms.keys().isdisjoint(phrase):
                    pairing = pairings(self.tables, "en", (pair,))[0]
                    tokens = tuple(pairing.english.split())
                    yield Option.made(start, end, tokens, (0,) * len(tokens), pairing.chances, from_lexicon=1)

    def _matches(self, start: int) -> Iterator[tuple[int, _Match]]:
        """Each lemma that starts here, with its end. The article may come and go inside a phrase."""
        if term := start < len(self.texts) and self.terms.get(self.texts[start]):
            yield start + 1, _Match((), term.lemma.part_of_speech, (term.form,), [term.pairing])
        if term or start >= len(self.texts) or self.texts[start] in word_set("ar", "function_words"):
            return
        for match in _lemmas(self.tables, self.texts[start]):
            end = start + 1
            for token in match.rest:
                end += self.texts[end : end + 1] == [ARTICLE]
                if self.texts[end : end + 1] != [token] or token in self.terms:
                    break
                end += 1
            else:
                held = self._held(match, self.senses[start, end]) if (start, end) in self.senses else match
                if held.pairings:
                    yield end, held

    def _held(self, match: _Match, renderings: Sequence[Sequence[str]]) -> _Match:
        """With those of a sense's renderings that are the same part of speech, in the place of the lexicon's."""
        held = [
            Pairing(english, match.pairings[0].lemma, HELD_CHANCE / (rank + 1), HELD_CHANCE)
            for rank, english in enumerate(map(" ".join, renderings))
            if any(
                (reading.entry.english, reading.entry.part_of_speech) == (english, match.part_of_speech)
                for reading in self.tables.vocabulary.readings(english, "en")
            )
        ]
        return match._replace(pairings=held)

    def _inflected(self, english: str, match: _Match, at: int) -> Iterator[str]:
        forms = english_forms(english, match.part_of_speech)
        for form in match.forms:
            kind, _, person = form.partition(".")
            if match.part_of_speech == "noun":
                yield self._noun(english, form, at)
                if kind == "singular" and ARTICLE not in self.texts[max(at - 1, 0) : at]:
                    yield ("an " if english[0] in "aeiou" else "a ") + english
            elif match.part_of_speech == "adjective":
                yield from (forms["comparative"], forms["superlative"]) if kind == "comparative" else (english,)
            elif kind in ("command", "plain"):
                yield english
            elif kind == "passive":
                yield from (f"is {forms['participle']}", f"be {forms['participle']}")
            elif kind == "noun":
                yield from (forms["ing"], f"to {english}", forms["participle"])
            else:
                subject = knowledge("en", "words")["persons"][person]
                finite = forms["past" if kind == "past" else "s" if person in ("3m", "3f") else "base"]
                yield from (finite, f"{subject} {finite}", english, forms["participle" if kind == "past" else "ing"])

    def _noun(self, english: str, form: str, at: int) -> str:
        counted = NUMBER in self.texts[max(at - 1, 0) : at]
        noun = english_forms(english, "noun")["singular" if form.startswith("singular") and not counted else "plural"]
        return f"two {noun}" if form in ("dual", "dual.subject") else noun

    def _time_ago(self, head: int, end: int, noun: _Match) -> Iterator[Option]:
        ago = knowledge("en", "phrasing")["ago"]
        if head >= 2 and self.texts[head - 2] in ago["arabic"] and self.texts[head - 1] in (NUMBER, FEW):
            for unit in (pairing.english for pairing in noun.pairings if pairing.english in ago["units"]):
                tokens = self.texts[head - 1], english_forms(unit, "noun")["plural"], ago["word"]
                yield Option.made(head - 2, end, tokens, (1, 2, 0), (1, 1), from_grammar=1)

    def _noun_phrases(self, head: int, end: int, noun: _Match) -> Iterator[Option]:
        """English puts the owner first, then the adjective or the second noun, then the noun."""
        start, opener = head, []
        if head and self.texts[head - 1] == ARTICLE:
            start, opener = head - 1, [("the", 0)]
        elif end < len(self.texts) and is_enclitic(self.texts[end]) and self.texts[end] in self.owners:
            end, opener = end + 1, [(self.owners[self.texts[end]], end - head)]
        after = end + (self.texts[end : end + 1] == [ARTICLE])
        endings: list[tuple[int, Pairing | None]] = [(end, None)] if opener else []
        for last, match in self._matches(after):
            # A definite noun before an indefinite adjective is a whole sentence: "the road (is) closed".
            if (match.part_of_speech == "adjective" and (after > end) == bool(opener)) or (
                match.part_of_speech == "noun" and not opener
            ):
                endings.append((last, match.pairings[0]))
        for (last, modifier), pairing in product(endings, noun.pairings[:2]):
            words = opener or ([("the", end - start)] if after > end else [])
            words = words + [(word, after - start) for word in (modifier.english.split() if modifier else ())]
            words += [(word, head - start) for word in self._noun(pairing.english, noun.forms[0], head).split()]
            tokens, links = zip(*words, strict=True)
            forward, backward = modifier.chances if modifier else (1, 1)
            chances = pairing.forward * forward, pairing.backward * backward
            yield Option.made(start, last, tokens, links, chances, from_lexicon=1 + bool(modifier), from_grammar=1)


@lru_cache(maxsize=1500)
def _lemmas(tables: Tables, token: str) -> list[_Match]:
    vocabulary = tables.vocabulary
    found: dict[tuple[tuple[str, ...], str, str], tuple[dict[str, None], dict[tuple[str, Lemma], None]]] = {}
    for reading in vocabulary.readings(token, "ar"):
        lemma = reading.lemma
        if lemma.part_of_speech != "other":
            rest = tuple(
                part for word in lemma.rest(reading.form) for part in vocabulary.arabic_word(word) if part != ARTICLE
            )
            forms, listed = found.setdefault((rest, lemma.part_of_speech, lemma.citation), ({}, {}))
            forms[reading.form] = listed[reading.entry.english, lemma] = None
    return [
        _Match(rest, part, tuple(forms), pairings(tables, "en", tuple(listed)))
        for (rest, part, _), (forms, listed) in found.items()
    ]


@lru_cache(maxsize=16)
def _uninflected(tables: Tables) -> dict[str, dict[tuple[str, ...], tuple[str, Lemma]]]:
    """Adverbs and set phrases by their first token, which is often a clitic."""
    found: dict[str, dict[tuple[str, ...], tuple[str, Lemma]]] = {}
    for entry in entries():
        for lemma in entry.lemmas.values() if entry.part_of_speech == "other" else ():
            tokens = tuple(token for word in lemma.words for token in tables.vocabulary.arabic_word(word))
            found.setdefault(tokens[0], {}).setdefault(tokens, (entry.english, lemma))
    return found
