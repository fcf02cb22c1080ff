"""The numbers, units, negations and sides in a sentence, in terms that both languages share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from typing import NamedTuple

from s2s.text.knowledge import knowledge
from s2s.text.lexicon import names
from s2s.text.numbers import number_words
from s2s.text.tokens import CLOCK, FEW, NUMBER, Token
from s2s.text.vocabulary import Vocabulary

_DUALS = frozenset({"dual", "dual.subject"})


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
    amounts: frozenset[str] = frozenset()
    """The numbers that a unit belongs to, so that two tablets every eight hours is not eight every two."""

    def matches(self, other: "Fact") -> bool:
        same_amount = not self.amounts or not other.amounts or bool(self.amounts & other.amounts)
        return bool(self.keys & other.keys) and same_amount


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


@cache
def _cues(language: str, key: str) -> frozenset[str]:
    return frozenset(knowledge(language, "facts")["cues"].get(key, "").split())


def facts_in(tokens: Sequence[Token], language: str, vocabulary: Vocabulary) -> list[Fact]:
    """`language` is `en` or `ar`."""
    texts = [token.text for token in tokens]
    numbers = {fact.start: fact for fact in _numbers(tokens, language, vocabulary)}
    facts = list(numbers.values())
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
                amounts = _amounts(texts, at, numbers, language)
                sure = longest and (bool(amounts) or _is_rate(texts, at, facts, language))
                facts.append(Fact("unit", keys, sure, at, at + len(phrase), amounts))
            else:
                sure = longest and (table == "sure" or _is_side(texts, at, keys, language))
                if text in _cues(language, "only_before_verbs"):
                    sure &= _text(texts, at + 1)[:1] in _cues(language, "verb_openings")
                facts.append(Fact(_kind(keys), keys, sure, at, at + len(phrase)))
        if matches:
            covered = max(covered, at + len(matches[0][0]))
        elif len(text) > 3:
            facts += [
                Fact(_kind(keys), keys, False, at, at + 1) for pattern, keys in phrases.patterns if pattern.match(text)
            ]
    with_units = {fact.start - 1 for fact in facts if fact.amounts}
    ages = (at for at in numbers if _text(texts, at - 1) in _cues(language, "before_ages") and at not in with_units)
    return facts + [Fact("unit", frozenset({"year"}), False, at, at + 1) for at in ages]


def _text(texts: Sequence[str], at: int) -> str:
    """The edge of a sentence reads as a comma."""
    return texts[at] if 0 <= at < len(texts) else ","


def _amounts(texts: list[str], at: int, numbers: dict[int, Fact], language: str) -> frozenset[str]:
    """What counts the unit at this place: itself if it is a dual, or the number or range before it."""
    own = next((numbers[place] for place in (at, at - 1) if place in numbers and numbers[place].sure), None)
    if not own or (own.start < at and texts[own.start] in _cues(language, "counted_duals")):
        return frozenset()
    joined = (own.start + 2 * way for way in (-1, 1) if _text(texts, own.start + way) in _cues(language, "ranges"))
    return own.keys.union(*(numbers[place].keys for place in joined if place in numbers))


def _is_rate(texts: list[str], at: int, earlier: list[Fact], language: str) -> bool:
    """The day of "twice a day"."""
    follows_count = any(fact.end == at - 1 and (fact.sure or texts[fact.start] == "once") for fact in earlier)
    return follows_count and _text(texts, at - 1) in _cues(language, "rates")


def has_fact_words(texts: Sequence[str], language: str, vocabulary: Vocabulary) -> bool:
    """A quick test of whether any token could be a sure fact."""
    return not _fact_words(language, vocabulary).isdisjoint(texts)


@cache
def _fact_words(language: str, vocabulary: Vocabulary) -> frozenset[str]:
    phrases = (phrase for found in _phrases(language, vocabulary).by_first.values() for phrase in found)
    words = {
        tokens[-1]
        for tokens, keys, table in phrases
        if table == "sure" or _kind(keys) == "side" or (table == "units" and tokens[-1].endswith("ين"))
    }
    return frozenset({*words, *number_words(language).values})


def is_guarded(words: Sequence[str], language: str, vocabulary: Vocabulary) -> bool:
    """Whether the written words may hold a number, unit, negation, side or medicine. None is ever changed unasked."""
    tokens = vocabulary.tokens(words, language)
    facts = (fact for fact in facts_in(tokens, language, vocabulary) if fact.keys != {"what"})
    return any(facts) or any(token.text in _medicines() for token in tokens)


@cache
def _medicines() -> frozenset[str]:
    return frozenset(
        word for name in names() if name.kind == "medicine" for word in (name.english.lower(), name.written)
    )


def _is_side(texts: list[str], at: int, keys: frozenset[str], language: str) -> bool:
    """Whether an English "left" or "right" is surely a side."""
    if texts[at] not in keys & {"left", "right"}:
        return False
    before, after = _text(texts, at - 1), _text(texts, at + 1)
    if after in _cues(language, "sided"):
        return True
    if before in _cues(language, "turning"):
        return after not in _cues(language, "not_turning")
    if before in _cues(language, "owners"):
        return texts[at] == "left" or after not in _cues(language, "entitled")
    return before == "the" and (texts[at] == "left" or _text(texts, at - 2) in _cues(language, "toward"))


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
            unread = not forms and text.endswith(("ين", "ان", "تي", "تا"))
            if bound or unread or any(form.startswith("dual") for form in forms):
                # "The (two) eyes" needs no number in English, and "two tablets" does.
                counts = text in _cues("ar", "counted_duals") or (_is_unit(text, vocabulary) and bool(forms & _DUALS))
                keys, sure = {"2"}, counts and before != "ال+" and text not in _cues("ar", "not_duals")
        if keys:
            yield Fact("number", frozenset(keys), sure, at, at + 1)


def _is_unit(text: str, vocabulary: Vocabulary) -> bool:
    return any(table == "units" for _, _, table in _phrases("ar", vocabulary).by_first.get(text, ()))


def unmatched(facts: Sequence[Fact], others: Sequence[Fact]) -> list[Fact]:
    """The sure facts that nothing in the other sentence answers for. Each of the others answers for one."""
    free = sorted(others, key=lambda other: (not other.sure, len(other.keys)))
    missing = []
    for fact in sorted((fact for fact in facts if fact.sure), key=lambda fact: len(fact.keys)):
        match = next((other for other in free if other.matches(fact)), None)
        if match is None:
            missing.append(fact)
        elif len(match.amounts) < 2:  # "two or three times" has two units in Arabic
            free.remove(match)
    return missing
