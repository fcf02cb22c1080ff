"""How a language is read aloud, from its `speech.toml`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from s2s.languages import side_of
from s2s.synthesis.marks import bare
from s2s.synthesis.number_words import NumberWords
from s2s.text.knowledge import knowledge


@dataclass(frozen=True)
class Conventions:
    rewrites: Sequence[tuple[str, str]] = ()
    """Regular expressions and what replaces them, in order."""
    units: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What each abbreviation stands for, after one and, if that differs, after more."""
    per: str = ""
    """A slash before a unit."""
    numbers: NumberWords | None = None
    """None where the voices read digits well themselves."""
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The vowelled readings of words that the lexicon does not vowel. Empty for a script that writes its vowels."""
    persons: Mapping[str, str] = field(default_factory=dict)
    """The last vowel that tells who a word is about."""
    personal: Sequence[str] = ()
    """Listed words that take that vowel as a verb does."""
    addressing: Sequence[str] = ()
    """Words and pronouns that take the listener's."""
    endings: Mapping[str, str] = field(default_factory=dict)
    """Of each inflected form."""
    clitics: Mapping[str, str] = field(default_factory=dict)
    sun_letters: str = ""
    """Those that the article merges with."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """For each letter that automatic vowelling does not know, the one to show it."""
    respellings: Mapping[str, str] = field(default_factory=dict)
    """For each letter that Piper skips, the nearest that it says."""


@cache
def conventions(language: str) -> Conventions:
    """A variety's file holds only what differs from its language's."""
    table: dict[str, Any] = {}
    words: dict[str, list[str]] = {}
    for code in dict.fromkeys((side_of(language), language)):
        for key, value in knowledge(code, "speech").items():
            table[key] = table[key] | value if isinstance(table.get(key), dict) else value
        words |= _by_spelling(table.pop("words", "").split())
    numbers = table.pop("numbers", None)
    return Conventions(**table, words=words, numbers=NumberWords(**numbers) if numbers else None)


def _by_spelling(words: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word in words:
        found.setdefault(bare(word), []).append(word)
    return found
