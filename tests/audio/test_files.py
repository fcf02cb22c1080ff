import numpy as np
import pytest
import soundfile

from s2s.audio.clip import Clip
from s2s.audio.files import is_audio_file, read_clip, write_clip
from s2s.errors import InputError


def tone(rate, seconds=0.5):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(round(rate * seconds)) / rate)).astype(np.float32)


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
@pytest.mark.parametrize("rate", [8000, 48000])
def test_stereo_is_mixed_to_mono_at_its_own_rate(tmp_path, suffix, rate):
    path = tmp_path / f"صوت.{suffix}"
    soundfile.write(path, np.stack([np.zeros_like(tone(rate)), tone(rate)], axis=1), rate)
    clip = read_clip(path, 10)
    assert (clip.rate, clip.samples.ndim, clip.samples.dtype) == (rate, 1, np.float32)
    assert clip.duration == pytest.approx(0.5, abs=0.15)
    assert np.percentile(np.abs(clip.samples), 95) == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "folder"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.write_text("not sound at all"), "broken"),
        (lambda path: path.write_bytes(b"RIFF\x24\0\0\0WAVEfmt "), "broken"),
        (lambda path: soundfile.write(path, np.zeros(0), 16000), "no sound"),
        (lambda path: soundfile.write(path, np.array([0, np.nan, 0]), 16000, "FLOAT"), "not finite"),
        (lambda path: soundfile.write(path, np.array([0, np.inf, 0]), 16000, "FLOAT"), "not finite"),
        (lambda path: soundfile.write(path, tone(8000, 3), 8000), "lasts 3.0 s, and the limit is 2 s"),
        (lambda path: soundfile.write(path, np.zeros(1), 1), "sample rate"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, make, cause):
    make(path := tmp_path / "turn.wav")
    with pytest.raises(InputError, match=rf"turn\.wav: .*{cause}"):
        read_clip(path, 2)


def test_a_file_of_exactly_the_limit_is_read(tmp_path):
    soundfile.write(path := tmp_path / "turn.wav", tone(8000, 2), 8000)
    assert read_clip(path, 2).duration == 2


def test_sound_past_full_scale_is_turned_down_rather_than_clipped(tmp_path):
    soundfile.write(path := tmp_path / "turn.wav", np.array([0.0, 2, -4]), 16000, "FLOAT")
    assert read_clip(path, 1).samples.tolist() == [0, 0.5, -1]


def test_sound_is_known_by_suffix_or_by_content(tmp_path):
    soundfile.write(tmp_path / "recording", tone(8000), 8000, format="FLAC")
    (tmp_path / "notes").write_text("Where is the doctor?\n")
    (tmp_path / "wide").write_text("Where is the doctor?\n" * 300, encoding="utf-16")
    verdicts = {name: is_audio_file(tmp_path / name) for name in ("recording", "gone.MP3", "notes", "wide", "gone", "")}
    assert [name for name, verdict in verdicts.items() if verdict] == ["recording", "gone.MP3"]


def test_written_sound_is_16_bit_wav_and_does_not_wrap_around(tmp_path):
    write_clip(path := tmp_path / "out", Clip(np.array([0, 0.25, 1.5, -1.5], np.float32), 22050))
    assert (soundfile.info(path).format, soundfile.info(path).subtype) == ("WAV", "PCM_16")
    assert read_clip(path, 1).samples == pytest.approx([0, 0.25, 1, -1], abs=1e-4)


def test_an_unwritable_place_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*out\.wav"):
        write_clip(tmp_path / "absent" / "out.wav", Clip.silence(0.1, 8000))
