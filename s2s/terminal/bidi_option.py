"""`--bidi`: who puts Arabic in right-to-left order."""

import argparse
import os
import sys

# How the terminals that do it themselves can be told.
_VARIABLES = ("VTE_VERSION", "KONSOLE_VERSION", "MLTERM")
_PROGRAMS = ("Apple_Terminal", "mintty")


def add_bidi_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bidi",
        type=str.lower,
        choices=("s2s", "terminal"),
        help="who puts Arabic in right-to-left order; try each if it reads backwards (default: by the terminal)",
    )


def reorders_arabic(args: argparse.Namespace) -> bool:
    """A file or a pipe gets logical order."""
    if args.bidi:
        return bool(args.bidi == "s2s")
    return sys.stdout.isatty() and not (any(map(os.getenv, _VARIABLES)) or os.getenv("TERM_PROGRAM") in _PROGRAMS)
