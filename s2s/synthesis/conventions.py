"""How a language is read aloud, from its `speech.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from s2s.folders import data_path
from s2s.languages import side_of
from s2s.synthesis.number_words import NumberWords


@dataclass(frozen=True)
class Conventions:
    rewrites: Sequence[tuple[str, str]] = ()
    """Regular expressions and what replaces them, in order."""
    numbers: NumberWords | None = None
    """None where the voices read digits well themselves."""
    vowelled: bool = False
    """Whether the script leaves out vowels that a voice needs."""
    vowelled_words: Sequence[str] = ()
    """Words that automatic vowelling gets wrong, as they should be."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """For each letter that automatic vowelling does not know, the one to show it."""
    respellings: Mapping[str, str] = field(default_factory=dict)
    """For each letter that eSpeak NG, and so Piper, skips, the nearest that they say."""


@cache
def conventions(language: str) -> Conventions:
    table = tomllib.loads(data_path(side_of(language), "speech.toml").read_text(encoding="utf-8"))
    numbers = table.pop("numbers", None)
    return Conventions(**table, numbers=NumberWords(**numbers) if numbers else None)
