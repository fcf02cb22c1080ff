"""Each answer of a reviewer is taught and stored at once, and can be taken back, also in a later sitting."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from s2s.errors import S2SError
from s2s.learning.lessons import Batch, Lesson, Lessons
from s2s.learning.teaching import teach
from s2s.records.store import Records
from s2s.records.turn import Review, Turn


class Journal:
    """Of one kind of review, `transcript` or `translation`, of these turns."""

    def __init__(self, records: Records, kind: str, turns: Sequence[Turn]) -> None:
        self._records, self._kind, self._turns = records, kind, {turn.id for turn in turns}
        self.taught: list[Batch] = []
        """In this sitting, and not taken back."""

    def add(self, turn: Turn, review: Review, lessons: Sequence[Lesson], state: Any = None) -> Turn:
        """The turn with this review. After a kill between the two stores, the question is asked again."""
        batch = teach(lessons, f"review of conversation {turn.conversation}") if lessons else None
        try:
            self._records.add_step(turn, self._kind, review, batch.id if batch else None, state)
        except S2SError:
            _unlearn(batch.id if batch else None)
            raise
        self.taught += [batch] if batch else []
        return self._records.turn(turn.id)

    def undo(self) -> Turn | None:
        """Take back the last answer and its lessons. The turn as it was before, if there was an answer."""
        step = next((each for each in self._records.steps(self._kind) if each.turn in self._turns), None)
        if not step:
            return None
        _unlearn(step.batch)
        self._records.remove_step(step)
        self.taught = [batch for batch in self.taught if batch.id != step.batch]
        return self._records.turn(step.turn)


def _unlearn(batch: int | None) -> None:
    if batch is not None:
        with closing(Lessons()) as lessons:
            lessons.undo_batch(batch)
