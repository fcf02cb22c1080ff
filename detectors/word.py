"""Words that may be misheard, or that cannot be translated."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import encoded
from s2s.dialogue.findings import Choice, Finding
from s2s.text.facts import facts_in, is_guarded
from s2s.text.tokens import WordSpan

from .close_words import candidates
from .clues import clues, hearing, misfit, sentence_places, surprisals
from .logistic import TYPED, Features, calibrated, models
from .name import name_chances

_DOUBTFUL = 0.35  # from which a word starts a finding, or joins the one beside it
_FUNCTION_WEIGHT = 0.3
_MISHEARD_WEIGHT = 0.75  # many a mishearing is only another form of the word, and does no harm
_DROPPED_WEIGHT = 0.85  # the sense is often there in other words
_OFFERED = 0.45  # the chance from which a fix is worth offering
_SURE = {"untranslatable": 0.8, "misheard": 0.9}  # the chance from which it is made without asking
_MOST_SEARCHES = 8  # in one utterance; only the worst few are ever asked about


def detect(bridge: Bridge) -> Iterator[Finding]:
    singles = [_finding(bridge, at) for at in range(len(bridge.words))]
    doubtful = sorted((each for each in singles if each.probability >= _DOUBTFUL), key=lambda each: -each.probability)
    for finding in doubtful[:_MOST_SEARCHES]:
        singles[finding.span.start] = _with_fixes(finding, bridge)
    yield from (finding for finding in singles if finding.cause == "repair")
    chances = bridge.once(name_chances)

    def run_of(finding: Finding) -> tuple[bool, bool]:
        # A name is kept apart, since settling it would settle the words merged with it.
        is_open = not any(map(finding.span.overlaps, bridge.settled)) and finding.cause != "repair"
        return is_open and finding.probability >= _DOUBTFUL, chances[finding.span.start] >= _DOUBTFUL

    for places in sentence_places(bridge.once(clues)):
        for (is_doubtful, _), run in groupby(singles[places.start : places.stop], run_of):
            if is_doubtful:
                yield _merged(list(run))


def _finding(bridge: Bridge, at: int) -> Finding:
    span, translation, clue = WordSpan(at, at + 1), bridge.translation, bridge.once(clues)[at]
    doubt = 0.0 if is_confirmed(bridge, span) else bridge.once(misheard_chances)[at]
    evidence = {"misheard": doubt, "confidence": bridge.words[at].confidence}
    if any(map(span.overlaps, (*translation.unknown, *translation.guessed))):
        return Finding("word", span, 1.0, cause="untranslatable", evidence=evidence)
    if any(map(span.overlaps, translation.dropped)):
        lost = models("word", bridge.language)["dropped"].probability(dropped_features(bridge, at))
        if lost > doubt:
            return Finding("word", span, lost, cause="dropped", evidence=evidence, weight=_DROPPED_WEIGHT)
    weight = _FUNCTION_WEIGHT if clue.is_function else _MISHEARD_WEIGHT
    return Finding("word", span, doubt, cause="misheard", evidence=evidence, weight=weight)


def is_confirmed(bridge: Bridge, span: WordSpan) -> bool:
    """Whether the speaker has already said what this word was, to a question of any type."""
    time = bridge.time_of(span) if bridge.resolutions else None
    answered = (done for done in bridge.resolutions if done.how == "confirmed" and done.time == time)
    return any(map(span.overlaps, bridge.settled)) or any(done.text == bridge.text_of(span) for done in answered)


def _merged(run: Sequence[Finding]) -> Finding:
    worst = max(run, key=lambda finding: finding.probability * finding.weight)
    if len(run) == 1 or (worst.choices and sum(each.weight > _FUNCTION_WEIGHT for each in run) == 1):
        return worst
    return replace(worst, span=WordSpan(run[0].span.start, run[-1].span.end), choices=())


def _with_fixes(finding: Finding, bridge: Bridge) -> Finding:
    at = finding.span.start
    if finding.cause == "dropped" or bridge.once(clues)[at].is_number:
        return finding
    fixes = [(chance, text) for chance, text in likely_fixes(bridge, at)[:2] if chance >= _OFFERED]
    if not fixes:
        return finding
    chance, best = fixes[0]
    finding = replace(finding, evidence={**finding.evidence, "fix": best, "chance of fix": chance})
    if chance >= _SURE[finding.cause] and len(fixes) == 1 and may_repair(bridge, at, best):
        return replace(finding, choices=(Choice(best, best),), cause="repair", weight=1.0)
    texts = [text for _, text in fixes]
    if finding.cause == "misheard":  # what was heard may be right after all
        texts = [best, bridge.text_of(finding.span)]
    return replace(finding, choices=tuple(Choice(text, text) for text in texts))


def likely_fixes(bridge: Bridge, at: int) -> list[tuple[float, str]]:
    model = calibrated("fix", bridge)
    found = candidates(bridge, at, bridge.once(misheard_chances)[at])
    return sorted(((model.probability(features), text) for text, features in found), reverse=True)


def may_repair(bridge: Bridge, at: int, text: str) -> bool:
    """Never what was typed or may be a name, and never to or from a number, unit, medicine, negation or side."""
    if bridge.hypothesis.engine == TYPED or bridge.once(name_chances)[at] >= _DOUBTFUL:
        return False
    return not is_guarded([bridge.words[at].text, *text.split()], bridge.language, bridge.translator.tables.vocabulary)


def misheard_chances(bridge: Bridge) -> list[float]:
    if bridge.hypothesis.engine == TYPED:
        return [0.0] * len(bridge.words)
    model = calibrated("word", bridge)
    # A word that the speaker gave or chose has full confidence, which a recognizer's never quite has.
    return [
        0.0 if word.confidence == 1 else model.probability(features)
        for word, features in zip(bridge.words, misheard_features(bridge), strict=True)
    ]


def misheard_features(bridge: Bridge) -> Iterator[Features]:
    all_clues = bridge.once(clues)
    for places in sentence_places(all_clues):
        tokens = [token for at in places for token in all_clues[at].tokens]
        costs, end = surprisals(tokens, bridge.language, bridge.translator.tables), 0
        for at in places:
            clue, start, end = all_clues[at], end, end + len(all_clues[at].tokens)
            found = {
                "surprisal": min(sum(costs[start:end]), 20) / 5,
                "surprisal after": costs[end] / 5,
                "surprisal of sentence": sum(costs) / len(costs) / 3,
                "unknown": not clue.is_known,
                "function": clue.is_function,
                "number": clue.is_number,
                "listed": clue.is_listed,
                "capital": clue.capital,
                "first": at == 0,
                "last": at == len(all_clues) - 1,
                "letters": min(len(clue.bare), 12) / 5,
            }
            found |= _fit_features(bridge, at) if bridge.language == "en" else {}
            yield hearing(bridge, at) | {name: float(value) for name, value in found.items()}


def _fit_features(bridge: Bridge, at: int) -> Features:
    own, others = misfit(bridge, at), range(max(at - 1, 0), min(at + 2, len(bridge.words)))
    return {
        "misfit": own,
        "clear misfit": max(own + 0.5, 0.0),
        "misfit beside": max((misfit(bridge, other) for other in others if other != at), default=-2.0),
        "name": max(bridge.once(encoded).log_odds("name", at), -6.0) / 6,
    }


def dropped_features(bridge: Bridge, at: int) -> Features:
    """A word with nothing behind it is often only folded into another: "two days" is one word in Arabic."""
    tables, clue, span = bridge.translator.tables, bridge.once(clues)[at], WordSpan(at, at + 1)
    translation, stem = bridge.translation, max(clue.tokens, key=len, default="")
    links = list(tables.directions[bridge.to].words.translations(tables.root_number(stem, bridge.language)))
    total = sum(count for *_, count in links) + 1
    phrase = next((source for source, _ in translation.derivation if source.overlaps(span)), span)
    facts = facts_in(
        [token for token in bridge.tokens if token.span.overlaps(span)], bridge.language, tables.vocabulary
    )
    found = {
        "often untranslated": 3 * sum(count for number, *_, count in links if not number) / total,
        "has one translation": 3 * max((count for number, *_, count in links if number), default=0) / total,
        "rare": 3 / total**0.5,
        "in a phrase": len(phrase.indexes) > 1,
        "checked as a fact": bool(facts),
        f"word={stem}": True,
    }
    found |= {reading.entry.part_of_speech: True for reading in tables.vocabulary.readings(stem, bridge.language)}
    return {name: float(value) for name, value in found.items()}
