"""The inference bridge: all that is known of one utterance, and what was derived from what."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.splice import snapped
from s2s.dialogue.findings import Finding, Resolution
from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis, Word
from s2s.text.tokens import Token, WordSpan
from s2s.translation.constraints import Constraint, HasSense, IsName, IsNumber
from s2s.translation.result import TargetWord, Translation
from s2s.translation.translator import Translator

T = TypeVar("T")


@dataclass
class Memory:
    """What one conversation has settled. It is never written to disk."""

    names: dict[str, str] = field(default_factory=dict)
    """Confirmed names as they were written, with their language (`en` or `ar`), oldest first."""
    senses: dict[str, str] = field(default_factory=dict)
    """The gloss last confirmed for each ambiguous word."""
    turns: list[dict[str, str]] = field(default_factory=list)
    """The last few turns, oldest first, each in `en` and `ar`."""
    prompts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each side has heard each prompt."""


class Bridge:
    """Detectors and strategies only read it. The conversation changes it, by running a strategy's steps."""

    def __init__(self, hypothesis: Hypothesis, to: str, listener: str, translator: Translator, memory: Memory) -> None:
        self.heard = hypothesis
        self.hypothesis = hypothesis
        """What was heard, after any repairs."""
        self.to, self.listener, self.translator, self.memory = to, listener, translator, memory
        self.constraints: list[Constraint] = []
        self.findings: list[Finding] = []
        """Those still open, worst first."""
        self.resolutions: list[Resolution] = []
        self.settled: list[WordSpan] = []
        """Words that the speaker or a repair has answered for. No later finding may reopen them."""
        self._computed: dict[Callable[[Bridge], Any], Any] = {}
        self._translation: Translation | None = None

    @property
    def language(self) -> str:
        """The speaker's side: `en` or `ar`."""
        return side_of(self.hypothesis.language)

    @property
    def words(self) -> tuple[Word, ...]:
        return self.hypothesis.words

    @property
    def tokens(self) -> list[Token]:
        """The words as the translator reads them, each with its span."""
        return self.once(_tokens)

    @property
    def translation(self) -> Translation:
        """Of the words and constraints as they now are."""
        if self._translation is None:
            self._translation = self.translator.translate(self.hypothesis, self.to, self.constraints, self.listener)
        return self._translation

    def once(self, compute: Callable[["Bridge"], T]) -> T:
        """`compute(self)`, kept until the words change, so that detectors can share work that depends on them alone."""
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        result: T = self._computed[compute]
        return result

    def text_of(self, span: WordSpan) -> str:
        """The words, without the punctuation around them."""
        return _edges(" ".join(word.text for word in self.words[span.start : span.end]))[1]

    def time_of(self, span: WordSpan) -> TimeSpan | None:
        """Where the words are in the audio, widened to the quiet moments around them."""
        times = [word.time for word in self.words[span.start : span.end]]
        if not times or not times[0] or not times[-1] or not self.hypothesis.audio:
            return None
        time = snapped(self.hypothesis.audio, TimeSpan(times[0].start, times[-1].end))
        # Whole hundredths, so that the times in a reply are exactly those of the cut.
        return TimeSpan(round(time.start, 2), min(round(time.end, 2), self.hypothesis.audio.duration))

    def audio_of(self, span: WordSpan) -> Clip | None:
        time = self.time_of(span)
        return self.hypothesis.audio.cut(time) if time and time.duration and self.hypothesis.audio else None

    def targets_of(self, span: WordSpan) -> list[TargetWord]:
        return [word for word in self.translation.words if word.source and word.source.overlaps(span)]

    def constrain(self, constraint: Constraint) -> None:
        self.constraints.append(constraint)
        self._translation = None

    def address(self, to: str, listener: str) -> None:
        if (to, listener) != (self.to, self.listener):
            self.to, self.listener, self._translation = to, listener, None

    def replace(self, span: WordSpan, text: str) -> WordSpan:
        """Put other words in the place of these, and return their span. An empty span inserts."""
        old = self.words[span.start : span.end]
        before, was, after = _edges(" ".join(word.text for word in old))
        if old:
            _, text, closing = _edges(text)
            # A sentence that trailed off ends as its new last words do.
            after = (
                closing
                if span.end == len(self.words) and (closing == "?" or after not in (".", "?", "!", "؟"))
                else after
            )
            text = before + (text[:1].upper() + text[1:] if was[:1].isupper() and not span.start else text) + after
        # The new words stand for the same stretch of sound.
        time = TimeSpan(old[0].time.start, old[-1].time.end) if old and old[0].time and old[-1].time else None
        new = tuple(Word(word, time) for word in text.split())
        self.hypothesis = replace(self.hypothesis, words=(*self.words[: span.start], *new, *self.words[span.end :]))
        growth = len(new) - len(old)

        def moved(other: WordSpan) -> WordSpan:
            return WordSpan(other.start + growth, other.end + growth) if other.start >= span.end else other

        self.settled = [moved(other) for other in self.settled if not other.overlaps(span)]
        self.constraints = [
            replace(each, span=moved(each.span)) if isinstance(each, IsName | IsNumber | HasSense) else each
            for each in self.constraints
            if not (isinstance(each, IsName | IsNumber | HasSense) and each.span.overlaps(span))
        ]
        self._computed, self._translation = {}, None
        return WordSpan(span.start, span.start + len(new))

    def edges(self) -> Iterator[tuple[str, str]]:
        """The graph, as pairs of a node and a node derived from it."""
        sources = [f"word {at} {word.text}" for at, word in enumerate(self.words)]
        for node, word in zip(sources, self.words, strict=True):
            if word.time:
                yield f"audio {word.time.start:.2f}-{word.time.end:.2f}", node
        for at, target in enumerate(self.translation.words):
            yield from (
                (sources[source], f"target {at} {target.text}")
                for source in (target.source.indexes if target.source else ())
            )
        for finding in self.findings:
            yield from (
                (sources[at], f"finding {finding.type} {self.text_of(finding.span)}") for at in finding.span.indexes
            )
        for resolution in self.resolutions:
            yield f"finding {resolution.finding.type} {resolution.text}", f"resolution {resolution.how}"


def _tokens(bridge: Bridge) -> list[Token]:
    return bridge.translator.tables.vocabulary.tokens([word.text for word in bridge.words], bridge.language)


def _edges(text: str) -> tuple[str, str, str]:
    """The punctuation before, the words, and the punctuation after. A sign that is part of a number stays with it."""
    start = next(
        (
            at
            for at, letter in enumerate(text)
            if letter.isalnum() or (letter in "$€£.-" and text[at + 1 : at + 2].isdigit())
        ),
        len(text),
    )
    end = start + len(text[start:].rstrip(" .,;:?!،؛؟…\"'”’)»-"))
    return text[:start], text[start:end], text[end:]
