"""The engines that this process has loaded."""

from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import Generic, TypeVar

from s2s.catalogue.entries import Entry
from s2s.catalogue.store import Store
from s2s.folders import cache_folder

Engine = TypeVar("Engine")


class Loaded(Generic[Engine]):
    """Each model is loaded once, and a role keeps its engine for the life of the process."""

    def __init__(self, open_engine: Callable[[Entry, Path], Engine]) -> None:
        self._open = open_engine
        self._by_folder: dict[Path, Engine] = {}
        self._by_role: dict[tuple[Path, str], Engine] = {}
        self._lock = RLock()

    def for_role(self, role: str) -> Engine:
        key = cache_folder(), role
        with self._lock:
            if key not in self._by_role:
                self._by_role[key] = self.named(Store().in_use(role).name)
            return self._by_role[key]

    def named(self, name: str) -> Engine:
        """Fetched if need be. No role's choice changes."""
        store = Store()
        with self._lock:
            entry = store.fetch(name)
            folder = store.folder(entry)
            if folder not in self._by_folder:
                self._by_folder[folder] = self._open(entry, folder)
            return self._by_folder[folder]
