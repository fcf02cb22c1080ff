"""The models on this machine: installing them, and which one each role uses."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from s2s.catalogue.checksums import RECORD, changed_file, record_checksums
from s2s.catalogue.choices import Choice, Choices
from s2s.catalogue.entries import Catalogue, Entry
from s2s.catalogue.failures import UnavailableError, UnreachableError
from s2s.catalogue.kinds import KINDS, Kind
from s2s.catalogue.workspace import Workspace
from s2s.errors import InputError, ModelError
from s2s.folders import cache_folder
from s2s.notices import notice


@dataclass(frozen=True)
class RoleStatus:
    role: str
    model: str | None
    """None until first use, which is not a problem."""
    problem: str | None


class Store:
    """A model's folder appears in one step, after its check, so a folder that exists can be used without a lock."""

    def __init__(self, catalogue: Catalogue | None = None, kinds: Mapping[str, Kind] = KINDS) -> None:
        self.catalogue = catalogue or Catalogue.read()
        self.root = cache_folder() / "models"
        self.workspace = Workspace(self.root)
        self._kinds = kinds
        self._choices = Choices(self.root / "choices")

    def folder(self, entry: Entry) -> Path:
        return self.root / entry.name

    def problem(self, entry: Entry) -> str | None:
        """Why the model cannot be used just now."""
        kind, folder = self._kinds[entry.kind], self.folder(entry)
        if kind.install and not (folder.is_dir() and all((folder / file).is_file() for file in kind.files)):
            return f"{entry.name} is missing from {self.root}: {entry.remedy}"
        return kind.missing(entry)

    def damage(self, entry: Entry) -> str | None:
        """What has gone wrong with its files since they were installed. This reads them all."""
        folder = self.folder(entry)
        if (problem := self.problem(entry)) or not self._kinds[entry.kind].install:
            return problem
        if (folder / RECORD).is_file():
            changed = changed_file(folder)
            return changed and f"{entry.name} is damaged ({changed} has changed): {entry.remedy}"
        try:
            self._kinds[entry.kind].check(entry, folder)  # with no record, the known answer has to tell
        except ModelError:
            return f"{entry.name} is damaged (it fails its check): {entry.remedy}"
        return None

    def at_hand(self, role: str) -> list[Entry]:
        """The role's models that need no network, best first."""
        return [entry for entry in self.catalogue.for_role(role) if self.problem(entry) is None]

    def status(self) -> list[RoleStatus]:
        """How each role stands. Nothing is loaded or fetched."""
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
        if entry:
            self.mend(entry)
        if entry and self._choices.of(role) == Choice(entry.name, by_user=True):
            return self.fetch(entry.name)
        return self._choose(role, settle=False)

    def fetch(self, name: str) -> Entry:
        """Make the model usable, without switching to it."""
        entry = self.catalogue.named(name)
        self._download(entry, self.problem)
        return entry

    def mend(self, entry: Entry) -> None:
        """Download it again if it is here but damaged."""
        if self.problem(entry) is None:
            self._download(entry, self.damage)

    def approve(self, entry: Entry, folder: Path) -> None:
        """Check a new copy of the model, and record its files as they should stay."""
        self._kinds[entry.kind].check(entry, folder)
        record_checksums(folder)

    def settle(self, role: str, name: str) -> None:
        """Use this model if it is here, or else the best that is, with no look at the network."""
        at_hand = self.at_hand(role)
        if problem := self.problem(wanted := self.catalogue.named(name)):
            notice(problem)
        if at_hand:
            self._choices.remember(role, Choice(at_hand[0].name if problem else wanted.name, by_user=False))

    def use(self, name: str, source: Path | None = None) -> Entry:
        """Switch every role that the model can fill to it. A folder or zip archive is copied in first."""
        entry = self.catalogue.named(name)
        if source is None:
            self.mend(entry)
            self._check_if_fileless(self.fetch(name))
        elif self._kinds[entry.kind].install is None:
            raise InputError(f"{name} takes no folder: it comes from {entry.source}.")
        else:
            with self.workspace.locked(entry.name), self.workspace.unpacked(entry.name, source) as folder:
                self._install(entry, folder)
        with self.workspace.writing():
            for role in self.catalogue.roles_of(name):
                self._choices.remember(role, Choice(name, by_user=True))
        return entry

    def remove(self, name: str) -> bool:
        """Delete the model and any part of its download, and say whether there was anything. Its roles choose again."""
        entry = self.catalogue.named(name)
        with self.workspace.locked(entry.name):
            roles = [role for role in self.catalogue.roles if self._chosen(role) == entry]
            for role in roles:
                self._choices.forget(role)
            folders = [
                self.root / name,
                *(self.workspace.path(entry.name, step) for step in ("download", "unpacked", "new", "old")),
            ]
            shutil.rmtree(cache_folder() / "voices" / name, ignore_errors=True)  # a voice's quicker copy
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
        with self.workspace.writing():
            for each in roles:
                self._choices.remember(each, Choice(entry.name, by_user=False))
        notice(f"Using {entry.name} for {' and '.join(roles)}: {entry.quality}.")

    def _check_if_fileless(self, entry: Entry) -> None:
        """A model with files had its check when they were installed."""
        kind = self._kinds[entry.kind]
        if kind.install is None:
            kind.check(entry, self.folder(entry))

    def _download(self, entry: Entry, fault: Callable[[Entry], str | None]) -> None:
        if (found := fault(entry)) is None:
            return
        if not entry.repository:
            absent = self._kinds[entry.kind].install and not self.folder(entry).exists()
            remedy = f"Get {entry.source}, then run `s2s models use {entry.name} FOLDER`."
            raise UnavailableError(f"{entry.name} is not downloaded. {remedy}" if absent else found)
        from s2s.catalogue.download import download  # a run that has its models never imports a network library

        with self.workspace.locked(entry.name):
            if fault(entry) is not None:  # another process may have fetched it meanwhile
                downloads = self.workspace.path(entry.name, "download")
                download(entry, downloads)
                try:
                    self._install(entry, downloads)
                except ModelError:
                    shutil.rmtree(downloads)  # it is the download that is bad; after a full disk it is kept
                    raise
                shutil.rmtree(downloads)

    def _install(self, entry: Entry, source: Path) -> None:
        install = self._kinds[entry.kind].install
        assert install
        with self.workspace.emptied(entry.name, "new") as new:
            install(entry, source, new)
            self.approve(entry, new)
            self.workspace.replace(self.folder(entry), new)
