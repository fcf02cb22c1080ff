"""Options that several commands share."""

import argparse
from typing import TYPE_CHECKING

from s2s.languages import LISTENERS
from s2s.settings import KEEP, read_settings

if TYPE_CHECKING:
    from s2s.dialogue.conversation import Conversation


def add_conversation_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--listener", type=str.lower, choices=LISTENERS, help="who the Arabic addresses (default: the setting, or man)"
    )
    parser.add_argument(
        "--keep",
        type=str.lower,
        choices=KEEP,
        help="keep what is said, for review and export; audio keeps the text too (default: the setting, or nothing)",
    )
    parser.add_argument(
        "--explain", action="store_true", help="show each finding's evidence, its rank and what resolved it"
    )


def conversation_for(args: argparse.Namespace, arabic: str | None, *, asks: bool = True) -> "Conversation":
    from s2s.dialogue.conversation import Conversation

    settings = read_settings()
    return Conversation(
        arabic or settings.arabic,
        args.listener or settings.listener,
        keep=args.keep or settings.keep,
        asks=asks,
        explains=args.explain,
    )
