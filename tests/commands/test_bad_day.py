"""Faults around `s2s talk --stdio`. Wherever translation can go on, it does, and says what is degraded."""

import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import soundfile

from s2s import Conversation, write_clip
from s2s.catalogue.choices import Choice, Choices
from s2s.catalogue.store import Store
from s2s.commands.stdio import serve
from s2s.recognition.engine import load_recognizer
from s2s.synthesis import espeak
from s2s.synthesis.voice import load_voice

THANKS = {"from": "en", "text": "Thank you."}
# Once it is warm, it can take little more memory, and no file can grow past a few seconds of sound.
CONFINED = """
import resource, sys
from s2s.commands.main import main
from s2s.commands import stdio

def confined(conversation, start_up=stdio.start_up):
    start_up(conversation)
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2)

stdio.start_up = confined
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event, file=sys.stderr))
sys.exit(main(["talk", "--stdio"]))
"""


@pytest.fixture
def served(monkeypatch, capsys):
    """The ready line, and then the reply to each request."""

    def run(*requests):
        lines = (each if isinstance(each, bytes) else json.dumps(each).encode() for each in requests)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\n".join(lines))))
        serve(Conversation(detectors={}))
        return [json.loads(line) for line in capsys.readouterr().out.split("\n")[:-1]]

    return run


@pytest.fixture
def voices_only(tmp_path, monkeypatch):
    """The voices are chosen in a cache that holds none. The other models are those that are loaded already."""
    Conversation().warm()
    recognizer = load_recognizer("en")
    monkeypatch.setattr("s2s.recognition.engine._recognizers.for_role", lambda _: recognizer)
    monkeypatch.setenv("S2S_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(shutil, "which", lambda _: None)  # MBROLA
    for role, voice in (("voice-en", "en_US-john-medium"), ("voice-ar", "espeak-ar")):
        Choices(Store().root / "choices").remember(role, Choice(voice, by_user=True))


def test_a_voice_that_stands_in_is_said_at_start_up(served, voices_only):
    ready, reply = served({"from": "ar", "text": "شكرا"})
    assert "s2s models fetch en_US-john-medium" in ready["degraded"]
    assert reply["audio"]


def test_no_voice_for_one_language_is_said_at_start_up_and_translation_goes_on(served, voices_only, monkeypatch):
    opened = espeak.Espeak
    monkeypatch.setattr(espeak, "Espeak", lambda voice, side: opened("none" if side == "ar" else voice, side))
    ready, arabic, english = served(THANKS, {"from": "ar", "text": "شكرا"})
    assert "no voice for Standard Arabic: run `s2s models fetch`" in ready["degraded"]
    assert (arabic["kind"], arabic["audio"]) == ("translation", None)
    assert "no voice" in arabic["degraded"]
    assert english["audio"]


def test_recordings_are_removed_at_exit(served):
    assert not Path(served(THANKS)[1]["audio"]).parent.exists()


def test_with_no_temporary_folder_replies_have_only_their_words(served, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "none"))
    _, reply = served(THANKS)
    assert (reply["kind"], reply["audio"]) == ("translation", None)
    assert "no sound" in reply["degraded"]


def test_an_unforeseen_fault_ends_only_its_own_turn(served, monkeypatch):
    monkeypatch.setattr(Conversation, "new", lambda _: 1 / 0)
    _, failed, reply = served({"command": "new"}, THANKS)
    assert (failed["kind"], reply["kind"]) == ("error", "translation")
    assert "ZeroDivisionError" in failed["text"]


def test_every_damaged_request_gets_one_reply_and_a_known_cause(served):
    random, requests = Random(0), []
    values = [None, True, 1e999, -1, [], {}, "", " ", "en", "AR", "woman", "new", "\ud800", "\0", "/", "x" * 6000]
    for _ in range(150):
        field = random.choice(["from", "to", "text", "audio", "listener", "command"])
        line = json.dumps(random.choice([THANKS, {"from": "ar"}]) | {field: random.choice(values)}).encode()
        at = random.randrange(1, len(line))
        requests.append(random.choice([line, line[:at] + random.choice([b"", b'"', b"\xff", b"\\"]) + line[at + 1 :]]))
    _, *replies = served(*requests)
    assert len(replies) == len(requests)
    assert {reply["kind"] for reply in replies} == {"translation", "notice", "error"}
    assert not [reply for reply in replies if re.search(r"[A-Z]\w+Error", f"{reply['text']} {reply['degraded']}")]


def test_too_little_memory_is_not_taken_for_a_damaged_model(tmp_path, monkeypatch):
    def refused(*_, **__):
        raise RuntimeError("Exception during initialization: std::bad_alloc")

    store = Store()
    folder = store.folder(store.fetch(name := "en_US-ljspeech-medium"))
    shutil.copytree(folder, tmp_path / "models" / name)
    Choices(tmp_path / "models" / "choices").remember("voice-en", Choice(name, by_user=True))
    monkeypatch.setenv("S2S_CACHE", str(tmp_path))
    monkeypatch.setattr("onnxruntime.InferenceSession", refused)
    with pytest.raises(MemoryError):
        load_voice("en")


@pytest.fixture(scope="module")
def confined(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("it reads /proc")
    folder = tmp_path_factory.mktemp("temporary")
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    Conversation().warm()  # first use may fetch models
    command = [sys.executable, "-c", CONFINED]
    with subprocess.Popen(command, env=environment | {"TMPDIR": str(folder)}, **pipes) as process:
        assert json.loads(process.stdout.readline())["kind"] == "ready"
        yield process
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
        assert not re.search(b"socket|Traceback", process.stderr.read())
    # Neither the replies, nor the session file that ONNX Runtime's telemetry would keep here.
    assert not list(folder.iterdir())


def send(process, request):
    process.stdin.write(json.dumps(request).encode() + b"\n")
    process.stdin.flush()
    return json.loads(process.stdout.readline())


def test_a_conversation_opens_no_network_connection(confined, tmp_path):
    write_clip(tmp_path / "turn.wav", load_voice("en").speak("Thank you very much."))
    assert send(confined, {"from": "en", "audio": str(tmp_path / "turn.wav")})["heard"].startswith("Thank")
    assert send(confined, {"from": "ar", "text": "شكرا"})["audio"]
    assert not [each for each in Path(f"/proc/{confined.pid}/fd").iterdir() if each.is_socket()]


def test_a_reply_whose_sound_cannot_be_written_still_has_its_translation(confined):
    reply = send(confined, {"from": "ar", "text": "أين المستشفى؟ " * 8})
    assert (reply["kind"], reply["audio"]) == ("translation", None)
    assert "no sound. Cannot write" in reply["degraded"]
    assert "hospital" in reply["text"]
    assert send(confined, {"from": "ar", "text": "شكرا"})["audio"]


def test_what_is_past_a_limit_is_refused(confined, tmp_path):
    with soundfile.SoundFile(tmp_path / "long.flac", "w", 8000, 1) as file:
        file.write(np.zeros(8000 * 600, np.int16))
    for request in ({"audio": str(tmp_path / "long.flac")}, {"text": "a " * 3000}, {"text": "a" * 10**7}):
        assert "limit" in send(confined, {"from": "en"} | request)["text"]
