import io
import sys
from datetime import datetime

import pytest

from s2s.audio.splice import joined
from s2s.commands.main import main
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Hypothesis, Word
from s2s.records.store import Records
from s2s.review.files import heard_turn
from s2s.synthesis.voice import load_voice


@pytest.fixture(autouse=True)
def no_sound_card(own_home):
    (own_home / "settings.toml").write_text('loudspeaker = "not plugged in"')


@pytest.fixture
def records():
    records = Records()
    yield records
    records.close()


@pytest.fixture
def review(capfd, monkeypatch):
    """The command, with these lines for answers. It gives the status, the output and the notices."""

    def run(*arguments, answers=()):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("".join(f"{a}\n" for a in answers).encode())))
        return main(["review", *map(str, arguments)]), *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def heard():
    return load_recognizer("en").recognize(load_voice("en").speak("Many children need clean water."), "en")


@pytest.fixture(scope="session")
def recording(heard):
    """The sentence twice: 3 s in, and 70 s after that."""
    quiet = type(heard.audio).silence(3, heard.audio.rate)
    return joined([quiet, joined([heard.audio] * 2, quiet.rate, gap=70)], quiet.rate)


@pytest.fixture
def misheard(records, heard):
    """A kept turn, with "chicken" for "children"."""
    words = [Word(word.text, word.time, 0.95) for word in heard.words]
    words[1] = Word("chicken", words[1].time, 0.05)
    wrong = Hypothesis(tuple(words), "en", heard.audio, heard.engine)
    return records.add(
        "key", heard_turn(wrong, "ar", "man", datetime.now().astimezone().replace(microsecond=0)), heard.audio
    )
