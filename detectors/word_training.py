"""Trains word.py: which words are misheard, which fix is right, and which dropped words are really lost."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from s2s.dialogue.bridge import Bridge
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import table_rows, word_set
from s2s.translation.corpus import held_out_rows

from .close_words import candidates
from .clues import clues, comparable
from .labels import misheard
from .logistic import TYPED, calibrated
from .logistic_training import Example, bridge_for, fitted, fitted_by_engine, store
from .recordings import Take, recordings
from .sentences import VARIETIES, field_sentences, is_held_out, public_sentences
from .word import dropped_features, misheard_features

_TRANSLATES = 0.1  # the lexical weight from which a word of the reference stands for a source word
_REALLY_LOST = 0.35  # the share of dropped words that the reference has a word for, roughly
_SEARCHED = 0.25  # the doubt from which a word's fixes are learned from


def train(data: Path) -> None:
    for language in VARIETIES:
        heard = [(take, words) for take, words in recordings(data) if take.language == language and take.is_whole]
        dropped = fitted(list(_dropped_examples(data, language)), strength=0.3, prior=_REALLY_LOST)
        store("word", language, {"dropped": dropped, **fitted_by_engine(heard, _misheard_examples)})
        typed = fitted(list(_typed_fix_examples(data, language)))
        store("fix", language, {TYPED: typed, **fitted_by_engine(heard, _fix_examples)})


def _misheard_examples(take: Take, bridge: Bridge) -> Iterator[Example]:
    wrong = misheard(take.said, bridge)
    return ((features, at in wrong) for at, features in enumerate(misheard_features(bridge)))


def _fix_examples(take: Take, bridge: Bridge) -> Iterator[Example]:
    model = calibrated("word", bridge)
    for at, features in enumerate(misheard_features(bridge)):
        if (doubt := model.probability(features)) >= _SEARCHED or not bridge.once(clues)[at].is_known:
            yield from (
                (each, is_right_fix(take.said.text, bridge, at, text)) for text, each in candidates(bridge, at, doubt)
            )


def is_right_fix(said: str, bridge: Bridge, at: int, text: str) -> bool:
    """Whether it was said, in place of a word that was not."""
    meant, fix, heard = (
        " " + " ".join(token.text for token in comparable(words.split(), bridge)) + " "
        for words in (said, text, bridge.words[at].text)
    )
    return fix in meant and heard not in meant


def _typed_fix_examples(data: Path, language: str) -> Iterator[Example]:
    """Slips of one key, beside rare words that are spelt right and have no fix."""
    random = Random(0)
    lines = [(text, _mistyped(text, random)) for text in field_sentences(language, False)]
    lines += [(text, text) for text in random.sample(public_sentences(data, language, False), 1500)]
    for said, typed in lines:
        bridge = bridge_for(Hypothesis.typed(typed, language))
        for at in (at for at, clue in enumerate(bridge.once(clues)) if not clue.is_known):
            yield from ((each, is_right_fix(said, bridge, at, text)) for text, each in candidates(bridge, at, 0.0))


def _mistyped(text: str, random: Random) -> str:
    letters = [at for at in range(1, len(text) - 1) if text[at - 1 : at + 2].isalpha()]
    at = random.choice(letters or [0])
    other = text[random.choice(letters or [0])]
    slips = (text[at + 1], text[at + 1] + text[at], other + text[at + 1], text[at] + other + text[at + 1])
    return text[:at] + random.choice(slips) + text[at + 2 :]


def _dropped_examples(data: Path, language: str) -> Iterator[Example]:
    other = "ar" if language == "en" else "en"
    rows = [row.text for row in held_out_rows("field-dev") if not is_held_out(row.text["en"])]
    pairs = [(row[variety], row[other]) for row in rows for variety in VARIETIES[language]]
    random = Random(0)
    public = random.sample(list(table_rows(data / "parallel" / "tatoeba-train.tsv")), 3500)
    for source, reference in (*pairs, *((row[language], row[other]) for row in public)):
        bridge = bridge_for(Hypothesis.typed(source, language))
        for span in bridge.translation.dropped:
            yield dropped_features(bridge, span.start), _is_in_reference(bridge, span.start, reference)
        # Real losses are too few to learn from, so any word that the reference translates stands in for one.
        at = random.randrange(len(bridge.words))
        if random.random() < 0.1 and not bridge.once(clues)[at].is_function and _is_in_reference(bridge, at, reference):
            yield dropped_features(bridge, at), True


def _is_in_reference(bridge: Bridge, at: int, reference: str) -> bool:
    """Whether the reference has a word for it."""
    tables, stem = bridge.translator.tables, max(bridge.once(clues)[at].tokens, key=len, default="")
    tokens = {token.text for token in tables.vocabulary.tokens(reference.split(), bridge.to)}
    roots = [tables.root_number(text, bridge.to) for text in tokens - word_set(bridge.to, "function_words")]
    source = np.array([[tables.root_number(stem, bridge.language)]])
    weights = tables.directions[bridge.to].words.between(source, np.array(roots, np.int32))
    return bool(np.maximum(*weights).max(initial=0) >= _TRANSLATES)
