"""A table as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from s2s.errors import InputError
from s2s.notices import printable
from s2s.text.files import decoded

_SEPARATORS = "\t,;|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls begin
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f]")


def sheet_rows(path: Path, needed: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header, with its number in the spreadsheet. Column names are in lower case."""
    data = path.read_bytes()
    if data.startswith(_WORKBOOKS):
        raise InputError(f"Cannot read {path}: it is a workbook. Save the sheet as “CSV UTF-8” and give that file.")
    text = decoded(data, "ar", str(path))
    separator, header_row, header = _header(path, text, needed)
    for number, cells in _records(path, text, separator):
        place = f"{path}, row {number}"
        if number <= header_row or not any(cell.strip() for cell in cells) or _names(cells) == header:
            continue
        if any(re.search(r"[\r\n]", cell) and cell.count(separator) >= len(header) - 1 for cell in cells):
            raise InputError(f"{place}: a quotation mark opens a cell and is never closed.")
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(f"{place}: it has more cells than the header. Quote any cell that holds {separator!r}.")
        yield number, dict(zip(header, map(_clean, cells), strict=False))


def _header(path: Path, text: str, needed: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator and the row that together give the most of the needed columns."""
    tried = (
        (separator, number, _names(cells))
        for separator in _SEPARATORS
        for number, cells in _records(path, text, separator)
    )
    best = max(tried, key=lambda each: len(set(each[2]) & set(needed)), default=None)
    if not best or not set(best[2]) & set(needed):
        raise InputError(f"{path}: no row is a header. It needs the columns {', '.join(needed)}.")
    _, number, header = best
    if missing := [name for name in needed if name not in header]:
        raise InputError(f"{path}, row {number}: the header has no column {', '.join(missing)}.")
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path}, row {number}: the header has the column {twice[0]} twice.")
    return best


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        yield from enumerate(reader, 1)
    except csv.Error as error:
        raise InputError(f"{path}, row {reader.line_num}: {error}.") from error


def _names(cells: Sequence[str]) -> list[str]:
    return [_clean(cell).lower() for cell in cells]


def _clean(cell: str) -> str:
    return " ".join(printable(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell))).split())
