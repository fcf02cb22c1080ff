"""Fully spelled words to phonemes, by the rules in a language's `phonemes.toml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from s2s.text.knowledge import knowledge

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
    espeak: Mapping[str, str]
    """The phonemes that eSpeak NG has other names for."""

    @classmethod
    def of(cls, language: str) -> "Pronouncer":
        return cls(**knowledge(language, "phonemes"))

    def phrases(self, clause: str) -> Iterator[tuple[list[list[Phoneme]], str]]:
        """Each run of words that has no pause in it, and the mark that ends it."""
        for phrase, ending in re.findall(r"([^,;:.!?،؛؟]+)(.?)", clause):
            yield _linked([sounds for word in re.split(r"[\s/-]+", phrase) if (sounds := self.phonemes(word))]), ending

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


def stressed(word: Sequence[Phoneme]) -> int:
    """The place of the vowel of the last heavy syllable, or else of the third from the end."""
    vowels = [place for place, phoneme in enumerate(word) if phoneme.vowel]
    for place, following in reversed(list(zip(vowels, [*vowels[1:], len(word)], strict=False))[-2:]):
        length = sum(1 + phoneme.long for phoneme in word[place:following])
        if length > 2:
            return place
    return vowels[-3:][0] if vowels else -1


def _linked(words: Sequence[list[Phoneme]]) -> list[list[Phoneme]]:
    """A word's opening vowel only carries it after a consonant. After a vowel, it is not said."""
    return [
        word[1:] if place and len(word) > 1 and word[0].vowel and words[place - 1][-1].vowel else word
        for place, word in enumerate(words)
    ]
