"""What the recognizer learns from a checked word."""

from collections.abc import Iterator, Sequence

from s2s.languages import side_of
from s2s.learning.lessons import KnownWord, Lesson, Outcome
from s2s.recognition.confusion import bare, unpunctuated
from s2s.recognition.constraints import Exactly, Placed
from s2s.recognition.edits import timed, within
from s2s.records.turn import Turn
from s2s.review.passage import Passage
from s2s.review.rare import is_rare

_SURE = 0.9  # the confidence from which an unchecked word is taken to be right


def word_lessons(turn: Turn, after: Passage, answer: Placed) -> list[Lesson]:
    return [*_outcomes(turn, answer), *_known_words(after, answer)]


def _outcomes(turn: Turn, answer: Placed) -> Iterator[Outcome]:
    """Of the words as they were first recognized, which is what the recognizer's confidence spoke of."""
    words, said = timed(turn.words), {bare(text) for text in answer.text.split()}
    for at in within(words, answer.time):
        is_named = bare(words[at].text) in said
        if isinstance(answer, Exactly) or is_named:
            key = f"{turn.started.isoformat()} {turn.id} {at}"
            yield Outcome(turn.engine, words[at].confidence, is_named and isinstance(answer, Exactly), key)


def _known_words(passage: Passage, answer: Placed) -> Iterator[KnownWord]:
    """Only rare ones, since the recognizer has room for few. The newest count most, so the reviewer's come last."""
    confirmed = passage.confirmed
    sure = [word.text for at, word in enumerate(passage.words) if word.confidence >= _SURE and at not in confirmed]
    given: Sequence[str] = answer.text.split() if isinstance(answer, Exactly) else ()
    for text in map(unpunctuated, (*sure, *given)):
        if is_rare(text, passage.language):
            yield KnownWord(text, side_of(passage.language))
