from datetime import UTC, datetime, timedelta

import pytest

from s2s.commands.main import main
from s2s.dialogue.reply import Reply
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.store import Records
from s2s.records.turn import Review, Turn


@pytest.fixture
def records():
    return Records()


@pytest.fixture
def add(records):
    """Keep a translated turn, some seconds after nine o'clock."""

    def add(key, said, translated="نعم", *, at=0.0, words=None, audio=None, seconds=None):
        reply = Reply("translation", "ar", translated, heard=said, source=said)
        started = datetime(2026, 5, 4, 9, tzinfo=UTC) + timedelta(seconds=at)
        words = words or Hypothesis.typed(said, "en").words
        turn = Turn(0, 0, started, seconds, "en", "ar", "man", "typed", False, words, reply, (), False, Review())
        return records.add(key, turn, audio)

    return add


@pytest.fixture
def s2s(capsys):
    def run(*arguments):
        capsys.readouterr()
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run
