import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s import Clip, Conversation, write_clip
from s2s.audio.splice import joined
from s2s.dialogue.recording import parts_of, translated_recording
from s2s.synthesis.voice import load_voice


@settings(max_examples=15)
@given(st.integers(1, 200_000), st.integers(500, 66_000))
def test_the_parts_are_the_whole_recording_and_none_is_long(length, block):
    samples = np.random.default_rng(length).uniform(-1, 1, length).astype(np.float32)
    parts = list(parts_of(Clip(samples[at : at + block], 1000) for at in range(0, length, block)))
    assert np.array_equal(np.concatenate([part.samples for _, part in parts]), samples)
    assert np.allclose([start for start, _ in parts], np.cumsum([0, *(part.duration for _, part in parts[:-1])]))
    assert max(part.duration for _, part in parts) <= 120


def test_a_long_recording_gets_one_reply_with_times_from_its_start(tmp_path):
    first, last = map(load_voice("en").speak, ("The doctor is in the hospital.", "I work with Mr Brzezinski."))
    write_clip(tmp_path / "long.wav", joined([first, last], 8000, gap=150))
    reply = translated_recording(Conversation(asks=False), tmp_path / "long.wav", "en")
    assert "hospital" in reply.heard
    assert "work with" in reply.heard
    assert "المستشفى" in reply.text
    assert 150 < next(found.start for found in reply.findings if found.type == "name") < 156
