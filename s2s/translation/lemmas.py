"""Which lemmas translate which: the lexicon's entries, and pairs of roots that the corpus aligns."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from s2s.languages import side_of
from s2s.text.lexicon import Lemma
from s2s.text.vocabulary import Reading
from s2s.translation.tables import Tables

_FLOOR = 0.03  # the least chance of a translation that the lexicon gives
_LEARNED_CHANCE = 0.08  # the least chance of one that only the corpus gives
HELD_CHANCE = 0.3  # of the first rendering of a sense that the translation is held to
_KEPT = 3


class Pairing(NamedTuple):
    english: str
    lemma: Lemma
    forward: float
    backward: float

    @property
    def chances(self) -> tuple[float, float]:
        return self.forward, self.backward


@lru_cache(maxsize=1500)
def pairings(tables: Tables, to: str, listed: tuple[tuple[str, Lemma], ...]) -> list[Pairing]:
    """The likeliest translations of one source lemma. `listed` is what the lexicon pairs it with, usual sense first."""
    vocabulary, table = tables.vocabulary, tables.directions[to].words
    english, lemma = listed[0]
    found: dict[tuple[str, str], Pairing] = {}
    for rank, (word, other) in enumerate(listed):
        parts = word.split(), _stems(other, tables)
        left, right = (
            np.array([tables.root_number(part, language) for part in side])
            for side, language in zip(parts, ("en", "ar"), strict=True)
        )
        sources, targets = (right, left) if to == "en" else (left, right)
        forward, backward = table.between(sources[:, None], targets[None, :])
        chances = max(float(forward.max(0).mean()), _FLOOR / (rank + 1)), max(float(backward.max(1).mean()), _FLOOR)
        found.setdefault((word, " ".join(other.words)), Pairing(word, other, *chances))

    alone = len(lemma.words) == 1 if to == "en" else " " not in english
    root = tables.root_number(lemma.citation, "ar") if to == "en" else tables.root_number(english, "en")
    # One word of a listed phrase is aligned too, but "doctor" is not a stethoscope ("doctor's earpiece").
    phrases = [known.english.split() if to == "en" else _stems(known.lemma, tables) for known in found.values()]
    pieces = {tables.root_number(word, side_of(to)) for phrase in phrases if len(phrase) > 1 for word in phrase}
    for number, chance, reverse, _ in table.translations(root)[:_KEPT] if alone else ():
        for reading in vocabulary.readings(tables.words[number], "en" if to == "en" else "ar"):
            if (
                chance > _LEARNED_CHANCE
                and number not in pieces
                and _is_cited(reading, tables.words[number], lemma.part_of_speech, to)
            ):
                pair = (reading.entry.english, lemma) if to == "en" else (english, reading.lemma)
                if not any(
                    known.lemma.citation == pair[1].citation and known.english == pair[0] for known in found.values()
                ):
                    found[pair[0], " ".join(pair[1].words)] = Pairing(*pair, chance, reverse)
    return sorted(found.values(), key=lambda pairing: -pairing.forward)[:_KEPT]


def _stems(lemma: Lemma, tables: Tables) -> list[str]:
    return [lemma.citation, *(tables.vocabulary.arabic_word(word)[-1] for word in lemma.words[1:])]


def _is_cited(reading: Reading, root: str, part_of_speech: str, to: str) -> bool:
    if reading.entry.part_of_speech != part_of_speech:
        return False
    if to == "en":
        return reading.entry.english == root
    return reading.variety == to and reading.lemma.citation == root and len(reading.lemma.words) == 1
