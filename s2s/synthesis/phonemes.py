"""Fully spelled words to phonemes, by the rules in a language's `phonemes.toml`."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from s2s.folders import data_path

LONG = ":"


@dataclass(frozen=True)
class Phoneme:
    symbol: str
    vowel: bool
    long: bool = False
    """A long vowel or a doubled consonant."""


@dataclass(frozen=True)
class Pronouncer:
    spelling: Sequence[tuple[str, str]]
    """Regular expressions, and what replaces them, that make a word's letters match its sounds."""
    sounds: Mapping[str, str]
    """The phonemes of each letter."""
    vowels: Sequence[str]
    emphatic: Sequence[str]
    """Consonants that darken the next vowel."""

    @classmethod
    def of(cls, language: str) -> "Pronouncer":
        return cls(**tomllib.loads(data_path(language, "phonemes.toml").read_text(encoding="utf-8")))

    def phonemes(self, word: str) -> list[Phoneme]:
        word = word.lower()
        for pattern, replacement in self.spelling:
            word = re.sub(pattern, replacement, word)
        phonemes: list[Phoneme] = []
        for sound in " ".join(self.sounds.get(letter, "") for letter in word).split():
            symbol = sound.removesuffix(LONG)
            if phonemes and symbol in ("", phonemes[-1].symbol):
                phonemes[-1] = replace(phonemes[-1], long=True)
            elif symbol:
                vowel = symbol in self.vowels
                dark = vowel and bool(phonemes) and phonemes[-1].symbol in self.emphatic
                phonemes.append(Phoneme(f"{symbol}." if dark else symbol, vowel, sound.endswith(LONG)))
        return phonemes
