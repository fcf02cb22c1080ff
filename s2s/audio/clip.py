"""A piece of sound, and a stretch of time in one."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RECOGNITION_RATE = 16_000  # Hz


def to_samples(seconds: float, rate: int) -> int:
    return round(seconds * rate)


@dataclass(frozen=True)
class TimeSpan:
    """Seconds from the start of a clip."""

    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    def overlap(self, other: "TimeSpan") -> float:
        """The seconds that the two share."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))


@dataclass(frozen=True, eq=False)
class Clip:
    """Mono sound, from -1 to 1."""

    samples: Samples
    rate: int

    @classmethod
    def silence(cls, seconds: float, rate: int) -> "Clip":
        return cls(np.zeros(to_samples(seconds, rate), np.float32), rate)

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate

    def cut(self, span: TimeSpan) -> "Clip":
        """The part of the span that lies inside the clip."""
        start, end = (max(0, to_samples(time, self.rate)) for time in (span.start, span.end))
        return Clip(self.samples[start:end], self.rate)

    def at_rate(self, rate: int) -> "Clip":
        return self if rate == self.rate else Clip(soxr.resample(self.samples, self.rate, rate), rate)
