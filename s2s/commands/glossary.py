"""Add, list, remove and import the terms that must always be used."""

import argparse
from contextlib import closing
from pathlib import Path

from s2s.commands.learn import counted
from s2s.errors import InputError
from s2s.learning.keys import term_key
from s2s.learning.lessons import Lessons, Term
from s2s.learning.pairs import Pair, checked_pair
from s2s.learning.teaching import teach
from s2s.notices import notice, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(glossary_action=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    actions.add_parser("list", help="show every term (the default)")

    add = actions.add_parser("add", help="add a term, in place of any older translation of it")
    add.add_argument("term", metavar="TERM", help="in English or Arabic; quote several words")
    add.add_argument("translation", metavar="TRANSLATION", help="in the other language")
    add.set_defaults(glossary_action=_add)

    remove = actions.add_parser("remove", help="remove a term")
    remove.add_argument("words", nargs="+", metavar="TERM", help="its English or its Arabic")
    remove.set_defaults(glossary_action=_remove)

    read = actions.add_parser("import", help="add the terms in CSV, TSV, XLSX or TMX files")
    read.add_argument("files", nargs="+", type=Path, metavar="FILE")
    read.set_defaults(glossary_action=_import)
    for action in (add, remove, read):
        action.add_argument("--to", type=str.lower, choices=("ar", "acm"), help="one variety only (default: both)")


def run(args: argparse.Namespace) -> int:
    with closing(Lessons()) as store:
        args.glossary_action(store, args)
    return 0


def _terms(store: Lessons) -> list[Term]:
    return [each.lesson for each in store.listed(Term) if isinstance(each.lesson, Term)]


def _line(term: Term) -> str:
    return printable(f"{term.en} = {term.arabic}" + f" ({term.variety} only)" * bool(term.variety))


def _list(store: Lessons, args: argparse.Namespace) -> None:
    terms = _terms(store)
    for term in sorted(terms, key=lambda term: term.en.lower()):
        print(_line(term))
    if not terms:
        notice("The glossary is empty. `s2s glossary add TERM TRANSLATION` adds to it.")


def _add(store: Lessons, args: argparse.Namespace) -> None:
    pair = checked_pair(Pair(args.term, args.translation, args.to, "Cannot add the term"))
    term = Term(pair.en, pair.arabic, args.to)
    print(f"Added {_line(term)}" if teach([term], "glossary add") else f"The glossary has {_line(term)} already.")


def _remove(store: Lessons, args: argparse.Namespace) -> None:
    text = " ".join(args.words)
    en, arabic = term_key(text, "en"), term_key(text, "ar")
    found = [
        term
        for term in _terms(store)
        if args.to in (None, term.variety) and (term_key(term.en, "en") == en or term_key(term.arabic, "ar") == arabic)
    ]
    if not found:
        only = f" for {args.to} only" * bool(args.to)
        raise InputError(f"The glossary has no term {text!r}{only}. `s2s glossary list` shows them all.")
    store.forget(found)
    print(*(f"Removed {_line(term)}" for term in found), sep="\n")


def _import(store: Lessons, args: argparse.Namespace) -> None:
    from s2s.learning.from_files import lessons_in

    lessons = lessons_in(args.files, lambda pair: Term(pair.en, pair.arabic, args.to or pair.variety))
    batch = teach([each for each in lessons if isinstance(each, Term)], ", ".join(path.name for path in args.files))
    if batch:
        print(f"Added {counted(batch.size, 'term')}. `s2s learn --undo b{batch.id}` takes this back.")
    else:
        print("Nothing new: the glossary has all of these terms already.")
