"""Learn sentence pairs from files, and list, undo and share what has been learned."""

import argparse
import re
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from s2s.errors import InputError
from s2s.notices import console, notice, printable

if TYPE_CHECKING:
    from s2s.learning.lessons import Lesson, Lessons


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument(
        "files",
        nargs="*",
        default=[],
        type=Path,
        metavar="FILE",
        help="sentence pairs in CSV, TSV, XLSX or TMX, or a pack",
    )
    action.add_argument("--list", action="store_true", help="show everything that has been learned")
    action.add_argument("--undo", metavar="ID", help="take back one lesson (such as 12), or one batch (such as b3)")
    action.add_argument(
        "--pack", type=Path, metavar="FILE", help="write everything as one file, for `s2s learn FILE` elsewhere"
    )
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=("ar", "acm"),
        help="the variety of the Arabic (default: the file's, or the setting)",
    )


def run(args: argparse.Namespace) -> int:
    from s2s.learning.lessons import Lessons

    if args.files:
        _learn(args.files, args.to)
        return 0
    with closing(Lessons()) as store:
        if args.list:
            _list(store)
        elif args.pack:
            _pack(store, args.pack)
        else:
            _undo(store, args.undo)
    return 0


def _learn(paths: list[Path], to: str | None) -> None:
    from s2s.languages import LANGUAGES
    from s2s.learning.from_files import lessons_in
    from s2s.learning.lessons import Correction
    from s2s.learning.teaching import improve, teach
    from s2s.settings import read_settings

    usual = to or read_settings().arabic
    lessons = lessons_in(paths, lambda pair: Correction(pair.en, pair.arabic, to or pair.variety or usual))
    with console.status("Learning"):
        batch = teach(lessons, ", ".join(path.name for path in paths))
    if not batch:
        print("Nothing new: all of this has been learned already.")
        return
    varieties = sorted({LANGUAGES[lesson.variety] for lesson in lessons if isinstance(lesson, Correction)})
    into = f" ({' and '.join(varieties)})" * bool(varieties)
    print(f"Learned {counted(batch.size, 'lesson')}{into}. `s2s learn --undo b{batch.id}` takes this back.", flush=True)
    improve(batch)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _list(store: "Lessons") -> None:
    from s2s.learning.lessons import KIND_NAMES, Outcome

    stored, batches = store.listed(), {batch.id: batch for batch in store.batches()}
    outcomes = Counter(each.batch for each in stored if isinstance(each.lesson, Outcome))
    for number, batch, lesson, _ in sorted(stored, key=lambda each: each.batch):
        if first := batches.pop(batch, None):
            print(printable(f"b{batch}  {first.time} UTC  {first.origin}"))
            if outcomes[batch]:
                print(f"  {counted(outcomes[batch], 'checked word')}, for recalibrating confidence")
        if not isinstance(lesson, Outcome):
            print(printable(f"  {number}  {KIND_NAMES[type(lesson)]}  {_described(lesson)}"))
    if not stored:
        notice("Nothing has been learned yet.")


def _described(lesson: "Lesson") -> str:
    from s2s.learning.lessons import Correction, KnownWord, Mark, Term, Tuning

    if isinstance(lesson, Correction | Term):
        verdict = ("good  " if lesson.good else "bad  ") if isinstance(lesson, Mark) else ""
        return f"{verdict}{lesson.variety or 'ar, acm'}  {lesson.en}  =  {lesson.arabic}"
    if isinstance(lesson, Tuning):
        weights = "new" if lesson.weights else "the usual"
        return f"into {lesson.key}: {weights} weights, {counted(len(lesson.edits), 'edit')}"
    return lesson.text if isinstance(lesson, KnownWord) else ""


def _undo(store: "Lessons", name: str) -> None:
    found = re.fullmatch(r"(b?)(\d{1,15})", name.strip().lower())
    if not found or not (count := (store.undo_batch if found[1] else store.undo)(int(found[2]))):
        raise InputError(f"There is no lesson or batch {name!r}. `s2s learn --list` shows them.")
    print(f"Took back {counted(count, 'lesson')}.")


def _pack(store: "Lessons", path: Path) -> None:
    from s2s.learning.lessons import Tuning
    from s2s.learning.pack import is_pack, packed

    lessons = [each.lesson for each in store.listed() if not isinstance(each.lesson, Tuning)]
    if not lessons:
        raise InputError("Nothing has been learned yet, so there is nothing to pack.")
    if path.is_file() and (old := path.read_bytes()) and not is_pack(old):
        raise InputError(f"{path} exists and is not a pack, so it is left as it is. Give another name.")
    path.touch(mode=0o600)
    path.write_text(packed(lessons), encoding="utf-8")
    print(
        printable(f"Wrote {counted(len(lessons), 'lesson')} to {path}. `s2s learn FILE` reads it on another machine.")
    )
