"""A recording or a file of sentences, kept as a conversation so that its review can be resumed, exported and erased.

It is known again by its content. Each turn is stored as soon as it is made, and a recording's sound is not copied.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from rich.progress import track
from rich.text import Text

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.files import is_audio_file
from s2s.dialogue.conversation import LONGEST_TEXT
from s2s.dialogue.reply import Reply
from s2s.errors import InputError
from s2s.languages import LANGUAGES, side_of
from s2s.learning.hints import learned_hints
from s2s.notices import console, notice, printable
from s2s.recognition.edits import delayed
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.store import Records
from s2s.records.turn import Review, Turn
from s2s.review.sound import Sound
from s2s.review.translations import is_foreign
from s2s.text.files import decoded
from s2s.translation.loading import load_translator

MOST_SENTENCES = 20_000
LARGEST_TEXT = 20 * 2**20  # bytes

T = TypeVar("T")


@dataclass(frozen=True)
class File:
    path: Path
    language: str
    to: str
    listener: str
    records: Records

    @cached_property
    def is_recording(self) -> bool:
        return is_audio_file(self.path)

    def turns(self) -> list[Turn]:
        """Those that are not kept yet are recognized or translated now."""
        key = self._key()
        turns = []
        if known := self.records.conversation_with(key):
            notice(f"Going on with {self.path}, which is conversation {known}.")
            self.records.address(known, self.to, self.listener)
            turns = list(self.records.turns(known))
        else:
            notice(
                f"So that the review can be resumed, the words of {self.path} will be stored in {self.records.path}, "
                "even if keep is set to nothing."
            )
        for turn in (self._heard if self.is_recording else self._read)(turns[:]):
            turns.append(self.records.add(key, turn))
            if len(turns) == 1:
                number = turns[0].conversation
                notice(f"They are kept as conversation {number}. s2s erase {number} removes them.")
        if not turns:
            raise self._refusal("it holds no speech")
        return turns

    def sound_of(self, turn: Turn) -> Clip:
        return self._sound.cut(_time_of(turn))

    @cached_property
    def _sound(self) -> Sound:
        return Sound(self.path)

    def _key(self) -> str:
        """A transcript is the same whatever it is to be translated into."""
        if not self.is_recording:
            return hashlib.sha256(
                "\n".join([self.language, self.to, self.listener, *self._sentences]).encode()
            ).hexdigest()
        if not self._sound.passages:
            raise self._refusal("it holds no speech")
        with self.path.open("rb") as file:
            return f"{hashlib.file_digest(file, 'sha256').hexdigest()} {self.language}"

    def _heard(self, done: Sequence[Turn]) -> Iterator[Turn]:
        """The recording starts at midnight, so that the time of a turn is its place in the recording."""
        origin = done[0].started if done else _midnight(datetime.now().astimezone())
        reached = _time_of(done[-1]).end if done else 0.0
        recognizer, hints = load_recognizer(self.language), learned_hints(side_of(self.language))
        for span in _tracked([span for span in self._sound.passages if span.start > reached - 0.01], "Recognizing"):
            heard = recognizer.recognize(self._sound.cut(span), self.language, hints=hints)
            if heard.words:
                start = span.start if reached else 0.0  # subtitles are timed from the first turn
                words = tuple(delayed(word, span.start - start) for word in heard.words)
                heard, reached = replace(heard, words=words, audio=self._sound.cut(TimeSpan(start, span.end))), span.end
                yield heard_turn(heard, self.to, self.listener, origin + timedelta(seconds=start))

    def _read(self, done: Sequence[Turn]) -> Iterator[Turn]:
        for sentence in _tracked(self._sentences[len(done) :], "Translating"):
            typed = Hypothesis.typed(sentence, self.language)
            translation = load_translator().translate(typed, self.to, listener=self.listener)
            turn = heard_turn(typed, self.to, self.listener, datetime.now().astimezone())
            confidences = tuple((word.text, word.confidence) for word in translation.words)
            yield replace(turn, reply=replace(turn.reply, text=translation.text), confidences=confidences)

    @cached_property
    def _sentences(self) -> list[str]:
        with self.path.open("rb") as file:
            data = file.read(LARGEST_TEXT + 1)
        if len(data) > LARGEST_TEXT:
            raise self._refusal(f"it is larger than the limit of {LARGEST_TEXT >> 20} MiB")
        lines = [
            " ".join(printable(Text.from_ansi(line).plain).split())
            for line in decoded(data, self.language, str(self.path)).splitlines()
        ]
        if long := next((number for number, line in enumerate(lines, 1) if len(line) > LONGEST_TEXT), None):
            raise self._refusal(f"line {long} has more than {LONGEST_TEXT:,} characters")
        sentences = [line for line in lines if any(map(str.isalpha, line))]
        if not 0 < len(sentences) <= MOST_SENTENCES:
            raise self._refusal(f"it has {len(sentences):,} lines with words, and may have 1 to {MOST_SENTENCES:,}")
        if is_foreign(" ".join(sentences), self.language):
            raise self._refusal(f"it is not written in {LANGUAGES[self.language]}; see --from")
        return sentences

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"Cannot review {self.path}: {cause}.")


def heard_turn(heard: Hypothesis, to: str, listener: str, started: datetime) -> Turn:
    """With no translation yet."""
    return Turn(
        id=0,
        conversation=0,
        started=started,
        seconds=heard.audio.duration if heard.audio else None,
        language=heard.language,
        to=to,
        listener=listener,
        engine=heard.engine,
        is_answer=False,
        words=heard.words,
        reply=Reply("translation", to, "", heard=heard.text, source=heard.text),
        confidences=(),
        has_audio=False,
        review=Review(),
    )


def _midnight(time: datetime) -> datetime:
    return time.replace(hour=0, minute=0, second=0, microsecond=0)


def _time_of(turn: Turn) -> TimeSpan:
    start = (turn.started - _midnight(turn.started)).total_seconds()
    return TimeSpan(start, start + (turn.seconds or 0))


def _tracked(items: Sequence[T], description: str) -> Iterable[T]:
    return track(items, description, console=console, transient=True, disable=not (items and console.is_terminal))
