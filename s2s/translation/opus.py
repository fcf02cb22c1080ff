"""OPUS-MT, for users who ask for it: a far larger model of Standard Arabic, for talk outside the field."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import sentencepiece
from rapidfuzz import fuzz

from s2s.catalogue.cores import usable_cores
from s2s.catalogue.entries import Entry
from s2s.errors import ModelError
from s2s.notices import notice
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.corpus import held_out_rows, sentence_key
from s2s.translation.neural import NeuralModel

if TYPE_CHECKING:
    from s2s.translation.translator import Translator

_BEAM = 4
_TRIAL_ROWS = 100
_WINS = "wins.json"


class Opus:
    def __init__(self, entry: Entry, folder: Path) -> None:
        self._model = NeuralModel(folder, usable_cores())
        self._opening = entry.settings.get("opening", "").split()
        try:
            self._source, self._target = (
                sentencepiece.SentencePieceProcessor(model_proto=(folder / f"{side}.spm").read_bytes())
                for side in ("source", "target")
            )
            self.wins: list[str] = json.loads((folder / _WINS).read_bytes()) if (folder / _WINS).exists() else []
            """The source languages for which it beat the built-in translator on this machine."""
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(
                f"Cannot load {entry.name}: run `s2s models remove {entry.name}`, then fetch it."
            ) from error

    def translations(self, text: str) -> list[str]:
        """Best first."""
        pieces = [*self._opening, *self._source.encode(text, out_type=str)]
        return [
            self._target.decode(found).replace("▁", " ")
            for found, _ in self._model.propose(pieces, _BEAM, 3 * len(pieces) + 10)
        ]


def try_out(entry: Entry, folder: Path, built_in: "Translator") -> None:
    """The known-answer check, and then a trial against the built-in translator, whose result is kept in the folder."""
    opus, to = Opus(entry, folder), entry.settings["to"]

    def best(text: str) -> str:
        return next(iter(opus.translations(text)), "")

    written = best(entry.settings["sentence"])
    if _likeness([written], [entry.settings["answer"]]) < 60:
        raise ModelError(f"{entry.name} failed its check, so it is not used: it wrote {written!r}.")
    rows, wins = held_out_rows("field-dev")[:_TRIAL_ROWS], []
    for source in ("ar", "acm") if to == "en" else ("en",):
        references = [row.text[to] for row in rows]
        theirs = _likeness([best(row.text[source]) for row in rows], references)
        ours = _likeness(
            [built_in.translate(Hypothesis.typed(row.text[source], source), to).text for row in rows], references
        )
        wins += [source] * (theirs > ours)
        use = "first" if theirs > ours else "for sentences that the built-in translator does not cover"
        notice(
            f"From {source}, {entry.name} scores {theirs:.0f} against {ours:.0f} on field talk, so it is used {use}."
        )
    (folder / _WINS).write_text(json.dumps(wins), encoding="utf-8")


def _likeness(outputs: Sequence[str], references: Sequence[str]) -> float:
    """The mean percentage of letters in common."""
    return fmean(
        fuzz.ratio(sentence_key(one), sentence_key(other)) for one, other in zip(outputs, references, strict=True)
    )
