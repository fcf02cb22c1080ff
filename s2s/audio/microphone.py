"""A microphone that stays open, so that a turn can begin a little before its key was pressed."""

import math
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, NamedTuple, Self

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, Samples
from s2s.audio.devices import look_for_devices, portaudio_lock, started_stream
from s2s.audio.energy import SILENCE
from s2s.errors import DeviceError

PRE_ROLL = 0.5  # seconds before the key that belong to the turn
POST_ROLL = 0.2  # seconds after it
RECENT = 2.5  # seconds that are held outside a turn, to tell speech from the background
_LONGEST_GAP = 0.3  # seconds of a turn that may be unaccounted for, since dates are not exact
_BLOCK_WAIT = 3.0  # seconds with no sound from the device, after which it counts as lost
_CATCH_UP = 1.1  # how much faster than the sound its dates may run, to make up for drift and dropped blocks
_WATCH = 0.5  # seconds between looks at the device


class _Block(NamedTuple):
    start: float
    """When its first sample reached the microphone, on the monotonic clock."""
    clip: Clip


@dataclass(eq=False)
class Recording:
    start: float
    blocks: list[_Block]
    end: float = math.inf
    complete: Event = field(default_factory=Event)
    dropped: bool = False
    """Whether the device lost sound, or was lost itself."""

    def so_far(self) -> Clip:
        return _sound_of(self._taken())

    def clip(self) -> Clip:
        """The turn, once its last sound has come in."""
        if not self.complete.wait(_BLOCK_WAIT):
            self.dropped = True
        return self.so_far()

    @property
    def is_whole(self) -> bool:
        """To be asked after `clip`. Some devices stall without a word, and then the sound is shorter than its dates."""
        blocks = self._taken()
        missing = blocks[-1].start - blocks[0].start - sum(block.clip.duration for block in blocks) if blocks else 0
        return not self.dropped and missing < _LONGEST_GAP

    def _taken(self) -> list[_Block]:
        return [block for block in self.blocks if self.start <= block.start < self.end]


def _sound_of(blocks: Sequence[_Block]) -> Clip:
    """A microphone that was replaced may have changed the rate."""
    if not blocks:
        return Clip.silence(0, RECOGNITION_RATE)
    rate = blocks[0].clip.rate
    return Clip(np.concatenate([block.clip.at_rate(rate).samples for block in blocks]), rate)


class Microphone:
    """Open inside `with`. A device that is lost is opened again when it returns, and a turn that it cut is marked."""

    def __init__(self, device: str | None = None) -> None:
        self.level = SILENCE
        """In dB below full scale, just now."""
        self.lost = False
        self.latency = 0.0
        """The seconds that sound takes to come in."""
        self._device = device
        self._stream: Any = None
        self._recent: deque[_Block] = deque()
        self._recordings: list[Recording] = []
        self._taken_until = 0.0
        self._lock, self._closing = Lock(), Event()
        self._watcher = Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._open()
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._watcher.join()
        self._close()

    def recent(self) -> tuple[float, Clip]:
        """The last few seconds, and when they began."""
        with self._lock:
            blocks = list(self._recent)
        return blocks[0].start if blocks else monotonic(), _sound_of(blocks)

    def begin(self, at: float | None = None) -> Recording:
        """Now, or at a recent moment."""
        with self._lock:
            start = max((at or monotonic()) - PRE_ROLL, self._taken_until)
            recording = Recording(start, list(self._recent), dropped=self.lost)
            self._recordings.append(recording)
        return recording

    def end(self, recording: Recording, *, not_before: float, post_roll: float = POST_ROLL) -> None:
        """Sound from before `not_before` is left out. What this turn takes is in no other."""
        recording.start = max(recording.start, not_before)
        recording.end = self._taken_until = monotonic() + post_roll

    def _open(self) -> None:
        self._next_start = math.inf
        self._stream = started_stream("input", self._device, callback=self._take)
        self._last_block, self.latency, self.lost = monotonic(), self._stream.latency, False

    def _close(self) -> None:
        with portaudio_lock:
            stream, self._stream = self._stream, None
            if stream:
                stream.close()

    def _take(self, frames: Samples, _count: int, _time: object, status: Any) -> None:
        """Called by PortAudio, on its own thread."""
        if not (stream := self._stream):
            return
        clip = Clip(np.clip(np.nan_to_num(frames.mean(axis=1)), -1, 1), round(stream.samplerate))
        self._last_block = now = monotonic()
        # Blocks that were kept waiting arrive in a burst, so each is dated by the one before it if that is earlier.
        block = _Block(min(now - stream.latency - clip.duration, self._next_start), clip)
        self._next_start = block.start + clip.duration * _CATCH_UP
        self.level = 10 * math.log10(max(float(clip.samples.var()), 10 ** (SILENCE / 10)))
        with self._lock:
            self._recent.append(block)
            while self._recent[0].start < block.start - RECENT:
                self._recent.popleft()
            for recording in self._recordings:
                recording.blocks.append(block)
                recording.dropped |= status.input_overflow
                if block.start >= recording.end:
                    recording.complete.set()
            self._recordings = [recording for recording in self._recordings if not recording.complete.is_set()]

    def _watch(self) -> None:
        while not self._closing.wait(_WATCH):
            if self._stream and self._stream.active and monotonic() - self._last_block < _BLOCK_WAIT:
                continue
            with self._lock:
                self.lost, self.level = True, SILENCE
                self._recent.clear()
                while self._recordings:
                    recording = self._recordings.pop()
                    recording.dropped = True
                    recording.complete.set()
            self._close()
            with suppress(DeviceError):
                look_for_devices()
                self._open()
