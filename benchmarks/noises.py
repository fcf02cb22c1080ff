"""Synthetic sounds without speech, and the things that rooms and microphones do to speech."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import signal

from s2s.audio.clip import RECOGNITION_RATE as RATE
from s2s.audio.clip import Clip

Wave = NDArray[np.float64]


def band(wave: Wave, low: float, high: float) -> Wave:
    return signal.sosfilt(signal.butter(2, (low, min(high, 7900)), "bandpass", fs=RATE, output="sos"), wave)


def hiss(time: Wave, chance: Generator) -> Wave:
    spectrum = np.fft.rfft(chance.normal(size=len(time)))
    return np.fft.irfft(spectrum / (30 + np.arange(len(spectrum))) ** chance.uniform(0, 1), len(time))


def _harmonics(pitch: Wave, chance: Generator, most: int = 12) -> Wave:
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return sum(chance.uniform(0.1, 1) / n * np.sin(n * phase) for n in range(1, chance.integers(2, most)))


def _swell(time: Wave, chance: Generator, a_second: float) -> Wave:
    knots = np.linspace(0, time[-1], 2 + int(time[-1] * a_second))
    return np.interp(time, knots, chance.random(len(knots)))


def _strikes(time: Wave, chance: Generator, decay: float) -> Wave:
    moments = chance.uniform(0, time[-1], chance.integers(1, 2 + 3 * time[-1]))
    return sum((time > at) * np.exp(-decay * np.abs(time - at)) * chance.uniform(0.3, 1) for at in moments)


NOISES: dict[str, Callable[[Wave, Generator], Wave]] = {
    "fan": hiss,
    "hum": lambda t, c: _harmonics(np.full(len(t), c.choice([50, 60, 100])), c) * (t > c.uniform(-1, 1)),
    "wind": lambda t, c: band(hiss(t, c), 20, c.uniform(200, 2000)) * _swell(t, c, 3) ** 3,
    "taps": lambda t, c: hiss(t, c) * _strikes(t, c, c.uniform(20, 150)),
    "clanks": lambda t, c: sum(np.sin(2 * np.pi * f * t) for f in c.uniform(300, 4000, 5)) * _strikes(t, c, 12),
    "engine": lambda t, c: _harmonics(c.uniform(25, 90) * (1 + _swell(t, c, 1)), c, 40) * (0.2 + _swell(t, c, 2)),
    "siren": lambda t, c: _harmonics(c.uniform(500, 900) * (1 + 0.3 * np.sin(c.uniform(2, 20) * t)), c, 4) * (t > 0.4),
    "beeps": lambda t, c: np.sin(2 * np.pi * c.uniform(400, 3000) * t) * (t % c.uniform(0.3, 1.2) < 0.2),
    "breath": lambda t, c: band(c.normal(size=len(t)), 400, c.uniform(1200, 4000)) * np.sin(c.uniform(1, 3) * t) ** 4,
    "rustle": lambda t, c: band(c.normal(size=len(t)), c.uniform(300, 2000), 7000) * _swell(t, c, 25) ** 4,
}


def noise(kind: str, seed: int) -> Clip:
    """One to eight seconds, from faint to clipped, over the hiss of a microphone."""
    chance = np.random.default_rng(seed)
    time = np.arange(int(chance.uniform(1, 8) * RATE)) / RATE
    wave = NOISES[kind](time, chance)
    wave = wave / np.abs(wave).max() * 10 ** chance.uniform(-2, 0.2) + chance.normal(0, 3e-4, len(time))
    return Clip(np.clip(wave, -1, 1).astype(np.float32), RATE)
