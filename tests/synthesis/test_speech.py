import shutil
from dataclasses import replace

import numpy as np
import pytest

from s2s.audio.clip import Clip
from s2s.catalogue.choices import Choice, Choices
from s2s.catalogue.store import Store
from s2s.dialogue.speech import Line, Recorded, prompt, spoken, spoken_pieces
from s2s.synthesis.piper import Piper
from s2s.synthesis.voice import load_voice, open_voice, voice_named

PIPER = "en_US-ljspeech-medium"
LINES = [Line("en", ("The doctor is outside.",)), Line("ar", ("الطبيب في الخارج.",))]


@pytest.fixture
def synthesized(monkeypatch):
    """The clauses that reach the English voice."""
    clauses, synthesize = [], Piper.synthesize
    monkeypatch.setattr(Piper, "synthesize", lambda *given: clauses.append(given[1]) or synthesize(*given))
    return clauses


def test_a_clause_is_made_only_when_it_is_wanted(synthesized):
    pieces = spoken_pieces(Line("en", ("If the pain comes back, ", "call me at once. Rest.")))
    assert next(pieces).duration > 0.5
    assert synthesized == ["If the pain comes back,"]
    assert len(list(pieces)) == 2


def test_only_the_fixed_part_of_a_prompt_is_kept(synthesized):
    for _ in range(2):
        spoken([prompt("I heard {words}. Once more, please.", "en", {"words": "a secret"})])
    assert synthesized == ["I heard a secret.", "Once more, please.", "I heard a secret."]


def test_a_recording_at_the_start_is_as_loud_as_the_voice():
    whisper = Clip(0.01 * np.sin(np.arange(8000, dtype=np.float32) / 10), 16_000)
    name, rest = spoken_pieces(Line("en", (Recorded("Ali", whisper), " is waiting.")))
    assert name.rate == rest.rate
    assert 0.5 < name.samples.std() / rest.samples.std() < 2


@pytest.mark.parametrize("line", LINES)
def test_louder_does_not_clip(line):
    plain, loud, loudest = (spoken([replace(line, gain=gain)]).samples for gain in (1, 2, 50))
    assert loud.std() > 1.4 * plain.std()
    assert np.abs(loudest).max() < 0.99


@pytest.mark.parametrize(
    "entry",
    [entry for side in ("en", "ar") for entry in Store().at_hand(f"voice-{side}")],
    ids=lambda entry: entry.name,
)
def test_every_voice_can_go_slower(entry):
    text = next(line.text for line in LINES if line.language == entry.language)
    plain, slow = (next(voice_named(entry.name).pieces(text, pace)).duration for pace in (1, 0.7))
    assert 1.15 < slow / plain < 1.6


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """With a copy of the English voice, and nothing else."""
    store = Store()
    folder = store.folder(store.fetch(PIPER))
    monkeypatch.setenv("S2S_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    Choices(tmp_path / "models" / "choices").remember("voice-en", Choice(PIPER, by_user=True))
    return shutil.copytree(folder, tmp_path / "models" / PIPER)


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b"cut short"), lambda path: path.unlink()])
def test_a_bad_voice_gives_way_to_the_next_and_says_so(own_cache, capsys, spoil):
    spoil(own_cache / "voice.onnx")
    assert spoken(LINES[:1]).duration > 1
    assert spoken(LINES[:1]).samples.any()
    (notice,) = capsys.readouterr().err.splitlines()
    assert f"s2s models fetch {PIPER}" in notice
    assert "voice-en uses espeak-en" in notice


def test_a_voice_that_fails_in_mid_conversation_gives_way(own_cache, monkeypatch, capsys):
    assert load_voice("en").name == PIPER
    monkeypatch.setattr(Piper, "synthesize", lambda *_: np.full(100, np.nan, np.float32))
    assert spoken(LINES[:1]).duration > 1
    assert load_voice("en").name == "espeak-en"
    assert "s2s doctor" in capsys.readouterr().err


def test_the_quicker_copy_makes_the_same_sound_and_is_not_needed(own_cache, tmp_path):
    quick = voice_named(PIPER).speak("Good morning.")
    assert list((tmp_path / "voices").rglob("*.onnx"))
    shutil.rmtree(tmp_path / "voices")
    (tmp_path / "voices").touch()  # so no copy can be kept
    plain = open_voice(Store().catalogue.named(PIPER), own_cache).speak("Good morning.")
    assert np.allclose(quick.samples, plain.samples, atol=1e-3)
