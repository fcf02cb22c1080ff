"""The cells of an XLSX workbook, as text."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any
from zipfile import ZipFile

from s2s.errors import InputError

LARGEST_UNPACKED = 128 * 2**20  # bytes
MOST_COLUMNS = 64  # any beyond are not read
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls begin


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def worksheets(data: bytes, origin: str) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The name and the rows of each visible sheet. A formula gives the value that was last shown."""
    from openpyxl import load_workbook

    with _refusing(origin):
        unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
    if unpacked > LARGEST_UNPACKED:
        raise InputError(f"Cannot read {origin}: it unpacks to more than the limit of {LARGEST_UNPACKED // 2**20} MiB.")
    with _refusing(origin):
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    yield from ((sheet.title, _rows(sheet, origin)) for sheet in book.worksheets if sheet.sheet_state == "visible")


def _rows(sheet: Any, origin: str) -> Iterator[list[str]]:
    with _refusing(origin):
        sheet.reset_dimensions()  # some programs state them wrongly
        for values in sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True):
            width = max((at for at, value in enumerate(values, 1) if value is not None), default=0)
            yield [_shown(value) for value in values[:width]]


def _shown(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime | time):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return "" if value is None else str(unescape(str(value)))


@contextmanager
def _refusing(origin: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            yield
    except Exception as error:  # a broken workbook can raise anything, from the archive, the XML or openpyxl
        raise InputError(
            f"Cannot read {origin}: it is a broken, locked or other kind of workbook. Save it as XLSX or “CSV UTF-8”."
        ) from error
