"""WordNet's glosses and examples, from Debian's packages, and SemCor's sentences. For training and measuring only."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from s2s.errors import InputError
from s2s.text.knowledge import table_rows

from .sentences import is_held_out

_FOLDER = Path("/usr/share/wordnet")
_KINDS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}


def _lines(name: str) -> list[str]:
    if not (_FOLDER / name).exists():
        raise InputError(f"This needs {_FOLDER / name}. Run: apt-get install wordnet-base wordnet-sense-index")
    return (_FOLDER / name).read_text(encoding="utf-8").splitlines()


@cache
def synsets() -> dict[str, tuple[str, str]]:
    """The part of speech and the offset of each sense key."""
    pairs = (line.split()[:2] for line in _lines("index.sense"))
    return {key: (_KINDS[key.partition("%")[2][0]], offset) for key, offset in pairs}


@cache
def sense_keys() -> dict[str, list[str]]:
    """Of each lemma."""
    keys = defaultdict(list)
    for key in synsets():
        keys[key.partition("%")[0]].append(key)
    return dict(keys)


@cache
def definitions() -> dict[tuple[str, str], tuple[str, list[str]]]:
    """The definition and the examples of each synset."""
    found = {}
    for kind in set(_KINDS.values()):
        for line in _lines(f"data.{kind}"):
            gloss = line.partition(" | ")[2]
            found[kind, line[:8]] = re.sub(r"\(.*?\)", "", gloss).split(";")[0].strip(), re.findall('"(.+?)"', gloss)
    return found


def semcor(data: Path, held_out: bool) -> Iterator[tuple[list[str], dict[int, str]]]:
    """The words of each sentence, and the sense keys at their places. It is split by document."""
    for row in table_rows(data / "wsd" / "semcor.tsv"):
        if is_held_out(row["doc"]) == held_out:
            tags = (tag.split("=", 1) for tag in row["senses"].split())
            yield row["tokens"].split(), {int(place): key for place, key in tags if key in synsets()}
