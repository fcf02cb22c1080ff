"""`s2s demo`: synthetic voices speak a script to the real conversation, and answer whatever it really asks."""

import argparse
import sys
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from s2s.errors import InputError
from s2s.folders import data_path
from s2s.notices import printable
from s2s.terminal.bidi_option import add_bidi_option, reorders_arabic

if TYPE_CHECKING:
    from s2s.audio.clip import Clip
    from s2s.dialogue.conversation import Conversation
    from s2s.dialogue.reply import Reply

_GAP = 0.6  # seconds between speakers
_MOST_ANSWERS = 4  # for one turn, since an answer that is not heard leaves the question open
_FILE_WIDTH = 100  # columns, where there is no terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("s2s-demo.wav"),
        metavar="FILE",
        help="the WAV file to save (default: %(default)s)",
    )
    add_bidi_option(parser)


def run(args: argparse.Namespace) -> int:
    import onnxruntime
    from rich.console import Console

    from s2s.audio.files import write_clip
    from s2s.audio.splice import joined
    from s2s.dialogue.conversation import Conversation
    from s2s.synthesis.voice import load_voice
    from s2s.terminal.direction import own_ordering
    from s2s.terminal.layout import Layout
    from s2s.terminal.transcript import rows_of

    _check_output(args.output)
    onnxruntime.set_seed(0)  # Piper would say its lines differently each time
    conversation = Conversation()
    conversation.warm()
    console = Console(width=None if sys.stdout.isatty() else _FILE_WIDTH)
    layout, clips = Layout(console, reorders_arabic(args)), []
    print(f"All speech here is synthetic ({load_voice('en').name}, {load_voice('ar').name}).")
    print("Each turn is shown as the recognizer heard it.")
    with own_ordering(sys.stdout, layout.reorders and sys.stdout.isatty()):
        for language, said, reply in _exchange(conversation):
            console.print()
            for row in rows_of(reply, language):
                console.print(*layout.lines(row), sep="\n")
            clips += [said, reply.sound()]
    whole = joined(clips, max(clip.rate for clip in clips), _GAP)
    write_clip(args.output, whole)
    print(f"\nSaved the whole conversation ({whole.duration:.0f} s) as {printable(str(args.output))}")
    return 0


def _check_output(path: Path) -> None:
    """Before the wait for the models."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.suffix.lower() not in (".wav", ""):
        raise InputError(f"Cannot write {path}: the demo is saved as WAV, so give a name that ends in .wav.")


def _exchange(conversation: "Conversation") -> Iterator[tuple[str, "Clip", "Reply"]]:
    script = tomllib.loads(data_path("demo.toml").read_text(encoding="utf-8"))
    for turn in script["turns"]:
        yield from _turn(conversation, turn, script["otherwise"][turn["language"]])


def _turn(
    conversation: "Conversation", turn: Mapping[str, Any], otherwise: str
) -> Iterator[tuple[str, "Clip", "Reply"]]:
    from s2s.synthesis.voice import load_voice

    language, words, answers = turn["language"], turn["say"], dict(turn.get("answers", {}))
    for _ in range(1 + _MOST_ANSWERS):
        said = load_voice(language).speak(words)
        reply = conversation.hear(said, language)
        yield language, said, reply
        if not conversation.is_asking(language):
            return
        if reply.question:
            words = answers.pop(reply.question.type, otherwise)
