"""Word senses. Where the translator agrees with another source there is no finding, which leaves three cases."""

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Choice, Finding
from s2s.dialogue.steps import Answer, Ask, KeepSense, Steps

from .names_and_words import other_words

_MOST_OPTIONS = 3  # more cannot be kept in mind when they are only heard


def sense(finding: Finding, bridge: Bridge) -> Steps:
    word, choices = str(finding.evidence.get("word", bridge.text_of(finding.span).lower())), finding.choices
    if finding.cause == "agreed":
        yield KeepSense(word, choices[0], confirmed=False)
        return "clear from its context"
    offered = choices[: 1 if finding.cause == "likely" else _MOST_OPTIONS]
    answer = yield Ask("sense_confirm" if len(offered) == 1 else "sense_list", offered)
    if answer.kind == "no" and (offered := choices[len(offered) :][:_MOST_OPTIONS]):
        answer = yield Ask("sense_list" if finding.cause == "likely" and len(offered) > 1 else "sense_others", offered)
    if choice := _chosen(answer, offered):
        yield KeepSense(word, choice, confirmed=True)
        return "chosen"
    # With none of its meanings meant, the word was probably misheard.
    return (yield from other_words(finding, bridge))


def _chosen(answer: Answer, offered: tuple[Choice, ...]) -> Choice | None:
    return offered[0] if answer.kind == "yes" and len(offered) == 1 else answer.choice
