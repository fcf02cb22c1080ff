"""The kinds of lesson, and their store: `lessons.sqlite` in the home folder.

A lesson replaces an older one with the same `key`. The older is kept out of sight, and returns if the newer is undone.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from s2s.database import Database
from s2s.errors import StorageError
from s2s.folders import home_folder
from s2s.learning.keys import asks, term_key, text_key


@dataclass(frozen=True)
class Correction:
    """A sentence and its right translation. It is used in both directions."""

    en: str
    arabic: str
    variety: str = "ar"
    side: str = "en"
    """What was translated, `en` or `ar`. A newer correction of that sentence replaces this one."""
    listener: str | None = None
    """Who the Arabic was said to, if that is known."""

    @property
    def key(self) -> str:
        if self.side == "ar":
            return f"ar|{text_key(self.arabic, 'ar')}|{asks(self.arabic + self.en)}"
        return f"en|{text_key(self.en, 'en')}|{asks(self.arabic + self.en)}|{self.variety}|{self.listener or 'man'}"


@dataclass(frozen=True)
class Mark(Correction):
    """A verdict on a translation that was left as it is."""

    good: bool = True

    @property
    def key(self) -> str:
        return f"{super().key}|{text_key(self.en, 'en') if self.side == 'ar' else text_key(self.arabic, 'ar')}"


@dataclass(frozen=True)
class Term:
    """A glossary entry. It is used in both directions."""

    en: str
    arabic: str
    variety: str | None = None
    """None for both."""
    side: str = "en"
    """A newer term with the same words on this side replaces this one."""

    @property
    def key(self) -> str:
        return f"{term_key(self.en if self.side == 'en' else self.arabic, self.side)}|{self.variety}"


@dataclass(frozen=True)
class KnownWord:
    """A confirmed name or a corrected word, which the recognizer should expect."""

    text: str
    side: str

    @property
    def key(self) -> str:
        return text_key(self.text, self.side)


@dataclass(frozen=True)
class Outcome:
    """Whether a word that was recognized with some confidence turned out right. The word itself is not kept."""

    engine: str
    confidence: float
    right: bool
    key: str
    """Any text that names this one word of this one recording, so that checking it again counts once."""


@dataclass(frozen=True)
class Tuning:
    """What won on held-back corrections, for one target language."""

    key: str
    """The language."""
    weights: dict[str, float]
    """The decoder's, or none."""
    edits: dict[str, str]
    """The post-editor's: tokens, and what to write in their place."""
    corrections: int = 0
    """How many there were when it was tried."""


Lesson = Correction | Mark | Term | KnownWord | Outcome | Tuning
KINDS: dict[str, type[Lesson]] = {
    "correction": Correction,
    "mark": Mark,
    "term": Term,
    "word": KnownWord,
    "outcome": Outcome,
    "tuning": Tuning,
}
KIND_NAMES = {kind: name for name, kind in KINDS.items()}


class Stored(NamedTuple):
    id: int
    batch: int
    lesson: Lesson
    analysis: Any
    """What was worked out when it was learned, such as its word alignment; or None."""


class Batch(NamedTuple):
    """Lessons that were added together."""

    id: int
    origin: str
    time: str
    size: int


_FORMATS = [
    [
        "CREATE TABLE batches (id INTEGER PRIMARY KEY AUTOINCREMENT, origin TEXT, time TEXT DEFAULT CURRENT_TIMESTAMP)",
        """CREATE TABLE lessons (id INTEGER PRIMARY KEY AUTOINCREMENT, batch INTEGER NOT NULL REFERENCES batches,
           kind TEXT NOT NULL, key TEXT NOT NULL, fields TEXT NOT NULL, analysis TEXT NOT NULL)""",
        "CREATE INDEX lessons_by_key ON lessons (kind, key)",
        "CREATE INDEX lessons_by_batch ON lessons (batch)",
        """CREATE VIEW in_force AS SELECT * FROM lessons AS own
           WHERE id = (SELECT max(id) FROM lessons WHERE kind = own.kind AND key = own.key)""",
        # The epoch changes whenever a lesson goes out of force. Until then a reader needs only the new rows.
        "CREATE TABLE state AS SELECT random() AS epoch",
        "CREATE TRIGGER removed AFTER DELETE ON lessons BEGIN UPDATE state SET epoch = random(); END",
        """CREATE TRIGGER replaced BEFORE INSERT ON lessons
           WHEN EXISTS (SELECT 1 FROM lessons WHERE kind = new.kind AND key = new.key)
           BEGIN UPDATE state SET epoch = random(); END""",
    ]
]


def lessons_path() -> Path:
    return home_folder() / "lessons.sqlite"


class Lessons(Database):
    """To add corrections and marks use `teaching.teach`, which works out their analysis."""

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path or lessons_path(), _FORMATS)
        self._parsed: dict[tuple[int, str], Stored] = {}  # so that listing again costs little

    def add(
        self, lessons: Iterable[Lesson], origin: str | int, analyses: Mapping[int, Any] | None = None
    ) -> Batch | None:
        """All or none, as one batch. None if all were in force already.

        `origin` describes a new batch, or is the id of one to join. `analyses` go by place in `lessons`.
        """
        last = {(KIND_NAMES[type(lesson)], lesson.key): (at, lesson) for at, lesson in enumerate(lessons)}
        with self.writing() as connection:
            rows = [
                (*key, _json(vars(lesson)), _json((analyses or {}).get(at)))
                for key, (at, lesson) in sorted(last.items(), key=lambda item: item[1][0])
            ]
            known = "SELECT 1 FROM in_force WHERE kind = ? AND key = ? AND fields = ?"
            rows = [row for row in rows if not connection.execute(known, row[:3]).fetchone()]
            if not rows:
                return None
            if isinstance(origin, str):
                origin = origin.encode(errors="replace").decode()
                origin = connection.execute("INSERT INTO batches (origin) VALUES (?)", [origin]).lastrowid or 0
            batch = connection.execute("SELECT id, origin, time FROM batches WHERE id = ?", [origin]).fetchone()
            connection.executemany("INSERT INTO lessons VALUES (NULL, ?, ?, ?, ?, ?)", ((origin, *row) for row in rows))
        return Batch(batch["id"], batch["origin"], batch["time"], len(rows))

    def listed(self, *kinds: type[Lesson], after: int = 0) -> list[Stored]:
        """Those in force, oldest first: of these kinds or of all, and with an id above `after`."""
        names = [KIND_NAMES[kind] for kind in kinds or KIND_NAMES]
        query = f"SELECT * FROM in_force WHERE id > ? AND +kind IN ({','.join('?' * len(names))}) ORDER BY id"
        try:
            rows = {(row["id"], row["fields"]): row for row in self.rows(query, [after, *names])}
            found = {name: self._parsed.get(name) or _stored(row) for name, row in rows.items()}
        except (ValueError, TypeError) as error:
            raise StorageError(f"Cannot read {self.path}: a lesson in it is damaged.") from error
        self._parsed.update(found)
        return list(found.values())

    def count(self, kind: type[Lesson]) -> int:
        return sum(
            row[0] for row in self.rows("SELECT count(DISTINCT key) FROM lessons WHERE kind = ?", [KIND_NAMES[kind]])
        )

    def batches(self) -> list[Batch]:
        query = "SELECT batch, origin, time, count(*) FROM in_force JOIN batches ON batches.id = batch GROUP BY batch"
        return [Batch(*row) for row in self.rows(query)]

    def revision(self) -> tuple[int, int]:
        """The epoch and the last id."""
        rows = self.rows("SELECT epoch, (SELECT coalesce(max(id), 0) FROM lessons) FROM state")
        return (rows[0][0], rows[0][1]) if rows else (0, 0)

    def undo(self, number: int) -> int:
        """Take back one lesson. Like the next two, it returns how many lessons went."""
        return self._deleted("id = ?", [[number]])

    def undo_batch(self, number: int) -> int:
        return self._deleted("batch = ?", [[number]])

    def forget(self, lessons: Iterable[Lesson]) -> int:
        """Remove them with all that they replaced."""
        return self._deleted("kind = ? AND key = ?", [[KIND_NAMES[type(lesson)], lesson.key] for lesson in lessons])

    def _deleted(self, condition: str, values: Sequence[Sequence[object]]) -> int:
        with self.writing() as connection:
            count = connection.executemany(f"DELETE FROM lessons WHERE {condition}", values).rowcount
            connection.execute("DELETE FROM batches WHERE NOT EXISTS (SELECT 1 FROM lessons WHERE batch = batches.id)")
        return count


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _stored(row: sqlite3.Row) -> Stored:
    return Stored(row["id"], row["batch"], KINDS[row["kind"]](**json.loads(row["fields"])), json.loads(row["analysis"]))
