import io
import json
import sys

import pytest

from s2s.commands.main import main

HEADER = "scenario language error utterance spoken concept accepted forbidden means rephrasing"
ROWS = [
    ("a", "en", "none", "Where is the nearest hospital, please?", "", "hospital", "*مستشفى", "", "", ""),
    ("a", "en", "word", "Bring the flurbish to my tent.", "", "flurbish", "*ماء|*مياه", "", "water",
     "Bring the water to my tent."),
    ("a", "en", "name", "Sergeant Brankovic is waiting.", "", "Brankovic", "*بران*", "", "name", ""),
    ("b", "ar", "none", "متى يصل الطبيب إلى قريتنا؟", "", "الطبيب", "doctor*", "", "", ""),
]  # fmt: skip


@pytest.fixture
def rows():
    return [HEADER.split(), *map(list, ROWS)]


@pytest.fixture
def table(tmp_path, rows):
    """Writes `rows` as they then are."""

    def write(name="table.tsv"):
        (tmp_path / name).write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def evaluate(capsys, monkeypatch):
    """The exit status, the figures or other output, and standard error."""

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8"))
        status = main(["evaluate", *map(str, arguments)])
        out, error = capsys.readouterr()
        return status, json.loads(out) if out.startswith("{") else out, error

    return run
