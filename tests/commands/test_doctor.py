import sqlite3
import sys
from contextlib import closing

import pytest

from s2s.catalogue.checksums import record_checksums
from s2s.catalogue.choices import Choice, Choices
from s2s.catalogue.entries import Catalogue
from s2s.translation.tables import tables_folder


@pytest.fixture
def doctor(s2s, tmp_path, monkeypatch):
    """On a machine with an empty cache, and whose sound server is not running."""
    (tmp_path / "asound.conf").write_text("pcm.!default { type pulse }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asound.conf"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    monkeypatch.setenv("S2S_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("S2S_HOME", str(tmp_path))

    def run():
        status, out, errors = s2s("doctor")
        assert errors == ""
        lines = [line.split(None, 2) for line in out.splitlines()]
        return status, {subject: f"{state} {detail}" for state, subject, detail in lines}

    return run


def test_a_new_machine_is_told_what_comes_later_and_nothing_is_fetched(doctor, tmp_path):
    _, checks = doctor()
    for role in Catalogue.read().roles:
        assert checks[role].startswith("later")
        assert "s2s models fetch" in checks[role]
    assert checks["python"].startswith("ok 3.")
    assert "onnxruntime 1." in checks["packages"]
    assert "MB free" in checks["disk"]
    assert "compiled" in checks["translator"]
    assert not (tmp_path / "cache").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="it takes the devices away from ALSA")
def test_missing_devices_are_broken(doctor):
    status, checks = doctor()
    assert (status, checks["microphone"].split()[0], checks["loudspeaker"].split()[0]) == (1, "BROKEN", "BROKEN")


@pytest.mark.skipif(sys.platform != "linux", reason="it gives ALSA a device that is silent")
def test_a_muted_microphone_is_a_warning(doctor, tmp_path):
    (tmp_path / "asound.conf").write_text(
        'pcm.!default { type file slave.pcm { type null } file "/dev/null" infile "/dev/zero" format raw }'
    )
    line = doctor()[1]["microphone"]
    if "PortAudio is not installed" in line:
        pytest.skip(line)
    assert line.startswith("warning")
    assert "unmute" in line


def test_each_fault_has_its_line_and_its_remedy(doctor, tmp_path):
    Choices(tmp_path / "cache" / "models" / "choices").remember("recognition-en", Choice("whisper-base", by_user=True))
    (tmp_path / "settings.toml").write_text('arabic = "klingon"')
    status, checks = doctor()
    assert status == 1
    assert checks["recognition-en"].startswith("BROKEN")
    assert "s2s models fetch whisper-base" in checks["recognition-en"]
    assert checks["settings"].startswith("BROKEN")
    assert "acm" in checks["settings"]


def test_a_cache_that_cannot_be_written(doctor, tmp_path):
    (tmp_path / "cache").touch()
    status, checks = doctor()
    assert status == 1
    assert checks["cache"].startswith("BROKEN")
    assert "S2S_CACHE" in checks["cache"]


def test_a_home_that_cannot_be_written(doctor, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("S2S_HOME", str(tmp_path / "file" / "home"))
    assert doctor()[1]["home"].startswith("BROKEN Cannot write")


@pytest.mark.parametrize("recorded", [True, False])
def test_a_corrupt_model_is_found(doctor, tmp_path, recorded):
    name, models = "en_US-john-medium", tmp_path / "cache" / "models"
    Choices(models / "choices").remember("voice-en", Choice(name, by_user=True))
    (models / name).mkdir()
    for file in ("voice.onnx", "voice.onnx.json"):
        (models / name / file).write_text("as installed")
    if recorded:
        record_checksums(models / name)
        assert doctor()[1]["voice-en"] == f"ok {name}"
        (models / name / "voice.onnx").write_text("as instalLed")
    line = doctor()[1]["voice-en"]
    assert line.startswith(f"BROKEN {name} is damaged")
    assert f"s2s models fetch {name}" in line


@pytest.mark.parametrize("recorded", [True, False])
def test_corrupt_tables_are_found(doctor, recorded):
    (words := tables_folder() / "words.json").parent.mkdir(parents=True)
    words.write_text("as compiled")
    if recorded:
        record_checksums(words.parent)
    words.write_text("as compiLed")
    line = doctor()[1]["translator"]
    assert line.startswith("BROKEN")
    assert "s2s train" in line
    assert ("words.json has changed" in line) == recorded


def test_a_corrupt_database_is_found_and_left_as_it_is(doctor, tmp_path):
    with closing(sqlite3.connect(tmp_path / "good #1.sqlite")) as connection:
        connection.executescript("CREATE TABLE words (text); INSERT INTO words VALUES (zeroblob(20000));")
    spoilt = (tmp_path / "good #1.sqlite").read_bytes()[:10_000]
    (tmp_path / "bad.sqlite").write_bytes(spoilt)
    _, checks = doctor()
    assert checks["good"].startswith("ok")
    assert checks["bad.sqlite"].startswith("BROKEN")
    assert "move the file away" in checks["bad.sqlite"]
    assert (tmp_path / "bad.sqlite").read_bytes() == spoilt
