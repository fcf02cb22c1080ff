"""The kept conversations."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from datetime import datetime
from typing import Any, TypeVar

from soundfile import SoundFileError

from s2s.audio.clip import Clip
from s2s.database import Database
from s2s.errors import InputError, StorageError
from s2s.folders import home_folder
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.schema import MIGRATIONS, clip_in, columns_of, flac_of, turn_in
from s2s.records.turn import Review, Step, Summary, Turn

T = TypeVar("T")

_PAGE = 200  # turns read at a time, so that a slow reader never holds up a conversation
_TURNS = "SELECT *, id IN (SELECT turn FROM audio) AS has_audio FROM turns"
_SUMMARIES = """
    SELECT conversation, min(id), started, count(*) AS turns, count(audio.turn) AS with_audio, sum(marked) AS marked,
        substr(coalesce(transcript, heard), 1, 200) AS opening
    FROM turns LEFT JOIN audio ON audio.turn = id GROUP BY conversation ORDER BY conversation"""


class Records:
    """Those in the home folder. Nothing is created until a turn is added."""

    def __init__(self) -> None:
        self._database = Database(home_folder() / "conversations.sqlite", MIGRATIONS)
        self.path = self._database.path

    def conversations(self) -> list[Summary]:
        """Oldest first."""
        with self._decoding():
            return [
                Summary(conversation, datetime.fromisoformat(started), *rest)
                for conversation, _, started, *rest in self._database.rows(_SUMMARIES)
            ]

    def chosen(self, ids: Sequence[int]) -> list[Summary]:
        """These conversations, or with no ids all of them."""
        kept = {summary.id: summary for summary in self.conversations()}
        if missing := [each for each in ids if each not in kept]:
            raise InputError(f"There is no conversation {missing[0]}: see s2s export --list.")
        return [kept[each] for each in dict.fromkeys(ids or kept)]

    def turns(self, conversation: int) -> Iterator[Turn]:
        """In order, a few at a time."""
        query, last = f"{_TURNS} WHERE conversation = ? AND id > ? ORDER BY id LIMIT {_PAGE}", 0
        while rows := self._database.rows(query, (conversation, last)):
            with self._decoding():
                page = [turn_in(row) for row in rows]
            yield from page
            last = page[-1].id

    def turn(self, turn_id: int) -> Turn:
        for row in self._database.rows(f"{_TURNS} WHERE id = ?", (turn_id,)):
            with self._decoding():
                return turn_in(row)
        raise InputError(f"There is no turn {turn_id}: it may have been erased.")

    def hypothesis(self, turn: Turn) -> Hypothesis:
        """As it was recognized, with its audio if that was kept."""
        rows = self._database.rows("SELECT flac FROM audio WHERE turn = ?", (turn.id,))
        with self._decoding():
            return Hypothesis(turn.words, turn.language, clip_in(rows[0]["flac"]) if rows else None, turn.engine)

    def add(self, key: str, turn: Turn, audio: Clip | None = None) -> Turn:
        """Turns with one key are one conversation. The turn comes back with its ids, and is then safe from a kill."""
        columns, flac = columns_of(turn), flac_of(audio) if audio and audio.duration else None
        with self._database.writing() as connection:
            if known := connection.execute("SELECT id FROM conversations WHERE key = ?", (key,)).fetchone():
                conversation = known["id"]
            else:
                conversation = connection.execute("INSERT INTO conversations (key) VALUES (?)", (key,)).lastrowid
            insert = f"INSERT INTO turns (conversation, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"
            turn_id = connection.execute(insert, (conversation, *columns.values())).lastrowid or 0
            if flac:
                connection.execute("INSERT INTO audio VALUES (?, ?)", (turn_id, flac))
        return replace(turn, id=turn_id, conversation=conversation, has_audio=bool(flac))

    def mark(self, turn_id: int, *, marked: bool = True) -> None:
        """Ask for a turn to be reviewed."""
        self.turn(turn_id)
        with self._database.writing() as connection:
            _set(connection, turn_id, {"marked": marked})

    def conversation_with(self, key: str) -> int | None:
        return next(
            (row["id"] for row in self._database.rows("SELECT id FROM conversations WHERE key = ?", (key,))), None
        )

    def address(self, conversation: int, to: str, listener: str) -> None:
        """Say who is to get those of its turns that have no translation yet."""
        with self._database.writing() as connection:
            connection.execute(
                """UPDATE turns SET target = ?, reply_language = ?, listener = ?
                   WHERE conversation = ? AND text = '' AND translation IS NULL""",
                (to, to, listener, conversation),
            )

    def add_step(self, turn: Turn, kind: str, review: Review, batch: int | None, state: object) -> None:
        """Change the turn's review so that `remove_step` can put it back. The state is anything that JSON holds."""
        changed = {name: value for name, value in asdict(review).items() if value != getattr(turn.review, name)}
        replaced = {name: getattr(turn.review, name) for name in changed}
        with self._database.writing() as connection:
            if replace(self.turn(turn.id).review, marked=turn.review.marked) != turn.review:
                raise StorageError("Another program has just reviewed this turn: start again, to see what it did.")
            values = turn.id, kind, json.dumps(replaced), batch, json.dumps(state, ensure_ascii=False)
            connection.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?, ?)", values)
            _set(connection, turn.id, changed)

    def remove_step(self, step: Step) -> None:
        with self._database.writing() as connection, self._decoding():
            for row in connection.execute("SELECT replaced FROM steps WHERE id = ?", (step.id,)).fetchall():
                _set(connection, step.turn, json.loads(row["replaced"]))
            connection.execute("DELETE FROM steps WHERE id = ?", (step.id,))

    def steps(self, kind: str) -> list[Step]:
        """Newest first."""
        query = "SELECT id, turn, batch FROM steps WHERE kind = ? ORDER BY id DESC"
        return [Step(*row) for row in self._database.rows(query, (kind,))]

    def state(self, turn: Turn, kind: str, read: Callable[[Any], T]) -> T | None:
        """What the last step of this kind left, if there was one."""
        query = "SELECT state FROM steps WHERE turn = ? AND kind = ? ORDER BY id DESC LIMIT 1"
        with self._decoding():
            return next((read(json.loads(row["state"])) for row in self._database.rows(query, (turn.id, kind))), None)

    def erase(self, conversations: Sequence[int]) -> None:
        with self._database.writing() as connection:
            connection.executemany("DELETE FROM conversations WHERE id = ?", [(each,) for each in conversations])
        self._database.compact()

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite does not notice damage inside a value."""
        try:
            yield
        except (ValueError, TypeError, LookupError, SoundFileError) as error:
            raise StorageError(f"Cannot read {self.path}: a turn in it is damaged.") from error


def _set(connection: sqlite3.Connection, turn_id: int, review: Mapping[str, object]) -> None:
    for name in (each.name for each in fields(Review) if each.name in review):
        connection.execute(f"UPDATE turns SET {name} = ? WHERE id = ?", (review[name], turn_id))
