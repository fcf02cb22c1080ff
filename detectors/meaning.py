"""A number, unit, negation, side or clause that was lost, added or changed, in translation or in recognition."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Choice, Finding
from s2s.text.facts import Fact, facts_in, unmatched
from s2s.text.knowledge import word_set
from s2s.text.tokens import WordSpan

from .clues import clues, listed
from .homophone import sound_alike
from .logistic import TYPED, Features, calibrated, logit
from .word import is_confirmed, misheard_chances

_FAULT = 0.9  # the translator's own check is exact, but a fact can be said in words that it does not list
_LIKELY = 0.1
_UNRIVALLED = 0.6  # the weight of a doubt that no other reading bears out
_CONTEXT = 3  # words on each side that can change what a word is: "the right arm", "two tablets"
_MOST_CHOICES = 3


class Doubt(NamedTuple):
    """A word that is a fact, or whose alternatives are."""

    at: int
    rivals: list[str]
    """Other readings with other facts, likeliest first."""
    features: Features


def detect(bridge: Bridge) -> Iterator[Finding]:
    for fault in bridge.translation.faults:
        cause = "added" if fault.added else "lost"
        yield Finding("meaning", fault.span, _FAULT, cause=cause, evidence={"fact": fault.kind})
    yield from _lost_clauses(bridge)
    if bridge.hypothesis.engine != TYPED:
        yield from _misheard(bridge)


def _lost_clauses(bridge: Bridge) -> Iterator[Finding]:
    all_clues, dropped = bridge.once(clues), {at for span in bridge.translation.dropped for at in span.indexes}
    openers, clause, clauses = word_set(bridge.language, "clause_openers"), 0, []
    for at, clue in enumerate(all_clues):
        clause += all_clues[at - 1].closes or not openers.isdisjoint(clue.tokens[:1])
        clauses.append(clause)
    for _, run in groupby(range(len(all_clues)), clauses.__getitem__):
        places = list(run)
        content = [at for at in places if not all_clues[at].is_function]
        span, lost = WordSpan(places[0], places[-1] + 1), len(dropped.intersection(content))
        mostly = lost >= 2 and 2 * lost > len(content)
        wholly = lost > 0 and len(places) > 1 and not bridge.targets_of(span)
        # A sentence of one clause that shares no words with its translation is most often a set phrase.
        if (mostly or wholly) and len(places) < len(all_clues):
            evidence: dict[str, float | str] = {"fact": "clause", "words lost": lost, "of": len(content)}
            yield Finding("meaning", span, _FAULT * lost / len(content), cause="lost", evidence=evidence)


def _misheard(bridge: Bridge) -> Iterator[Finding]:
    model = calibrated("meaning", bridge)
    for at, rivals, features in doubts(bridge):
        span = WordSpan(at, at + 1)
        if (chance := model.probability(features)) >= _LIKELY and not is_confirmed(bridge, span):
            texts = [bridge.text_of(span), *rivals][:_MOST_CHOICES] if rivals else []
            evidence = {"confidence": bridge.words[at].confidence, "rivals": features["rivals"]}
            choices, weight = tuple(Choice(text, text) for text in texts), 1.0 if features["rivals"] else _UNRIVALLED
            yield Finding("meaning", span, chance, choices, "misheard", evidence, weight)


def doubts(bridge: Bridge) -> Iterator[Doubt]:
    texts, chances = [word.text for word in bridge.words], bridge.once(misheard_chances)
    twins = dict(pair.split("/")[::way] for pair in listed(bridge.language, "number_twins") for way in (1, -1))
    for at, word in enumerate(bridge.words):
        if not chances[at]:
            continue
        before, after = texts[max(at - _CONTEXT, 0) : at], texts[at + 1 : at + 1 + _CONTEXT]
        heard = [*before, word.text, *after]
        is_fact = bool(_facts([word.text], bridge)) and differ(heard, [*before, "x", *after], bridge)
        # Nobody can answer "two or to?", so those are left to the homophone detector.
        others = [each for each in word.alternatives if not sound_alike(word.text, each.text)]
        rivals = [each for each in others if differ(heard, [*before, *each.text.split(), *after], bridge)]
        if not is_fact and not rivals:
            continue
        clue, share = bridge.once(clues)[at], sum(each.probability for each in rivals)
        twin = [twins[clue.bare]] if clue.bare in twins else []
        features = {
            "misheard": logit(chances[at]),
            "confidence": logit(word.confidence) / 2,
            "rivals": 3 * share**0.5,
            "is a fact": float(is_fact),
            "fact with rivals": 3 * share**0.5 * is_fact,
            "number": float(clue.is_number),
            "has a twin": float(bool(twin)),
        }
        yield Doubt(at, list(dict.fromkeys([*(each.text for each in rivals if each.text), *twin])), features)


def differ(one: Sequence[str], other: Sequence[str], bridge: Bridge) -> bool:
    """Whether either run of words has a fact that the other lacks."""
    ours, theirs = _facts(one, bridge), _facts(other, bridge)
    return bool(unmatched(ours, theirs) or unmatched(theirs, ours))


def _facts(words: Sequence[str], bridge: Bridge) -> list[Fact]:
    vocabulary = bridge.translator.tables.vocabulary
    return facts_in(vocabulary.tokens(words, bridge.language), bridge.language, vocabulary)
