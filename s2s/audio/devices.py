"""PortAudio and its default devices. `microphone.py` and `loudspeaker.py` are built on this."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, Literal

from s2s.errors import DeviceError

Direction = Literal["input", "output"]

BLOCK = 0.02  # seconds that are read or written at a time
LATENCY = 0.1  # seconds of buffer, so that the sound does not break up while the models keep the processor busy
NAMES: dict[Direction, str] = {"input": "microphone", "output": "loudspeaker"}

portaudio_lock = RLock()
"""PortAudio is not thread-safe. This is held to open or close a stream, and for as long as something is played."""


def portaudio() -> Any:
    """The `sounddevice` module, which cannot be imported without the library."""
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(
            "PortAudio is not installed: run `sudo apt install libportaudio2`, or install your system's portaudio."
        ) from error
    except Exception as error:  # its own error class cannot be named when the import fails
        raise DeviceError(f"The sound system does not start ({error}): restart it, or the computer.") from error
    return sounddevice


def started_stream(direction: Direction, **options: Any) -> Any:
    """The default device, running at its own rate."""
    sounddevice, name = portaudio(), NAMES[direction]
    with portaudio_lock:
        device = _default_device(direction)
        kind = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
        most = device[f"max_{direction}_channels"]
        # A sound server offers dozens of channels, and some cards open only with all that they have.
        for channels in sorted({min(most, 2), most}):
            try:
                stream = kind(
                    samplerate=device["default_samplerate"],
                    channels=channels,
                    dtype="float32",
                    latency=LATENCY,
                    blocksize=round(BLOCK * device["default_samplerate"]),
                    **options,
                )
                stream.start()
            except sounddevice.PortAudioError as error:
                cause = error.args[0]
            else:
                return stream
    raise DeviceError(
        f"Cannot open the {name} “{device['name']}” ({cause}): "
        "close other programs that use it, and allow this terminal to use it."
    )


def checked_device(direction: Direction) -> str:
    """Open the default device and close it again. The answer describes it."""
    with quiet_libraries(), started_stream(direction) as stream:
        return f"{_default_device(direction)['name']}, {stream.samplerate:.0f} Hz, {stream.channels} channel(s)"


def look_for_devices() -> None:
    """PortAudio lists devices only as it starts. This closes every stream, so it waits for playback to end."""
    sounddevice = portaudio()
    with portaudio_lock:
        try:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        except sounddevice.PortAudioError as error:
            raise DeviceError(f"The sound system does not start ({error.args[0]}).") from error


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """ALSA and PortAudio write their troubles straight to standard error, over whatever is on the screen."""
    sys.stderr.flush()
    kept = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(kept, 2)
        os.close(kept)


def _default_device(direction: Direction) -> Any:
    sounddevice = portaudio()
    try:
        return sounddevice.query_devices(kind=direction)
    except (sounddevice.PortAudioError, ValueError) as error:
        raise DeviceError(
            f"No {NAMES[direction]} was found: plug one in, and make it the default in the system's sound settings."
        ) from error
