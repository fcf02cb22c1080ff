"""The examples in the docs are run as they are written."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_python_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(example("python.md", "python"), {})
    assert capsys.readouterr().out.startswith("question Is “Brzezinski” a name?\n")
    assert (tmp_path / "reply.wav").stat().st_size > 10_000


def test_a_plug_in_is_found_through_its_entry_points(tmp_path):
    (tmp_path / "acronyms.py").write_text(example("dialogue.md", "python"))
    installed = tmp_path / "acronyms-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: acronyms\nVersion: 1.0\n")
    groups = tomllib.loads(example("dialogue.md", "toml"))["project"]["entry-points"]
    (installed / "entry_points.txt").write_text(
        "".join(f"[{group}]\nacronym = {points['acronym']}\n" for group, points in groups.items())
    )
    requests = '{"from": "en", "text": "Your BP is high."}\n{"from": "en", "text": "yes"}\n'
    done = subprocess.run(
        [sys.executable, "-m", "s2s", "talk", "--stdio"],
        input=requests,
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    _, question, reply = map(json.loads, done.stdout.splitlines())
    assert question["text"] == "Does BP stand for blood pressure?"
    assert reply["source"] == "Your blood pressure is high."
