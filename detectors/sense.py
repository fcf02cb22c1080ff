"""Ambiguous words whose translation may have the wrong sense.

A sense stands when two of the translator, the key phrases, the classifier and the speaker agree on it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Choice, Finding

from .sense_classifier import Reading, classifier, reading_of, softmax
from .sense_inventory import Sense, Use, cue_count, is_content, token_texts, uses

AGREED, LIKELY, OPEN = "agreed", "likely", "open"
"""The causes: the sense is sure against the translator; one sense is worth confirming; none is."""
_SURE, _SURE_WHEN_SHORT = 0.8, 0.9  # the least chance at which the classifier has an opinion
_CERTAIN = 0.95  # the chance at which it needs no second source, for a word that is not dangerous
_MILD = 0.65  # the weight of a doubt that is not dangerous
# Log odds. They are evidence that a sentence can outweigh, never a rule.
_CONFIRMED_EARLIER, _CUED_EARLIER, _TRANSLATED = 3.5, 1.5, 1.5
_EARLIER_TURNS = 2
_AMPLE_CONTEXT = 4  # content words after the first


@dataclass(frozen=True)
class Verdict:
    """What each source says of one use."""

    chances: dict[Sense, float]
    """Likeliest first."""
    translated: set[Sense]
    keyed: Sense | None
    remembered: Sense | None
    is_short: bool
    """Whether the word is dangerous, and its sentence says almost nothing of it."""

    @property
    def best(self) -> Sense:
        return next(iter(self.chances))

    @property
    def is_sure(self) -> bool:
        return self.chances[self.best] >= (_SURE_WHEN_SHORT if self.is_short and not self.remembered else _SURE)


def detect(bridge: Bridge) -> Iterator[Finding]:
    for use in uses(bridge):
        if not any(map(use.span.overlaps, bridge.settled)) and (finding := _finding(use, bridge)):
            yield finding


def verdict_on(use: Use, bridge: Bridge) -> Verdict:
    model, reading = classifier(bridge.language), reading_of(use, bridge)
    translated, gloss = model.translated_as(use, bridge), bridge.memory.senses.get(use.word)
    remembered = next((sense for sense in use.senses if sense.gloss == gloss), None)
    scores = model.scores(reading) + _CUED_EARLIER * np.array(_cued_earlier(use, bridge))
    scores += [_CONFIRMED_EARLIER * (sense is remembered) for sense in use.senses]
    # The less that a sentence says, the more the translator only follows its habit.
    trust = min(max(reading.content_words - 1, 0) / _AMPLE_CONTEXT, 1) if reading.is_bare else 1
    scores += [_TRANSLATED * trust * (sense in translated) for sense in use.senses]
    chances = sorted(zip(use.senses, softmax(scores).tolist(), strict=True), key=lambda pair: -pair[1])
    return Verdict(dict(chances), translated, _keyed(reading), remembered, reading.is_short)


def _cued_earlier(use: Use, bridge: Bridge) -> list[bool]:
    vocabulary = bridge.translator.tables.vocabulary
    said = " ".join(turn[bridge.language] for turn in bridge.memory.turns[-_EARLIER_TURNS:])
    tokens = token_texts(said, bridge.language, vocabulary)
    return [cue_count(sense, tokens, vocabulary) > 0 for sense in use.senses]


def _keyed(reading: Reading) -> Sense | None:
    """The one sense with the most key phrases and cues behind it."""
    support = [2 * key + cues for key, cues in zip(reading.keys, reading.cues, strict=True)]
    return reading.use.senses[support.index(max(support))] if support.count(max(support)) == 1 else None


def _finding(use: Use, bridge: Bridge) -> Finding | None:
    verdict = verdict_on(use, bridge)
    best, translated = verdict.best, verdict.translated
    agreed = verdict.is_sure and best in (verdict.keyed, verdict.remembered)
    agreed |= best.harm <= 1 and verdict.chances[best] >= _CERTAIN
    if translated:
        stands = verdict.is_sure and best in translated
        stands |= not agreed and bool(translated & {verdict.keyed})
    else:
        # The translator used none of the renderings. That is mostly a synonym, or a longer phrase's own wording.
        lost = any(map(use.span.overlaps, (*bridge.translation.unknown, *bridge.translation.dropped)))
        stands = (_is_in_phrase(use, bridge) and not verdict.is_short) or not (best.harm > 1 or (lost and agreed))
    if stands:
        return None
    wrong = 1 - sum(verdict.chances[sense] for sense in translated or (() if agreed else (best,)))
    model = classifier(bridge.language)
    choices = tuple(Choice(each.gloss, None, model.renderings(each, bridge.to), each.cues) for each in verdict.chances)
    cause = AGREED if agreed else LIKELY if verdict.is_sure else OPEN
    return Finding("sense", use.span, max(wrong, 0), choices, cause, _evidence(verdict), _weight(verdict))


def _weight(verdict: Verdict) -> float:
    """Only senses of one part of speech can leave a sentence truly ambiguous."""
    best, rival, *_ = verdict.chances
    alike = set(best.parts_of_speech) & set(rival.parts_of_speech)
    if alike and best.harm > 1:
        return best.harm * (2 if verdict.is_short else 1)
    return min(best.harm, _MILD)


def _is_in_phrase(use: Use, bridge: Bridge) -> bool:
    return any(
        token.span != use.span and span.overlaps(token.span) and is_content(token.text, bridge.language)
        for span, _ in bridge.translation.derivation
        if span.overlaps(use.span)
        for token in bridge.tokens
    )


def _evidence(verdict: Verdict) -> dict[str, float | str]:
    evidence: dict[str, float | str] = {
        "word": verdict.best.word,
        "classifier": verdict.best.gloss,
        "chance": round(verdict.chances[verdict.best], 3),
        "translator": " / ".join(sense.gloss for sense in verdict.chances if sense in verdict.translated),
        "key phrase": verdict.keyed.gloss if verdict.keyed else "",
        "confirmed earlier": verdict.remembered.gloss if verdict.remembered else "",
    }
    return {name: value for name, value in evidence.items() if value}
