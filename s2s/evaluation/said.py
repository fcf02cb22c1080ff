"""One thing that the speaker said, and where its words are in its sound."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from s2s.audio.clip import Clip, TimeSpan
from s2s.dialogue.reply import Reply
from s2s.dialogue.speech import Recorded
from s2s.evaluation.word_times import time_of
from s2s.synthesis.voice import Voice


@dataclass(eq=False)
class Said:
    text: str
    """Empty where a person spoke freely."""
    clip: Clip | None = None
    """None if it was typed."""
    source: str = "typed"
    """Who or what made the sound."""
    guide: Voice | None = None
    """The voice by which words are found in the clip."""
    _times: dict[str, TimeSpan | None] = field(default_factory=dict)

    def time_of(self, words: str) -> TimeSpan | None:
        if words not in self._times:
            self._times[words] = time_of(words, self.text, self.clip, self.guide) if self.clip and self.guide else None
        return self._times[words]

    def played_in(self, reply: Reply) -> Iterator[TimeSpan]:
        """The stretches of this clip that the reply plays. They are found by their samples, not taken on trust."""
        pieces = [part.clip for line in reply.lines for part in line.parts if isinstance(part, Recorded)]
        for piece in pieces:
            if self.clip and (at := self.clip.samples.tobytes().find(piece.samples.tobytes())) >= 0:
                start = at / self.clip.samples.itemsize / self.clip.rate
                yield TimeSpan(start, start + piece.duration)
