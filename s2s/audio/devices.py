"""PortAudio and its devices. `microphone.py` and `loudspeaker.py` are built on this."""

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


def started_stream(direction: Direction, choice: str | None = None, **options: Any) -> Any:
    """The device with this number or part of a name, or else the default, running at its own rate."""
    sounddevice, name = portaudio(), NAMES[direction]
    with portaudio_lock:
        device = _device(direction, choice)
        kind = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
        most = device[f"max_{direction}_channels"]
        # A sound server offers dozens of channels, and some cards open only with all that they have.
        for channels in sorted({min(most, 2), most}):
            try:
                stream = kind(
                    device=device["index"],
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


def checked_device(direction: Direction, choice: str | None = None) -> str:
    """Open the device and close it again. The answer describes it."""
    with quiet_libraries(), started_stream(direction, choice) as stream:
        return f"{_device(direction, choice)['name']}, {stream.samplerate:.0f} Hz, {stream.channels} channel(s)"


def lasting_choice(direction: Direction, choice: str | None) -> str | None:
    """A number as its device's name, since numbers change when anything is plugged in."""
    if not (choice and choice.isdecimal()):
        return choice
    device = _device(direction, choice)
    return f"{device['name']}, {portaudio().query_hostapis(device['hostapi'])['name']}"


def device_list(direction: Direction) -> list[str]:
    """Each with its number."""
    with quiet_libraries():
        devices = portaudio().query_devices()
    return [f"{device['index']} {device['name']}" for device in devices if device[f"max_{direction}_channels"]]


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


def _device(direction: Direction, choice: str | None) -> Any:
    sounddevice, name = portaudio(), NAMES[direction]
    try:
        return sounddevice.query_devices(int(choice) if choice and choice.isdecimal() else choice, direction)
    except (sounddevice.PortAudioError, ValueError, OverflowError) as error:
        if choice:
            raise DeviceError(
                f"“{choice}” does not name exactly one {name}: plug it in, or choose from `s2s talk --devices`."
            ) from error
        raise DeviceError(
            f"No {name} was found: plug one in, and make it the default in the system's sound settings."
        ) from error
