"""The catalogue: which models exist, and which roles they fill."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from s2s.errors import InputError
from s2s.folders import data_path


@dataclass(frozen=True)
class KnownAnswer:
    sentence: str
    tolerance: float
    """The share of its letters that a recognizer may get wrong."""


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str
    """Says how it is installed and checked: a key of `KINDS`."""
    language: str
    check: KnownAnswer
    licence: str
    quality: str
    repository: str = ""
    """On huggingface.co. Empty for a model that is never downloaded."""
    files: tuple[str, ...] = ()
    source: str = ""
    """Where a model that is never downloaded comes from."""
    download_size: int = 0
    """MB."""
    size: int = 0
    """MB, once installed."""
    automatic: bool = True
    """Whether first use may take it."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """Whatever else its engine needs to know."""

    @property
    def remedy(self) -> str:
        """For files that are missing or damaged."""
        command = f"fetch {self.name}" if self.repository else f"use {self.name} FOLDER"
        return f"run `s2s models {command}`, or `s2s models unpack FILE` where there is no network."


@dataclass(frozen=True)
class Catalogue:
    entries: Mapping[str, Entry]
    roles: Mapping[str, tuple[str, ...]]
    """The names of each role's models, best first."""

    @classmethod
    def read(cls, path: Path | None = None) -> "Catalogue":
        table = tomllib.loads((path or data_path("catalogue.toml")).read_text(encoding="utf-8"))
        entries = {
            name: Entry(
                name,
                check=KnownAnswer(**table["checks"][fields["language"]]),
                **{**fields, "files": tuple(fields.get("files", ()))},
            )
            for name, fields in table["models"].items()
        }
        return cls(entries, {role: tuple(names) for role, names in table["roles"].items()})

    def named(self, name: str) -> Entry:
        if name not in self.entries:
            raise InputError(f"Unknown model {name!r}: use {', '.join(self.entries)}.")
        return self.entries[name]

    def for_role(self, role: str) -> list[Entry]:
        return [self.entries[name] for name in self.roles[role]]

    def roles_of(self, name: str) -> list[str]:
        return [role for role, names in self.roles.items() if name in names]
