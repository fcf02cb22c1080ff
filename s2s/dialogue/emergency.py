"""Calls for help and warnings, which are never held for a question."""

from s2s.dialogue.answers import phrases, plain_words
from s2s.recognition.hypothesis import Hypothesis

_CLEARLY = 0.5  # the least confidence of each word of an emergency phrase


def is_emergency(hypothesis: Hypothesis, language: str) -> bool:
    """Whether it holds a clearly heard call for help or warning."""
    # A word that was not clearly heard, and the edge of a clause, each leave a mark that no phrase can cross.
    said = (
        "| "
        + " ".join(
            (" ".join(plain_words(word.text)) if word.confidence >= _CLEARLY else "?")
            + " |" * (word.text[-1] in ".,!?،؟")
            for word in hypothesis.words
        )
        + " |"
    )
    in_passing = any(f" {' '.join(phrase)} " in said for phrase in phrases(language, "emergency"))
    return in_passing or any(
        f"| {' '.join(phrase)} |" in said and _is_shouted(hypothesis, phrase) for phrase in phrases(language, "alarms")
    )


def _is_shouted(hypothesis: Hypothesis, phrase: tuple[str, ...]) -> bool:
    """A lone "stop" in a long sentence is an alarm only with an exclamation mark."""
    return len(hypothesis.words) <= len(phrase) + 3 or "!" in hypothesis.text
