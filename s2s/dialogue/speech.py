"""What is said aloud: text for a voice, with pieces of the speaker's own audio in it."""

import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from s2s.audio.clip import Clip
from s2s.audio.splice import joined, level_matched
from s2s.synthesis.voice import load_voice
from s2s.text.knowledge import knowledge

_BETWEEN_LINES = 0.35  # seconds


class Recorded(NamedTuple):
    """Words that are written as `text` and heard as `clip`."""

    text: str
    clip: Clip


@dataclass(frozen=True)
class Line:
    """Something said to one person."""

    language: str
    parts: tuple[str | Recorded, ...]

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)


def prompt(key: str, language: str, values: Mapping[str, str | Recorded] | None = None) -> Line:
    """The prompt with this key, or else the key itself as a template. What fills a field is never read as one."""
    parts: list[str | Recorded] = []
    for literal, name, _, _ in string.Formatter().parse(knowledge(language, "prompts").get(key, key)):
        parts += [literal, *([(values or {})[name]] if name else [])]
    return Line(language, tuple(parts))


def spoken(lines: Sequence[Line]) -> Clip:
    clips = [_spoken_line(line) for line in lines]
    return joined(clips, max((clip.rate for clip in clips), default=16_000), _BETWEEN_LINES)


def _spoken_line(line: Line) -> Clip:
    voice = load_voice(line.language)
    parts: list[str | Recorded] = []
    for part in line.parts:
        # Text runs are spoken whole, for their intonation.
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        else:
            parts.append(part)
    said = [
        voice.speak(part) if isinstance(part, str) else part
        for part in parts
        if not isinstance(part, str) or any(map(str.isalnum, part))
    ]
    synthetic = joined([clip for clip in said if isinstance(clip, Clip)], voice.rate)
    return joined(
        [clip if isinstance(clip, Clip) else level_matched(clip.clip, synthetic) for clip in said], voice.rate
    )
