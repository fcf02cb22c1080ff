"""A run, and the folder that it is saved in. Files are only added to, so an interruption loses one line at most."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from s2s.audio.clip import Clip
from s2s.audio.files import read_clip, write_clip
from s2s.dialogue.speech import spoken
from s2s.errors import InputError
from s2s.evaluation.exchanges import MAIN, Exchange
from s2s.evaluation.playing import Played

FORMAT = 1
_HEAD, _EXCHANGES, _JUDGEMENTS, _SOUND = "run.json", "exchanges.jsonl", "judgements.jsonl", "audio"
_LONGEST = 600.0  # seconds


@dataclass
class Run:
    signature: dict[str, Any]
    folder: Path | None = None
    exchanges: list[Exchange] = field(default_factory=list)
    judgements: dict[tuple[str, str], bool] = field(default_factory=dict)
    """A person's verdicts, by the item's key and `initial` or `final`."""

    @classmethod
    def start(cls, signature: dict[str, Any], folder: Path | None) -> Self:
        if folder:
            if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
                raise InputError(f"Cannot save the run in {folder}: give a new or empty folder.")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            head = json.dumps({"format": FORMAT, "signature": signature}, ensure_ascii=False, indent=1)
            (folder / _HEAD).write_text(head + "\n", encoding="utf-8")
        return cls(signature, folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not is_saved_in(folder):
            raise InputError(f"{folder} is not a saved run: it has no {_HEAD}.")
        try:
            head = json.loads((folder / _HEAD).read_bytes())
            if head["format"] != FORMAT:
                raise InputError(f"{folder} is saved in format {head['format']}, and this s2s reads format {FORMAT}.")
            exchanges = [Exchange.from_json(line) for line in _lines(folder / _EXCHANGES)]
            judgements = {(line["key"], line["stage"]): bool(line["arrived"]) for line in _lines(folder / _JUDGEMENTS)}
            return cls(dict(head["signature"]), folder, exchanges, judgements)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"The saved run in {folder} is damaged ({type(error).__name__}: {error}).") from error

    def under(self, condition: str = MAIN) -> list[Exchange]:
        return [exchange for exchange in self.exchanges if exchange.condition == condition]

    def add(self, played: Played) -> None:
        if self.folder and played.exchange.condition == MAIN:
            for part, clip in _sounds(played):
                path = self._sound_path(played.exchange, part)
                path.parent.mkdir(exist_ok=True)
                write_clip(path, clip)
        self.exchanges.append(played.exchange)
        self._append(_EXCHANGES, asdict(played.exchange))

    def judge(self, key: str, stage: str, *, arrived: bool) -> None:
        self.judgements[key, stage] = arrived
        self._append(_JUDGEMENTS, {"key": key, "stage": stage, "arrived": arrived})

    def sound(self, exchange: Exchange, part: str) -> Clip | None:
        """`said0`, `reply0`, `said1` and so on, or `spliced`, if it was kept."""
        path = self._sound_path(exchange, part) if self.folder else None
        return read_clip(path, _LONGEST) if path and path.is_file() else None

    def _sound_path(self, exchange: Exchange, part: str) -> Path:
        assert self.folder
        # The first turn has the name that --recordings looks for.
        return self.folder / _SOUND / f"{exchange.item.key}{'' if part == 'said0' else '.' + part}.wav"

    def _append(self, name: str, line: dict[str, Any]) -> None:
        if self.folder:
            with (self.folder / name).open("a+b") as file:
                file.seek(0)
                file.truncate(file.read().rfind(b"\n") + 1)
                file.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")


def is_saved_in(folder: Path) -> bool:
    return (folder / _HEAD).is_file()


def _lines(path: Path) -> list[Any]:
    """Without a last line that was never finished."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []


def _sounds(played: Played) -> Iterator[tuple[str, Clip]]:
    """The system's speech is slow to make, so it is kept only where someone will want to hear it."""
    for at, (said, reply) in enumerate(zip(played.said, played.replies, strict=True)):
        if said.clip and len(said.clip.samples):
            yield f"said{at}", said.clip
            if reply.lines and (said.source == "live" or not played.exchange.verdict.final):
                yield f"reply{at}", reply.sound()
    if played.replies[-1].spliced:
        yield "spliced", spoken(played.replies[-1].lines[-1:])
