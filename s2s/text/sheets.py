"""A table as a spreadsheet saves it: separated text, or a workbook."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from s2s.errors import InputError
from s2s.notices import printable
from s2s.text.files import decoded
from s2s.text.workbooks import is_workbook, worksheets

LARGEST_FILE = 64 * 2**20  # bytes
MOST_ROWS = 200_000
_SEPARATORS = "\t;|,؛،"  # where two fit equally well, the one that is rarer in sentences
_SAMPLE = 50_000  # characters that decide the separator
_UNCLOSED = "a quotation mark opens a cell and is never closed"
# Marks of direction and the like, and the colour codes of text that was pasted from a terminal.
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\ufeff\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")

Row = tuple[int, list[str]]
"""Its number in the spreadsheet, and its cells."""
Fit = Callable[[list[list[str]]], float]
"""How much some rows look like the table that is wanted."""


@dataclass(frozen=True)
class Sheet:
    origin: str
    rows: list[Row]
    """Those that are not blank."""
    separator: str = ""
    """Empty in a workbook."""
    name: str = ""

    def place(self, number: int) -> str:
        return f"{self.origin}, row {number}"

    def check_width(self, row: Row, width: int) -> None:
        if self.separator and any(row[1][width:]):
            raise InputError(
                f"{self.place(row[0])}: it has more cells than the table. Quote any cell that holds {self.separator!r}."
            )


def file_content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise InputError(f"Cannot read {path}: it is larger than the limit of {LARGEST_FILE // 2**20} MiB.")
    return data


def sheets_in(data: bytes, origin: str, fit: Fit) -> list[Sheet]:
    """Each visible sheet of a workbook, or the text as one sheet, split by the separator that fits best."""
    if is_workbook(data):
        found = [(name, _filled(rows, origin)) for name, rows in worksheets(data, origin)]
        return [Sheet(f"{origin}, sheet {name}" if found[1:] else origin, rows, name=name) for name, rows in found]
    text = decoded(data, "ar", origin)
    sample = io.StringIO(text[:_SAMPLE], newline="").readlines()
    separator = max(_SEPARATORS, key=lambda each: fit([list(map(cleaned, row)) for row in _reader(sample, each)]))
    return [Sheet(origin, _filled(_separated(text, separator, origin), origin), separator)]


def sheet_rows(path: Path, needed: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under a header that has the needed columns, with its place. Column names are in lower case."""

    def named(cells: list[str]) -> int:
        return len(set(_names(cells)) & set(needed))

    sheets = sheets_in(file_content(path), str(path), lambda rows: max(map(named, rows), default=0))
    headed = [(sheet, max(sheet.rows, key=lambda row: named(row[1]))) for sheet in sheets if sheet.rows]
    most = max((named(cells) for _, (_, cells) in headed), default=0)
    if not most:
        raise InputError(f"{path}: no row is a header. It needs the columns {', '.join(needed)}.")
    for sheet, header in headed:
        if named(header[1]) > most / 2:  # any other sheet holds notes
            yield from _rows_under(header, sheet, needed)


def cleaned(cell: str) -> str:
    """One line, without the marks that cannot be seen."""
    return " ".join(printable(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell))).split())


def _rows_under(header: Row, sheet: Sheet, needed: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    start, names = header[0], _names(header[1])
    if missing := [name for name in needed if name not in names]:
        raise InputError(f"{sheet.place(start)}: the header has no column {', '.join(missing)}.")
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{sheet.place(start)}: the header has the column {twice[0]} twice.")
    for number, cells in sheet.rows:
        if number > start and _names(cells) != names:
            sheet.check_width((number, cells), len(names))
            yield sheet.place(number), dict(zip(names, cells, strict=False))


def _filled(rows: Iterable[list[str]], origin: str) -> list[Row]:
    filled: list[Row] = []
    for number, raw in enumerate(rows, 1):
        if any(raw) and any(cells := [cell and cleaned(cell) for cell in raw]):
            filled.append((number, cells))
        if len(filled) > MOST_ROWS or number > 10 * MOST_ROWS:
            raise InputError(f"Cannot read {origin}: it has more rows than the limit of {MOST_ROWS:,}.")
    return filled


def _separated(text: str, separator: str, origin: str) -> Iterator[list[str]]:
    lines: list[str] = []  # of the row that is being read
    number = 1

    def remembered() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            lines.append(line)
            yield line

    try:
        for cells in _reader(remembered(), separator):
            # Within one line a stray quotation mark is harmless. Across lines it swallows other rows.
            if len(lines) > 1 or any(cell.endswith(("\r", "\n")) for cell in cells):
                list(_reader(lines, separator, strict=True))
            yield cells
            lines.clear()
            number += 1
    except csv.Error as error:
        cause = "a cell is far too long" if "limit" in str(error) and not lines[1:] else _UNCLOSED
        raise InputError(f"{origin}, row {number}: {cause}.") from error


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.lower() for cell in cells]
