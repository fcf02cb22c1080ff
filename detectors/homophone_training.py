"""Inducing the classes of homophones from a pronouncing dictionary, and fitting the model that picks among them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from s2s.text.vocabulary import Vocabulary
from s2s.translation.tables import load_tables

from .homophone import classes_path, features, fits_of, glosses, rivals, slots
from .logistic_training import Example, fitted, store
from .sentences import documents
from .sounds import Sound, pronunciations

Slot = tuple[list[str], int, str]
"""The words of a text, the place of a homophone among them, and its spelling."""
_MOST_SLOTS = 6  # of one word, so that a word is not doubted merely for being rare
_PRIOR = 0.1  # that a homophone is written wrong


def train(data: Path) -> None:
    store_classes()
    by_word = defaultdict(list)
    for slot in slots_in(data, "dev"):
        by_word[slot[2]].append(slot)
    examples = [example for found in by_word.values() for slot in found[:_MOST_SLOTS] for example in _examples(*slot)]
    store("homophone", "en", {"rival": fitted(examples, prior=_PRIOR)})


def slots_in(data: Path, part: str) -> list[Slot]:
    """In a random order."""
    texts = (line.split() for lines in documents(data, part).values() for line in lines)
    found = [(words, at, word) for words in texts for at, word in slots(words).items()]
    Random(0).shuffle(found)
    return found


def _examples(words: list[str], at: int, written: str) -> Iterator[Example]:
    fits = fits_of(words, at, [written, *rivals()[written]])
    for rival in rivals()[written]:
        yield features(written, rival, fits), False
        yield features(rival, written, fits), True


def store_classes() -> None:
    lines = [" ".join(members) for members in _induced_classes(load_tables().vocabulary)]
    classes_path().write_text(json.dumps(lines, indent=0) + "\n", encoding="utf-8")
    rivals.cache_clear()


def _induced_classes(vocabulary: Vocabulary) -> list[list[str]]:
    """Words with a gloss that sound alike. The translator knows one at least, and not all by one translation."""
    by_sound: dict[Sound, set[str]] = defaultdict(set)
    for word in glosses():
        for sound in pronunciations().get(word, ()):
            by_sound[sound].add(word)

    def translations(word: str) -> frozenset[str]:
        return frozenset([reading.entry.lemmas["ar"].text for reading in vocabulary.readings(word, "en")] or [word])

    groups = [
        words
        for words in by_sound.values()
        if len(set(map(translations, words))) > 1 and any(vocabulary.knows(word, "en") for word in words)
    ]
    return sorted(map(list, {tuple(sorted(words)) for words in groups if not any(words < other for other in groups)}))
