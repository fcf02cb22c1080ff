"""Words that sound alike cannot be told apart by saying them, so the speaker is offered their meanings."""

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.steps import Ask, Replace, Steps

from .names_and_words import other_words


def homophone(finding: Finding, bridge: Bridge) -> Steps:
    """The finding's first choice fits best, and its second is what was heard."""
    likeliest, heard = finding.choices[:2]
    if finding.cause == "repair":
        yield Replace(finding.span, likeliest.words or likeliest.gloss)
        return "repaired unasked"
    choice = (yield Ask("sense_list", finding.choices)).choice
    if not choice:  # with none of these meant, the word was probably misheard
        return (yield from other_words(finding, bridge))
    if choice == heard:
        return "confirmed"
    yield Replace(finding.span, choice.words or choice.gloss)
    return "chosen"
