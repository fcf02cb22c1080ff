"""The screen: the conversation, the open question, the state and the keys."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from time import monotonic

from rich.console import Console
from rich.text import Text

from s2s.dialogue.conversation import LONGEST_TURN
from s2s.languages import LANGUAGES
from s2s.terminal.controls import Controls
from s2s.terminal.direction import is_arabic
from s2s.terminal.keys import DEFAULT_KEYS, Keys
from s2s.terminal.layout import Layout
from s2s.terminal.transcript import SPEAKERS, Row, error_row
from s2s.terminal.turns import Turns

_METER = 15  # cells
_METER_RANGE = 60.0  # dB below full scale
_TYPED_LINES = 3
_LOST = error_row("The microphone was lost: plug it in again. You can type meanwhile.")
_TYPING_KEYS = (("Enter", "send"), ("Esc", "close"), ("Ctrl-W", "erase word"), ("Ctrl-U", "erase line"))
_UNLISTED = ("introduce_english", "back", "forward")
_HINTS = {"english": "English", "arabic": "Arabic", "hands_free": "hands-free"}
_KEPT = {"nothing": "nothing is kept", "text": "text is kept", "audio": "text and audio are kept"}
_LISTENING = {
    **{side: f"Listening to {speaker}" for side, speaker in SPEAKERS.items()},
    "either": "Listening to either speaker",
    "voice": "Listening to either speaker",
    "command": "Listening for a command",
}


@dataclass(frozen=True)
class Scene:
    """All that is on the screen. It is drawn again only when this changes."""

    rows: tuple[Row, ...] = ()
    rows_added: int = 0
    questions: tuple[Row, ...] = ()
    state: str = "Ready"
    listening: str = ""
    """To whom, during a turn."""
    level: int = 0
    """Cells of the meter."""
    microphone_lost: bool = False
    line: str | None = None
    arabic: str = "ar"
    listener: str = "man"
    keep: str = "nothing"
    hands_free: bool = False
    keys: Keys = field(default_factory=lambda: DEFAULT_KEYS, compare=False)
    pages_back: int = 0


def scene_of(turns: Turns, controls: Controls) -> Scene:
    return Scene(
        *turns.transcript.read(),
        questions=turns.questions,
        state=_state(turns, controls),
        listening=_LISTENING[turns.floor.who] if turns.floor else "",
        level=max(0, round(_METER * (1 + turns.microphone.level / _METER_RANGE))),
        microphone_lost=turns.microphone.lost,
        line=controls.line,
        arabic=turns.conversation.arabic,
        listener=turns.conversation.listener,
        keep=turns.conversation.keep,
        hands_free=turns.hands_free,
        keys=controls.keys,
        pages_back=controls.pages_back,
    )


def _state(turns: Turns, controls: Controls) -> str:
    if controls.confirming:
        return f"Press {controls.keys['new'][0]} again to forget this conversation"
    if floor := turns.floor:
        return f"{_LISTENING[floor.who]}: {monotonic() - floor.since:.0f} of {LONGEST_TURN:.0f} s"
    working = turns.working  # read first, since the work gives way to its sound
    if turns.loudspeaker.busy:
        return "Speaking"
    if working:
        return "Translating"
    return "Ready to listen" if turns.hands_free and turns.voice.is_listening else "Ready"


def title(scene: Scene) -> str:
    mode = ", hands-free" * scene.hands_free
    return f"s2s: {_KEPT[scene.keep]}. English and {LANGUAGES[scene.arabic]}, to a {scene.listener}{mode}"


def key_hints(scene: Scene) -> list[tuple[str, str]]:
    if scene.line is not None:
        return list(_TYPING_KEYS)
    listed = ((keys[0], action) for action, keys in scene.keys.items() if keys and action not in _UNLISTED)
    return [(key.capitalize() if key[1:] else key, _HINTS.get(action, action)) for key, action in listed]


def drawn(scene: Scene, width: int, height: int, *, reorders: bool) -> str:
    """The whole screen, with colours as escape codes."""
    console = Console(
        file=io.StringIO(),
        width=width,
        height=height,
        force_terminal=True,
        color_system="standard",
        legacy_windows=False,
    )
    layout = Layout(console, reorders)
    foot = list(_foot(scene, layout))
    lines = [_rule(layout, title(scene)), *_page(scene, layout, max(height - len(foot) - 1, 1)), *foot][-height:]
    with console.capture() as capture:
        console.print(Text("\n").join(lines), end="", no_wrap=True, overflow="crop")
    return capture.get()


def _page(scene: Scene, layout: Layout, height: int) -> list[Text]:
    """Only as many rows are laid out as it takes to reach the page."""
    wanted = height * (scene.pages_back + 1)
    lines: list[Text] = []
    for row in reversed(scene.rows):
        lines[:0] = [*[Text()] * (row.kind == "said"), *layout.lines(row)]
        if len(lines) >= wanted:
            break
    page = lines[-wanted:][:height]
    return page + [Text()] * (height - len(page))


def _foot(scene: Scene, layout: Layout) -> Iterator[Text]:
    for question in scene.questions:
        yield _rule(layout, f"Open question for the {SPEAKERS[question.side]} speaker", "cyan")
        yield from layout.lines(question)
    yield _rule(layout, "")
    if scene.microphone_lost:
        yield from layout.lines(_LOST)
    if scene.line is not None:
        typed = Row("said", "type", scene.line + "▏", "ar" if is_arabic(scene.line) else "en")
        yield from layout.lines(replace(typed, text=typed.text[-_TYPED_LINES * layout.width :]))[-_TYPED_LINES:]
    meter = Text.assemble("input ", ("█" * scene.level, "green"), ("·" * (_METER - scene.level), "dim"), "  ")
    yield meter.append(f" {scene.state} ", "bold white on red" if scene.listening else "reverse")
    yield from _keys(key_hints(scene), layout.width)


def _keys(keys: list[tuple[str, str]], width: int) -> list[Text]:
    lines = [Text()]
    for key, meaning in keys:
        entry = Text.assemble((key, "bold"), " ", (meaning, "dim"))
        if lines[-1].cell_len + entry.cell_len > width:
            lines.append(Text())
        lines[-1].append(entry).append("  ")
    return lines


def _rule(layout: Layout, heading: str, style: str = "dim") -> Text:
    return Text((f"── {heading} " if heading else "").ljust(layout.width, "─"), style)
