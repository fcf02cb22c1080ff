import re
import tomllib

import pytest

from s2s.audio.files import read_clip
from s2s.folders import data_path
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.voice import voice_named


def test_the_demo_asks_splices_and_repairs(s2s, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, _ = s2s("demo")
    assert status == 0
    assert "synthetic" in out
    assert re.search(r"question +Is “.+” a name\?\s+English +Yes.*\nspliced ", out, re.DOTALL)
    assert re.search(r"\nArabic +مرحبا.*\nto English +(Hello|Hi|Welcome)", out, re.DOTALL)
    assert re.search(r"question +I heard: .*echo +Translating: .*dangerous.*\nto Arabic ", out, re.DOTALL)
    assert "\x1b" not in out
    assert read_clip(tmp_path / "s2s-demo.wav", 300).duration > 20


def test_the_arabic_line_is_heard_right_in_the_voice_that_every_machine_has():
    turns = tomllib.loads(data_path("demo.toml").read_text(encoding="utf-8"))["turns"]
    [line] = [turn["say"] for turn in turns if turn["language"] == "ar"]
    heard = load_recognizer("ar").recognize(voice_named("espeak-ar").speak(line), "ar").text
    assert list(filter(str.isalpha, heard)) == list(filter(str.isalpha, line))


@pytest.mark.parametrize(("name", "cause"), [("", "a folder"), ("none/demo.wav", "no folder"), ("demo.mp3", "WAV")])
def test_a_file_that_cannot_be_written_is_refused_before_the_demo(s2s, tmp_path, name, cause):
    status, out, errors = s2s("demo", "--output", tmp_path / name)
    assert (status, out, len(errors.splitlines())) == (1, "", 1)
    assert cause in errors
