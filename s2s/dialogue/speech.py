"""What is said aloud: text for a voice, with pieces of the speaker's own audio in it."""

import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, tee
from typing import NamedTuple

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, to_samples
from s2s.audio.splice import CEILING, joined, level_matched
from s2s.errors import ModelError
from s2s.synthesis.voice import Voice, load_voice, next_voice
from s2s.text.knowledge import knowledge

_BETWEEN_LINES = 0.35  # seconds
_LIMITER_REACH = 0.012  # seconds; longer than a period of a low voice, so that its waveform keeps its shape


class Recorded(NamedTuple):
    """Words that are written as `text` and heard as `clip`."""

    text: str
    clip: Clip


class Pronounced(NamedTuple):
    """Words that are written as `text`, and given to the voice as `said`, which has vowels that the writing lacks."""

    text: str
    said: str


@dataclass(frozen=True)
class Line:
    """Something said to one person."""

    language: str
    parts: tuple[str | Recorded | Pronounced, ...]
    pace: float = 1.0
    """The speed: 0.8 is slower. Recorded words keep their own."""
    gain: float = 1.0
    """2 is louder. It never clips."""
    wording: str = ""
    """The prompt that it was made from. The sound of its fixed clauses is made only once."""

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)


def prompt(key: str, language: str, values: Mapping[str, str | Recorded] | None = None) -> Line:
    """The prompt with this key, or else the key itself as a template. What fills a field is never read as one."""
    wording = knowledge(language, "prompts").get(key, key)
    parts: list[str | Recorded] = []
    for literal, name, _, _ in string.Formatter().parse(wording):
        parts += [literal, *([(values or {})[name]] if name else [])]
    return Line(language, tuple(parts), wording=wording)


def spoken(lines: Sequence[Line]) -> Clip:
    said = [list(spoken_pieces(line)) for line in lines]
    rate = max((piece.rate for pieces in said for piece in pieces), default=RECOGNITION_RATE)
    return joined([joined(pieces, rate) for pieces in said], rate, _BETWEEN_LINES)


def spoken_pieces(line: Line) -> Iterator[Clip]:
    """The line clause by clause, each made when it is asked for. They hold their own pauses: play them with no gap."""
    yield from _spoken_by(load_voice(line.language), line)


def _spoken_by(voice: Voice, line: Line) -> Iterator[Clip]:
    try:
        for piece in _levelled(_pieces(line, voice), voice.rate):
            yield _amplified(joined([piece], voice.rate), line.gain)
    except ModelError as failure:
        yield from _spoken_by(next_voice(line.language, failure), line)


def _pieces(line: Line, voice: Voice) -> Iterator[Clip | Recorded]:
    for recorded, parts in groupby(line.parts, lambda part: isinstance(part, Recorded)):
        if recorded:
            yield from (part for part in parts if isinstance(part, Recorded))
        else:  # a run of text is spoken whole, for its intonation
            text = "".join(part.said if isinstance(part, Pronounced) else str(part) for part in parts)
            yield from voice.pieces(text, line.pace, variety=line.language, wording=line.wording)


def _levelled(pieces: Iterator[Clip | Recorded], rate: int) -> Iterator[Clip]:
    """Each recording is made as loud as the voice before it, or else the voice after it."""
    pieces, ahead = tee(pieces)
    like = next((piece for piece in ahead if isinstance(piece, Clip)), Clip.silence(0, rate))
    del ahead  # or it would hold every piece
    for piece in pieces:
        if isinstance(piece, Clip):
            yield (like := piece)
        else:
            yield level_matched(piece.clip, like)


def _amplified(clip: Clip, gain: float) -> Clip:
    """A voice's peaks are near full scale already, so the gain is eased off around them."""
    if gain <= 1:
        return Clip(clip.samples * np.float32(gain), clip.rate)
    from scipy.ndimage import maximum_filter1d, uniform_filter1d

    reach = to_samples(_LIMITER_REACH, clip.rate)
    allowed = CEILING / np.maximum(maximum_filter1d(np.abs(clip.samples), 2 * reach + 1), CEILING / gain)
    return Clip(clip.samples * uniform_filter1d(allowed, reach), clip.rate)
