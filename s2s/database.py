"""A SQLite file in the home folder: private, whole after a kill, and safe for several processes."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock

from s2s.errors import StorageError

_PATIENCE = 10.0  # seconds to wait for another process
_COMPANIONS = ("-journal", "-wal", "-shm")  # what SQLite may keep beside a file
_BLOCK = 2**20  # bytes


class Database:
    """`migrations[n]` holds the statements that take format n to format n + 1. Reading never creates the file."""

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]]) -> None:
        self.path, self._migrations = path, migrations
        self._connection: sqlite3.Connection | None = None
        self._file = 0  # the inode that the connection holds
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

    def compact(self) -> None:
        """Rebuild the file. Rows that once moved between pages can leave copies, which deleting does not reach."""
        with self._guarded("compact"):
            self._opened().execute("VACUUM")

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _opened(self) -> sqlite3.Connection:
        """Another process may have erased the file, or upgraded it, since the last call."""
        if not self.path.exists():
            self.close()
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.path.touch(mode=0o600)
        file = self.path.stat().st_ino
        if self._connection is None or file != self._file:
            self.close()
            connection = sqlite3.connect(self.path, _PATIENCE, isolation_level=None, check_same_thread=False)
            connection.row_factory = sqlite3.Row
            # Deleted words are overwritten. There is no write-ahead log, which would keep them.
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;")
            self._connection, self._file = connection, file
        self._migrate(self._connection)
        return self._connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        def stored_format() -> int:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

        if (found := stored_format()) > len(self._migrations):
            raise StorageError(f"{self.path} was written by a newer s2s: upgrade to open it.")
        if found < len(self._migrations):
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
            raise StorageError(f"Cannot {action} {self.path}: {_cause(error)}.") from error


def databases_in(folder: Path) -> list[Path]:
    """With any of which only a journal is left."""
    files = (file for suffix in ("", *_COMPANIONS) for file in folder.glob(f"*.sqlite{suffix}"))
    return sorted({file.with_suffix(".sqlite") for file in files if file.is_file()})


def destroy(path: Path) -> None:
    """Overwrite and remove a database, even one that is corrupt or open in another process."""
    try:
        with closing(sqlite3.connect(path if path.exists() else ":memory:", _PATIENCE)) as connection:
            with suppress(sqlite3.Error):  # let a write finish first, where the file is sound enough to lock
                connection.execute("BEGIN EXCLUSIVE")
            for suffix in (*_COMPANIONS, ""):
                _shred(path.with_name(path.name + suffix))
    except (sqlite3.Error, OSError) as error:
        raise StorageError(f"Cannot erase {path}: {_cause(error)}.") from error


def _shred(path: Path) -> None:
    if path.exists():
        path.chmod(0o600)
        size = path.stat().st_size
        with path.open("r+b") as file:
            for start in range(0, size, _BLOCK):
                file.write(bytes(min(_BLOCK, size - start)))
            file.flush()
            os.fsync(file.fileno())
            file.truncate(0)
            with suppress(PermissionError):  # Windows will not remove a file that is open, but it is empty now
                path.unlink()


def _cause(error: Exception) -> object:
    return error.strerror if isinstance(error, OSError) else error
