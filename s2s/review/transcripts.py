"""Transcript review: which word to check next, what an answer changes, and when to stop. It has no screen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from s2s.audio.clip import Clip, TimeSpan
from s2s.errors import InputError
from s2s.notices import printable
from s2s.recognition.confusion import bare
from s2s.recognition.constraints import Constraint, Exactly, MustNotOccur, Prefix, placed
from s2s.recognition.edits import span_of, timed, within
from s2s.recognition.engine import Reviser, load_recognizer
from s2s.recognition.hypothesis import Hypothesis, Word
from s2s.records.store import Records
from s2s.records.turn import Turn
from s2s.review.estimate import Tally, remaining_errors, tally
from s2s.review.journal import Journal
from s2s.review.passage import Check, Passage, word_errors
from s2s.review.risk import Ranking, errors_removed, expected_errors
from s2s.review.word_lessons import word_lessons

KIND = "transcript"
MARGIN = 0.5  # seconds played on either side of a word
LONGEST_ANSWER = 5000  # characters


class Doubt(NamedTuple):
    """A word to be checked."""

    turn: Turn
    passage: Passage
    at: int
    worth: float
    expected: Sequence[float]
    """The errors to be expected at each word of the passage."""

    @property
    def word(self) -> Word:
        return self.passage.words[self.at]

    @property
    def played(self) -> TimeSpan:
        time = span_of([self.word])
        return TimeSpan(max(0.0, time.start - MARGIN), time.end + MARGIN)


class _Standing(NamedTuple):
    passage: Passage
    tally: Tally
    worst: Doubt | None


class TranscriptReview:
    """`sound_of` gives a turn's audio. Every answer is stored before the call returns."""

    def __init__(
        self,
        records: Records,
        turns: Sequence[Turn],
        sound_of: Callable[[Turn], Clip | None],
        ranking: Ranking = errors_removed,
        reviser: Callable[[str], Reviser] = load_recognizer,
    ) -> None:
        self._records, self.sound_of, self._ranking, self._reviser = records, sound_of, ranking, reviser
        self._journal = Journal(records, KIND, turns)
        self._standings = {turn.id: self._standing(turn) for turn in turns}

    @property
    def passages(self) -> list[Passage]:
        return [each.passage for each in self._standings.values()]

    @property
    def remaining_error(self) -> float:
        """The estimated word error, in percent."""
        words = sum(len(passage.words) for passage in self.passages)
        total = sum((each.tally for each in self._standings.values()), tally((), ()))
        return 100 * remaining_errors(total) / max(words, 1)

    def next(self, tolerance: float = 0.0) -> Doubt | None:
        """The word most worth checking. None once the remaining error is under the tolerance, or all are done."""
        if self.remaining_error < tolerance:
            return None
        doubts = (each.worst for each in self._standings.values() if each.worst)
        return max(doubts, key=lambda doubt: doubt.worth, default=None)

    def confirm(self, doubt: Doubt) -> Passage:
        return self.correct(doubt, doubt.word.text)

    def correct(self, doubt: Doubt, text: str) -> Passage:
        """These words were said in its place; none, if nothing was."""
        return self._answer(doubt, Exactly(_typed(text), span_of([doubt.word])))

    def refuse(self, doubt: Doubt) -> Passage:
        """It is wrong, and the recognizer is to try again."""
        return self._answer(doubt, MustNotOccur(doubt.word.text, span_of([doubt.word])))

    def start_with(self, doubt: Doubt, text: str) -> Passage:
        """The passage starts with these words, which may be all of it."""
        if not bare(text):
            raise InputError("Type at least the first word.")
        return self._answer(doubt, Prefix(_typed(text)))

    def skip(self, doubt: Doubt) -> Passage:
        """It cannot be made out. It is not asked about again, and still counts as a likely error."""
        check = Check(span_of([doubt.word]), doubt.expected[doubt.at], None)
        after = replace(doubt.passage, checks=(*doubt.passage.checks, check))
        return self._settle(self._journal.add(doubt.turn, doubt.turn.review, (), after.as_json()))

    def undo(self) -> bool:
        """Whether there was an answer to take back."""
        if turn := self._journal.undo():
            self._settle(turn)
        return turn is not None

    def _answer(self, doubt: Doubt, constraint: Constraint) -> Passage:
        turn, before = doubt.turn, doubt.passage
        answer = placed(constraint, before.words)
        places = within(before.words, answer.time)
        # What the reviewer says now goes before what they said of these words earlier.
        earlier = [
            each
            for old in before.constraints
            for each in (_outside(old, answer.time, before.words) if isinstance(answer, Exactly) else [old])
        ]
        heard = Hypothesis(before.words, turn.language, self.sound_of(turn), turn.engine)
        words = self._reviser(turn.language).revise(heard, [*earlier, constraint]).words
        old = " ".join(before.words[at].text for at in places)
        errors = word_errors(old, answer.text) if isinstance(answer, Exactly) else 1
        check = Check(answer.time, sum(doubt.expected[at] for at in set(places) - before.confirmed), errors)
        after = Passage(words, turn.language, (*earlier, answer), (*before.checks, check))
        is_changed = after.text != " ".join(word.text for word in turn.words)
        review = replace(turn.review, transcript=after.text if is_changed else None, transcript_checked=True)
        if after.text != before.text:  # what was checked was the translation of other words
            review = replace(review, translation_checked=False)
        return self._settle(self._journal.add(turn, review, word_lessons(turn, after, answer), after.as_json()))

    def _settle(self, turn: Turn) -> Passage:
        self._standings[turn.id] = self._standing(turn)
        return self._standings[turn.id].passage

    def _standing(self, turn: Turn) -> _Standing:
        stored = self._records.state(turn, KIND, lambda state: Passage.from_json(state, turn.language))
        passage = stored or Passage(tuple(timed(turn.words)), turn.language)
        expected, unchecked = expected_errors(passage), set(range(len(passage.words))) - passage.confirmed
        worth = self._ranking(passage, expected)
        at = max(sorted(unchecked - passage.skipped), key=lambda at: worth[at], default=None)
        worst = None if at is None else Doubt(turn, passage, at, worth[at], expected)
        return _Standing(passage, tally(passage.checks, [expected[at] for at in unchecked]), worst)


def _outside(constraint: Exactly | MustNotOccur, time: TimeSpan, words: Sequence[Word]) -> list[Exactly | MustNotOccur]:
    """The constraint, or if it reaches into this span, its words that lie outside."""
    if not constraint.time.overlap(time):
        return [constraint]
    own = within(words, constraint.time) if isinstance(constraint, Exactly) else ()
    return [Exactly(words[at].text, span_of([words[at]])) for at in own if at not in within(words, time)]


def _typed(text: str) -> str:
    if len(text) > LONGEST_ANSWER:
        raise InputError(f"An answer may have at most {LONGEST_ANSWER:,} characters.")
    return " ".join(word for word in printable(text).split() if bare(word))
