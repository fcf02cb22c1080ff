"""The models on this machine: installing them, and which one each role uses."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from s2s.catalogue.choices import Choice, Choices
from s2s.catalogue.entries import Catalogue, Entry
from s2s.catalogue.failures import UnavailableError, UnreachableError
from s2s.catalogue.kinds import KINDS, Kind
from s2s.errors import InputError, ModelError
from s2s.folders import cache_folder
from s2s.notices import notice


@dataclass(frozen=True)
class RoleStatus:
    role: str
    model: str | None
    """None until first use, which is not a problem."""
    problem: str | None


def status() -> list[RoleStatus]:
    """How each role stands. Nothing is loaded or fetched."""
    return Store().status()


class Store:
    """A model's folder appears in one step, after its check, so a folder that exists can be used without a lock."""

    def __init__(self, catalogue: Catalogue | None = None, kinds: Mapping[str, Kind] = KINDS) -> None:
        self.catalogue = catalogue or Catalogue.read()
        self.root = cache_folder() / "models"
        self._kinds = kinds
        self._choices = Choices(self.root / "choices")

    def folder(self, entry: Entry) -> Path:
        return self.root / entry.name

    def problem(self, entry: Entry) -> str | None:
        """Why the model cannot be used just now."""
        kind, folder = self._kinds[entry.kind], self.folder(entry)
        if kind.install and not (folder.is_dir() and all((folder / file).is_file() for file in kind.files)):
            remedy = f"fetch {entry.name}" if entry.repository else f"use {entry.name} FOLDER"
            return f"{entry.name} is missing from {self.root}: run `s2s models {remedy}`."
        return kind.missing(entry)

    def status(self) -> list[RoleStatus]:
        chosen = {role: self._chosen(role) for role in self.catalogue.roles}
        return [
            RoleStatus(role, entry.name, self.problem(entry)) if entry else RoleStatus(role, None, None)
            for role, entry in chosen.items()
        ]

    def in_use(self, role: str) -> Entry:
        """The role's model. Only first use touches the network."""
        entry = self._chosen(role)
        if entry is None:
            return self._choose(role, settle=True)
        if problem := self.problem(entry):
            raise ModelError(problem)
        return entry

    def fetch_best(self, role: str) -> Entry:
        """Try again for the best model, unless the user has chosen one."""
        entry = self._chosen(role)
        if entry and self._choices.of(role) == Choice(entry.name, by_user=True):
            return self.fetch(entry.name)
        return self._choose(role, settle=False)

    def fetch(self, name: str) -> Entry:
        """Make the model usable, without switching to it."""
        entry = self.catalogue.named(name)
        if self.problem(entry) is None:
            return entry
        if not entry.repository:
            remedy = f"Get {entry.source}, then run `s2s models use {name} FOLDER`."
            raise UnavailableError(self._kinds[entry.kind].missing(entry) or f"{name} is not downloaded. {remedy}")
        from s2s.catalogue.download import download  # a run that has its models never imports a network library

        with self._locked(entry):
            if self.problem(entry) is not None:  # another process may have fetched it meanwhile
                downloads = self._scratch(entry, "download")
                download(entry, downloads)
                try:
                    self._install(entry, downloads)
                except ModelError:
                    shutil.rmtree(downloads)  # it is the download that is bad; after a full disk it is kept
                    raise
                shutil.rmtree(downloads)
        return entry

    def use(self, name: str, source: Path | None = None) -> Entry:
        """Switch every role that the model can fill to it. A folder or zip archive is copied in first."""
        entry = self.catalogue.named(name)
        if source is None:
            self._check_if_fileless(self.fetch(name))
        elif self._kinds[entry.kind].install is None:
            raise InputError(f"{name} takes no folder: it comes from {entry.source}.")
        else:
            with self._locked(entry), self._unpacked(entry, source) as folder:
                self._install(entry, folder)
        with self._writing():
            for role in self.catalogue.roles_of(name):
                self._choices.remember(role, Choice(name, by_user=True))
        return entry

    def remove(self, name: str) -> bool:
        """Delete the model and any part of its download, and say whether there was anything. Its roles choose again."""
        entry = self.catalogue.named(name)
        with self._locked(entry):
            roles = [role for role in self.catalogue.roles if self._chosen(role) == entry]
            for role in roles:
                self._choices.forget(role)
            folders = [self.folder(entry), *(self._scratch(entry, step) for step in ("download", "unpacked", "new"))]
            present = [folder for folder in folders if folder.exists()]
            for folder in present:
                shutil.rmtree(folder)
        return bool(roles or present)

    def _chosen(self, role: str) -> Entry | None:
        choice = self._choices.of(role)
        return self.catalogue.named(choice.model) if choice and choice.model in self.catalogue.roles[role] else None

    def _choose(self, role: str, *, settle: bool) -> Entry:
        """Take the best model that can be had. With `settle`, one already here will do while the network is down."""
        candidates = [entry for entry in self.catalogue.for_role(role) if entry.automatic]
        refusals = []
        for entry in candidates:
            try:
                self._check_if_fileless(self.fetch(entry.name))
            except UnavailableError as error:
                refusals.append(str(error))
            except UnreachableError:
                stopgap = next((other for other in candidates if self.problem(other) is None), None)
                if stopgap is None or not settle:
                    raise
                self._check_if_fileless(stopgap)
                notice(f"Cannot download {entry.name} just now, so {role} uses {stopgap.name}: {stopgap.quality}.")
                return stopgap
            else:
                self._adopt(role, entry)
                return entry
        raise ModelError(f"No model for {role}. {' '.join(refusals)}")

    def _adopt(self, role: str, entry: Entry) -> None:
        if self._chosen(role) == entry:
            return
        # The other language takes it too, rather than ask the network the same question later.
        roles = [each for each in self.catalogue.roles_of(entry.name) if each == role or not self._chosen(each)]
        with self._writing():
            for each in roles:
                self._choices.remember(each, Choice(entry.name, by_user=False))
        notice(f"Using {entry.name} for {' and '.join(roles)}: {entry.quality}.")

    def _check_if_fileless(self, entry: Entry) -> None:
        """A model with files had its check when they were installed."""
        kind = self._kinds[entry.kind]
        if kind.install is None:
            kind.check(entry, self.folder(entry))

    def _install(self, entry: Entry, source: Path) -> None:
        kind, folder = self._kinds[entry.kind], self.folder(entry)
        assert kind.install
        with self._emptied(entry, "new") as new:
            kind.install(entry, source, new)
            kind.check(entry, new)
            if folder.exists():
                shutil.rmtree(folder)
            new.rename(folder)

    @contextmanager
    def _unpacked(self, entry: Entry, source: Path) -> Iterator[Path]:
        if source.is_dir():
            yield source
            return
        if not source.exists():
            raise InputError(f"Cannot read {source}: no such folder.")
        with self._emptied(entry, "unpacked") as folder:
            try:
                with zipfile.ZipFile(source) as archive:
                    archive.extractall(folder)
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
                raise InputError(f"Cannot read {source}: it is neither a folder nor a sound zip archive.") from error
            inside = list(folder.iterdir())
            yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder

    def _scratch(self, entry: Entry, step: str) -> Path:
        return self.root / "work" / f"{entry.name}.{step}"

    @contextmanager
    def _emptied(self, entry: Entry, step: str) -> Iterator[Path]:
        folder = self._scratch(entry, step)
        shutil.rmtree(folder, ignore_errors=True)  # left by a process that was killed
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def _locked(self, entry: Entry) -> Iterator[None]:
        with self._writing():
            path = self._scratch(entry, "lock")
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(path)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                notice(f"Waiting for another s2s process that is installing {entry.name}.")
                lock.acquire()
            try:
                yield
            finally:
                lock.release()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"Cannot keep models in {self.root} (S2S_CACHE moves it): {error}") from error
