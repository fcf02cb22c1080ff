"""A number, negation or side that may be misheard, or that the translation would not keep."""

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.steps import Ask, Steps

from .names_and_words import replacement, word


def meaning(finding: Finding, bridge: Bridge) -> Steps:
    if finding.cause == "misheard":
        return (yield from word(finding, bridge))
    # A yes cannot mend the translation. Only other words, or "go ahead", get past it.
    answer = yield Ask("meaning", takes_words=True)
    if answer.kind == "words":
        yield replacement(finding.span, answer.text, bridge)
    else:
        yield Ask("say_again")
    # Unresolved either way, so that the same fault in the new words still holds the turn back.
    return None
