import json
import subprocess
import sys

import pytest

S2S = [sys.executable, "-m", "s2s"]


@pytest.fixture
def s2s():
    def run(*arguments, given=b""):
        done = subprocess.run([*S2S, *map(str, arguments)], input=given, capture_output=True, check=False)
        assert b"Traceback" not in done.stderr
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


class Stdio:
    """A running `s2s talk --stdio`."""

    def __init__(self, folder):
        self.folder = folder
        self.process = subprocess.Popen([*S2S, "talk", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert json.loads(self.process.stdout.readline()) == {"kind": "ready", "keep": "nothing"}

    def send(self, request):
        self.process.stdin.write((request if isinstance(request, bytes) else json.dumps(request).encode()) + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def speak(self, text, language="en"):
        """Say it in a synthetic voice. The clip stays in `self.clip`."""
        from s2s.audio.files import write_clip
        from s2s.synthesis.voice import load_voice

        self.clip = load_voice(language).speak(text)
        write_clip(self.folder / "turn.wav", self.clip)
        return self.send({"from": language, "audio": str(self.folder / "turn.wav")})


@pytest.fixture(scope="session")
def running_stdio(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("S2S_HOME", str(tmp_path_factory.mktemp("home")))
        stdio = Stdio(tmp_path_factory.mktemp("turns"))
    yield stdio
    stdio.process.stdin.close()
    assert stdio.process.wait() == 0


@pytest.fixture
def stdio(running_stdio):
    """In a new conversation."""
    assert running_stdio.send({"command": "new"})["kind"] == "notice"
    return running_stdio
