"""Taking a turn as the answer to an open question."""

from dataclasses import replace

from s2s.dialogue.answers import is_mumbled, readings, understood
from s2s.dialogue.clarification import Clarification
from s2s.dialogue.emergency import is_emergency
from s2s.dialogue.steps import Answer
from s2s.recognition.hypothesis import Hypothesis

# What an unclear answer may be taken for. It is never guessed to be "yes", "go ahead" or "cancel".
_SAFE_GUESSES = ("no", "repeat", "name", "choice")


def answer_in(hypothesis: Hypothesis, clarification: Clarification) -> Answer:
    assert clarification.pending
    (finding, ask), bridge = clarification.pending, clarification.bridge
    vocabulary = bridge.translator.tables.vocabulary
    about = bridge.text_of(finding.span), bridge.hypothesis.text
    answer, *others = (understood(text, ask, *about, bridge.language, vocabulary) for text in readings(hypothesis))
    if answer.kind in ("sentence", "words"):
        return next((other for other in others if other.kind in _SAFE_GUESSES), answer)
    return answer


def act_on(answer: Answer, hypothesis: Hypothesis, clarification: Clarification) -> None:
    assert clarification.pending
    ask = clarification.pending[1]
    if is_emergency(hypothesis, clarification.bridge.language):
        clarification.rephrase(hypothesis)
    elif answer.kind == "sentence" and is_mumbled(hypothesis) and clarification.mumbled_at != ask:
        # Taken as a rephrasing, a misheard "yes" would replace the whole utterance. Ask once more.
        clarification.mumbled_at = ask
    elif answer.kind == "sentence":
        clarification.rephrase(replace(hypothesis, words=hypothesis.words[-len(answer.text.split()) :]))
    elif answer.kind != "repeat":
        clarification.advance(answer)
