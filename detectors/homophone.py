"""Words that sound like another which fits the sentence far better."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import encoded
from s2s.dialogue.findings import Choice, Finding
from s2s.folders import data_path
from s2s.text.encoder import load_encoder
from s2s.text.facts import is_guarded
from s2s.text.knowledge import table_rows
from s2s.text.numbers import number_words
from s2s.text.tokens import WordSpan
from s2s.text.vocabulary import Vocabulary

from .logistic import Features, chance_of, models

_WORTH_TRYING = -4.0  # the encoder's log odds against a word, from which its rivals are read in its place
_MOST_TRIED = 8  # words of one utterance
LIKELY = -0.8  # the log odds from which a rival is worth a question
_GUESSED = 1.2  # log odds; a recognizer can only guess at a spelling, which a typist knows
_OVERWHELMING = 4.0  # the log odds against the written spelling at which it is repaired unasked
# One word with its marks. A capital in mid-sentence may start a name.
_FIRST_WORD = re.compile(r"\w[a-z'’]*[.,?!]*")
_LATER_WORD = re.compile(r"([a-z\d]|I['’])[a-z'’]*[.,?!]*")
Fits = dict[str, dict[str, float]]
"""What the encoder says of each spelling in one place."""


@dataclass(frozen=True)
class Doubt:
    heard: str
    rivals: list[str]
    """Likeliest first."""
    log_odds: list[float]
    """That each rival was meant, and not the word heard."""


def detect(bridge: Bridge) -> Iterator[Finding]:
    if bridge.language != "en":
        return
    words, vocabulary = [word.text for word in bridge.words], bridge.translator.tables.vocabulary
    spellings = slots(words)
    # The encoder was not taught that a digit can be a homophone.
    suspicion = {
        at: 0 if words[at][0].isdigit() else bridge.once(encoded).log_odds("homophone", at) for at in spellings
    }
    suspects = sorted((at for at in spellings if suspicion[at] > _WORTH_TRYING), key=lambda at: -suspicion[at])
    for at in sorted(suspects[:_MOST_TRIED]):
        heard = spellings[at]
        doubt = weighed(heard, fits_of(words, at, [heard, *rivals()[heard]]))
        if (log_odds := doubt.log_odds[0] + _GUESSED * (bridge.words[at].confidence < 1)) > LIKELY:
            yield Finding(
                "homophone",
                WordSpan(at, at + 1),
                chance_of(log_odds),
                tuple(_choice(word) for word in (doubt.rivals[0], heard, *doubt.rivals[1:])),
                "repair" if is_overwhelming(doubt, vocabulary) else "unclear",
                {"likelier": doubt.rivals[0], "log odds": doubt.log_odds[0]},
            )


def _choice(word: str) -> Choice:
    return Choice(glosses()[word], word.replace("i'", "I'"), cues=(word,))


def slots(words: Sequence[str]) -> dict[int, str]:
    """The homophones that are no names, by place. A small number is spelt out, since "2" may be "to"."""
    found = {}
    for at, word in enumerate(words):
        plain, opens_sentence = _plain(word), not at or words[at - 1].endswith(tuple(".?!"))
        if plain in rivals() and (_FIRST_WORD if opens_sentence else _LATER_WORD).fullmatch(word):
            found[at] = plain
    return found


def sound_alike(one: str, other: str) -> bool:
    return _plain(other) in rivals().get(_plain(one), ())


def _plain(word: str) -> str:
    plain = word.lower().replace("’", "'").rstrip(".,?!")
    return _small_numbers().get(plain, plain)


def fits_of(words: Sequence[str], at: int, spellings: Sequence[str]) -> Fits:
    return {text: load_encoder().tried(words, at, text) for text in spellings}


def features(heard: str, rival: str, fits: Fits) -> Features:
    sides = {"heard": fits[heard], "rival": fits[rival]}
    return {f"{side} {task}": fit[task] / 3 for side, fit in sides.items() for task in ("homophone", "misfit")}


def weighed(heard: str, fits: Fits) -> Doubt:
    model = models("homophone", "en")["rival"]
    log_odds = {rival: model.log_odds(features(heard, rival, fits)) for rival in rivals()[heard]}
    ranked = sorted(log_odds, key=log_odds.__getitem__, reverse=True)
    return Doubt(heard, ranked, [log_odds[rival] for rival in ranked])


def is_overwhelming(doubt: Doubt, vocabulary: Vocabulary) -> bool:
    lead = doubt.log_odds[0] - max([0.0, *doubt.log_odds[1:]])
    return lead > _OVERWHELMING and not is_guarded([doubt.heard, doubt.rivals[0]], "en", vocabulary)


@cache
def _small_numbers() -> dict[str, str]:
    return {str(value): name for name, value in number_words("en").values.items() if value < 10}


@cache
def glosses() -> dict[str, str]:
    return {row["word"]: row["gloss"] for row in table_rows(data_path("en", "homophones.tsv"))}


def classes_path() -> Path:
    return data_path("detectors", "homophone-classes-en.json")


def classes() -> list[list[str]]:
    return [line.split() for line in json.loads(classes_path().read_text(encoding="utf-8"))]


@cache
def rivals() -> dict[str, list[str]]:
    """The other words that each can sound like. One with two pronunciations is in two classes."""
    found: dict[str, list[str]] = {}
    for members in classes():
        for word in members:
            found[word] = sorted({*found.get(word, ()), *members} - {word})
    return found
