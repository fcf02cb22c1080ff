"""`s2s talk`."""

import argparse

from s2s.commands.options import add_conversation_options, conversation_for
from s2s.terminal.bidi_option import add_bidi_option, reorders_arabic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        "--arabic",
        dest="arabic",
        metavar="LANGUAGE",
        help="ar for Standard Arabic or acm for Iraqi (default: the setting, or ar)",
    )
    parser.add_argument("--stdio", action="store_true", help="read requests and write replies as JSON lines")
    add_conversation_options(parser)
    add_bidi_option(parser)


def run(args: argparse.Namespace) -> int:
    conversation = conversation_for(args, args.arabic)
    if args.stdio:
        from s2s.commands.stdio import serve

        serve(conversation)
    else:
        from s2s.terminal.session import talk

        talk(conversation, reorders=reorders_arabic(args))
    return 0
