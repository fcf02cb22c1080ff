"""`s2s evaluate`."""

import argparse
import json
import math
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from s2s.errors import InputError
from s2s.notices import notice
from s2s.terminal.bidi_option import add_bidi_option, reorders_arabic

if TYPE_CHECKING:
    from s2s.evaluation.items import Item
    from s2s.evaluation.runs import Run

_CHOICE = ("files", "dev", "limit")
_SIMULATION = ("noise", "babble", "recordings", "seed", "compare", "save")
_REPORT = ("json", "html", "against")
_IGNORED_BY = {
    "check": (*_SIMULATION, *_REPORT, "practice"),
    "live": _SIMULATION,
    "report": (*_CHOICE, *_SIMULATION, "to", "text", "practice"),
    "judge": (*_CHOICE, *_SIMULATION, "to", "practice"),
    "text": ("noise", "babble", "recordings"),
    "dev": ("files",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="scenario tables, or folders (default: the reported set)")
    add("--dev", action="store_true", help="use the development set, the only one to tune on")
    add("--limit", type=_count, metavar="N", help="only N utterances, in scenarios from all over the set")
    add("--to", type=str.lower, choices=("ar", "acm"), help="Standard or Iraqi Arabic (default: ar)")
    add("--text", action="store_true", help="type every turn, and use no sound")

    add = parser.add_argument_group("the simulated run").add_argument
    add("--noise", type=_decibels, metavar="DB", help="add noise this many dB below the speech")
    add("--babble", type=_decibels, metavar="DB", help="add six other voices, together this many dB below the speech")
    add("--recordings", type=Path, metavar="FOLDER", help="use people's recordings, named SCENARIO-ROW.wav")
    add("--seed", type=_count, metavar="N", help="other voices for each scenario, other takes and other noise")
    add(
        "--compare",
        action="append",
        choices=("off", "rephrase", "threshold", "all"),
        help="run again with no questions, with only “please rephrase”, or at other question costs; may be repeated",
    )
    add("--save", type=Path, metavar="FOLDER", help="keep every exchange, with its sound")

    add = parser.add_argument_group("instead of a simulated run").add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="only check the tables, and refuse overlap with the training text")
    add("--live", type=Path, metavar="FOLDER", help="a person speaks; the run is saved here, and resumes from here")
    add("--judge", type=Path, metavar="FOLDER", help="a bilingual person judges a saved run")
    add("--report", type=Path, metavar="FOLDER", help="report on a saved run")
    parser.add_argument("--practice", action="store_true", help="with --live, begin with the practice scenarios")

    add = parser.add_argument_group("the report").add_argument
    add("--json", action="store_true", help="print the figures as one JSON object")
    add("--html", type=Path, metavar="FILE", help="also write a page with charts, sound and every failed exchange")
    add("--against", type=Path, metavar="FOLDER", help="compare with a saved run")
    add_bidi_option(parser)


def run(args: argparse.Namespace) -> int:
    from s2s.evaluation.figures import figures
    from s2s.evaluation.printing import print_report
    from s2s.evaluation.runs import Run

    _check_options(args)
    if args.check:
        return _check(_items(args))
    other = Run.load(args.against) if args.against else None
    with ExitStack() as stack:
        if args.report or args.judge or args.live:
            done = _with_people(args) if args.judge or args.live else Run.load(args.report)
        else:
            # The page needs the sound, even of a run that is not kept.
            scratch = Path(stack.enter_context(TemporaryDirectory())) if args.html else None
            done = _simulated(args, args.save or scratch)
        if not done.under():
            raise InputError(f"The run in {done.folder} has no finished utterance to report on.")
        result = figures(done, other)
        if args.json:
            print(json.dumps(result, ensure_ascii=False))
        else:
            print_report(result)
        if args.html:
            from s2s.evaluation.page import page

            args.html.write_text(page(done, result), encoding="utf-8")
    return 0


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to a billion")
    return int(text)


def _decibels(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not -20 <= value <= 100:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of dB from -20 to 100")
    return value


def _check_options(args: argparse.Namespace) -> None:
    """Before the long wait."""
    given = [name for name, value in vars(args).items() if value is not False and value not in (None, [])]
    for name, ignored in _IGNORED_BY.items():
        if name in given and (clash := next((other for other in ignored if other in given), None)):
            raise InputError(f"--{name} cannot be used with {'scenario files' if clash == 'files' else '--' + clash}.")
    if args.practice and not args.live:
        raise InputError("--practice needs --live.")
    if args.html and (args.html.is_dir() or not (args.html.parent.is_dir() or args.html.parent == args.save)):
        raise InputError(f"Cannot write {args.html}: give a file in a folder that exists.")


def _items(args: argparse.Namespace) -> list["Item"]:
    from s2s.evaluation.scenarios import read_items, sample, shipped

    items = read_items(args.files or [shipped("development" if args.dev else "reported")])
    return sample(items, args.limit) if args.limit else items


def _check(items: list["Item"]) -> int:
    from s2s.evaluation.items import scenarios_of
    from s2s.evaluation.overlap import overlaps
    from s2s.evaluation.scenarios import digest

    if seen := list(overlaps(items)):
        for line in seen:
            notice(line)
        raise InputError(f"{len(seen)} utterance(s) overlap with the training text. Write them in other words.")
    print(f"{len(items)} utterances in {len(scenarios_of(items))} scenarios, digest {digest(items)}")
    for (language, group), count in sorted(Counter((item.language, item.group) for item in items).items()):
        print(f"{count:5} {language} {group}")
    return 0


def _simulated(args: argparse.Namespace, folder: Path | None) -> "Run":
    from s2s.evaluation.conditions import conditions_for
    from s2s.evaluation.runs import Run
    from s2s.evaluation.signature import signature
    from s2s.evaluation.simulation import simulated
    from s2s.evaluation.voices import Keyboard, Voices

    items, to, seed = _items(args), args.to or "ar", args.seed or 0
    mouth = Keyboard() if args.text else Voices(seed, args.noise, args.recordings, args.babble)
    if args.recordings and isinstance(mouth, Voices):
        if not (recorded := mouth.recorded(items)):
            raise InputError(f"{args.recordings} has no recording of any utterance, such as {items[0].key}.wav.")
        notice(f"{len(recorded)} of {len(items)} utterances have a recording, and only those are run.")
        items = recorded
    done = Run.start(
        signature(items, to, "simulated", text=args.text, noise=args.noise, babble=args.babble, seed=seed), folder
    )
    for played in simulated(items, mouth, conditions_for(args.compare or ()), to):
        done.add(played)
    return done


def _with_people(args: argparse.Namespace) -> "Run":
    from s2s.evaluation.desk import open_desk
    from s2s.evaluation.judge import judge
    from s2s.evaluation.live import go_live, live_run
    from s2s.evaluation.runs import Run

    items = _items(args) if args.live else []
    done = live_run(args.live, items, args.to or "ar", text=args.text) if args.live else Run.load(args.judge)
    with open_desk(reorders=reorders_arabic(args), plays=not args.text, records=args.live and not args.text) as desk:
        if args.live:
            go_live(done, items, desk, practises=args.practice)
        else:
            judge(done, desk)
    return done
