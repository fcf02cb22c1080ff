"""The word lists and rules kept for each language in `models/`."""

import csv
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from s2s.folders import data_path


@cache
def knowledge(language: str, name: str) -> dict[str, Any]:
    """The file `models/LANGUAGE/NAME.toml`."""
    return tomllib.loads(data_path(language, f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_set(language: str, key: str) -> frozenset[str]:
    """One of the lists in the language's `words.toml`."""
    return frozenset(knowledge(language, "words")[key].split())


def table_rows(path: Path) -> Iterator[dict[str, str]]:
    """The rows of one of the project's own tab-separated tables."""
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
