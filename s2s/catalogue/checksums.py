"""The SHA-256 of each file of a model, kept beside them so that damage can be found later."""

import hashlib
import json
from pathlib import Path

RECORD = "checksums.json"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> dict[str, Path]:
    """By their names inside it, leaving the record out."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path for path in paths}


def record_checksums(folder: Path) -> None:
    sums = {name: checksum(path) for name, path in files_in(folder).items()}
    (folder / RECORD).write_text(json.dumps(sums), encoding="utf-8")


def changed_file(folder: Path) -> str | None:
    """The first file that is not as it was recorded."""
    try:
        sums = dict(json.loads((folder / RECORD).read_bytes()))
    except (ValueError, TypeError):
        return RECORD
    present = files_in(folder)
    return next((name for name in sums if name not in present or checksum(present[name]) != sums[name]), None)
