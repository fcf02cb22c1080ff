"""The engines that this process has loaded."""

from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Generic, TypeVar

from s2s.catalogue.entries import Entry
from s2s.catalogue.store import Store
from s2s.errors import ModelError
from s2s.folders import cache_folder
from s2s.notices import notice

Engine = TypeVar("Engine")

_stand_ins: dict[tuple[Path, str], str] = {}


def stand_ins() -> list[str]:
    """What was said for each role whose model has given way to another."""
    return [message for (folder, _), message in _stand_ins.items() if folder == cache_folder()]


class Loaded(Generic[Engine]):
    """Each model is loaded once, and a role keeps its engine for the life of the process, unless that fails."""

    def __init__(self, open_engine: Callable[[Entry, Path], Engine]) -> None:
        self._open = open_engine
        self._by_name: dict[tuple[Path, str], Engine] = {}
        self._by_role: dict[tuple[Path, str], Engine] = {}
        self._failed: list[Engine] = []
        self._lock = RLock()

    def for_role(self, role: str) -> Engine:
        key = cache_folder(), role
        with self._lock:
            if key not in self._by_role:
                try:
                    self._by_role[key] = self.named(Store().in_use(role).name)
                except ModelError as error:
                    return self.stand_in(role, error)
            return self._by_role[key]

    def stand_in(self, role: str, failure: ModelError) -> Engine:
        """Give the role the best other model that is here and works, and say so. With none, the failure is raised."""
        store, key = Store(), (cache_folder(), role)
        with self._lock:
            self._failed += [self._by_role[key]] if key in self._by_role else []
            for entry in store.at_hand(role):
                try:
                    engine = self.named(entry.name)
                except ModelError:
                    continue
                if engine not in self._failed:
                    _stand_ins[key] = f"{failure} Until then, {role} uses {entry.name}: {entry.quality}."
                    notice(_stand_ins[key])
                    self._by_role[key] = engine
                    return engine
        raise failure

    def named(self, name: str) -> Engine:
        """Fetched if need be. No role's choice changes."""
        store, key = Store(), (cache_folder(), name)
        with self._lock:
            entry = store.fetch(name)
            if key not in self._by_name:
                try:
                    self._by_name[key] = self._open(entry, store.folder(entry))
                except Exception as error:  # each library fails in its own way on a damaged file
                    if isinstance(error.__cause__ or error, MemoryError):
                        raise MemoryError from error
                    if damage := store.damage(entry):
                        raise ModelError(damage) from error
                    raise
            return self._by_name[key]
