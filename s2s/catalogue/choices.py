"""Which model each role uses, remembered between runs."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from uuid import uuid4


@dataclass(frozen=True)
class Choice:
    model: str
    by_user: bool
    """A choice that first use made may be bettered by `s2s models fetch`. The user's own never is."""


class Choices:
    """One file a role, replaced whole, so that readers and writers need no lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def of(self, role: str) -> Choice | None:
        try:
            return Choice(**json.loads(self._path(role).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None  # a damaged file only means choosing again

    def remember(self, role: str, choice: Choice) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._folder / f"{uuid4().hex}.part"
        draft.write_text(json.dumps(asdict(choice)), encoding="utf-8")
        draft.replace(self._path(role))

    def forget(self, role: str) -> None:
        self._path(role).unlink(missing_ok=True)

    def _path(self, role: str) -> Path:
        return self._folder / f"{role}.json"
