"""What rooms and cheap microphones do to a sentence. Speech is synthetic."""

import re

import numpy as np
import pytest
import soundfile
from scipy.signal import butter, sosfilt

from s2s import Conversation
from s2s.audio.clip import RECOGNITION_RATE as RATE
from s2s.synthesis.voice import load_voice, voice_named


def said(voice, text):
    return np.pad(voice.speak(text).at_rate(RATE).samples, RATE // 4)


def filtered(wave, hertz, kind):
    return sosfilt(butter(4, hertz, kind, fs=RATE, output="sos"), wave)


def over(sound, decibels):
    """It adds a sound, made from the times and a hiss, this far below the speech."""

    def mixed(wave):
        other = sound(np.arange(len(wave)) / RATE, np.random.default_rng(0).normal(size=len(wave)))
        return (wave + other * wave.std() / other.std() / 10 ** (decibels / 20)) / 2

    return mixed


def bystander(time, _):
    return np.resize(said(voice_named("espeak-en"), "We came by bus from the market this morning."), len(time))


FAULTS = {
    "hum": over(lambda time, _: sum(np.sin(2 * np.pi * 50 * n * time) / n for n in (1, 2, 3, 5)), 0),
    "wind": over(lambda time, hiss: filtered(hiss, 300, "lowpass") * (1.2 + np.sin(3 * time)), 5),
    "taps": over(lambda time, hiss: hiss * np.exp(-80 * (time % 0.7)), 10),
    "another voice": over(bystander, 20),
    "clipping": lambda wave: np.clip(10 * wave, -1, 1),
    "a very low level": lambda wave: wave / 400,
    "an offset": lambda wave: wave / 2 + 0.4,
    "a dead left channel": lambda wave: np.stack([0 * wave, wave], 1),
    "a dead right channel": lambda wave: np.stack([wave, 0 * wave], 1),
    "telephone bandwidth": lambda wave: filtered(wave, (300, 3400), "bandpass"),
}


@pytest.fixture
def heard(tmp_path):
    def hear(wave):
        soundfile.write(tmp_path / "turn.wav", wave, RATE, "PCM_16")
        reply = Conversation(detectors={}).hear(tmp_path / "turn.wav", "en")
        assert reply.kind == "translation"
        return " ".join(re.findall(r"\w+", reply.heard.lower()))

    return hear


@pytest.fixture(scope="module")
def sentence():
    return said(load_voice("en"), "Do not drink the water.")


@pytest.mark.parametrize("fault", FAULTS)
def test_every_word_arrives(heard, sentence, fault):
    assert heard(FAULTS[fault](sentence)) == "do not drink the water"


def test_a_long_silence_in_mid_turn_loses_nothing_and_adds_nothing(heard, sentence):
    room = np.random.default_rng(0).normal(0, 0.002, 40 * RATE)
    wave = np.concatenate([sentence, room, said(load_voice("en"), "The doctor is coming.")])
    assert heard(wave) == "do not drink the water the doctor is coming"
