import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from s2s.synthesis.voice import load_voice


def test_sound_files_of_every_format_and_a_bad_one_among_them(s2s, tmp_path):
    clip = load_voice("en").speak("The water is not clean.")
    paths = [tmp_path / name for name in ("a.wav", "b.flac", "c.ogg", "d.mp3")]
    for path, rate, channels in zip(paths, (8000, 96_000, 22_050, 44_100), (1, 3, 1, 2), strict=True):
        soundfile.write(path, np.tile(0.8 * clip.at_rate(rate).samples[:, None], channels), rate)
    (tmp_path / "broken.wav").write_bytes(b"RIFF nonsense")
    status, out, err = s2s("translate", "--from", "en", "--to", "ar", "--json", tmp_path / "broken.wav", *paths)
    replies = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert "broken.wav" in err
    assert [reply["kind"] for reply in replies] == ["error"] + ["translation"] * 4
    assert all("not clean" in reply["heard"] and "الماء" in reply["text"] for reply in replies[1:])


def test_lines_are_translated_and_findings_reported_without_asking(s2s):
    given = b"Thank you.\n\n  \nThe road is \x1b[31mglaucous\x1b.\n"
    status, out, err = s2s("translate", "--from", "en", "--to", "acm", given=given)
    assert status == 0
    assert len(out.splitlines()) == 2
    assert "line 4: word" in err
    assert "\x1b" not in out + err


def test_text_files_read_alike_in_every_usual_encoding(s2s, tmp_path):
    encodings = ("utf-8", "utf-8-sig", "utf-16", "cp1256")
    for encoding in encodings:
        (tmp_path / encoding).write_bytes("أين المستشفى؟\r\n\r\nابني مريض.\r\n".encode(encoding))
    _, out, _ = s2s("translate", "--from", "AR", *(tmp_path / encoding for encoding in encodings))
    assert out.splitlines() == ["Where is the hospital?", "My son is sick."] * len(encodings)


def test_the_settings_file_chooses_the_variety_and_listener(s2s, tmp_path):
    (Path(os.environ["S2S_HOME"]) / "settings.toml").write_text('arabic = "acm"\nlistener = "group"\n')
    _, out, _ = s2s("translate", "--from", "en", "--speak", tmp_path / "said", given=b"Where is your house?")
    assert out == "وين بيتكم؟\n"
    assert soundfile.info(tmp_path / "said" / "0001.wav").duration > 0.4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from", "fr", "--to", "en"], "Unknown language 'fr'"),
        (["--from", "ar", "--to", "acm"], "one side must be English"),
        (["--from", "en", "missing.txt"], "no such file"),
        (["--from", "en", "empty.txt"], "empty"),
        (["--from", "en", "empty.wav"], "empty"),
        (["--from", "en", "binary.dat"], "neither sound nor text"),
        (["--to", "en"], "--from"),
    ],
)
def test_bad_input_gives_one_line(s2s, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name, content in {"empty.txt": b"", "empty.wav": b"", "binary.dat": bytes(range(256)) * 3 + b"\0"}.items():
        Path(name).write_bytes(content)
    status, out, err = s2s("translate", *arguments)
    assert (bool(status), out, len(err.splitlines())) == (True, "", 1)
    assert cause in err


def test_help_loads_no_engine():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "s2s", "--help"], capture_output=True, text=True, check=True
    )
    assert "translate" in done.stdout
    assert not any(engine in done.stderr for engine in ("numba", "ctranslate2", "onnxruntime", "sklearn"))
