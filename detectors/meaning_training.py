"""Trains the part of meaning.py that finds a misheard number, unit, negation or side."""

from collections.abc import Iterator
from pathlib import Path

from s2s.dialogue.bridge import Bridge

from .labels import misheard
from .logistic_training import Example, fitted_by_engine, store
from .meaning import differ, doubts
from .recordings import Take, recordings
from .sentences import VARIETIES


def train(data: Path) -> None:
    """Misheard facts are few, so both languages learn from all of them. Train it after the word detector."""
    trained = fitted_by_engine([(take, words) for take, words in recordings(data) if take.is_whole], _examples)
    for language in VARIETIES:
        store("meaning", language, trained)


def _examples(take: Take, bridge: Bridge) -> Iterator[Example]:
    wrong = misheard(take.said, bridge) if has_misheard_fact(take, bridge) else set()
    return ((doubt.features, doubt.at in wrong) for doubt in doubts(bridge))


def has_misheard_fact(take: Take, bridge: Bridge) -> bool:
    return differ(take.said.text.split(), bridge.hypothesis.text.split(), bridge)
