"""`s2s train`. With no options it rebuilds the cached tables; the rest rewrites files in `models/`."""

import argparse
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from s2s.errors import InputError, S2SError
from s2s.notices import notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only list the faults in the corpus")
    parser.add_argument("--tune", action="store_true", help="also tune the translator's weights on the development set")
    parser.add_argument(
        "--editor", type=float, metavar="MINUTES", help="also train the neural editor for this long (needs --data)"
    )
    parser.add_argument(
        "--checkpoint", type=Path, metavar="FOLDER", help="keep the editor's full weights here, and go on from them"
    )
    parser.add_argument(
        "--detectors", nargs="*", metavar="NAME", help="also train these detectors, or all (needs --data)"
    )
    parser.add_argument(
        "--encoder", type=float, metavar="MINUTES", help="also fine-tune the encoder, then all detectors (needs --data)"
    )
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="the public data described in docs/training.md")


def run(args: argparse.Namespace) -> int:
    from s2s.translation.tables import compile_tables

    if args.check:
        return _check()
    if args.data and not (args.data / "parallel").is_dir():
        raise InputError(f"{args.data} is not the public data: it has no folder named parallel.")
    for option, minutes in (("--editor", args.editor), ("--encoder", args.encoder)):
        if minutes is not None and not (args.data and minutes > 0):
            raise InputError(f"{option} needs a number of minutes above zero, and --data.")
    if args.detectors is not None and not args.data:
        raise InputError("--detectors needs --data.")
    trainers = {point.name: point for point in entry_points(group="s2s.trainers")}
    if unknown := set(args.detectors or ()) - set(trainers):
        raise InputError(f"Unknown detector {min(unknown)!r}: use {', '.join(trainers)}.")
    for package, needed in (("torch", args.editor or args.encoder), ("transformers", args.encoder)):
        if needed and not find_spec(package):
            raise S2SError(f'This needs {package}. In the checkout, run: pip install ".[train]"')
    only_tables = not (args.tune or args.editor or args.encoder) and args.detectors is None
    notice(f"The tables are in {compile_tables(again=only_tables)}.")
    if args.tune or args.editor:
        from s2s.training.translator import retrain_translator

        retrain_translator(args.data, tune=args.tune, editor_minutes=args.editor, checkpoint=args.checkpoint)
    if args.encoder:
        from s2s.detectors.encoder_training import train_encoder

        train_encoder(args.data, args.encoder)
    for name in trainers if args.encoder or args.detectors == [] else args.detectors or ():
        notice(f"Training the {name} detector.")
        trainers[name].load()(args.data)
    return 0


def _check() -> int:
    from s2s.translation.corpus_check import corpus_problems

    problems = corpus_problems()
    for problem in problems:
        print(f"{problem.row.place}: {problem.cause}")
    notice(f"{len(problems)} rows of the corpus have a fault.")
    return int(bool(problems))
