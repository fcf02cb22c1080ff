"""Options that grammar gives from English into Arabic: any inflection of a known lemma, and whole noun phrases."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product

from s2s.text.clitics import ARTICLE
from s2s.text.knowledge import knowledge, word_set
from s2s.text.lexicon import Lemma
from s2s.text.tokens import NUMBER
from s2s.translation.demands import Sense
from s2s.translation.lemmas import HELD_CHANCE, Pairing, pairings
from s2s.translation.option import Option
from s2s.translation.tables import Tables
from s2s.translation.terms import TermUse
from s2s.translation.verb_context import VerbContext, addressed_forms, verb_context

_LONGEST_ENTRY = 4  # English words


class IntoArabic:
    """The rules for one sentence."""

    def __init__(
        self,
        tables: Tables,
        texts: Sequence[str],
        to: str,
        listener: str,
        senses: Sequence[Sense],
        terms: Mapping[str, TermUse],
    ) -> None:
        self.terms = terms
        self.senses = {(sense.start, sense.end): sense.renderings for sense in senses}
        self.tables, self.vocabulary, self.texts, self.to, self.listener = (
            tables,
            tables.vocabulary,
            texts,
            to,
            listener,
        )
        self.grammar = knowledge(to, "grammar")
        self.addressed = addressed_forms(to, listener)
        self.verbs = {
            at: verb_context(texts, at, listener)
            for at, text in enumerate(texts)
            if any(reading.entry.part_of_speech == "verb" for reading in self.vocabulary.readings(text, "en"))
        }

    def options(self) -> Iterator[Option]:
        for start in range(len(self.texts)):
            for end in range(start + 1, min(start + _LONGEST_ENTRY, len(self.texts)) + 1):
                if end == start + 1 and self.texts[start] in word_set("en", "function_words"):
                    continue
                for part, form, found in self._lemmas(start, end):
                    for pairing in found:
                        for tokens in dict.fromkeys(self._inflected(pairing.lemma, form, start)):
                            yield Option.made(start, end, tokens, (0,) * len(tokens), pairing.chances, from_lexicon=1)
                    if part == "noun":
                        yield from self._noun_phrases(start, end, form, found[:2])

    def agreeing(self, option: Option) -> list[Option]:
        """A phrase from the corpus, changed to address this listener and to agree with this subject."""
        tokens = [self.addressed.get(token, token) for token in option.tokens]
        original = None
        for at, link in enumerate(option.links):
            context = self.verbs.get(option.start + link) if link >= 0 else None
            if context and len(context.persons) == 1:
                # With its subject inside the phrase the corpus knows best ("I like" is "it pleases me").
                inside = option.start <= context.subject < option.end
                if fitting := _reinflected(self.tables, tokens[at], self.to, context.persons[0], inside):
                    original = None if inside or context.command else option._replace(tokens=tuple(tokens))
                    tokens[at] = fitting
        changed = option if tuple(tokens) == option.tokens else option._replace(tokens=tuple(tokens))
        return [changed, original.having("disagreement", 1)] if original else [changed]

    def _lemmas(self, start: int, end: int) -> list[tuple[str, str, list[Pairing]]]:
        """Those of the glossary, of the lexicon, or of the sense that these tokens are held to."""
        if self.terms and not self.terms.keys().isdisjoint(self.texts[start:end]):
            term = self.terms.get(self.texts[start]) if end == start + 1 else None
            return [(term.lemma.part_of_speech, term.form, [term.pairing])] if term else []
        found = _lemmas(self.tables, self.to, " ".join(self.texts[start:end]))
        if (start, end) not in self.senses:
            return found
        held = [
            Pairing("", reading.lemma, HELD_CHANCE / (rank + 1), HELD_CHANCE)
            for rank, (first, *rest) in enumerate(self.senses[start, end])
            for reading in self.vocabulary.readings(first, "ar")
            if reading.lemma.words[0] == first and self._words(reading.lemma, reading.form)[1:] == tuple(rest)
        ]
        held = list(
            {
                (each.lemma.part_of_speech, *each.lemma.words): each
                for each in sorted(held, key=lambda each: each.lemma.variety == self.to)
            }.values()
        )
        return [(part, form, [each for each in held if each.lemma.part_of_speech == part]) for part, form, _ in found]

    def _words(self, lemma: Lemma, form: str) -> tuple[str, ...]:
        return (lemma.forms[form], *(token for word in lemma.rest(form) for token in self.vocabulary.arabic_word(word)))

    def _inflected(self, lemma: Lemma, form: str, at: int) -> Iterator[tuple[str, ...]]:
        if lemma.part_of_speech == "noun":
            yield self._noun(lemma, self._number(lemma, form, at), False)
        elif lemma.part_of_speech == "verb":
            context: VerbContext = self.verbs.get(at) or verb_context(self.texts, at, self.listener)
            names = context.forms(form, self.grammar["moods"])
            yield from (self._words(lemma, name) for name in names if name in lemma.forms)
            if form == "participle" and self.grammar["passive"] and "noun" in lemma.forms:
                yield self.grammar["passive"], lemma.forms["noun"]
        elif lemma.part_of_speech == "adjective":
            plural = ["plural"] if {"we", "they", "are", "were"}.intersection(self.texts[:at]) else []
            names = ["comparative"] if form != "plain" else ["masculine", "feminine", *plural]
            yield from (self._words(lemma, name) for name in names if name in lemma.forms)
        else:
            yield tuple(token for word in lemma.words for token in self.vocabulary.arabic_word(word))

    def _number(self, lemma: Lemma, form: str, at: int) -> str:
        return (
            "plural"
            if form == "plural" and form in lemma.forms and NUMBER not in self.texts[max(at - 1, 0) : at]
            else "singular"
        )

    def _noun(self, lemma: Lemma, number: str, definite: bool) -> tuple[str, ...]:
        head, *rest = self._words(lemma, number)
        if lemma.definite or (definite and not rest):
            return ARTICLE, head, *rest
        if not definite or ARTICLE in rest:
            return head, *rest
        if self._is_adjective(rest[0]):
            return ARTICLE, head, ARTICLE, *rest
        # Of two nouns in a row, the second takes the article for both.
        return (head, ARTICLE, *rest) if len(rest) == 1 else (ARTICLE, head, *rest)

    def _is_adjective(self, token: str) -> bool:
        return any(reading.entry.part_of_speech == "adjective" for reading in self.vocabulary.readings(token, "ar"))

    def _noun_phrases(self, head: int, end: int, form: str, nouns: list[Pairing]) -> Iterator[Option]:
        """Arabic puts the noun first, then its owner, then adjectives that agree with it in gender and article."""
        modifiers: list[tuple[int, str, list[Pairing]]] = []
        for start in range(head, max(head - 3, -1), -1):
            if start < head:
                found = {
                    part: lemmas
                    for part, name, lemmas in self._lemmas(start, start + 1)
                    if name in ("plain", "singular")
                }
                part = next((part for part in ("adjective", "noun") if part in found), None)
                if not part or self.texts[start] in word_set("en", "function_words"):
                    return
                modifiers.append((start, part, found[part][: 3 - len(modifiers) - 1]))
            before = self.texts[start - 1] if start else ""
            openers = [""] * bool(modifiers) + [before] * (
                before in ("the", "a", "an", "two") or before in self.grammar["possessives"]
            )
            for opener, noun, chosen in product(openers, nouns, product(*(lemmas for _, _, lemmas in modifiers))):
                first = start - bool(opener)
                parts = [(at - first, part, pairing) for (at, part, _), pairing in zip(modifiers, chosen, strict=True)]
                number = "dual" if opener == "two" else self._number(noun.lemma, form, start)
                tokens, links = zip(*self._noun_phrase(opener, noun.lemma, number, head - first, parts), strict=True)
                forward, backward = noun.chances
                for pairing in chosen:
                    forward, backward = forward * pairing.forward, backward * pairing.backward
                yield Option.made(
                    first, end, tokens, links, (forward, backward), from_lexicon=1 + len(chosen), from_grammar=1
                )

    def _noun_phrase(
        self, opener: str, noun: Lemma, number: str, head: int, modifiers: list[tuple[int, str, Pairing]]
    ) -> list[tuple[str, int]]:
        owner = self.grammar["possessives"].get(opener)
        definite = opener == "the" or bool(owner)
        compound = bool(modifiers) and modifiers[0][1] == "noun"
        words = [(token, head) for token in self._noun(noun, number, opener == "the" and not compound)]
        if compound:
            at, _, second = modifiers[0]
            words += [(token, at) for token in self._noun(second.lemma, "singular", opener == "the")]
        if owner:
            # "My blood pressure" is "the pressure of my blood".
            words = [word for word in words if word[0] != ARTICLE]
            bound = noun.forms.get(f"{number}.bound")
            words[0] = (bound or words[0][0], head)
            at = next(
                (at for at in range(1, len(words)) if not compound and self._is_adjective(words[at][0])), len(words)
            )
            words[at:at] = [(self.addressed.get(owner, owner), 0), *([(ARTICLE, -1)] if at < len(words) else [])]
        # A plural that is not of people takes a feminine adjective.
        gender = "feminine" if noun.feminine or number == "plural" else "masculine"
        for at, part, pairing in modifiers[compound:]:
            tokens = self._words(pairing.lemma, gender if part == "adjective" else "singular")
            words += [(token, at) for token in (*[ARTICLE] * (definite or noun.definite), *tokens)]
        return words


@lru_cache(maxsize=1500)
def _lemmas(tables: Tables, to: str, phrase: str) -> list[tuple[str, str, list[Pairing]]]:
    """For each thing that the English can be: its part of speech, its form, and the Arabic lemmas."""
    listed: dict[tuple[str, str, str], list[tuple[str, Lemma]]] = {}
    for reading in tables.vocabulary.readings(phrase, "en"):
        entry = reading.entry
        listed.setdefault((entry.part_of_speech, reading.form, entry.english), []).append(
            (entry.english, entry.lemmas[to])
        )
    return [(part, form, pairings(tables, to, tuple(pairs))) for (part, form, _), pairs in listed.items()]


@lru_cache(maxsize=1500)
def _reinflected(tables: Tables, token: str, variety: str, person: str, only_second: bool) -> str | None:
    """The verb in the same tense for another person, or None if it fits already or is no verb."""
    readings = [reading for reading in tables.vocabulary.readings(token, "ar") if reading.variety == variety]
    verbs = [reading for reading in readings if reading.entry.part_of_speech == "verb" and "." in reading.form]
    if any(reading.form.endswith(person) for reading in verbs):
        return None
    if only_second or person[0] == "2":
        second = [reading for reading in verbs if ".2" in reading.form and person[0] == "2"]
        verbs = second if only_second else second or verbs
    for reading in sorted(verbs, key=lambda reading: -tables.vocabulary.support.get(reading.lemma.citation, 0)):
        if fitting := reading.lemma.forms.get(f"{reading.form.partition('.')[0]}.{person}"):
            return fitting
    return None
