"""The kept conversations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from soundfile import SoundFileError

from s2s.audio.clip import Clip
from s2s.database import Database
from s2s.errors import InputError, StorageError
from s2s.folders import home_folder
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.schema import MIGRATIONS, clip_in, columns_of, flac_of, turn_in
from s2s.records.turn import Summary, Turn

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
        self._update(turn_id, marked=marked)

    def review_transcript(self, turn_id: int, corrected: str | None = None, *, checked: bool = True) -> None:
        """With no correction it stands as heard. To undo, give the values that the turn's `review` had before."""
        self._update(turn_id, transcript=corrected, transcript_checked=checked)

    def review_translation(self, turn_id: int, corrected: str | None = None, *, checked: bool = True) -> None:
        self._update(turn_id, translation=corrected, translation_checked=checked)

    def erase(self, conversations: Sequence[int]) -> None:
        with self._database.writing() as connection:
            connection.executemany("DELETE FROM conversations WHERE id = ?", [(each,) for each in conversations])
        self._database.compact()

    def close(self) -> None:
        self._database.close()

    def _update(self, turn_id: int, **columns: object) -> None:
        self.turn(turn_id)
        with self._database.writing() as connection:
            settings = ", ".join(f"{name} = ?" for name in columns)
            connection.execute(f"UPDATE turns SET {settings} WHERE id = ?", (*columns.values(), turn_id))

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite does not notice damage inside a value."""
        try:
            yield
        except (ValueError, TypeError, LookupError, SoundFileError) as error:
            raise StorageError(f"Cannot read {self.path}: a turn in it is damaged.") from error
