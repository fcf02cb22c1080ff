"""Showing and saying things, each in the language of the person that it is for."""

from collections.abc import Iterator, Sequence

from s2s.audio.clip import RECOGNITION_RATE, Clip
from s2s.audio.cues import Cue, cue
from s2s.audio.loudspeaker import Loudspeaker, Piece, Sound
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.speech import Line, prompt, spoken_pieces
from s2s.languages import side_of
from s2s.synthesis.failures import VoiceError
from s2s.terminal.transcript import Row, Transcript
from s2s.text.knowledge import knowledge

BOTH = ("en", "ar")
_BETWEEN_LINES = Clip.silence(0.35, RECOGNITION_RATE)


class Announcer:
    """Whatever makes speech belongs on the conversation's thread."""

    def __init__(self, conversation: Conversation, loudspeaker: Loudspeaker, transcript: Transcript) -> None:
        self._conversation, self._loudspeaker, self._transcript = conversation, loudspeaker, transcript
        self._told: set[str] = set()

    def language_of(self, side: str) -> str:
        return "en" if side == "en" else self._conversation.arabic

    def signal(self, name: Cue, side: str | None) -> None:
        self._loudspeaker.signal(Piece(cue(name), side))

    def line(self, key: str, side: str, **values: str) -> Line:
        language = self.language_of(side)
        return prompt(knowledge(language, "terminal")[key], language, values)

    def tell(self, key: str, sides: Sequence[str] = ("en",), *, failure: bool = False, **values: str) -> None:
        self.announce([self.line(key, side, **values) for side in sides], failure=failure)

    def announce(self, lines: Sequence[Line], *, failure: bool = False, skippable: bool = False) -> None:
        for line in lines:
            side = side_of(line.language)
            self._transcript.add(
                Row("error", "error", line.text, side) if failure else Row("notice", "notice", line.text, side)
            )
        self.speak(lines, "failure" if failure else None, Sound(skippable=skippable))

    def say_degraded(self, cause: str) -> None:
        """Once for each cause."""
        if cause not in self._told:
            self._told.add(cause)
            self.speak([Line("en", (cause,)), self.line("degraded", "ar")], "failure")

    def introduction(self, side: str, hands_free: bool) -> Line:
        turns = self.line("turns_by_voice" if hands_free else "turns_by_key", side).text
        kept = self.line(f"kept_{self._conversation.keep}", side).text
        return self.line("introduction", side, turns=turns, kept=kept)

    def speak(self, lines: Sequence[Line], opening: Cue | None = None, sound: Sound | None = None) -> None:
        """Each piece plays as soon as it is made, and none is made once a key has stopped the sound."""
        sound = sound or Sound()
        self._loudspeaker.play(sound)
        try:
            for number, line in enumerate(lines):
                side = side_of(line.language)
                if number or opening:
                    sound.pieces.append(Piece(cue(opening) if opening and not number else _BETWEEN_LINES, side))
                for clip in self._pieces(line):
                    if sound.stopped:
                        return
                    sound.pieces.append(Piece(clip, side))
        finally:
            sound.finished = True

    def _pieces(self, line: Line) -> Iterator[Clip]:
        try:
            yield from spoken_pieces(self._conversation.delivery.applied(line))
        except VoiceError:  # the line is on the screen, and the cue sends people there
            yield cue("failure")
