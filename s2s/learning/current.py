"""The lessons as they are at this moment, whichever process taught them."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Generic, Protocol, TypeVar

from s2s.errors import StorageError
from s2s.learning.lessons import Lesson, Lessons, Stored, lessons_path
from s2s.notices import notice

_MANY = 2000  # lessons
_reported: set[Path] = set()


class Learner(Protocol):
    def learn(self, new: Sequence[Stored]) -> None: ...


T = TypeVar("T", bound=Learner)


class Current(Generic[T]):
    """Keeps a learner in step with the store. It is given only new lessons, and is made anew if one of its own goes."""

    def __init__(self, make: Callable[[], T], *kinds: type[Lesson]) -> None:
        self._make, self._kinds, self._lock = make, kinds, RLock()
        self._store: Lessons | None = None
        self._file: tuple[Path, int] | None = None
        self._revision = 0, 0
        self._learner: T | None = None
        self._learned: list[Stored] = []

    def __call__(self) -> T | None:
        """None when there are no such lessons, or they cannot be read: a turn must go on without them."""
        path = lessons_path()
        with self._lock:
            try:
                self._catch_up(path)
                _reported.discard(path)
            except (FileNotFoundError, NotADirectoryError):
                self._forget()
            except (StorageError, OSError, LookupError, TypeError, ValueError) as error:
                self._forget()
                if path not in _reported:
                    cause = error if isinstance(error, StorageError) else f"Cannot read {path}."
                    notice(f"{cause} Going on without the glossary and the corrections.")
                _reported.add(path)
            return self._learner

    def _catch_up(self, path: Path) -> None:
        # An open connection would go on reading a file that has been erased or replaced.
        file = path, path.stat().st_ino
        if file != self._file or not self._store:
            self._forget()
            self._store, self._file = Lessons(path), file
        epoch, last = self._store.revision()
        if (epoch, last) == self._revision:
            return
        after = self._revision[1] if epoch == self._revision[0] else 0
        with _no_collection():
            new = [each for each in self._store.listed(*self._kinds, after=after) if each.id <= last]
            if not after and new[: len(self._learned)] != self._learned:
                self._learner, self._learned = None, []
            if new := new[0 if after else len(self._learned) :]:
                self._learner = self._learner or self._make()
                self._learner.learn(new)
                self._learned += new
            if len(new) > _MANY:
                gc.freeze()  # or the search is only put off, and stalls a later turn
        self._revision = epoch, last

    def _forget(self) -> None:
        if self._store:
            self._store.close()
        self._store, self._learner, self._learned, self._revision = None, None, [], (0, 0)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Python would search the whole heap for garbage many times over, which takes longer than the learning."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
