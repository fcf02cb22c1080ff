import io
import json
import os
import resource
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pytest

from s2s import Clip, Conversation, S2SError
from s2s.audio.clip import TimeSpan
from s2s.dialogue.findings import Finding
from s2s.recognition.hypothesis import Alternative, Hypothesis, Word
from s2s.records.turn import Review
from s2s.text.tokens import WordSpan

TONE = Clip((0.3 * np.sin(np.arange(44_100) / 20)).astype(np.float32), 44_100)
WORDS = (
    Word("Drink", TimeSpan(0.1, 0.4), 0.75, (Alternative("Think", 0.125),)),
    Word("water.", TimeSpan(0.5, 0.9), np.float32(0.5)),
)


def talking(keep):
    return Conversation(keep=keep, detectors={})


def test_by_default_nothing_is_written(own_home, s2s):
    conversation = Conversation(detectors={})
    assert conversation.keep == "nothing"
    assert conversation.say("Drink water.", "en").turn_id is None
    assert s2s("export", "--list")[:2] == (0, "")
    assert s2s("export")[0] == 1
    assert list(own_home.iterdir()) == []
    with pytest.raises(S2SError, match="nothing, text, audio"):
        Conversation(keep="yes")


@pytest.mark.parametrize("keep", ["text", "audio"])
def test_a_spoken_turn_comes_back_whole_and_its_audio_only_if_asked(records, keep):
    reply = talking(keep).take(Hypothesis(WORDS, "en", TONE, "whisper"), "acm", "woman")
    turn = records.turn(reply.turn_id)
    assert turn.reply == replace(reply, lines=(), turn_id=None)
    assert (turn.language, turn.to, turn.listener, turn.seconds) == ("en", "acm", "woman", 1.0)
    assert " ".join(word for word, _ in turn.confidences) == reply.text
    heard = records.hypothesis(turn)
    assert (heard.words, heard.engine) == (WORDS, "whisper")
    assert turn.has_audio == (b"fLaC" in records.path.read_bytes()) == (keep == "audio")
    if keep == "audio":
        assert np.allclose(heard.audio.samples, TONE.at_rate(16_000).samples, atol=1e-4)
    assert stat.S_IMODE(records.path.stat().st_mode) == 0o600


def test_questions_and_answers_are_kept_and_new_starts_another_conversation(records):
    conversation = Conversation(keep="text", detectors={"name": lambda _: [Finding("name", WordSpan(3, 4), 0.9)]})
    asked = conversation.say("I work with Brzezinski.", "en")
    conversation.say("yes", "en")
    conversation.new()
    conversation.say("I work with Kowalczyk.", "en")
    conversation.say("cancel", "en")
    first, second = records.conversations()
    question, answer = records.turns(first.id)
    assert (question.reply.question, question.reply.findings) == (asked.question, asked.findings)
    assert (answer.is_answer, answer.heard, answer.source) == (True, "yes", "I work with Brzezinski.")
    assert answer.reply.findings[0].resolved
    assert [turn.reply.kind for turn in records.turns(second.id)] == ["question", "notice"]


def test_the_flag_overrides_the_setting(own_home, tmp_path, records, s2s):
    (own_home / "settings.toml").write_text('keep = "text"')
    (tmp_path / "lines.txt").write_text("Drink water.\n")
    assert s2s("translate", "--from", "en", "--keep", "nothing", tmp_path / "lines.txt")[0] == 0
    assert not records.path.exists()
    assert s2s("translate", "--from", "en", tmp_path / "lines.txt")[0] == 0
    assert [each.opening for each in records.conversations()] == ["Drink water."]


def test_json_lines_say_what_is_kept(monkeypatch, s2s, records):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"from": "en", "text": "Hello."}\n')))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    ready, reply = map(json.loads, s2s("talk", "--stdio", "--keep", "text")[1].splitlines())
    assert (ready, reply["degraded"]) == ({"kind": "ready", "keep": "text"}, None)
    assert records.turn(1).text == reply["text"]


@contextmanager
def full_disk(path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(path):
    user = os.geteuid()
    path.parent.chmod(0o500)
    os.seteuid(user or 65534)  # root may write anywhere
    try:
        yield
    finally:
        os.seteuid(user)
        path.parent.chmod(0o700)


@contextmanager
def corrupt(path):
    whole = path.read_bytes()
    path.write_bytes(b"junk" * 2000)
    yield
    assert path.read_bytes() == b"junk" * 2000
    path.write_bytes(whole)


@contextmanager
def from_a_newer_release(path):
    with closing(sqlite3.connect(path)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        connection.execute("PRAGMA user_version = 99")
        yield
        connection.execute(f"PRAGMA user_version = {version}")


@pytest.mark.parametrize("fault", [full_disk, read_only, corrupt, from_a_newer_release])
def test_a_fault_is_told_once_and_translation_goes_on(records, fault):
    conversation = talking("audio")
    conversation.say("Before.", "en")
    with fault(records.path):
        replies = [conversation.take(Hypothesis(WORDS, "en", TONE)) for _ in range(2)]
    assert [reply.kind for reply in replies] == ["translation"] * 2
    assert "not being kept" in replies[0].as_json()["degraded"]
    assert replies[1].degraded is None
    conversation.say("After.", "en")
    assert [turn.heard for turn in records.turns(1)] == ["Before.", "After."]


WRITER = """
import sys
from s2s.records.store import Records
records = Records()
turn = records.turn(1)
print(flush=True)
sys.stdin.read()
for _ in range(60):
    records.add(sys.argv[1], turn)
"""


def test_two_processes_keep_turns_at_once(records, add):
    add("first", "Hello.")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", WRITER, "one"], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", WRITER, "two"], **pipes) as two,
    ):
        assert one.stdout.readline() and two.stdout.readline()
        one.stdin.close()
        two.stdin.close()
    assert (one.returncode, two.returncode) == (0, 0)
    assert [each.turns for each in records.conversations()] == [1, 60, 60]


def test_a_review_is_stored_beside_the_original_and_can_be_undone(records, add):
    kept = add("a", "Think water.", "فكر")
    records.mark(kept.id)
    records.add_step(kept, "both", Review(False, "Drink water.", "اشرب الماء.", True, True), None, None)
    with pytest.raises(S2SError, match="Another program"):
        records.add_step(kept, "both", Review(transcript="Sink water."), None, None)
    turn = records.turn(kept.id)
    assert (turn.heard, turn.source, turn.text) == ("Drink water.", "Drink water.", "اشرب الماء.")
    assert (turn.reply, turn.review.translation_checked) == (kept.reply, True)
    assert records.conversations()[0].marked == 1
    records.mark(kept.id, marked=False)
    records.remove_step(*records.steps("both"))
    assert records.turn(kept.id) == kept
    with pytest.raises(S2SError, match="no turn 9"):
        records.mark(9)
