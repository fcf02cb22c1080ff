"""Uses of ambiguous words whose sense is known: the inventory's own, and corpus rows whose translations show it."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from s2s.dialogue.bridge import Bridge, Memory
from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.corpus import Row
from s2s.translation.loading import built_in_translator

from .sense_inventory import Sense, Use, inventory, matching, rendered, token_texts, uses

FOLDS = 5  # as many as a sense has examples
CALIBRATING = 4  # the fold whose labels the encoder never sees


class Labelled(NamedTuple):
    use: Use
    bridge: Bridge
    senses: tuple[Sense, ...]
    """The right one, or all that a neutral sentence allows."""
    fold: int


def typed(text: str, language: str, to: str | None = None) -> Bridge:
    to = to or ("ar" if language == "en" else "en")
    return Bridge(Hypothesis.typed(text, language), to, "man", built_in_translator(), Memory())


def use_of(sense: Sense, bridge: Bridge) -> Use | None:
    """None where the word's form leaves it only this sense."""
    return next((use for use in uses(bridge) if sense in use.senses), None)


def _labelled(texts: Sequence[str], senses: tuple[Sense, ...]) -> Iterator[Labelled]:
    for number, text in enumerate(texts):
        if use := use_of(senses[0], bridge := typed(text, senses[0].language)):
            yield Labelled(use, bridge, senses, number % FOLDS)


def example_uses(language: str) -> Iterator[Labelled]:
    for senses in inventory(language).values():
        yield from (each for sense in senses for each in _labelled(sense.examples, (sense,)))


def key_phrase_uses(language: str) -> Iterator[Labelled]:
    for senses in inventory(language).values():
        yield from (each for sense in senses for each in _labelled(sense.key_phrases, (sense,)))


def neutral_uses(language: str) -> Iterator[Labelled]:
    for word, senses in inventory(language).items():
        nouns = tuple(sense for sense in senses if "noun" in sense.parts_of_speech)
        if len(nouns) > 1 and nouns[0].harm > 1:
            yield from _labelled([frame.format(word) for frame in matching(language)["neutral"]], nouns)


def corpus_uses(rows: Sequence[Row], language: str) -> Iterator[Labelled]:
    """Every use whose translation has the renderings of exactly one sense."""
    sources, targets = (("en",), ("ar", "acm")) if language == "en" else (("ar", "acm"), ("en",))
    for row in rows:
        for text in dict.fromkeys(row.text[source] for source in sources):
            found = uses(bridge := typed(text, language))
            for use in found:
                shown = {sense for to in targets for sense in _shown(use, row, to)}
                if len(shown) == 1 and sum(other.word == use.word for other in found) == 1:
                    yield Labelled(use, bridge, tuple(shown), zlib.crc32(row.text["en"].encode()) % FOLDS)


def _shown(use: Use, row: Row, to: str) -> set[Sense]:
    vocabulary, side = built_in_translator().tables.vocabulary, side_of(to)
    renderings = {sense: {*sense.renderings[to], *sense.renderings[side]} for sense in use.senses}
    return {sense for sense, _ in rendered(renderings, token_texts(row.text[to], side, vocabulary), side, vocabulary)}
