"""Sentence pairs and terms from a user's CSV, TSV, XLSX or TMX file. docs/records.md gives the rules and limits."""

from collections.abc import Iterator
from pathlib import Path

from s2s.errors import InputError
from s2s.learning.pair_columns import Layout, layout_of, pair_fit, variety_named
from s2s.learning.pairs import Pair, checked_pair
from s2s.learning.tmx import is_xml, tmx_pairs
from s2s.notices import notice
from s2s.text.sheets import Sheet, file_content, sheets_in


def read_pairs(path: Path) -> list[Pair]:
    """All of the file's pairs, or an error that names its first bad row. The content decides the format."""
    data = file_content(path)
    if is_xml(data):
        pairs = [checked_pair(pair) for pair in tmx_pairs(data, str(path))]
    else:
        pairs = [pair for sheet in sheets_in(data, str(path), pair_fit) for pair in _sheet_pairs(sheet)]
    if not pairs:
        raise InputError(f"{path} has no English with Arabic beside it. Give two columns in CSV, TSV or XLSX, or TMX.")
    if differing := [pair for pair in pairs if _numbers_differ(pair)]:
        more = f", and in {len(differing) - 1:,} more" * (len(differing) > 1)
        notice(f"{differing[0].place}: the two sides have different numbers here{more}. Check for a slip.")
    return pairs


def _numbers_differ(pair: Pair) -> bool:
    """A slip in a dose would be repeated unasked. A number may be in words, so each side must have a stray digit."""
    en, arabic = ({int(digit) for digit in text if digit.isdecimal()} for text in (pair.en, pair.arabic))
    return bool(en - arabic and arabic - en)


def _sheet_pairs(sheet: Sheet) -> Iterator[Pair]:
    if not (layout := layout_of(sheet)):
        if sheet.name and sheet.rows:
            notice(f"{sheet.origin} is left out: it has no English with Arabic beside it.")
        return
    for number, cells in layout.body:
        sheet.check_width((number, cells), layout.width)
        yield from map(checked_pair, _row_pairs(dict(enumerate(cells)), layout, sheet.place(number)))
    for number, cells in layout.unexplained:
        notice(f"{sheet.place(number)} is taken for a title or a header, and left out: {' '.join(cells)[:60].strip()}")


def _row_pairs(cells: dict[int, str], layout: Layout, place: str) -> list[Pair]:
    """One for each variety that is filled in. A row with neither side, such as a ruled line, has none."""
    en = cells.get(layout.en, "")
    stated = next(filter(None, (variety_named(cells.get(at, "")) for at in layout.variety_columns)), None)
    sides = [(cells.get(at, ""), variety or stated) for at, variety in layout.arabic.items()]
    filled = [side for side in sides if any(map(str.isalnum, side[0])) or "??" in side[0]]
    return [Pair(en, arabic, variety, place) for arabic, variety in filled or sides[: any(map(str.isalnum, en))]]
