"""A SQLite file in the home folder: private, whole after a kill, and safe for several processes."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from s2s.errors import StorageError

_PATIENCE = 10.0  # seconds to wait for another process


class Database:
    """`migrations[n]` holds the statements that take format n to format n + 1. Reading never creates the file."""

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]]) -> None:
        self.path, self._migrations = path, migrations
        self._connection: sqlite3.Connection | None = None
        self._lock = RLock()

    def rows(self, query: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        with self._guarded("read"):
            return self._opened().execute(query, values).fetchall() if self.path.exists() else []

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is stored, or none of it."""
        with self._guarded("write"), self._opened() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _opened(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            connection = sqlite3.connect(self.path, _PATIENCE, isolation_level=None, check_same_thread=False)
            connection.row_factory = sqlite3.Row
            # Deleted words are overwritten. There is no write-ahead log, which would keep them.
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;")
            self._migrate(connection)
            self._connection = connection
        return self._connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        def stored_format() -> int:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

        if stored_format() > len(self._migrations):
            raise StorageError(f"{self.path} was written by a newer s2s: upgrade to open it.")
        if stored_format() < len(self._migrations):
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for statements in self._migrations[stored_format() :]:  # another process may have been first
                    for statement in statements:
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(self._migrations)}")

    @contextmanager
    def _guarded(self, action: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StorageError(f"Cannot {action} {self.path}: {cause}.") from error
