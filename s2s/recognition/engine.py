"""What every recognizer offers, and the one in use."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from s2s.audio.clip import Clip
from s2s.catalogue.entries import Entry
from s2s.catalogue.loaded import Loaded
from s2s.languages import checked_language, side_of
from s2s.recognition.constraints import Constraint
from s2s.recognition.hypothesis import Hypothesis


class Recognizer(Protocol):
    name: str
    """As in the catalogue."""

    def recognize(self, clip: Clip, language: str, *, hints: Sequence[str] = ()) -> Hypothesis:
        """The words in a clip of any length and rate; none if it holds no speech.

        Hints are known names or expected short answers, the most important first: favoured, never forced.
        """
        ...

    def spoken_side(self, clip: Clip) -> str:
        """`en` or `ar`, whichever the speech sounds more like."""
        ...


class Reviser(Recognizer, Protocol):
    def revise(self, hypothesis: Hypothesis, constraints: Sequence[Constraint]) -> Hypothesis:
        """Decode again under the constraints, wherever it does not keep to them. Given words have a confidence of 1.

        Words that stay keep their times. To go on revising, give the earlier constraints again with the new ones.
        """
        ...


def open_recognizer(entry: Entry, folder: Path) -> Reviser:
    if entry.kind == "vosk":
        from s2s.recognition.vosk import VoskRecognizer

        return VoskRecognizer(entry.name, folder)
    from s2s.recognition.whisper import WhisperRecognizer

    return WhisperRecognizer(entry.name, folder)


_recognizers = Loaded(open_recognizer)


def load_recognizer(language: str) -> Reviser:
    """The recognizer in use, fetched on first use. Languages that use the same model share one copy."""
    return _recognizers.for_role(f"recognition-{side_of(checked_language(language))}")
