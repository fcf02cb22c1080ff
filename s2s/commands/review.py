"""`s2s review`."""

import argparse
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from s2s.commands import export
from s2s.errors import DeviceError, InputError
from s2s.languages import LISTENERS, checked_language, side_of
from s2s.notices import notice
from s2s.settings import read_settings
from s2s.terminal.bidi_option import add_bidi_option, reorders_arabic

if TYPE_CHECKING:
    from s2s.audio.clip import Clip
    from s2s.audio.loudspeaker import Loudspeaker
    from s2s.records.store import Records
    from s2s.records.turn import Turn
    from s2s.review.files import File

_NOTHING_KEPT = (
    'No conversation has been kept. To keep them, add --keep audio or --keep text to s2s talk, or put keep = "audio" '
    "in settings.toml. To review a recording or a file of sentences, run s2s review FILE --from LANGUAGE."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("what", nargs="*", metavar="ID|FILE", help="kept conversations (default: all), a recording, or a text file")
    add("--from", dest="source", metavar="LANGUAGE", help="of the file: en, ar (Standard Arabic) or acm (Iraqi)")
    add("--to", metavar="LANGUAGE", help="for the file (default: en for Arabic; for English the setting, or ar)")
    add("--listener", type=str.lower, choices=LISTENERS, help="who the file's Arabic addresses (default: the setting)")
    add("--tolerance", type=_percent, default=5.0, metavar="PERCENT", help="of words that may stay wrong (default: 5)")
    add(
        "--only",
        type=lambda name: name.lower().removesuffix("s") + "s",
        choices=("transcripts", "translations"),
        help="default: both for conversations, and the transcript for a recording",
    )
    add(
        "--order",
        type=str.lower,
        choices=("doubt", "novelty"),
        default="doubt",
        help="which translations come first: the least confident (default), or those with the most unseen phrases",
    )
    add(
        "-o", "--output", type=Path, metavar="FILE", help="also write the result: .txt, .srt, .vtt, .csv, .html, .jsonl"
    )
    add_bidi_option(parser)


def run(args: argparse.Namespace) -> int:
    from s2s.records.store import Records

    records = Records()
    file = _file(args, records)
    ids = [] if file else [each.id for each in records.chosen([int(each) for each in args.what])]
    turns = file.turns() if file else [turn for each in ids for turn in records.turns(each)]
    if not turns:
        notice(_NOTHING_KEPT)
        return 0
    ids = ids or [turns[0].conversation]
    _write(ids, args.output)  # now too, so that a bad name is not found out after an hour's work
    try:
        _review(args, records, turns, file)
    finally:
        _write(ids, args.output)
    return 0


def _percent(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.strip().rstrip("%٪").replace(",", "."))) <= 100:
            return value
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage from 0 to 100")


def _file(args: argparse.Namespace, records: "Records") -> "File | None":
    if not args.source:
        if name := next((each for each in args.what if not each.isdecimal()), None):
            raise InputError(f"Say which language {name} is in: add --from en, --from ar or --from acm.")
        if args.to or args.listener:
            raise InputError("--to and --listener go with a FILE and --from.")
        return None
    from s2s.review.files import File
    from s2s.translation.translator import check_direction

    if len(args.what) != 1:
        raise InputError("Give one FILE with --from.")
    path, language, settings = Path(args.what[0]), checked_language(args.source), read_settings()
    if args.output and args.output.exists() and path.exists() and args.output.samefile(path):
        raise InputError(f"Cannot write {args.output}: it is the file under review.")
    to = checked_language(args.to) if args.to else settings.arabic if side_of(language) == "en" else "en"
    check_direction(language, to)
    return File(path, language, to, args.listener or settings.listener, records)


def _review(args: argparse.Namespace, records: "Records", turns: Sequence["Turn"], file: "File | None") -> None:
    from s2s.review.risk import is_calibrated
    from s2s.review.screens import Lines, Terminal
    from s2s.review.sitting import Quit, check_translations, check_words
    from s2s.review.transcripts import TranscriptReview
    from s2s.review.translations import TranslationReview
    from s2s.terminal.direction import own_ordering

    is_recording = bool(file and file.is_recording)
    only = args.only or ("transcripts" if is_recording else None)
    spoken = [turn for turn in turns if (is_recording or turn.has_audio) and only != "translations"]
    if not spoken and (only == "transcripts" or (not only and any(turn.seconds for turn in turns))):
        notice("There is no audio, so no transcript can be checked. To keep it, add --keep audio to s2s talk.")
    for engine in sorted({turn.engine for turn in spoken if not is_calibrated(turn.engine)}):
        notice(f"The estimate of error has not been calibrated for {engine}, so choose a low tolerance.")
    sound_of: Callable[[Turn], Clip | None] = file.sound_of if file else lambda turn: records.hypothesis(turn).audio
    is_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    with ExitStack() as stack, suppress(Quit):
        stack.enter_context(own_ordering(sys.stdout, is_terminal and reorders_arabic(args)))
        screen = Terminal(reorders_arabic(args)) if is_terminal else Lines()
        if spoken:
            review = TranscriptReview(records, spoken, sound_of)
            check_words(review, args.tolerance, screen, _loudspeaker(stack), has_more=not only)
            turns = [records.turn(turn.id) for turn in turns]  # with their transcripts as they are now
        if only != "transcripts":
            sentences = TranslationReview(records, turns, args.order, afresh=bool(file))
            with suppress(Quit):
                check_translations(sentences, screen)
            sentences.finish()


def _loudspeaker(stack: ExitStack) -> "Loudspeaker | None":
    from s2s.audio.devices import checked_device
    from s2s.audio.loudspeaker import Loudspeaker

    device = read_settings().loudspeaker
    try:
        checked_device("output", device)
    except DeviceError as error:
        notice(f"Words cannot be played, so they are only shown. {error}")
        return None
    return stack.enter_context(Loudspeaker(lambda error: notice(str(error)), device, device))


def _write(ids: Sequence[int], path: Path | None) -> None:
    if path == Path("-"):
        raise InputError("The review uses standard output: give -o a file, or run s2s export afterwards.")
    if path:
        export.run(argparse.Namespace(ids=ids, list=False, format=None, output=path))
