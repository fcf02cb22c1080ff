"""The commands that act on what has been said already, and on how it is said."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.reply import Reply
from s2s.dialogue.speech import Line, prompt
from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import knowledge

_STEPS = {"slower": (0.85, 1.0), "faster": (1 / 0.85, 1.0), "louder": (1.0, 1.6), "quieter": (1.0, 1 / 1.6)}
_PACES, _GAINS = (0.6, 1.4), (0.25, 4.0)


def command_line(key: str, language: str, **values: str) -> Line:
    return prompt(knowledge(language, "commands")["replies"][key], language, values)


def command_notice(key: str, language: str, **values: str) -> Reply:
    line = command_line(key, language, **values)
    return Reply("notice", language, line.text, lines=(line,))


@dataclass
class Delivery:
    """How both voices speak."""

    pace: float = 1.0
    gain: float = 1.0

    def change(self, command: str) -> None:
        pace, gain = _STEPS[command]
        self.pace = min(max(self.pace * pace, _PACES[0]), _PACES[1])
        self.gain = min(max(self.gain * gain, _GAINS[0]), _GAINS[1])

    def applied(self, line: Line) -> Line:
        return replace(line, pace=self.pace, gain=self.gain)


class Said(NamedTuple):
    bridge: Bridge
    reply: Reply


@dataclass
class Recall:
    """The last reply, and each speaker's last translation, latest last."""

    last: Reply | None = None
    translations: dict[str, Said] = field(default_factory=dict)

    def note(self, bridge: Bridge, reply: Reply) -> None:
        self.last = reply
        if reply.kind == "translation":
            self.translations.pop(bridge.language, None)
            self.translations[bridge.language] = Said(bridge, reply)

    def read_back(self, language: str) -> Reply:
        if not (said := self.translations.get(side_of(language))):
            return command_notice("nothing_yet", language)
        written = Hypothesis.typed(said.reply.text, said.reply.language)
        back = said.bridge.translator.translate(written, language, (), said.bridge.listener)
        return command_notice("read_back", language, heard=said.bridge.hypothesis.text, back=back.text)

    def retract(self) -> Said | None:
        """The latest translation, whoever's it was: either person may be the one to notice."""
        self.last = None
        return self.translations.popitem()[1] if self.translations else None


def retraction(said: Said, language: str, *, marked: bool) -> Reply:
    """The other person is told first, since it is they who might act on it."""
    other = said.bridge.to if side_of(language) == said.bridge.language else said.bridge.hypothesis.language
    warning, reply = command_line("withdrawn", other), command_notice("marked" if marked else "retracted", language)
    return replace(reply, warning=warning.text, source=said.reply.source, lines=(warning, *reply.lines))
