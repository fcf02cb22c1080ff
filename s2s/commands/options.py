"""Options that several commands share."""

import argparse
from typing import TYPE_CHECKING

from s2s.languages import LISTENERS

if TYPE_CHECKING:
    from s2s.dialogue.conversation import Conversation


def add_conversation_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--listener", type=str.lower, choices=LISTENERS, help="who the Arabic addresses (default: the setting, or man)"
    )
    parser.add_argument(
        "--explain", action="store_true", help="show each finding's evidence, its rank and what resolved it"
    )


def conversation_for(args: argparse.Namespace, arabic: str | None, *, asks: bool = True) -> "Conversation":
    from s2s.dialogue.conversation import Conversation
    from s2s.settings import read_settings

    settings = read_settings()
    return Conversation(arabic or settings.arabic, args.listener or settings.listener, asks=asks, explains=args.explain)
