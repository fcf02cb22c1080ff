"""`s2s doctor`: one line for each thing that s2s needs. It loads no model, and uses no network."""

import argparse
import platform
import re
import shutil
from collections.abc import Callable, Iterator
from importlib.metadata import PackageNotFoundError, requires, version
from tempfile import TemporaryFile
from typing import Literal, NamedTuple

from s2s.audio.devices import NAMES, checked_device
from s2s.errors import S2SError
from s2s.folders import cache_folder, home_folder
from s2s.notices import printable

_WORKING_ROOM = 200  # MB, for the translator's tables and the compiled kernels
_REINSTALL = "install s2s again, or run `make demo` in the checkout."


class Check(NamedTuple):
    state: Literal["ok", "later", "BROKEN"]
    """`later` is what first use will see to."""
    subject: str
    detail: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 1 if anything is broken."


def run(args: argparse.Namespace) -> int:
    parts = {
        "python": _python,
        "packages": _packages,
        "models": _models,
        "translator": _translator,
        "sound": _devices,
        "settings": _settings,
        "cache": _cache,
        "disk": _disk,
    }
    broken = False
    for subject, part in parts.items():
        for check in _checks(subject, part):
            print(printable(f"{check.state:7} {check.subject:15} {check.detail}"), flush=True)
            broken |= check.state == "BROKEN"
    return int(broken)


def _checks(subject: str, part: Callable[[], Iterator[Check]]) -> Iterator[Check]:
    """A part that cannot even be looked at is reported, and the rest still are."""
    try:
        yield from part()
    except ImportError as error:
        yield Check("BROKEN", subject, f"{error}: {_REINSTALL}")
    except (S2SError, OSError) as error:
        yield Check("BROKEN", subject, str(error))


def _python() -> Iterator[Check]:
    yield Check("ok", "python", f"{platform.python_version()} on {platform.system()} {platform.machine()}")


def _packages() -> Iterator[Check]:
    names = [re.split(r"[^\w.-]", need)[0] for need in requires("s2s") or () if ";" not in need]
    found = []
    for name in ("s2s", *names):
        try:
            found.append(f"{name} {version(name)}")
        except PackageNotFoundError:
            yield Check("BROKEN", "packages", f"{name} is not installed: {_REINSTALL}")
    yield Check("ok", "packages", ", ".join(found))


def _models() -> Iterator[Check]:
    from s2s.catalogue.store import status

    for role in status():
        if role.problem:
            yield Check("BROKEN", role.role, role.problem)
        elif role.model:
            yield Check("ok", role.role, role.model)
        else:
            yield Check("later", role.role, "chosen on first use: run `s2s models fetch` while there is a network.")


def _translator() -> Iterator[Check]:
    from s2s.translation.tables import read_tables, tables_folder

    if tables_folder().exists():
        read_tables(tables_folder())
        yield Check("ok", "translator", "its tables are compiled")
    else:
        yield Check("later", "translator", "its tables are compiled on first use, or now by `s2s train`.")


def _devices() -> Iterator[Check]:
    for direction, name in NAMES.items():
        try:
            yield Check("ok", name, checked_device(direction))
        except S2SError as error:
            yield Check("BROKEN", name, f"{error} Only `s2s talk` needs it.")


def _settings() -> Iterator[Check]:
    from s2s.settings import read_settings

    settings = read_settings()
    yield Check("ok", "settings", f"arabic {settings.arabic}, listener {settings.listener}; kept in {home_folder()}")


def _cache() -> Iterator[Check]:
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        yield Check("BROKEN", "cache", f"Cannot write to {folder} ({error.strerror}): set S2S_CACHE to another folder.")
    else:
        yield Check("ok", "cache", str(folder))


def _disk() -> Iterator[Check]:
    from s2s.catalogue.store import Store

    store, folder = Store(), cache_folder().absolute()
    firsts = [store.catalogue.for_role(role.role)[0] for role in store.status() if not role.model]
    to_fetch = {entry.name: entry.download_size + entry.size for entry in firsts if store.problem(entry)}
    needed = _WORKING_ROOM + sum(to_fetch.values())
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free // 10**6
    if free < needed:
        yield Check("BROKEN", "disk", f"{free:,} MB free of {needed:,} MB needed: make room, or move S2S_CACHE.")
    else:
        yield Check("ok", "disk", f"{free:,} MB free, {needed:,} MB needed")
