import io
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from s2s import Clip
from s2s.learning.lessons import Lessons, Term


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def test_each_erased_conversation_leaves_no_bytes_and_the_rest_stay(own_home, records, add, s2s):
    random, ids = Random(0), {}
    for _ in range(300):  # mixed together, so that erasing one moves the rows of others between pages
        key = f"secret{random.randrange(8)}"
        ids[key] = add(key, f"{key} " * random.randrange(1, 12)).conversation
    ids["spoken"] = add("spoken", "spoken", audio=Clip(np.full(8000, 0.1, np.float32), 16_000)).conversation
    for key in list(ids):
        assert key.encode() in all_bytes(own_home)
        assert s2s("erase", ids.pop(key), "--yes")[0] == 0
        assert key.encode() not in all_bytes(own_home)
        assert [each.id for each in records.conversations()] == list(ids.values())
    assert b"fLaC" not in all_bytes(own_home)


def test_lessons_go_only_with_all_and_settings_never(own_home, add, s2s):
    add("a", "Patient Zaynab")
    Lessons().add([Term("borehole", "بئر")], "typed")
    (own_home / "settings.toml").write_text('keep = "text"')
    (own_home / "lost.sqlite-journal").write_text("borehole")
    assert s2s("erase", "--conversations", "--yes")[0] == 0
    assert b"Zaynab" not in all_bytes(own_home)
    assert len(Lessons().listed()) == 1
    assert s2s("erase", "--all", "--yes")[0] == 0
    assert [path.name for path in own_home.iterdir()] == ["settings.toml"]
    assert "nothing to erase" in s2s("erase", "--all")[2]


@pytest.mark.parametrize(("answer", "left"), [("", 1), ("no\n", 1), ("\n", 1), ("Y\n", 0)])
@pytest.mark.parametrize("what", ["1", "--all"])
def test_it_asks_first(monkeypatch, records, add, s2s, what, answer, left):
    add("a", "Hello")
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    assert s2s("erase", what)[0] == len(records.conversations()) == left


def test_a_wrong_id_erases_nothing(records, add, s2s):
    add("a", "Hello")
    status, _, error = s2s("erase", 1, 10**30, "--yes")
    assert (status, len(records.conversations())) == (1, 1)
    assert "no conversation 1000" in error


def test_a_corrupt_database_is_overwritten_and_not_just_unlinked(tmp_path, records, add, s2s):
    add("a", "Patient Zaynab")
    records.path.write_bytes(b"junk" * 30 + records.path.read_bytes()[120:])
    (tmp_path / "same file").hardlink_to(records.path)
    status, _, error = s2s("erase", 1, "--yes")
    assert status == 1
    assert "--conversations" in error
    assert s2s("erase", "--all", "--yes")[0] == 0
    assert not records.path.exists()
    assert b"Zaynab" not in all_bytes(tmp_path)


HOLDER = """
import sys
from dataclasses import replace
from s2s.dialogue.reply import Reply
from s2s.records.store import Records
records = Records()
turn = replace(records.turn(1), words=(), reply=Reply("notice", "en", "", heard="Later"))
print(flush=True)
sys.stdin.read()
records.add("a", turn)
"""


@pytest.mark.parametrize("what", ["1", "--all"])
def test_a_running_conversation_goes_on_in_a_fresh_record(own_home, records, add, s2s, what):
    add("a", "Patient Zaynab")
    with subprocess.Popen([sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        assert s2s("erase", what, "--yes")[0] == 0
        other.stdin.close()
    assert other.returncode == 0
    assert [(each.opening, each.turns) for each in records.conversations()] == [("Later", 1)]
    assert b"Zaynab" not in all_bytes(own_home)
