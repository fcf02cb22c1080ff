"""Reading and checking scenario tables. docs/evaluation.md describes the columns."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from random import Random

from s2s.errors import InputError
from s2s.evaluation.items import ERRORS, Concept, Item, scenarios_of
from s2s.evaluation.wording import place_of
from s2s.folders import data_path
from s2s.languages import checked_language
from s2s.text.scanning import ARABIC_LETTER
from s2s.text.sheets import sheet_rows

_NEEDED = ("scenario", "language", "error", "utterance", "concept", "accepted", "means", "rephrasing")
_TABLES = (".tsv", ".csv", ".xlsx")
_LONGEST = 500  # characters in a sentence


def shipped(name: str) -> Path:
    """`reported`, `development` or `practice.tsv`."""
    return data_path("scenarios", name)


def read_items(paths: Sequence[Path]) -> list[Item]:
    """Of these files, and of the tables in these folders."""
    items: dict[str, Item] = {}
    for item in (item for path in paths for file in _files(path) for item in _items_in(file)):
        if item.key in items:
            raise InputError(f"{item.place}: the scenario {item.scenario} is also at {items[item.key].place}.")
        items[item.key] = item
    return list(items.values())


def sample(items: Sequence[Item], count: int) -> list[Item]:
    """Scenarios from all over the set, always the same ones, up to this many utterances."""
    scenarios = scenarios_of(items)
    Random(0).shuffle(scenarios)
    return [item for scenario in scenarios for item in scenario][:count]


def digest(items: Sequence[Item]) -> str:
    """The same for the same rows, however their files were saved."""
    rows = sorted(astuple(replace(item, place="")) for item in items)
    return hashlib.sha256(repr(rows).encode()).hexdigest()[:12]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := sorted(file for file in path.iterdir() if file.suffix.lower() in _TABLES and file.name[0] not in ".~"):
        return files
    raise InputError(f"There is no {' or '.join(_TABLES)} file in {path}.")


def _items_in(path: Path) -> Iterator[Item]:
    counts: Counter[str] = Counter()
    scenario = ""
    for place, row in sheet_rows(path, _NEEDED):
        scenario = row.get("scenario") or scenario  # a merged cell is saved in its first row alone
        counts[scenario] += 1
        try:
            yield _item(dict.fromkeys((*_NEEDED, "spoken", "forbidden"), "") | row, scenario, counts[scenario], place)
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
    if not counts:
        raise InputError(f"{path}: there are no rows under the header.")


def _item(row: Mapping[str, str], scenario: str, number: int, place: str) -> Item:
    needed = {"scenario": scenario} | {name: row[name] for name in ("language", "utterance", "concept", "accepted")}
    if empty := [name for name, cell in needed.items() if not cell]:
        raise InputError(f"the {empty[0]} cell is empty.")
    language = checked_language(row["language"])
    for name in ("utterance", "spoken", "rephrasing"):
        if len(row[name]) > _LONGEST:
            raise InputError(f"the {name} cell has over {_LONGEST} characters.")
        if row[name] and bool(ARABIC_LETTER.search(row[name])) == (language == "en"):
            raise InputError(f"the {name} cell is not in the script of its language, {language}.")
    concepts = tuple(_concepts(row))
    item = Item(scenario, number, language, row["utterance"], row["spoken"], concepts, row["rephrasing"], place)
    if not item.spoken and {"fragment", "mispronunciation"} & set(item.errors):
        raise InputError("the spoken cell is empty, and a fragment or a mispronunciation needs it.")
    return item


def _concepts(row: Mapping[str, str]) -> Iterator[Concept]:
    words = _parts(row["concept"])
    errors = _errors(row["error"], len(words))
    cells = {name: _parts(row[name]) for name in ("means", "accepted", "forbidden")}
    for name, parts in cells.items():
        if len(parts) > len(words) or (name == "accepted" and len(parts) < len(words)):
            raise InputError(f"{name} has {len(parts)} part(s) between semicolons, and concept has {len(words)}.")
        parts += [""] * (len(words) - len(parts))
    for error, text, means, accepted, forbidden in zip(errors, words, *cells.values(), strict=True):
        if not place_of(text, row["utterance"]):
            raise InputError(f"the concept “{text}” is not in the utterance.")
        if not means and error in ("sense", "homophone", "idiom"):
            raise InputError(f"means does not say what the speaker means by “{text}”.")
        if not _renderings(accepted):
            raise InputError(f"accepted has no rendering of “{text}”.")
        if re.search(r"\?\?", accepted):
            raise InputError("accepted has question marks in place of letters. Save the sheet as “CSV UTF-8”.")
        yield Concept(error, text, means, _renderings(accepted), _renderings(forbidden))


def _errors(cell: str, count: int) -> list[str]:
    errors = [error.strip() for error in cell.lower().split("+")]
    if errors in (["none"], [""]):
        return ["none"] * count
    if unknown := [error for error in errors if error not in ERRORS]:
        raise InputError(f"unknown error {unknown[0]!r}: use {', '.join(ERRORS)} or none.")
    if len(errors) != count:
        raise InputError(f"it has {len(errors)} error(s) and {count} concept(s), and needs one concept for each.")
    return errors


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split("[;؛]", cell.rstrip(";؛ "))]


def _renderings(cell: str) -> str:
    alternatives = [part.strip() for part in cell.split("|") if part.strip()]
    if bare := [part for part in alternatives if not any(map(str.isalnum, part)) and "??" not in part]:
        raise InputError(f"the rendering “{bare[0]}” has no letters, so it cannot tell right from wrong.")
    return "|".join(alternatives)
