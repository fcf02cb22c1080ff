"""Cutting a word out of speech, and joining sounds so that the seams cannot be heard."""

from collections.abc import Sequence

import numpy as np

from s2s.audio.clip import Clip, Samples, TimeSpan, to_samples
from s2s.audio.energy import SILENCE, STEP, levels

RECOGNIZER_LEAD = 0.07  # seconds by which Whisper's word boundaries come early, on average
REACH_OUT = 0.12  # seconds that a cut may move away from the word; a scrap of a neighbour is better than half a name
REACH_IN = 0.04  # seconds that it may move into the word
COST_OF_DISTANCE = 80.0  # dB a second: how much quieter a farther place must be
SPEECH_RANGE = 20.0  # dB below its loudest moment that still count toward a clip's level
HUSH = 40.0  # dB below a word's loudest moment where there is nothing left to lose
LARGEST_GAIN = 40.0  # dB
CEILING = 0.98  # of full scale
FADE = 0.008  # seconds


def snapped(clip: Clip, span: TimeSpan) -> TimeSpan:
    """A recognizer's span, moved to the quiet moments on either side of the word. It lies inside the clip."""
    start, end = (min(max(0.0, time), clip.duration) for time in (span.start, max(span.start, span.end)))
    if start == end:
        return TimeSpan(start, end)
    # Near the end of the clip there is no room to be early by the usual amount.
    lead = min(RECOGNIZER_LEAD, (clip.duration - start) / 2)
    start, end = start + lead, min(end + lead, clip.duration)
    inward = min(REACH_IN, (end - start) / 3)
    return TimeSpan(
        _quiet_near(clip, start, TimeSpan(start - REACH_OUT, start + inward), TimeSpan(start, end)),
        _quiet_near(clip, end, TimeSpan(end - inward, end + REACH_OUT), TimeSpan(start, end)),
    )


def level_matched(clip: Clip, like: Clip) -> Clip:
    """The clip, with its speech as loud as the other's, or as near as it can be without clipping."""
    own, wanted = _speech_level(clip), _speech_level(like)
    if own <= SILENCE or wanted <= SILENCE:
        return clip
    samples = clip.samples - clip.samples.mean()
    gain = min(10 ** (min(wanted - own, LARGEST_GAIN) / 20), CEILING / float(np.abs(samples).max()))
    return Clip(samples * np.float32(gain), clip.rate)


def joined(clips: Sequence[Clip], rate: int, gap: float = 0.0) -> Clip:
    """The clips one after another at one rate, with `gap` seconds of silence between them."""
    parts: list[Samples] = []
    for clip in clips:
        if len(clip.samples):
            parts += [Clip.silence(gap if parts else 0, rate).samples, _faded(clip.at_rate(rate))]
    return Clip(np.concatenate(parts), rate) if parts else Clip.silence(0, rate)


def _quiet_near(clip: Clip, time: float, reach: TimeSpan, word: TimeSpan) -> float:
    first = max(0.0, min(reach.start, word.start) - 2 * STEP)
    loudness = levels(clip.cut(TimeSpan(first, max(reach.end, word.end) + 2 * STEP)))
    times = first + STEP * np.arange(len(loudness))
    allowed = (times >= reach.start) & (times <= reach.end)
    if not allowed.any():
        return time
    costs = np.maximum(loudness, loudness.max() - HUSH) + COST_OF_DISTANCE * np.abs(times - time)
    # Speech that runs into either end of the clip is kept to its last sample.
    edges = [edge for edge in (0.0, clip.duration) if reach.start <= edge <= reach.end]
    best = int(np.argmin(np.where(allowed, costs, np.inf)))
    if edges and loudness[best] > loudness.max() - SPEECH_RANGE:
        return min(edges, key=lambda edge: abs(edge - time))
    return min(float(times[best]), clip.duration)


def _speech_level(clip: Clip) -> float:
    """In dB, leaving pauses out."""
    loudness = levels(clip)
    if not len(loudness) or loudness.max() <= SILENCE:
        return SILENCE
    return float(10 * np.log10(np.mean(10 ** (loudness[loudness >= loudness.max() - SPEECH_RANGE] / 10))))


def _faded(clip: Clip) -> Samples:
    """Starting and ending at zero, and turned down if resampling overshot full scale."""
    samples: Samples = clip.samples / np.float32(max(1.0, np.abs(clip.samples).max(initial=0)))
    length = min(to_samples(FADE, clip.rate), (len(samples) + 1) // 2)
    ramp = np.sin(np.linspace(0, np.pi / 2, length, endpoint=False, dtype=np.float32)) ** 2
    samples[:length] *= ramp
    samples[len(samples) - length :] *= ramp[::-1]
    return samples
