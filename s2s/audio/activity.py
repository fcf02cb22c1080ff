"""Whether someone near the microphone is speaking. It is stricter than the recognizer, or no turn would ever end."""

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan
from s2s.audio.cues import without_cues
from s2s.audio.energy import STEP, levels, runs

_ABOVE_FLOOR = 10.0  # dB
_BELOW_PEAK = 35.0  # dB
_QUIETEST = -65.0  # dB below full scale
_SHORTEST = 0.1  # seconds; a tap is shorter
_LOWEST = 250  # Hz; below it lie hum, wind and rumble


def loud_stretches(clip: Clip) -> list[TimeSpan]:
    """What stands well above the background, in a clip of a few seconds."""
    if clip.duration < _SHORTEST:
        return []
    samples = without_cues(clip.at_rate(RECOGNITION_RATE)).samples
    size = 1 << len(samples).bit_length()
    spectrum = np.fft.rfft(samples, size) * np.clip(np.fft.rfftfreq(size, 1 / RECOGNITION_RATE) / _LOWEST * 2 - 1, 0, 1)
    loudness = levels(Clip(np.fft.irfft(spectrum)[: len(samples)].astype(np.float32), RECOGNITION_RATE), 0.04)
    threshold = max(float(np.percentile(loudness, 10)) + _ABOVE_FLOOR, loudness.max() - _BELOW_PEAK, _QUIETEST)
    spans = (TimeSpan(first * STEP, last * STEP) for first, last in runs(loudness > threshold))
    return [span for span in spans if span.duration >= _SHORTEST]
