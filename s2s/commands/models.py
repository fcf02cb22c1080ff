"""List, fetch, choose, remove and carry models."""

import argparse
from pathlib import Path

from s2s.catalogue.entries import Entry
from s2s.catalogue.store import Store
from s2s.notices import notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(models_action=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    actions.add_parser("list", help="show every model, best first, and which are in use (the default)")

    fetch = actions.add_parser(
        "fetch", help="download models now, for use with no network later, or again if they are damaged"
    )
    fetch.add_argument("names", nargs="*", metavar="NAME", help="by default, the best model for each role")
    fetch.set_defaults(models_action=_fetch)

    use = actions.add_parser("use", help="check a model and switch to it")
    use.add_argument("name", metavar="NAME")
    use.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="a folder or zip archive to copy it from")
    use.set_defaults(models_action=_use)

    remove = actions.add_parser("remove", help="delete a model from the cache")
    remove.add_argument("name", metavar="NAME")
    remove.set_defaults(models_action=_remove)

    for name, action, summary in (
        ("pack", _pack, "write every model in use into one archive, for a machine that has no network"),
        ("unpack", _unpack, "install such an archive, and switch to its models"),
    ):
        carry = actions.add_parser(name, help=summary)
        carry.add_argument("file", type=Path, metavar="FILE")
        carry.set_defaults(models_action=action)


def run(args: argparse.Namespace) -> int:
    args.models_action(Store(), args)
    return 0


def _list(store: Store, args: argparse.Namespace) -> None:
    width = max(map(len, store.catalogue.entries))
    for role in store.status():
        print(role.role if role.model else f"{role.role} (chosen on first use)")
        for entry in store.catalogue.for_role(role.role):
            chosen = entry.name == role.model
            print(f"  {'*' if chosen else ' '} {entry.name:{width}}  {_state(store, entry, chosen)}")
            print(f"      {entry.quality}")
            print(
                f"      {f'huggingface.co/{entry.repository}' if entry.repository else entry.source}; {entry.licence}"
            )
        print()
    print(f"Models are kept in {store.root}")


def _state(store: Store, entry: Entry, chosen: bool) -> str:
    if problem := store.problem(entry):
        if chosen:
            return f"chosen, but {problem}"
        return f"not fetched ({entry.download_size} MB to download)" if entry.repository else "not installed"
    return ("in use" if chosen else "ready") + (f" ({entry.size} MB)" if entry.size else "")


def _fetch(store: Store, args: argparse.Namespace) -> None:
    for entry in [store.catalogue.named(name) for name in args.names]:  # a mistyped name fails before any download
        store.mend(entry)
        print(f"{store.fetch(entry.name).name} is ready.")
    if not args.names:
        for role in store.catalogue.roles:
            print(f"{role}: {store.fetch_best(role).name}")


def _use(store: Store, args: argparse.Namespace) -> None:
    entry = store.use(args.name, args.folder)
    print(f"Using {entry.name} for {' and '.join(store.catalogue.roles_of(entry.name))}: {entry.quality}.")


def _remove(store: Store, args: argparse.Namespace) -> None:
    if store.remove(args.name):
        print(f"Removed {args.name}.")
    else:
        notice(f"{args.name} has nothing in the cache.")


def _pack(store: Store, args: argparse.Namespace) -> None:
    from s2s.catalogue.pack import pack
    from s2s.translation.tables import tables_folder

    pack(store, args.file, tables_folder())
    _print_choices(store)
    print(f"Packed {args.file} ({args.file.stat().st_size // 10**6:,} MB). Install it with `s2s models unpack`.")


def _unpack(store: Store, args: argparse.Namespace) -> None:
    from s2s.catalogue.pack import unpack
    from s2s.translation.tables import tables_folder

    unpack(store, args.file, tables_folder())
    _print_choices(store)
    print(f"Unpacked into {store.root}. `s2s doctor` checks the rest of this machine.")


def _print_choices(store: Store) -> None:
    for role in store.status():
        print(f"{role.role}: {role.model or 'none'}")
