"""`s2s talk`."""

import argparse
import os
import signal
import sys
from dataclasses import replace

from s2s.commands.options import add_conversation_options, conversation_for
from s2s.notices import printable
from s2s.settings import Settings, read_settings
from s2s.terminal.bidi_option import add_bidi_option, reorders_arabic

_DEVICES = {
    "microphone": "the microphone, by number or part of its name",
    "loudspeaker": "the loudspeaker, likewise",
    "english_earpiece": "where English is played, instead of the loudspeaker",
    "arabic_earpiece": "where Arabic is played, instead of the loudspeaker",
}
_SWITCHES = {
    "hands_free": "begin and end turns by voice, and tell English from Arabic",
    "introduction": "start each conversation with a spoken introduction in Arabic",
    "plain": "print line by line, for a screen reader or a dumb terminal",
}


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
    live = parser.add_argument_group("over a microphone", "These override settings.toml, which also assigns the keys.")
    live.add_argument("--devices", action="store_true", help="list the sound devices and exit")
    for name, meaning in _DEVICES.items():
        live.add_argument("--" + name.replace("_", "-"), metavar="DEVICE", help=meaning)
    for name, meaning in _SWITCHES.items():
        live.add_argument("--" + name.replace("_", "-"), action=argparse.BooleanOptionalAction, help=meaning)
    add_bidi_option(parser)


def run(args: argparse.Namespace) -> int:
    # Leave by the usual way, so that the terminal is put back and the recordings are removed.
    for ending in {"SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):
        signal.signal(signal.Signals[ending], lambda number, _: sys.exit(128 + number))
    if args.devices:
        _list_devices()
    elif args.stdio:
        from s2s.commands.stdio import serve

        serve(conversation_for(args, args.arabic))
    else:
        from s2s.terminal.session import talk

        settings = _settings_for(args)
        # A screen reader needs Arabic as it is written.
        reorders = args.bidi == "s2s" if settings.plain else reorders_arabic(args)
        talk(conversation_for(args, args.arabic), settings, reorders=reorders)
    return 0


def _settings_for(args: argparse.Namespace) -> Settings:
    given = {name: vars(args)[name] for name in (*_DEVICES, *_SWITCHES) if vars(args)[name] is not None}
    if os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        given["plain"] = True
    return replace(read_settings(), **given)


def _list_devices() -> None:
    from s2s.audio.devices import NAMES, device_list

    for direction, name in NAMES.items():
        for device in device_list(direction) or ["none"]:
            print(printable(f"{name:12} {device}"))
