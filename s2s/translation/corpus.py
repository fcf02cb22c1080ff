"""The parallel corpus and the test sets."""

import re
from dataclasses import dataclass
from pathlib import Path

from s2s.folders import data_path
from s2s.text.knowledge import table_rows
from s2s.text.scanning import unmarked

_LISTENERS = {"m": "man", "f": "woman", "p": "group", "-": None}
COLUMNS = ("en", "ar", "acm")


@dataclass(frozen=True)
class Row:
    text: dict[str, str]
    """By language. Tables may have further columns, which are kept here too."""
    listener: str | None
    """Who the Arabic addresses, if anyone."""
    place: str
    """File and line."""


def read_rows(path: Path) -> list[Row]:
    return [
        Row(row, _LISTENERS.get(row.get("listener", "-")), f"{path.parent.name}/{path.name}:{line}")
        for line, row in enumerate(table_rows(path), 2)
    ]


def sentence_key(text: str) -> str:
    """The text without case, vowel marks or punctuation: what is compared, and what is scored."""
    return " ".join(re.sub(r"[^\w\s]", "", unmarked(text).lower()).split())


def corpus_files() -> list[Path]:
    return sorted(data_path("corpus").glob("*/*.tsv"))


def corpus_rows() -> list[Row]:
    return [row for path in corpus_files() for row in read_rows(path)]


def held_out_rows(name: str) -> list[Row]:
    """`field-dev`, `field-test`, `meaning-dev` or `meaning-test`."""
    return read_rows(data_path("testsets", f"{name}.tsv"))
