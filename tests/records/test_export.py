import csv
import io
import json
import sqlite3
import stat
from contextlib import closing

import pytest
import srt

from s2s.audio.clip import TimeSpan
from s2s.learning.lessons import Correction, Lessons, Term
from s2s.learning.pair_files import read_pairs
from s2s.recognition.hypothesis import Word
from s2s.records.turn import Review


@pytest.mark.parametrize("suffix", ["txt", "CSV", "jsonl", "html", "srt", "vtt"])
def test_every_format_shows_the_chosen_conversation_as_corrected(tmp_path, records, add, s2s, suffix):
    add("other", "Goodbye.")
    turn = add("chosen", "Think water.", "فكر")
    records.add_step(turn, "both", Review(transcript="Drink water.", translation="اشرب الماء."), None, None)
    path = tmp_path / f"out.{suffix}"
    path.write_text("older")
    assert s2s("export", turn.conversation, "-o", path) == (0, "", "")
    text = path.read_bytes().decode()
    assert "Drink water." in text and "اشرب الماء." in text and "Goodbye" not in text
    assert ("Think" in text) == (suffix == "jsonl")
    assert s2s("export", turn.conversation, "--format", suffix)[1] == text
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_the_list_and_a_conversation_of_several_pages(add, s2s):
    for number in range(230):
        add("a", f"Turn {number}")
    assert " ".join(s2s("export", "--list")[1].split()).endswith("1 2026-05-04 09:00 230 0 text Turn 0")
    lines = s2s("export", "--format", "jsonl")[1].splitlines()
    assert [json.loads(line)["heard"] for line in lines] == [f"Turn {number}" for number in range(230)]


def test_words_stay_words(add, s2s):
    said = '=1+1, "<b>x</b>" {\\an8} --> \x1b[2J\n\nend'
    add("a", said, "@نعم")
    out = {form: s2s("export", "--format", form)[1] for form in ("text", "csv", "html", "srt", "vtt")}
    assert not any("\x1b" in text for text in out.values())
    (row,) = csv.DictReader(io.StringIO(out["csv"]))
    assert row["heard"].startswith("'=1+1, \"<b>")
    assert (row["\ufeffconversation"], row["text"]) == ("1", "'@نعم")
    assert "&lt;b&gt;" in out["html"] and 'lang="ar" dir="rtl">@نعم' in out["html"]
    assert not any("<b>" in out[form] for form in ("html", "srt", "vtt"))
    assert out["srt"].count("-->") == out["vtt"].count("-->") == 1
    assert "{\\" not in out["srt"]


def test_subtitles_follow_the_words_in_short_cues_that_never_overlap(add, s2s):
    said = " ".join(f"This is sentence number {number}." for number in range(6))
    words = tuple(Word(word, TimeSpan(2 + at, 2.5 + at)) for at, word in enumerate(said.split()))
    add("a", said, " ".join(f"هذه الجملة {number}." for number in range(6)), words=words, seconds=33)
    add("a", "word " * 60, at=60)
    add("a", "Typed quickly.", at=61)
    add("b", "The next day.", at=86_400)
    cues = list(srt.parse(s2s("export", "--format", "srt")[1]))
    times = [time.total_seconds() for cue in cues for time in (cue.start, cue.end)]
    assert cues[1].content == "This is sentence number 1.\nهذه الجملة 1."
    assert (times[2:4], times[12], times[-1]) == ([7, 11.5], 60, 82)
    assert times == sorted(times)
    assert max(len(line) for cue in cues for line in cue.content.splitlines()) <= 80
    assert s2s("export", "--format", "vtt")[1].startswith("WEBVTT\n\n00:00:02.000 --> 00:00:06.500\n")


def test_corrections_go_out_as_tmx_and_come_back(tmp_path, s2s):
    assert "no corrections" in s2s("export", "--format", "tmx")[2]
    pairs = [("Is it <5 & falling?", "هل هو <5 وينخفض؟", "ar"), ("How are you?", "شلونك؟", "acm")]
    Lessons().add([*(Correction(*pair) for pair in pairs), Correction(*pairs[0], side="ar"), Term("a", "ب")], "typed")
    assert s2s("export", "-o", tmp_path / "out.tmx")[0] == 0
    assert [(pair.en, pair.arabic, pair.variety) for pair in read_pairs(tmp_path / "out.tmx")] == pairs


def test_a_failed_export_leaves_the_older_file(tmp_path, records, add, s2s):
    add("a", "Whole.")
    add("b", "Damaged.")
    with closing(sqlite3.connect(records.path)) as connection, connection:
        connection.execute("UPDATE turns SET words = '[' WHERE id = 2")
    (tmp_path / "out.txt").write_text("older")
    assert "damaged" in s2s("export", "-o", tmp_path / "out.txt")[2]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("out.docx", "--format"),
        ("no/out.csv", "No such file"),
        (".", "directory"),
        ("conversations.sqlite", "database"),
    ],
)
def test_a_bad_output_is_named(own_home, add, s2s, name, cause):
    add("a", "Hello.")
    status, _, error = s2s("export", "-o", own_home / name)
    assert status == 1
    assert cause in error
