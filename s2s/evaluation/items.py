"""One row of a scenario table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

ERRORS = ("name", "word", "sense", "homophone", "mispronunciation", "idiom", "fragment")


@dataclass(frozen=True)
class Concept:
    """Something that must arrive."""

    error: str
    """One of ERRORS, or `none`."""
    words: str
    means: str
    accepted: str
    forbidden: str


@dataclass(frozen=True)
class Item:
    scenario: str
    number: int
    """Its place in the scenario, from 1."""
    language: str
    utterance: str
    spoken: str
    """What is said instead, if that differs."""
    concepts: tuple[Concept, ...]
    rephrasing: str
    place: str
    """File and row."""

    @property
    def key(self) -> str:
        """It can be part of a file name."""
        return re.sub(r"[^\w-]+", "_", self.scenario.lower())[:60] + f"-{self.number}"

    @property
    def errors(self) -> tuple[str, ...]:
        return tuple(concept.error for concept in self.concepts if concept.error != "none")

    @property
    def group(self) -> str:
        """Its one error, `several` or `ordinary`."""
        return "several" if len(self.errors) > 1 else (*self.errors, "ordinary")[0]

    def opening(self, *, aloud: bool) -> str:
        """What the speaker starts with. A homophone's wrong spelling is only for typing."""
        only_spelling = set(self.errors) & {"homophone", "mispronunciation", "fragment"} == {"homophone"}
        return self.utterance if aloud and only_spelling else self.spoken or self.utterance


def scenarios_of(items: Iterable[Item]) -> list[list[Item]]:
    scenarios: dict[str, list[Item]] = {}
    for item in items:
        scenarios.setdefault(item.scenario, []).append(item)
    return list(scenarios.values())
