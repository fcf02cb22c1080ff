"""Words that sound like another which fits the sentence far better."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Choice, Finding
from s2s.text.facts import is_guarded
from s2s.text.tokens import WordSpan
from s2s.text.vocabulary import Vocabulary

from .homophone_model import context_of, glosses, load_homophones, pieces_of, rivals_in

# Whoever wrote the word, recognizer or typist, already knew how rare it is. So only this share of a rival's being
# commoner counts for the rival.
_FREQUENCY_SHARE = 0.5
_TRUST = 0.5  # the log odds for the written spelling, before its context is read
_OVERWHELMING = 5.0  # the log odds against it at which it is repaired unasked
# One word with its marks. A capital in mid-sentence may start a name.
_FIRST_WORD = re.compile(r"\w[a-z'’]*[.,?!]*")
_LATER_WORD = re.compile(r"([a-z\d]|I['’])[a-z'’]*[.,?!]*")


@dataclass(frozen=True)
class Doubt:
    at: int
    """The word's place."""
    heard: str
    rivals: list[str]
    """Likeliest first."""
    log_odds: list[float]
    """That each rival was meant, and not the word heard."""


def detect(bridge: Bridge) -> Iterator[Finding]:
    if bridge.language != "en":
        return
    vocabulary = bridge.translator.tables.vocabulary
    for doubt in doubts([word.text for word in bridge.words], vocabulary):
        if doubt.log_odds[0] > 0:
            yield Finding(
                "homophone",
                WordSpan(doubt.at, doubt.at + 1),
                1 / (1 + math.exp(-doubt.log_odds[0])),
                tuple(_choice(word) for word in (doubt.rivals[0], doubt.heard, *doubt.rivals[1:])),
                "repair" if is_overwhelming(doubt, vocabulary) else "unclear",
                {"likelier": doubt.rivals[0], "log odds": doubt.log_odds[0]},
            )


def _choice(word: str) -> Choice:
    return Choice(glosses()[word], word.replace("i'", "I'"), cues=(word,))


def doubts(words: Sequence[str], vocabulary: Vocabulary) -> Iterator[Doubt]:
    """One for each homophone, however well it fits."""
    pieces, places = slots(words)
    for place, at in places.items():
        if (heard := pieces[place]) in rivals():
            scores = load_homophones().scores(
                [heard, *rivals()[heard]], context_of(pieces, place, vocabulary), vocabulary
            )
            yield weighed(at, heard, dict(zip([heard, *rivals()[heard]], scores, strict=True)))


def weighed(at: int, heard: str, scores: dict[str, float]) -> Doubt:
    """The model's scores, against the evidence of the spelling itself."""
    counts = load_homophones().counts

    def log_odds(rival: str) -> float:
        commoner = max(math.log((counts[rival] + 1) / (counts[heard] + 1)), 0)
        return scores[rival] - scores[heard] - (1 - _FREQUENCY_SHARE) * commoner - _TRUST

    ranked = sorted(rivals()[heard], key=log_odds, reverse=True)
    return Doubt(at, heard, ranked, [log_odds(rival) for rival in ranked])


def is_overwhelming(doubt: Doubt, vocabulary: Vocabulary) -> bool:
    lead = doubt.log_odds[0] - max([0.0, *doubt.log_odds[1:]])
    return lead > _OVERWHELMING and not is_guarded([doubt.heard, doubt.rivals[0]], "en", vocabulary)


def slots(words: Sequence[str]) -> tuple[list[str], dict[int, int]]:
    """The pieces of the words, and for each piece that is a whole word and no name, the word that it is."""
    pieces: list[str] = []
    places: dict[int, int] = {}
    for at, word in enumerate(words):
        own = pieces_of(word)
        opens_sentence = not pieces or pieces[-1] in ".?!"
        if (_FIRST_WORD if opens_sentence else _LATER_WORD).fullmatch(word):
            places[len(pieces)] = at
        pieces += own
    return pieces, places


@cache
def rivals() -> dict[str, list[str]]:
    return rivals_in(load_homophones().classes)
