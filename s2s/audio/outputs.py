"""The open output devices: one loudspeaker for both people, or an earpiece each."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from s2s.audio.clip import Clip
from s2s.audio.devices import portaudio, started_stream
from s2s.errors import DeviceError


@contextmanager
def _watched() -> Iterator[None]:
    try:
        yield
    except portaudio().PortAudioError as error:
        raise DeviceError("The loudspeaker was lost: plug it in again.") from error


class Outputs:
    """`devices` gives each side its device, or None for the default, which also stands in for one that has gone."""

    def __init__(self, devices: Mapping[str, str | None]) -> None:
        self.replaced = False
        """Whether a device that was chosen has gone."""
        self._devices = devices
        self._streams: dict[str | None, Any] = {}
        self._by_side: dict[str, Any] = {}

    def open(self) -> None:
        for side, device in self._devices.items():
            try:
                self._by_side[side] = self._stream(device)
            except DeviceError:
                self._by_side[side], self.replaced = self._stream(None), True

    def close(self) -> None:
        for stream in self._streams.values():
            stream.close()

    def play(self, clip: Clip, side: str | None) -> Iterator[float]:
        """Each step writes a block, and gives the seconds until it is heard, or 0 for silence."""
        sounds = [
            (stream, np.clip(clip.at_rate(round(stream.samplerate)).samples, -1, 1))
            for stream in self._streams.values()
        ]
        for number in range(max(-(-len(samples) // stream.blocksize) for stream, samples in sounds)):
            latency = 0.0
            for stream, samples in sounds:
                block = np.zeros((stream.blocksize, stream.channels), np.float32)
                if side is None or stream is self._by_side[side]:
                    part = samples[number * len(block) : (number + 1) * len(block)]
                    block[: len(part)] = part[:, None]
                with _watched():
                    stream.write(block)
                latency = stream.latency if block.any() else latency
            yield latency

    def drop(self) -> None:
        """What is still in the buffers is not played."""
        with _watched():
            for stream in self._streams.values():
                stream.abort()
                stream.start()

    def _stream(self, device: str | None) -> Any:
        if device not in self._streams:
            self._streams[device] = started_stream("output", device)
        return self._streams[device]
