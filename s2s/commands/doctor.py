"""`s2s doctor`: one line for each thing that s2s needs. It reads every model through, and uses no network."""

import argparse
import platform
import re
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal, NamedTuple

from s2s.audio.devices import checked_device, quiet_libraries
from s2s.audio.energy import SILENCE, levels
from s2s.audio.microphone import Microphone
from s2s.catalogue.checksums import RECORD, changed_file
from s2s.catalogue.store import Store
from s2s.errors import DeviceError, S2SError
from s2s.folders import cache_folder, home_folder
from s2s.notices import printable
from s2s.settings import Settings, read_settings

_WORKING_ROOM = 500  # MB, for the translator's tables, the compiled kernels and the voices' quicker copies
_RECORDS_ROOM = 50  # MB
_LISTENING = 0.7  # seconds
_CLIPPED, _MOST_CLIPPED = 0.99, 0.01  # of full scale, and of the samples
_REINSTALL = "install s2s again, or run `make demo` in the checkout."


class Check(NamedTuple):
    state: Literal["ok", "later", "warning", "BROKEN"]
    """`later` is what first use will see to. A `warning` may be harmless."""
    subject: str
    detail: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 1 if anything is broken."


def run(args: argparse.Namespace) -> int:
    parts: dict[str, Callable[[], Iterator[Check]]] = {
        "python": _python,
        "packages": _packages,
        "models": _models,
        "translator": _translator,
        "microphone": _microphone,
        "loudspeaker": _loudspeakers,
        "settings": _settings,
        "home": partial(_writable, "home", home_folder(), "S2S_HOME"),
        "databases": _databases,
        "cache": partial(_writable, "cache", cache_folder(), "S2S_CACHE"),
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
    except DeviceError as error:
        yield Check("BROKEN", subject, f"{error} Only `s2s talk` needs it.")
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
    store = Store()
    damage = cache(lambda name: store.damage(store.catalogue.named(name)))
    for role in store.status():
        if not role.model:
            yield Check("later", role.role, "chosen on first use: run `s2s models fetch` while there is a network.")
        elif problem := damage(role.model):
            yield Check("BROKEN", role.role, problem)
        else:
            yield Check("ok", role.role, role.model)


def _translator() -> Iterator[Check]:
    from s2s.translation.tables import read_tables, tables_folder

    if not (folder := tables_folder()).exists():
        yield Check("later", "translator", "its tables are compiled on first use, or now by `s2s train`.")
    elif (folder / RECORD).exists() and (changed := changed_file(folder)):
        yield Check("BROKEN", "translator", f"its tables are damaged ({changed} has changed): run `s2s train`.")
    else:
        read_tables(folder)
        yield Check("ok", "translator", "its tables are compiled")


def _microphone() -> Iterator[Check]:
    choice = _usable_settings().microphone
    described = checked_device("input", choice)
    with quiet_libraries(), Microphone(choice) as microphone:
        time.sleep(_LISTENING)
        clip = microphone.recent()[1]
    level = levels(clip).max(initial=SILENCE)
    if level <= SILENCE:
        yield Check(
            "warning", "microphone", f"{described} gives only silence: unmute it, and let this terminal use it."
        )
    elif (abs(clip.samples) >= _CLIPPED).mean() > _MOST_CLIPPED:
        yield Check("warning", "microphone", f"{described} is overloaded: turn its input volume down.")
    else:
        yield Check("ok", "microphone", f"{described}; the room is at {level:.0f} dB, and speech should reach -30 dB")


def _loudspeakers() -> Iterator[Check]:
    for choice in dict.fromkeys(_usable_settings().outputs):
        yield Check("ok", "loudspeaker", checked_device("output", choice))


def _usable_settings() -> Settings:
    try:
        return read_settings()
    except (S2SError, OSError):
        return Settings()  # they have a line of their own


def _settings() -> Iterator[Check]:
    settings = read_settings()
    yield Check("ok", "settings", f"arabic {settings.arabic}, listener {settings.listener}, keep {settings.keep}")


def _writable(subject: str, folder: Path, variable: str) -> Iterator[Check]:
    try:
        with TemporaryFile(dir=_nearest(folder), buffering=0) as file:
            file.write(b"s2s")
    except OSError as error:
        yield Check(
            "BROKEN", subject, f"Cannot write to {folder} ({error.strerror}): set {variable} to another folder."
        )
    else:
        yield Check("ok", subject, str(folder))


def _databases() -> Iterator[Check]:
    for path in sorted(home_folder().absolute().rglob("*.sqlite")):
        try:
            # Not read-only, since what a killed process left half written has to be rolled back first.
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as connection:
                verdict = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
        except sqlite3.Error as error:
            verdict = str(error)
        if verdict == "ok":
            yield Check("ok", path.name, "is whole")
        else:
            remedy = "close s2s, then put back a copy, or move the file away to start an empty one."
            yield Check("BROKEN", path.name, f"Cannot read {path} ({verdict}): {remedy}")


def _disk() -> Iterator[Check]:
    store = Store()
    firsts = [store.catalogue.for_role(role.role)[0] for role in store.status() if not role.model]
    to_fetch = {entry.name: entry.download_size + entry.size for entry in firsts if store.problem(entry)}
    yield _room("disk", cache_folder(), _WORKING_ROOM + sum(to_fetch.values()), "S2S_CACHE")
    if _nearest(home_folder()).stat().st_dev != _nearest(cache_folder()).stat().st_dev:
        yield _room("home-disk", home_folder(), _RECORDS_ROOM, "S2S_HOME")


def _room(subject: str, folder: Path, needed: int, variable: str) -> Check:
    free = shutil.disk_usage(_nearest(folder)).free // 10**6
    if free < needed:
        return Check("BROKEN", subject, f"{free:,} MB free of {needed:,} MB needed: make room, or move {variable}.")
    return Check("ok", subject, f"{free:,} MB free, {needed:,} MB needed")


def _nearest(folder: Path) -> Path:
    """The folder, or else the one that it would be made in."""
    return next(path for path in (folder, *folder.absolute().parents) if path.exists())
