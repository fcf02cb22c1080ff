"""Backgrounds as long as a clip, at no particular level."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from s2s.audio.clip import Clip
from s2s.synthesis.voice import load_voice
from s2s.text.knowledge import knowledge

_SPEEDS = (0.72, 0.8, 0.88, 0.96, 1.04, 1.12)  # one voice, played as six people


def pink(clip: Clip, random: np.random.Generator) -> NDArray[np.float64]:
    """Between a hiss and the rumble of an engine."""
    spectrum = np.fft.rfft(random.normal(size=len(clip.samples)))
    hertz = np.fft.rfftfreq(len(clip.samples), 1 / clip.rate)
    return np.fft.irfft(spectrum / np.sqrt(np.maximum(hertz, 50)), len(clip.samples))


def babble(clip: Clip, random: np.random.Generator) -> NDArray[np.float64]:
    voices = (np.roll(talker.samples, random.integers(len(talker.samples))) for talker in _talkers(clip.rate))
    return np.asarray(np.sum([np.resize(voice, len(clip.samples)) for voice in voices], axis=0, dtype=np.float64))


@cache
def _talkers(rate: int) -> list[Clip]:
    speech = load_voice("en").speak(knowledge("en", "speaker")["chatter"])
    return [Clip(speech.samples, round(speech.rate * speed)).at_rate(rate) for speed in _SPEEDS]
