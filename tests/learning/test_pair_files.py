import csv
import io
import zipfile
from contextlib import suppress
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from s2s.errors import InputError
from s2s.learning.pair_files import read_pairs

PAIRS = [
    ("source", "مصدر"),
    ('Hello, friend; say "ah".', "مرحبا، يا صديقي؛ قل «آه»."),
    ("Take Panadol Extra", "خذ Panadol Extra"),
    ("Arabic", "العربية"),
    ("Where is the pump?", "أين المضخة؟"),
    ("112", "112"),
]
TMX = """<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx version="1.4"><body>
<tu><tuv xml:lang="AR-iq"><note>x</note><seg>شلونك؟</seg></tuv><tuv xml:lang="en-GB"><seg>How are
 <bpt i="1">&lt;b&gt;</bpt><hi>you</hi><ept i="1">&lt;/b&gt;</ept>?</seg></tuv></tu>
<tu><tuv lang="en"><seg>Bye</seg></tuv><tuv lang="fr"><seg>Salut</seg></tuv></tu>
<tu><tuv lang="en_US"><seg>Clean<ph>&lt;br/&gt;</ph>water</seg></tuv><tuv lang="ar-SA"><seg>ماء نظيف</seg></tuv></tu>
</body></tmx>"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return [(pair.en, pair.arabic, pair.variety) for pair in read_pairs(tmp_path / "file")]

    return read


def workbook(**sheets):
    book, saved = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    header=st.sampled_from([None, ("English", "ARABIC "), ("الانكليزية", "العربي"), ("Source text", "Translation")]),
    separator=st.sampled_from([",", ";", "\t", "|", "workbook"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1256"]),
    habits=st.sets(st.sampled_from(["title", "ids", "notes", "swapped", "blanks", "marks", "quoted"])),
)
def test_a_table_reads_the_same_however_it_is_saved(read, header, separator, encoding, habits):
    rows = [[en, f"\u200f{arabic} " if "marks" in habits else arabic] for en, arabic in PAIRS]
    rows = [[f"s{at}", *row, "checked" * (at % 2)] for at, row in enumerate(rows)]
    rows = ([["ID", *header, "Notes"]] if header else []) + rows
    rows = [row["ids" not in habits : 3 + ("notes" in habits)][:: -1 if "swapped" in habits else 1] for row in rows]
    rows = [each for row in rows for each in ([row, [], ["", ""]] if "blanks" in habits else [row])]
    rows = [["Clinic phrases, May"], []] * ("title" in habits) + rows
    if separator == "workbook":
        content = workbook(Phrases=rows)
    else:
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL * ("quoted" in habits)).writerows(rows)
        content = text.getvalue().encode(encoding)
    assert read(content) == [(*pair, None) for pair in PAIRS]


@pytest.mark.parametrize(
    "content",
    [
        "English,Standard Arabic,Arabic (Iraqi)\nwater,ماء,مي\nnow,,هسه\n",
        "رقم;اللهجة العراقية;الفصحى;بالإنجليزية;ملاحظات\n1;مي;ماء;water;كلمة شائعة\n2;هسه;-;now;\n3;;;;\n",
        "Arabic\tIraqi\tEnglish\nماء\tمي\twater\n\tهسه\tnow\n",
        "source,target,dialect\nwater,ماء,MSA\nمي,water,Iraqi\nnow,هسه,acm\n",
    ],
)
def test_varieties_come_from_headings_or_from_a_column(read, content):
    assert set(read(content)) == {("water", "ماء", "ar"), ("water", "مي", "acm"), ("now", "هسه", "acm")}


def test_every_sheet_of_a_workbook_is_read_and_one_of_notes_is_named(read, capsys):
    content = workbook(
        About=[["Made in May"]],
        Terms=[["five", "خمسة"], ["six", "ستة"], [2.5, 2.5]],
        Iraqi=[[7, "سبعة"], ["now", "هسه"]],
    )
    assert read(content)[2:] == [("2.5", "2.5", None), ("7", "سبعة", "acm"), ("now", "هسه", "acm")]
    assert "sheet About is left out" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    ["water,ماء\nخيمة,tent\n", "| English | Arabic |\n|---|---|\n| water | ماء |\n| tent | \x1b[1mخيمة\x1b[0m |\n"],
)
def test_a_table_typed_by_hand(read, content):
    assert read(content) == [("water", "ماء", None), ("tent", "خيمة", None)]


def test_a_first_row_that_is_no_pair_is_never_left_out_in_silence(read, capsys):
    assert read("tent,\nwater,ماء\n") == [("water", "ماء", None)]
    assert "row 1 is taken for a title" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tmx_loses_its_markup_and_keeps_its_varieties(read, encoding):
    assert read(TMX.encode(encoding)) == [("How are you?", "شلونك؟", "acm"), ("Clean water", "ماء نظيف", "ar")]


@pytest.mark.parametrize("header", ["", "English,Arabic"])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("tent,", "Arabic side is empty"),
        ("tent", "Arabic side is empty"),
        (",خيمة", "English side is empty"),
        ("tent,khayma", "neither side is in Arabic"),
        ("خيمة,خيمة", "neither side is in English"),
        ("tent,????", "question marks"),
        ("Hello, friend,مرحبا", "more cells"),
        ('"tent,خيمة', "never closed"),
        pytest.param("a" * 5001 + ",خيمة", "longer than the limit", id="long"),
    ],
)
def test_a_bad_row_is_named(read, header, row, cause):
    with pytest.raises(InputError, match=f"file, row 3: .*{cause}"):
        read(f'{header}\nwater,ماء\n{row}\n"pump",مضخة\nwell,بئر\n')


def zip_bomb():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(129 * 2**20))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: "", "no English with Arabic"),
        (lambda: "English,Arabic\nwater,???\n", "row 2: the Arabic has question marks"),
        (lambda: "water,ماء,مي\nnow,الآن,هسه\n", "columns 2 and 3 could each be the Arabic"),
        (lambda: TMX.replace("ماء نظيف", ""), "unit 3: the Arabic side is empty"),
        (lambda: TMX[:-9], "XML is broken"),
        (lambda: TMX.replace('SYSTEM "tmx14.dtd"', '[<!ENTITY a "aaaa">]'), "entities"),
        (lambda: workbook(Terms=PAIRS)[:-99], "broken"),
        (zip_bomb, "unpacks to more"),
        (lambda: bytes(64 * 2**20 + 1), "larger than the limit"),
        (lambda: "a,ب\n" * 200_001, "more rows than the limit"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content())


@pytest.mark.parametrize("kind", ["csv", "tmx", "xlsx"])
def test_a_damaged_file_gives_whole_pairs_or_a_refusal(read, kind):
    table = "\n".join(["English,Iraqi", *(f'"{en}",{arabic}' for en, arabic in PAIRS[2:])])
    whole, random = {"csv": table.encode(), "tmx": TMX.encode(), "xlsx": workbook(Terms=PAIRS)}[kind], Random(0)
    for _ in range(150):
        at = random.randrange(len(whole))
        noise = random.choice([b"", b'"', b"\r", b"\0", b"<", b"\t", b",", random.randbytes(2)])
        with suppress(InputError):
            assert all(en and arabic for en, arabic, _ in read(whole[:at] + noise + whole[at + random.randrange(4) :]))


def test_a_pair_whose_numbers_differ_is_read_and_named(tmp_path, capsys):
    path = tmp_path / "doses.csv"
    path.write_text("Take 5 ml.,خذ ٥ مل.\nTake 2 tablets.,خذ حبتين.\nTake 5 drops.,خذ 8 قطرات.\n", encoding="utf-8")
    assert len(read_pairs(path)) == 3
    assert "row 3: the two sides have different numbers here." in capsys.readouterr().err
