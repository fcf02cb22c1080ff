"""`s2s erase`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from s2s.database import databases_in, destroy
from s2s.errors import InputError, StorageError
from s2s.folders import home_folder
from s2s.notices import notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("ids", nargs="*", default=[], type=int, metavar="ID", help="as listed by s2s export --list")
    what.add_argument("--conversations", action="store_true", help="every conversation, but not what was learned")
    what.add_argument("--all", action="store_true", help="every conversation, correction, term and name")
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask first")


def run(args: argparse.Namespace) -> int:
    from s2s.records.store import Records

    records = Records()
    if args.ids:
        try:
            chosen = records.chosen(args.ids)
        except StorageError as error:
            raise StorageError(f"{error} --conversations erases the whole file all the same.") from error
        what = ", ".join(f"conversation {each.id} of {each.started:%Y-%m-%d %H:%M}" for each in chosen)
        _confirm(what, args.yes)
        records.erase([each.id for each in chosen])
    else:
        paths = [path for path in databases_in(home_folder()) if args.all or path == records.path]
        if not paths:
            notice(f"There is nothing to erase in {home_folder()}.")
            return 0
        what = "every conversation" + (" and all that was learned, with the glossary" if args.all else "")
        _confirm(f"{what} ({', '.join(path.name for path in paths)} in {home_folder()})", args.yes)
        _destroy_each(paths)
    notice(f"Erased {what}." + ("" if args.all else " Corrections and the glossary stay: --all erases them too."))
    return 0


def _confirm(what: str, already: bool) -> None:
    if not already:
        notice(f"Erase {what}? This cannot be undone. [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise InputError("Nothing was erased. Answer y, or add --yes.")


def _destroy_each(paths: Sequence[Path]) -> None:
    """One that resists does not save the others."""
    failures = []
    for path in paths:
        try:
            destroy(path)
        except StorageError as error:
            failures.append(str(error))
    if failures:
        raise StorageError(" ".join(failures))
