"""A long recording in memory, at 115 MB an hour whatever its own rate and channels."""

from pathlib import Path

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan, to_samples
from s2s.audio.files import read_blocks
from s2s.dialogue.recording import LONGEST_RECORDING, parts_of
from s2s.recognition.pauses import pieces, speech_stretches

_LONGEST_PASSAGE = 13.0  # seconds


class Sound:
    def __init__(self, path: Path) -> None:
        self.passages: list[TimeSpan] = []
        """Where there may be speech, cut at pauses."""
        samples, start = [], 0.0
        for _, part in parts_of(read_blocks(path, LONGEST_RECORDING)):
            part = part.at_rate(RECOGNITION_RATE)
            spans = pieces(part, speech_stretches(part), _LONGEST_PASSAGE)
            self.passages += [TimeSpan(start + span.start, start + span.end) for span in spans]
            samples.append(part.samples.astype(np.float16))
            start += part.duration
        self._samples = np.concatenate(samples)

    def cut(self, span: TimeSpan) -> Clip:
        start, end = (to_samples(time, RECOGNITION_RATE) for time in (span.start, span.end))
        return Clip(self._samples[start:end].astype(np.float32), RECOGNITION_RATE)
