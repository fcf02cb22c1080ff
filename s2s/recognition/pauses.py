"""Where a clip may hold speech, and where it can be cut without losing any."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan, to_samples
from s2s.audio.energy import SILENCE, STEP, levels, runs

SPEECH_BAND = (200, 3800)  # Hz; above mains hum and the rumble of a fan
FRAME = 512  # samples
ABOVE_FLOOR = 5.0  # dB
BELOW_PEAK = 45.0  # dB
QUIETEST = -85.0  # dB below full scale
SHORTEST_SOUND = 0.08  # seconds; a click is shorter, the vowel of "no" longer
SHORTEST_PAUSE = 0.3  # seconds; a shorter hush may be inside a word
LONG_PAUSE = 2.0  # seconds; what follows is heard separately
MARGIN = 0.5  # seconds kept around speech, for consonants too weak to stand out
FLOOR_WINDOW = 30.0  # seconds; the background of a long recording changes
_BLOCK = 3000  # frames at a time, which bounds memory


def speech_stretches(clip: Clip) -> list[TimeSpan]:
    """The sounds that rise above the background for long enough to be a syllable. Steady sound has none."""
    loudness = _band_levels(clip.at_rate(RECOGNITION_RATE))
    if not len(loudness):
        return []
    parts = np.array_split(loudness, max(1, round(clip.duration / FLOOR_WINDOW)))
    active = np.concatenate([part > _threshold(part) for part in parts])
    stretches: list[TimeSpan] = []
    for first, last in runs(active):
        start, end = first * STEP, min(last * STEP, clip.duration)
        if end - start < SHORTEST_SOUND:
            continue
        if stretches and start - stretches[-1].end < SHORTEST_PAUSE:
            start = stretches.pop().start
        stretches.append(TimeSpan(start, end))
    return stretches


def pieces(clip: Clip, stretches: Sequence[TimeSpan], longest: float) -> list[TimeSpan]:
    """Spans in order, none overlapping or longer than `longest`, that together cover the stretches."""
    if not stretches:
        return []
    groups = [[stretches[0]]]
    for before, after in pairwise(stretches):
        if after.start - before.end >= LONG_PAUSE:
            groups.append([])
        groups[-1].append(after)
    spans = []
    for group in groups:
        start, end = max(0.0, group[0].start - MARGIN), min(clip.duration, group[-1].end + MARGIN)
        while end - start > longest:
            # Leave at least a second, since a scrap of a word on its own is misheard.
            cut = quietest_moment(clip, TimeSpan(start + longest / 2, min(start + longest, end - 1)))
            spans.append(TimeSpan(start, cut))
            start = cut
        spans.append(TimeSpan(start, end))
    return spans


def quietest_moment(clip: Clip, span: TimeSpan) -> float:
    """The middle of the best pause: quiet over a long window, and not in a sound within it."""
    part = clip.cut(span)
    if not len(part.samples):
        return span.start
    quiet = sum(levels(part, window) for window in (0.03, 0.15, 0.4))
    return span.start + int(np.argmin(quiet)) * STEP


def _threshold(loudness: NDArray[np.float64]) -> float:
    return max(float(np.percentile(loudness, 5)) + ABOVE_FLOOR, loudness.max() - BELOW_PEAK, QUIETEST)


def _band_levels(clip: Clip) -> NDArray[np.float64]:
    if len(clip.samples) < FRAME:
        return np.empty(0)
    frames = sliding_window_view(np.pad(clip.samples, FRAME // 2, "reflect"), FRAME)[:: to_samples(STEP, clip.rate)]
    taper = np.hanning(FRAME)
    low, high = (round(hertz * FRAME / clip.rate) for hertz in SPEECH_BAND)
    power = np.concatenate(
        [
            (np.abs(np.fft.rfft(frames[first : first + _BLOCK] * taper)[:, low:high]) ** 2).sum(axis=1)
            for first in range(0, len(frames), _BLOCK)
        ]
    )
    power *= 2 / (FRAME * (taper**2).sum())  # to the mean square of the samples
    return np.asarray(10 * np.log10(np.maximum(power, 10 ** (SILENCE / 10))))
