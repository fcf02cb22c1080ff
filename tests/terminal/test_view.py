import argparse
import re
import sys
import unicodedata

import pytest
from rich.cells import cell_len

from s2s.dialogue.reply import Question, Reply, Reported
from s2s.terminal.bidi_option import reorders_arabic
from s2s.terminal.transcript import Row, rows_of
from s2s.terminal.view import Scene, drawn

COLOUR = re.compile("\x1b\\[[\\d;]*m")


def screen(*rows, width=80, height=24, reorders=True, **rest):
    return COLOUR.sub("", drawn(Scene(rows, **rest), width, height, reorders=reorders))


def letters(text):
    """Joined forms as plain letters, in the order in which they stand."""
    return unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize("text", ["[bold red]x[/]", "[/nothing]", ":smile:", "a\\[b]", "{heard}", "<b>&amp;"])
def test_what_people_say_is_never_markup(text):
    found = Reported("word", text, 0.9)
    reply = Reply("question", "en", text, text, text, text, findings=(found,), question=Question("word", text, ()))
    assert screen(*rows_of(reply, "en"), line=text).count(text) == 6


@pytest.mark.parametrize("code", ["\x1b[2J", "\x1b]0;title\x07", "\x9b31m", "\x01\x02", "\r\n", "\u202e"])
def test_what_people_say_cannot_steer_the_terminal(code):
    shown = screen(Row("said", f"a{code}", f"before{code}after", marked=(code,)), line=code)
    assert re.search("before.*after", shown)
    assert shown.replace("\n", "").isprintable()


def test_arabic_is_joined_and_reversed_but_its_numbers_are_not():
    shown = screen(Row("translation", "to Arabic", "خذ 2.5 حبة (٢٥ ملغ) في 19:30.", "ar"))
    assert ".19:30 يف (غلم ٢٥) ةبح 2.5 ذخ" in letters(shown)
    assert "ح" not in shown


def test_a_terminal_that_orders_arabic_gets_it_as_it_is_written():
    text = "خذ 2.5 حبة في 19:30."
    assert text in screen(Row("translation", "to Arabic", text, "ar"), reorders=False)


def test_long_arabic_starts_at_the_top_right():
    lines = letters(screen(Row("said", "Arabic", "قبل " + "وسط " * 30 + "بعد", "ar"), width=60)).splitlines()
    arabic = [line for line in lines if "طسو" in line]
    assert arabic[0].endswith("لبق")
    assert arabic[-1].lstrip().startswith("دعب")


@pytest.mark.parametrize(
    ("text", "word", "side"), [("the cat or a catfish", "cat", "en"), ("في بيت كبير", "بيت", "ar")]
)
def test_a_doubtful_word_is_underlined(text, word, side):
    shown = drawn(Scene((Row("said", "", text, side, (word,)),)), 80, 24, reorders=True)
    underlined = re.findall("\x1b\\[1;4;33m(.*?)\x1b", shown)
    assert list(map(letters, underlined)) == [word if side == "en" else word[::-1]]


@pytest.mark.parametrize(("width", "height"), [(1, 1), (20, 6), (80, 24), (250, 70)])
def test_it_fits_any_screen(width, height):
    rows = [Row("said", "English", "word " * 40 + "x" * 300)] * 9
    lines = screen(*rows, width=width, height=height, questions=rows[:1], line="y" * 9000).split("\n")
    assert len(lines) == height
    assert max(map(cell_len, lines)) <= width


def test_earlier_turns_can_be_paged_back_to():
    rows = [Row("said", "English", f"turn {number}.") for number in range(40)]
    assert ("turn 39." in screen(*rows), "turn 0." in screen(*rows)) == (True, False)
    assert "turn 0." in screen(*rows, pages_back=9)


@pytest.mark.parametrize(
    ("variable", "value", "option", "reorders"),
    [
        ("TERM_PROGRAM", "vscode", None, True),
        ("TERM_PROGRAM", "Apple_Terminal", None, False),
        ("VTE_VERSION", "7600", None, False),
        ("VTE_VERSION", "7600", "s2s", True),
        ("TERM_PROGRAM", "vscode", "terminal", False),
    ],
)
def test_who_orders_arabic(monkeypatch, variable, value, option, reorders):
    for name in ("VTE_VERSION", "KONSOLE_VERSION", "MLTERM", "TERM_PROGRAM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, value)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert reorders_arabic(argparse.Namespace(bidi=option)) is reorders
