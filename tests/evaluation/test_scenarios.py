import csv
from collections import Counter

import pytest
from openpyxl import Workbook

from s2s.errors import InputError
from s2s.evaluation.items import ERRORS
from s2s.evaluation.overlap import overlaps
from s2s.evaluation.scenarios import digest, read_items, shipped
from s2s.translation.corpus import corpus_rows, sentence_key


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1256"), ("\t", "utf-16"), ("|", "utf-8")]
)
def test_a_spreadsheet_reads_the_same_however_it_is_saved(tmp_path, rows, table, separator, encoding):
    plain = read_items([table()])
    rows[0] = [f" {name.title()}" for name in rows[0]]
    rows[2][0] = ""  # a merged cell
    with (tmp_path / "saved.csv").open("w", encoding=encoding, newline="") as file:
        body = [[*reversed(row), "a note" if at else "Notes"] for at, row in enumerate(rows)]
        csv.writer(file, delimiter=separator).writerows([["Clinic scenarios, May"], [], *body[:2], [""] * 9, *body[2:]])
    items = read_items([tmp_path / "saved.csv"])
    assert digest(items) == digest(plain)
    assert items[1].concepts[0].accepted == "*ماء|*مياه"
    assert items[1].place.endswith("row 6")


def test_a_workbook_reads_the_same_as_its_text(tmp_path, rows, table):
    book = Workbook()
    book.active.append(["Say each utterance once.", "Error"])
    sheet = book.create_sheet("Clinic")
    for row in rows:
        sheet.append(row)
    book.save(tmp_path / "saved.xlsx")
    items = read_items([tmp_path / "saved.xlsx"])
    assert digest(items) == digest(read_items([table()]))
    assert items[0].place.endswith("sheet Clinic, row 2")


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("language", "fr", "Unknown language 'fr'"),
        ("language", "ar", "not in the script"),
        ("error", "typo", "unknown error 'typo'"),
        ("error", "word+name", "2 error(s) and 1 concept(s)"),
        ("error", "fragment", "spoken cell is empty"),
        ("concept", "bucket", "not in the utterance"),
        ("accepted", "", "accepted cell is empty"),
        ("accepted", "*", "no letters"),
        ("accepted", "*???", "question marks"),
        ("accepted", "ماء;خيمة", "accepted has 2 part(s)"),
        ("rephrasing", "Bring it.\tNow.", "more cells"),
        ("utterance", '"Bring the flurbish.', "never closed"),
    ],
)
def test_a_bad_cell_is_named_with_its_row(rows, table, column, cell, cause):
    rows[2][rows[0].index(column)] = cell
    with pytest.raises(InputError, match=r"table\.tsv, row 3: ") as refusal:
        read_items([table()])
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"PK\x03\x04", "workbook"), (b"", "no row is a header"), (b"scenario,utterance\n", "no column language")],
)
def test_a_file_that_is_no_table_is_refused(tmp_path, evaluate, content, cause):
    (tmp_path / "file").write_bytes(content)
    status, out, error = evaluate("--check", tmp_path / "file")
    assert (status, out) == (1, "")
    assert cause in error


def test_two_files_cannot_share_a_scenario(table):
    with pytest.raises(InputError, match="also at"):
        read_items([table("one.tsv"), table("two.tsv")])


def test_check_refuses_a_near_copy_of_a_training_sentence(rows, table, evaluate):
    del rows[1:]
    rows.append(["a", "en", "none", "Nine flurbish herons sat on my tent.", "", "tent", "*خيم*", "", "", ""])
    assert evaluate("--check", table())[0] == 0
    seen = next(row.text["en"] for row in corpus_rows() if len(row.text["en"]) > 50)
    rows.append(["a", "en", "none", f"So {seen.lower()}", "", "so", "لذلك", "", "", ""])
    status, _, error = evaluate("--check", table())
    assert status == 1
    assert "row 3: the utterance is nearly the training sentence" in error


@pytest.mark.parametrize("name", ["reported", "development", "practice.tsv"])
def test_no_shipped_utterance_is_in_the_training_text(name):
    assert list(overlaps(read_items([shipped(name)]))) == []


def test_the_reported_set_is_complete_and_apart_from_the_others():
    reported, others = read_items([shipped("reported")]), read_items([shipped("development"), shipped("practice.tsv")])
    counts = Counter(item.group if item.language == "en" else "arabic" for item in reported)
    assert counts >= Counter(dict.fromkeys((*ERRORS, "several"), 30) | {"ordinary": 100, "arabic": 70})
    known = {sentence_key(item.utterance) for item in others}
    assert [item.place for item in reported if sentence_key(item.utterance) in known] == []
