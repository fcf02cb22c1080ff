"""A number, negation or side that the translation would not keep. Only other words, or "go ahead", get past it."""

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.steps import Ask, Steps

from .names_and_words import word


def meaning(finding: Finding, bridge: Bridge) -> Steps:
    if finding.cause == "misheard":
        return (yield from word(finding, bridge))
    yield Ask("meaning")
    yield Ask("say_again")
    return None
