"""Reading and writing sound files."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import soundfile

from s2s.audio.clip import Clip, to_samples
from s2s.errors import InputError

SUFFIXES = frozenset({".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff"})
UNREADABLE_SUFFIXES = frozenset({".m4a", ".aac", ".amr", ".wma", ".webm", ".mp4"})  # sound all the same, not text
RATES = range(1_000, 768_001)  # Hz; a header that claims anything else is broken
BLOCK = 1 << 16  # frames
_UNKNOWN_LENGTH = 1 << 62  # libsndfile counts this many frames or more in a stream with no length
_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff")  # UTF-16 text, which can pass for an MP3 frame


def is_audio_file(path: Path | str) -> bool:
    path = Path(path)
    if path.suffix.lower() in SUFFIXES | UNREADABLE_SUFFIXES:
        return True
    try:
        if not path.is_file():  # looking into a pipe would use it up
            return False
        with path.open("rb") as file:
            if file.read(2) in _BYTE_ORDER_MARKS:
                return False
            file.seek(0)
            _opened(file).close()
    except (OSError, ValueError, soundfile.SoundFileError):
        return False
    return True


def read_clip(path: Path | str, max_seconds: float) -> Clip:
    """The file's sound at its own rate, mixed to mono."""
    return as_one(list(read_blocks(path, max_seconds)))


def as_one(blocks: Sequence[Clip]) -> Clip:
    samples = np.concatenate([block.samples for block in blocks])
    # Floating-point files and lossy decoders can go past full scale.
    return Clip(samples / np.float32(max(1.0, np.abs(samples).max())), blocks[0].rate)


def read_blocks(path: Path | str, max_seconds: float) -> Iterator[Clip]:
    """The sound a little at a time, for `as_one` to join."""
    path = Path(path)
    try:
        if path.is_dir():
            raise _refusal(path, "it is a folder")
        if not path.is_file():
            raise _refusal(path, "it is not a regular file" if path.exists() else "no such file")
        if path.stat().st_size == 0:
            raise _refusal(path, "the file is empty")
        with path.open("rb") as file, _opened(file) as sound:
            yield from _decoded(path, sound, max_seconds)
    except soundfile.SoundFileError as error:
        raise _refusal(path, "it is broken, or not WAV, FLAC, OGG or MP3") from error
    except OSError as error:
        raise _refusal(path, error.strerror or str(error)) from error


def write_clip(path: Path | str, clip: Clip) -> None:
    """As 16-bit WAV, whatever the suffix."""
    pcm = np.clip(np.rint(clip.samples * 32768), -32768, 32767).astype(np.int16)
    encoded = io.BytesIO()  # libsndfile does not say why a file cannot be written
    soundfile.write(encoded, pcm, clip.rate, "PCM_16", format="WAV")
    try:
        Path(path).write_bytes(encoded.getvalue())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _opened(file: io.BufferedReader) -> soundfile.SoundFile:
    """Without its name, so that the content alone decides the format."""
    return soundfile.SoundFile(SimpleNamespace(readinto=file.readinto, seek=file.seek, tell=file.tell), "r")


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(f"Cannot read {path}: {cause}.")


def _decoded(path: Path, sound: soundfile.SoundFile, max_seconds: float) -> Iterator[Clip]:
    if sound.samplerate not in RATES:
        raise _refusal(path, f"it claims a sample rate of {sound.samplerate} Hz")
    limit = to_samples(min(max_seconds, _UNKNOWN_LENGTH), sound.samplerate)
    if limit < sound.frames < _UNKNOWN_LENGTH:
        raise _refusal(path, f"it lasts {sound.frames / sound.samplerate:.1f} s, and the limit is {max_seconds:g} s")
    frames = 0
    while len(block := sound.read(BLOCK, dtype="float32", always_2d=True)):
        if (frames := frames + len(block)) > limit:
            raise _refusal(path, f"it lasts longer than the limit of {max_seconds:g} s")
        if not np.isfinite(block).all():
            raise _refusal(path, "some of its samples are not finite numbers")
        yield Clip(block.mean(axis=1, dtype=np.float64).astype(np.float32), sound.samplerate)
    if not frames:
        raise _refusal(path, "it holds no sound")
