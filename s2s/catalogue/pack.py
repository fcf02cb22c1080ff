"""Every model in use in one zip archive, to carry to a machine that has no network."""

import json
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from s2s.catalogue.checksums import checksum, files_in, record_checksums
from s2s.catalogue.store import Store
from s2s.catalogue.workspace import ARCHIVE_ERRORS
from s2s.errors import InputError, ModelError
from s2s.notices import notice

FORMAT = 1
MANIFEST = "s2s-pack.json"
LARGEST_MANIFEST = 4 * 10**6  # bytes
# No part starts with a dot or holds a separator or a drive, so no name leads out of its folder on any system.
_SAFE_NAME = re.compile(r"(models|tables)(/[\w+=@()-][\w+=@(). -]{0,150}){2,10}")


@dataclass(frozen=True)
class Manifest:
    format: int
    choices: dict[str, str]
    """The model of each role."""
    checksums: dict[str, str]
    """Of each file, which is named `models/MODEL/...` or `tables/VERSION/...`."""


def pack(store: Store, target: Path, tables: Path) -> None:
    """Roles that have no model yet get one first. The translator's tables go in if they have been compiled."""
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: give the name of a file in a folder that exists.")
    chosen = {role: store.in_use(role) for role in store.catalogue.roles}
    folders = {f"tables/{tables.name}": tables}
    for entry in {entry.name: entry for entry in chosen.values()}.values():
        if damage := store.damage(entry):
            raise ModelError(damage)
        folders[f"models/{entry.name}"] = store.folder(entry)
    files = {f"{place}/{name}": path for place, folder in folders.items() for name, path in files_in(folder).items()}
    files = {name: path for name, path in files.items() if _SAFE_NAME.fullmatch(name)}  # not .DS_Store and its like
    manifest = Manifest(
        FORMAT,
        {role: entry.name for role, entry in chosen.items()},
        {name: checksum(path) for name, path in files.items()},
    )
    draft = target.with_name(f"{target.name}.part")
    try:
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:  # weights hardly compress
            archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
            for name, path in files.items():
                archive.write(path, name)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def unpack(store: Store, source: Path, tables: Path) -> None:
    """Nothing changes until every file has matched its checksum and every model has passed its check."""
    work = store.workspace
    with _opened(source) as archive, work.locked("pack"), work.emptied("pack", "unpacked") as staged:
        manifest = _manifest(archive, store)
        work.check_room(archive)
        _extract(archive, manifest, staged)
        models = {folder: store.catalogue.named(folder.name) for folder in sorted(staged.glob("models/*"))}
        for folder, entry in models.items():
            store.approve(entry, folder)
        for folder, entry in models.items():
            with work.locked(entry.name):
                work.replace(store.folder(entry), folder)
        if (compiled := staged / "tables" / tables.name).is_dir():
            record_checksums(compiled)
            work.replace(tables, compiled)
        elif not tables.exists():
            notice("The archive has no tables for this version's translator, so first use will compile them.")
        for role, name in manifest.choices.items():
            store.settle(role, name)


@contextmanager
def _opened(source: Path) -> Iterator[zipfile.ZipFile]:
    if not source.is_file():
        raise InputError(f"Cannot read {source}: no such file.")
    try:
        with zipfile.ZipFile(source) as archive:
            yield archive
    except ARCHIVE_ERRORS as error:
        raise InputError(
            f"{source} is damaged, cut short or not an archive: copy it again, or make one with `s2s models pack`."
        ) from error


def _manifest(archive: zipfile.ZipFile, store: Store) -> Manifest:
    foreign = InputError(f"{archive.filename} was not made by `s2s models pack`: for one model, see `s2s models use`.")
    try:
        with archive.open(MANIFEST) as file:
            fields = json.loads(file.read(LARGEST_MANIFEST))
        if fields["format"] > FORMAT:
            raise InputError(f"{archive.filename} was packed by a newer s2s: upgrade to unpack it.")
        manifest = Manifest(fields["format"], _names(fields["choices"]), _names(fields["checksums"]))
    except (KeyError, TypeError, ValueError) as error:
        raise foreign from error
    if not manifest.choices or not all(map(_SAFE_NAME.fullmatch, manifest.checksums)):
        raise foreign
    unknown = [name for role, name in manifest.choices.items() if name not in store.catalogue.roles.get(role, ())]
    if unknown:
        raise InputError(f"{archive.filename} holds {unknown[0]!r}, unknown here: use the same s2s on both machines.")
    return manifest


def _names(value: Any) -> dict[str, str]:
    return {str(key): str(name) for key, name in dict(value).items()}


def _extract(archive: zipfile.ZipFile, manifest: Manifest, folder: Path) -> None:
    for name, expected in manifest.checksums.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            member = archive.open(name)
        except (KeyError, OSError) as error:
            raise zipfile.BadZipFile(name) from error
        with member, path.open("wb") as file:
            shutil.copyfileobj(member, file)
        if checksum(path) != expected:
            raise zipfile.BadZipFile(name)
