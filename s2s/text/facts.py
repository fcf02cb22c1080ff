"""The numbers, units, negations and sides in a sentence, in terms that both languages share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from typing import NamedTuple

from s2s.text.clitics import is_enclitic
from s2s.text.knowledge import knowledge
from s2s.text.numbers import number_words
from s2s.text.tokens import CLOCK, FEW, NUMBER, Token
from s2s.text.vocabulary import Vocabulary


class Fact(NamedTuple):
    kind: str
    """number, unit, negation or side."""
    keys: frozenset[str]
    """It is any one of these."""
    sure: bool
    """Whether a translation must have it. A word that only may be a fact can still match a sure one."""
    start: int
    end: int
    """Its tokens."""


@dataclass(frozen=True)
class _Phrases:
    by_first: dict[str, list[tuple[tuple[str, ...], frozenset[str], str]]]
    """By first token, longest first: the tokens, their keys and their table."""
    patterns: list[tuple[re.Pattern[str], frozenset[str]]]


@cache
def _phrases(language: str, vocabulary: Vocabulary) -> _Phrases:
    phrases = _Phrases({}, [])
    for table in ("sure", "possible", "units"):
        for key, listed in knowledge(language, "facts")[table].items():
            keys = frozenset(key.split("|"))
            items = [item.strip() for item in listed.split(",")]
            if wild := [translate(item) for item in items if "*" in item]:
                phrases.patterns.append((re.compile("|".join(wild)), keys))
            for item in items:
                written = tuple(item.split())
                split = written if language == "en" else tuple(t for w in written for t in _tokens(w, vocabulary))
                for tokens in {written, split}:
                    phrases.by_first.setdefault(tokens[0], []).append((tokens, keys, table))
    for found in phrases.by_first.values():
        found.sort(key=lambda phrase: -len(phrase[0]))
    return phrases


def _tokens(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    return (word,) if "+" in word else vocabulary.arabic_word(word)


def _kind(keys: frozenset[str]) -> str:
    if keys & {"not", "what"}:
        return "negation"
    return "side" if keys & {"left", "right"} else "unit" if "dose" in keys else "number"


def facts_in(tokens: Sequence[Token], language: str, vocabulary: Vocabulary) -> list[Fact]:
    """`language` is `en` or `ar`."""
    texts = [token.text for token in tokens]
    facts = list(_numbers(tokens, language, vocabulary))
    counted = {fact.end for fact in facts if fact.sure} | {
        fact.start for fact in facts if fact.keys == {"2"} and fact.sure
    }
    phrases = _phrases(language, vocabulary)
    covered = 0
    for at, text in enumerate(texts):
        matches = [
            found for found in phrases.by_first.get(text, ()) if tuple(texts[at : at + len(found[0])]) == found[0]
        ]
        for phrase, keys, table in matches:
            # A shorter phrase inside a longer one is not sure: "still" is said with the word for "not".
            longest = len(phrase) == len(matches[0][0]) and at >= covered
            if table == "units":
                facts.append(Fact("unit", keys, longest and at in counted, at, at + len(phrase)))
            else:
                sure = longest and (table == "sure" or _is_side(texts, at, language))
                # With a pronoun joined to it, a word spelt like "not" is a verb ("he gathered it").
                sure &= not (len(text) == 2 and is_enclitic("".join(texts[at + 1 : at + 2])))
                facts.append(Fact(_kind(keys), keys, sure, at, at + len(phrase)))
        if matches:
            covered = max(covered, at + len(matches[0][0]))
        elif len(text) > 3:
            facts += [
                Fact(_kind(keys), keys, False, at, at + 1) for pattern, keys in phrases.patterns if pattern.match(text)
            ]
    return facts


def has_fact_words(texts: Sequence[str], language: str, vocabulary: Vocabulary, *, any_kind: bool = False) -> bool:
    """A quick test: whether a token could be a sure fact, or with `any_kind` a unit or an ordinal too."""
    return not _fact_words(language, vocabulary, any_kind).isdisjoint(texts)


@cache
def _fact_words(language: str, vocabulary: Vocabulary, any_kind: bool) -> frozenset[str]:
    phrases = (phrase for found in _phrases(language, vocabulary).by_first.values() for phrase in found)
    words = {
        tokens[-1]
        for tokens, keys, table in phrases
        if table == "sure" or _kind(keys) == "side" or (table == "units" and (any_kind or tokens[-1].endswith("ين")))
    }
    return frozenset({*words, *number_words(language).values, *(number_words(language).ordinals if any_kind else ())})


def _is_side(texts: list[str], at: int, language: str) -> bool:
    sides = knowledge(language, "facts").get("sides")
    if not sides or texts[at] not in sides["words"]:
        return False
    before, after = texts[at - 1] if at else "", texts[at + 1] if at + 1 < len(texts) else ","
    if after in sides["before"].split():
        return before in sides["between"].split() or before in sides["after"].split() or after not in "back and of or ,"
    return before in sides["after"].split() and after not in ("now", "away", "here", "there")


def _numbers(tokens: Sequence[Token], language: str, vocabulary: Vocabulary) -> Iterator[Fact]:
    words = number_words(language)
    for at, (text, _, value) in enumerate(tokens):
        before = tokens[at - 1].text if at else ""
        keys, sure = set(), True
        if text in (NUMBER, FEW, CLOCK):
            keys = {value.lower().removesuffix(":00")}
        elif (small := words.values.get(text, 11)) <= 10:
            # "One" is also a pronoun, and Arabic says it with the singular alone.
            keys, sure = {str(small)}, small != 1 and not (small == 2 and before == "ال+")
            if text in words.lists.get("also_words", ()):
                after = tokens[at + 1].text if at + 1 < len(tokens) else ""
                sure = any(reading.form.startswith("plural") for reading in vocabulary.readings(after, language))
        elif text in words.ordinals:
            keys, sure = {str(words.ordinals[text])}, False
        elif language == "ar":
            forms = {reading.form for reading in vocabulary.readings(text, "ar")}
            # A bound dual before another noun is spelt like "my": "the two tablets of aspirin".
            bound = text == "+ي" and at + 1 < len(tokens) and "+" not in tokens[at + 1].text
            if (
                bound
                or any(form.startswith("dual") for form in forms)
                or (not forms and text.endswith(("ين", "ان", "تي", "تا")))
            ):
                # "The (two) eyes" needs no number in English, and "two tablets" does.
                only_dual = bool(forms) and forms <= {"dual", "dual.subject"}
                keys, sure = {"2"}, only_dual and before != "ال+" and _is_unit(text, vocabulary)
        if keys:
            yield Fact("number", frozenset(keys), sure, at, at + 1)
            if language == "en" and before in ("am", "is", "was", "are", "turned", "over", "under", "aged", "about"):
                yield Fact("unit", frozenset({"year"}), False, at, at + 1)  # an age


def _is_unit(text: str, vocabulary: Vocabulary) -> bool:
    return any(table == "units" for _, _, table in _phrases("ar", vocabulary).by_first.get(text, ()))


def unmatched(facts: Sequence[Fact], others: Sequence[Fact]) -> list[Fact]:
    """The sure facts that nothing in the other sentence answers for. Each of the others answers for one."""
    free = sorted(others, key=lambda other: (not other.sure, len(other.keys)))
    missing = []
    for fact in sorted((fact for fact in facts if fact.sure), key=lambda fact: len(fact.keys)):
        match = next((other for other in free if other.keys & fact.keys), None)
        if match is None:
            missing.append(fact)
        else:
            free.remove(match)
    return missing
