"""`s2s export`."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from s2s.errors import InputError
from s2s.notices import notice, printable

FORMATS = ("text", "csv", "jsonl", "html", "srt", "vtt", "tmx")
_OTHER_NAMES = {"txt": "text", "json": "jsonl", "ndjson": "jsonl", "htm": "html", "webvtt": "vtt"}
_NOTHING_KEPT = "No conversation has been kept. To keep them, add --keep text or --keep audio to s2s talk."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", type=int, metavar="ID", help="conversations, from --list (default: all)")
    parser.add_argument("--list", action="store_true", help="list the kept conversations")
    parser.add_argument(
        "--format",
        type=_format_named,
        choices=FORMATS,
        help="tmx writes the corrections, and the rest conversations (default: the output's suffix, or text)",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")


def run(args: argparse.Namespace) -> int:
    output = None if args.output == Path("-") else args.output
    if output and output.resolve().suffix == ".sqlite":
        raise InputError(f"Cannot write {output}: that is the name of a database.")
    form = args.format or (_format_named(output.suffix) if output and output.suffix else "text")
    if form not in FORMATS:
        raise InputError(f"Cannot tell the format of {output}: give --format, one of {', '.join(FORMATS)}.")
    if args.list:
        pieces = _listing(args.ids)
    else:
        pieces = _corrections(args.ids) if form == "tmx" else _conversations(args.ids, form)
    if output:
        _save(pieces, output)
    else:
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    return 0


def _format_named(name: str) -> str:
    name = name.lower().removeprefix(".")
    return _OTHER_NAMES.get(name, name)


def _listing(ids: Sequence[int]) -> Iterator[str]:
    from s2s.records.store import Records

    if not (chosen := Records().chosen(ids)):
        notice(_NOTHING_KEPT)
        return
    yield f"{'ID':>5}  {'Started':<16}  Turns  Marked  Kept   First words\n"
    for each in chosen:
        counts = f"{each.turns:>5}  {each.marked:>6}  {'audio' if each.with_audio else 'text':<5}"
        yield f"{each.id:>5}  {each.started:%Y-%m-%d %H:%M}  {counts}  {printable(each.opening)[:34]}\n"


def _conversations(ids: Sequence[int], form: str) -> Iterator[str]:
    from s2s.records.store import Records
    from s2s.records.subtitles import as_srt, as_webvtt
    from s2s.records.transcripts import as_csv, as_html, as_json_lines, as_text

    records = Records()
    if not (chosen := records.chosen(ids)):
        raise InputError(_NOTHING_KEPT)
    writers = {"text": as_text, "csv": as_csv, "jsonl": as_json_lines, "html": as_html, "srt": as_srt, "vtt": as_webvtt}
    return writers[form](turn for each in chosen for turn in records.turns(each.id))


def _corrections(ids: Sequence[int]) -> Iterator[str]:
    from s2s.learning.lessons import Correction, Lessons
    from s2s.learning.pairs import Pair
    from s2s.learning.tmx import tmx_lines

    if ids:
        raise InputError("TMX holds all the corrections, which belong to no conversation: leave out the ID.")
    lessons = [stored.lesson for stored in Lessons().listed(Correction)]
    # One pair may have been learned in both directions.
    pairs = dict.fromkeys(Pair(it.en, it.arabic, it.variety, "") for it in lessons if isinstance(it, Correction))
    if not pairs:
        raise InputError("There are no corrections yet: make some with s2s review or s2s learn.")
    return tmx_lines(pairs)


def _save(pieces: Iterable[str], path: Path) -> None:
    """Readable by the user alone. An older file stays until the new one is whole."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            _write(pieces, path)
            return
        target = path.resolve()
        with TemporaryDirectory(prefix=".s2s-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            _write(pieces, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _write(pieces: Iterable[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)
        file.flush()
        if path.is_file():
            os.fsync(file.fileno())
