"""Playing clips one after another, and never while someone has the microphone."""

from collections import deque
from collections.abc import Callable
from threading import Condition, Thread
from time import monotonic
from typing import Any, Self

import numpy as np

from s2s.audio.clip import Clip, to_samples
from s2s.audio.devices import portaudio, portaudio_lock, started_stream
from s2s.errors import DeviceError

PADDING = 0.35  # seconds of silence at each end, for a loudspeaker that wakes slowly or stops early
_RING = 0.15  # seconds for which a room, and a sound server, still hold what was played


class Loudspeaker:
    """Runs inside `with`. The device is opened for each clip, so one that was lost is simply tried again."""

    def __init__(self, on_error: Callable[[DeviceError], None]) -> None:
        self.quiet_from = 0.0
        """When the last sound that was played has died away, on the monotonic clock."""
        self._on_error = on_error
        self._queue: deque[Clip] = deque()
        self._playing: Clip | None = None
        self._held = self._closing = False
        self._changed = Condition()
        self._player = Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._player.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closing, self._playing = True, None
            self._changed.notify()
        self._player.join(2)  # a write to a device that has gone may never return

    @property
    def busy(self) -> bool:
        return self._playing is not None or bool(self._queue and not self._held)

    def play(self, clip: Clip) -> None:
        with self._changed:
            self._queue.append(clip)
            self._changed.notify()

    def withdraw(self, clip: Clip) -> None:
        """Do not play it, if it has not begun."""
        with self._changed:
            if clip in self._queue:
                self._queue.remove(clip)

    def interrupt(self) -> None:
        """Stop the clip that is playing. Those that nobody has heard yet still follow."""
        with self._changed:
            self._playing = None

    def clear(self) -> None:
        """Interrupt, and drop all that was to follow."""
        with self._changed:
            self._queue.clear()
            self._playing = None

    def hold(self) -> None:
        """Interrupt, and play nothing until `release`."""
        with self._changed:
            self._held, self._playing = True, None

    def release(self) -> None:
        with self._changed:
            self._held = False
            self._changed.notify()

    def _run(self) -> None:
        while clip := self._next():
            try:
                with portaudio_lock:
                    self._play(clip)
            except DeviceError as error:
                self._on_error(error)
            self.interrupt()

    def _next(self) -> Clip | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closing or self.busy)
            self._playing = None if self._closing else self._queue.popleft()
            return self._playing

    def _play(self, clip: Clip) -> None:
        stream = started_stream("output")
        try:
            self._write(stream, clip)
        except portaudio().PortAudioError as error:
            raise DeviceError("The loudspeaker was lost: plug it in again.") from error
        finally:
            stream.close()  # this drops whatever is still in its buffer
            self.quiet_from = min(self.quiet_from, monotonic() + _RING)

    def _write(self, stream: Any, clip: Clip) -> None:
        rate = round(stream.samplerate)
        padding, step = to_samples(PADDING, rate), stream.blocksize
        samples = np.pad(np.clip(clip.at_rate(rate).samples, -1, 1), padding)
        for start in range(0, len(samples), step):
            if self._playing is not clip:
                return
            block = samples[start : start + step]
            stream.write(np.repeat(block[:, None], stream.channels, axis=1))
            if block.any():
                self.quiet_from = monotonic() + stream.latency + _RING
        stream.stop()  # this waits until all of it has been played
