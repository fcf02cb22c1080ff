"""The `s2s` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from s2s.errors import S2SError
from s2s.faults import cause_of
from s2s.notices import notice

COMMANDS = {
    "talk": "hold a conversation over a microphone, or as JSON lines",
    "demo": "run a short spoken conversation, with no microphone or sound card",
    "translate": "translate sound files, text files or lines of standard input",
    "evaluate": "measure concept transfer on scripted scenarios, simulated or live",
    "review": "check the least sure words and translations, and learn from the corrections",
    "learn": "learn sentence pairs from a file, or list, undo and share what has been learned",
    "glossary": "add, list, remove and import the terms that must always be used",
    "export": "write kept conversations as a transcript or subtitles, or corrections as TMX",
    "erase": "erase a kept conversation, or everything, for good",
    "models": "list, fetch, choose and remove models",
    "train": "rebuild the translator and the detectors",
    "doctor": "check the models and the sound devices",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        notice(f"{self.prog}: {message} (see {self.prog} --help)")
        raise SystemExit(2)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = _Parser(
        prog="s2s", description="Offline English and Arabic speech translation that asks when it may be wrong."
    )
    parser.add_argument("--version", action="version", version=f"s2s {version('s2s')}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name in arguments[:1]:
            import_module(f"s2s.commands.{name}").add_arguments(command)
    args = parser.parse_args(arguments)
    if not args.command:
        parser.print_help()
        return 0
    try:
        status: int = import_module(f"s2s.commands.{args.command}").run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Whoever was reading has gone. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (S2SError, OSError, MemoryError, ImportError) as error:
        notice(f"s2s: {cause_of(error)}")
        return 1
    return status
