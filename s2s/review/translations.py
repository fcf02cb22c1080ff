"""Translation review: which sentence to check next, and what an answer teaches. It has no screen."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from s2s.errors import InputError
from s2s.languages import LANGUAGES, side_of
from s2s.learning.lessons import Correction, Mark
from s2s.learning.selection import doubt, most_infrequent
from s2s.learning.teaching import improve
from s2s.notices import printable
from s2s.recognition.confusion import bare, unpunctuated
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.store import Records
from s2s.records.turn import Turn
from s2s.review.journal import Journal
from s2s.terminal.direction import is_arabic
from s2s.text.scanning import ARABIC_LETTER
from s2s.translation.constraints import MustContain
from s2s.translation.loading import load_translator
from s2s.translation.result import TargetWord, Translation

KIND = "translation"
MOST_WORDS = 8
_SOFT = ("?", "؟")
_FINDING = 3.0  # wrong words that a finding which was left open counts as


class Sentence(NamedTuple):
    """A translation to be checked."""

    turn: Turn
    text: str
    is_reworked: bool = False
    """Whether it was made from the reviewer's words."""


class TranslationReview:
    """Marked turns come first, and those that were skipped last. Every answer is stored before the call returns.

    `order` is `doubt` or `novelty`. With `afresh`, each sentence is translated with all that has been learned by then;
    without, a turn is shown as it was given, unless its transcript has been corrected since.
    """

    def __init__(self, records: Records, turns: Sequence[Turn], order: str = "doubt", *, afresh: bool = False) -> None:
        self._journal, self._afresh = Journal(records, KIND, turns), afresh
        seen = {_content(turn) for turn in turns if turn.review.translation_checked}
        waiting = []
        for turn in (turn for turn in turns if turn.reply.kind == "translation" and bare(turn.source)):
            if not turn.review.translation_checked and (turn.review.marked or _content(turn) not in seen):
                seen.add(_content(turn))
                waiting.append(turn)
        ranked = _novel_first(waiting) if order == "novelty" else sorted(waiting, key=_doubt, reverse=True)
        stepped = {step.turn for step in records.steps(KIND)}
        self._queue = deque(sorted(ranked, key=lambda turn: (turn.id in stepped, not turn.review.marked)))

    def __len__(self) -> int:
        """How many are left."""
        return len(self._queue)

    def next(self) -> Sentence | None:
        if not self._queue:
            return None
        turn = self._queue[0]
        return Sentence(turn, _translated(turn).text if self._afresh or _is_stale(turn) else turn.text)

    def with_words(self, sentence: Sentence, words: str, *, in_order: bool = False) -> Sentence:
        """Translated again, with these words. One that ends in a question mark may be left out. Nothing is stored."""
        given = [word for word in _in_language(words, sentence.turn.to).split() if bare(word)]
        if len(given) > MOST_WORDS:
            raise InputError(f"Give at most {MOST_WORDS} words, or else edit the sentence.")
        wanted = [MustContain(unpunctuated(word), in_order, soft=word.endswith(_SOFT)) for word in given]
        return Sentence(sentence.turn, _translated(sentence.turn, wanted).text, is_reworked=True)

    def post_edit(self, sentence: Sentence, text: str) -> None:
        edited = _in_language(text, sentence.turn.to)
        self.approve(sentence if edited == sentence.text else Sentence(sentence.turn, edited, is_reworked=True))

    def approve(self, sentence: Sentence) -> None:
        turn, text, pair = sentence.turn, sentence.text, _pair(sentence)
        translation = None if text == turn.reply.text else text
        review = replace(turn.review, marked=False, translation=translation, translation_checked=True)
        self._journal.add(turn, review, [Correction(**pair) if sentence.is_reworked else Mark(**pair, good=True)])
        self._queue.remove(turn)

    def reject(self, sentence: Sentence) -> None:
        """It is wrong, and nothing better is given, so the turn is left marked."""
        review = replace(sentence.turn.review, marked=True, translation_checked=True)
        self._journal.add(sentence.turn, review, [Mark(**_pair(sentence), good=False)])
        self._queue.remove(sentence.turn)

    def skip(self, sentence: Sentence) -> None:
        """Until the end of the next sitting."""
        self._journal.add(sentence.turn, sentence.turn.review, ())
        self._queue.remove(sentence.turn)

    def undo(self) -> bool:
        """Whether there was an answer to take back. Its sentence comes next."""
        if turn := self._journal.undo():
            self._queue = deque([turn, *(other for other in self._queue if other.id != turn.id)])
        return turn is not None

    def finish(self) -> None:
        """Tune the translator on the corrections, if there are now enough."""
        if self._journal.taught:
            improve(self._journal.taught[-1])


def is_foreign(text: str, language: str) -> bool:
    """Whether it is in the other side's script. Arabic may well hold names and units in Latin letters."""
    if side_of(language) == "en":
        return is_arabic(text)
    return any(map(str.isalpha, text)) and not ARABIC_LETTER.search(text)


def _translated(turn: Turn, wanted: Sequence[MustContain] = ()) -> Translation:
    return load_translator().translate(Hypothesis.typed(turn.source, turn.language), turn.to, wanted, turn.listener)


def _is_stale(turn: Turn) -> bool:
    return not turn.text or (turn.review.transcript is not None and not turn.is_answer)


def _content(turn: Turn) -> tuple[str, ...]:
    """The same translation of the same sentence is asked about once."""
    return turn.source, turn.reply.text, turn.to, turn.listener


def _doubt(turn: Turn) -> float:
    if _is_stale(turn):
        return doubt(_translated(turn))
    given = Translation(turn.to, tuple(TargetWord(text, None, confidence) for text, confidence in turn.confidences))
    return doubt(given) + _FINDING * sum(found.score for found in turn.reply.findings if not found.resolved)


def _novel_first(turns: Sequence[Turn]) -> list[Turn]:
    """Each direction is ranked alone, and they take turns."""
    ranked = []
    for to in dict.fromkeys(turn.to for turn in turns):
        own = [turn for turn in turns if turn.to == to]
        sources = [Hypothesis.typed(turn.source, turn.language) for turn in own]
        places = most_infrequent(sources, to, load_translator().tables)
        ranked += [(rank / len(own), own[at]) for rank, at in enumerate(places)]
    return [turn for _, turn in sorted(ranked, key=lambda each: each[0])]


def _pair(sentence: Sentence) -> dict[str, Any]:
    turn = sentence.turn
    if turn.to == "en":
        return {"en": sentence.text, "arabic": turn.source, "variety": turn.language, "side": "ar"}
    return {"en": turn.source, "arabic": sentence.text, "variety": turn.to, "side": "en", "listener": turn.listener}


def _in_language(text: str, to: str) -> str:
    """On one line. A slip of the keyboard layout must not become a lesson."""
    text = " ".join(printable(text).split())
    if is_foreign(text, to) or not bare(text):
        raise InputError(f"Type it in {LANGUAGES[to]}.")
    return text
