"""A conversation as labelled rows of plain text, in logical order."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Lock
from typing import Literal

from s2s.dialogue.reply import Reply
from s2s.languages import side_of
from s2s.terminal.explanation import explanation_lines

SPEAKERS = {"en": "English", "ar": "Arabic"}
_KEPT_ROWS = 1000

RowKind = Literal["said", "translation", "question", "notice", "error", "echo", "warning", "doubt", "detail"]


@dataclass(frozen=True)
class Row:
    kind: RowKind
    label: str
    text: str
    side: str = "en"
    """The language that it is written in."""
    marked: tuple[str, ...] = ()
    """The doubtful words in it."""


class Transcript:
    """The latest rows. Any thread may add to it."""

    def __init__(self) -> None:
        self._rows: deque[Row] = deque(maxlen=_KEPT_ROWS)
        self._added, self._lock = 0, Lock()

    def add(self, *rows: Row) -> None:
        with self._lock:
            self._rows.extend(rows)
            self._added += len(rows)

    def clear(self) -> None:
        with self._lock:
            self._rows.clear()

    def read(self) -> tuple[tuple[Row, ...], int]:
        """The rows, and how many have ever been added."""
        with self._lock:
            return tuple(self._rows), self._added


def said_row(heard: str, language: str, doubts: tuple[str, ...] = ()) -> Row:
    return Row("said", SPEAKERS[side_of(language)], heard or "…", side_of(language), doubts)


def error_row(message: str) -> Row:
    return Row("error", "error", message)


def degraded_row(message: str) -> Row:
    return Row("error", "degraded", message)


def rows_of(reply: Reply, language: str) -> Iterator[Row]:
    """A turn in this language, and all that came of it."""
    speaker, listener = side_of(language), side_of(reply.language)
    doubts = tuple(found.text for found in reply.findings if not found.resolved)
    if reply.heard is not None:
        yield said_row(reply.heard, language, doubts)
    for found in reply.findings:
        state = f"resolved: {found.resolved}" if found.resolved else f"in doubt, {found.score:.0%}"
        yield Row("detail" if found.resolved else "doubt", found.type, f"“{found.text}” ({state})")
    for line in explanation_lines(reply.explanation) if reply.explanation else ():
        yield Row("detail", "", line.removeprefix("  "))
    if reply.echo:
        yield Row("echo", "echo", reply.echo, speaker)
    if reply.warning:
        yield Row("warning", "warning", reply.warning, listener)
    label = f"to {SPEAKERS[listener]}" if reply.kind == "translation" else reply.kind
    yield Row(reply.kind, label, reply.text, listener, (reply.question.text,) if reply.question else ())
    for part in reply.spliced:
        yield Row("detail", "spliced", f"“{part.text}” in the speaker's own voice ({part.start:.2f}-{part.end:.2f} s)")
    if reply.degraded:
        yield degraded_row(reply.degraded)
