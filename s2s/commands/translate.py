"""`s2s translate`: it asks nothing, and reports what it doubts."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from s2s.commands.options import add_conversation_options, conversation_for
from s2s.errors import InputError
from s2s.languages import checked_language, side_of
from s2s.notices import notice, printable

if TYPE_CHECKING:
    from s2s.dialogue.reply import Reply

LARGEST_TEXT = 20 * 2**20  # bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="sound or text files (default: lines of standard input)"
    )
    parser.add_argument(
        "--from", dest="source", required=True, metavar="LANGUAGE", help="en, ar (Standard Arabic) or acm (Iraqi)"
    )
    parser.add_argument("--to", metavar="LANGUAGE", help="default: en for Arabic; for English the setting, or ar")
    parser.add_argument("--json", action="store_true", help="one JSON reply for each sound file or non-empty line")
    parser.add_argument(
        "--speak", type=Path, metavar="FOLDER", help="also save each translation, spoken, as a numbered WAV file"
    )
    add_conversation_options(parser)


def run(args: argparse.Namespace) -> int:
    from s2s.dialogue.recording import translated_recording
    from s2s.dialogue.reply import Reply
    from s2s.translation.translator import check_direction

    language, to = checked_language(args.source), None if args.to is None else checked_language(args.to)
    if to:
        check_direction(language, to)
    conversation = conversation_for(args, to if side_of(language) == "en" else None, asks=False)
    failed, number = False, 0
    for path in args.files or [Path("-")]:
        for place, turn in _turns(path, language):
            number += 1
            try:
                if isinstance(turn, InputError):
                    raise turn
                # Each line stands alone, so its translation does not depend on the order of the file.
                conversation.forget()
                reply = (
                    conversation.say(turn, language)
                    if isinstance(turn, str)
                    else translated_recording(conversation, turn, language)
                )
                _show(reply, place, number, args)
            except InputError as error:
                failed = True
                message = f"{place}: {error}" if isinstance(turn, str) else str(error)
                notice(f"s2s: {message}")
                if args.json:
                    print(
                        json.dumps(Reply("error", "en", message).as_json() | {"audio": None}, ensure_ascii=False),
                        flush=True,
                    )
    return int(failed)


def _turns(path: Path, language: str) -> Iterator[tuple[str, str | Path | InputError]]:
    """Each line or recording with where it is from. A file that cannot be read does not stop the rest."""
    from s2s.audio.files import is_audio_file

    try:
        if is_audio_file(path):
            yield str(path), path
        else:
            prefix = "line " if path == Path("-") else f"{path}:"
            yield from (
                (f"{prefix}{number}", line) for number, line in enumerate(_lines(path, language), 1) if line.strip()
            )
    except InputError as error:
        yield str(path), error


def _lines(path: Path, language: str) -> Iterator[str]:
    from s2s.text.files import decoded

    name = "standard input" if path == Path("-") else str(path)
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if path == Path("-") else path.open("rb") as file:
            if not file.seekable() and not file.peek(2).startswith((b"\xff\xfe", b"\xfe\xff")):
                # A pipe or a keyboard is answered line by line. Wide encodings cannot be cut at a newline byte.
                while line := file.readline(LARGEST_TEXT):
                    yield from decoded(line, language, name).splitlines()
                return
            data = file.read(LARGEST_TEXT + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {(error.strerror or str(error)).lower()}.") from error
    if len(data) > LARGEST_TEXT:
        raise InputError(f"Cannot read {name}: it is larger than the limit of {LARGEST_TEXT >> 20} MiB.")
    text = decoded(data, language, name)
    if not text.strip() and path != Path("-"):
        raise InputError(f"Cannot read {name}: the file is empty.")
    yield from text.splitlines()


def _show(reply: "Reply", place: str, number: int, args: argparse.Namespace) -> None:
    from s2s.audio.files import write_clip
    from s2s.dialogue.speech import spoken
    from s2s.terminal.explanation import explanation_lines

    if reply.degraded:
        notice(reply.degraded)
    audio = None
    if args.speak and reply.kind == "translation":
        args.speak.mkdir(parents=True, exist_ok=True)
        audio = args.speak / f"{number:04}.wav"
        if audio.exists():
            raise InputError(f"{audio} exists already, and was left as it is. Choose an empty folder.")
        write_clip(audio, spoken([line for line in reply.lines if line.language == reply.language]))
    if args.json:
        print(json.dumps(reply.as_json() | {"audio": audio and str(audio)}, ensure_ascii=False), flush=True)
        return
    if reply.kind != "translation":
        notice(f"{place}: {reply.text}")
        return
    print(printable(reply.text), flush=True)
    for found in reply.findings:
        notice(f"{place}: {found.type} “{found.text}” ({found.resolved or f'{found.score:.0%} likely to be wrong'})")
    for line in explanation_lines(reply.explanation) if reply.explanation else ():
        notice(line)
