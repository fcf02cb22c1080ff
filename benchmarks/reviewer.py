"""A simulated reviewer of transcripts, who knows what was said and mends only the word that is played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from time import process_time
from uuid import uuid4

from rapidfuzz.distance import Levenshtein
from speech_sets import normalised

from s2s.audio.files import read_clip
from s2s.detectors.sentences import is_held_out
from s2s.recognition.confusion import unpunctuated
from s2s.recognition.constraints import Constraint, imposed
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.store import Records
from s2s.review.files import heard_turn
from s2s.review.passage import Passage
from s2s.review.risk import Ranking
from s2s.review.transcripts import Doubt, TranscriptReview
from s2s.text.knowledge import table_rows


@dataclass(frozen=True, eq=False)
class Take:
    set: str
    said: str
    heard: Hypothesis


def takes(data: Path, held_out: bool) -> Iterator[Take]:
    for manifest in sorted(data.glob("speech/*/manifest.tsv")):
        folder, language = manifest.parent, manifest.parent.name.split("_")[0]
        for row in (row for row in table_rows(manifest) if is_held_out(row["speaker"]) == held_out):
            heard = load_recognizer(language).recognize(read_clip(folder / row["file"], 600), language)
            yield Take(folder.name, row["transcript"], heard)


def size(text: str) -> int:
    return len(normalised(text).split())


@cache
def errors(heard: str, said: str) -> int:
    return Levenshtein.distance(normalised(heard).split(), normalised(said).split())


@cache
def truths(heard: str, said: str) -> list[str]:
    """What belongs in the place of each word. Of words that were missed, one is heard in the margin on either side."""
    owners = [at for at, word in enumerate(heard.split()) for _ in normalised(word).split()]
    written = [
        unpunctuated(word) if size(word) == 1 else part for word in said.split() for part in normalised(word).split()
    ]
    slots: list[list[str]] = [[] for _ in heard.split()]
    pairs = _aligned(normalised(heard).split(), normalised(said).split())
    for place, (here, there) in enumerate(pairs):
        if there is None:
            continue
        if here is None:
            beside = [other for other, _ in pairs[max(0, place - 1) : place + 2] if other is not None]
            wrong = [a for a, b in pairs if a in beside and (b is None or errors(heard.split()[owners[a]], written[b]))]
            here = next(iter(wrong + beside), None)
        if here is not None:
            slots[owners[here]].append(written[there])
    return [" ".join(slot) for slot in slots]


def _aligned(heard: Sequence[str], said: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """With the fewest errors, and among such alignments the one that pairs words that look alike."""
    best: dict[tuple[int, int], tuple[float, list[tuple[int | None, int | None]]]] = {(0, 0): (0, [])}
    for here in range(len(heard) + 1):
        for there in range(not here, len(said) + 1):
            moves = [((here - 1, there), 1, (here - 1, None)), ((here, there - 1), 1, (None, there - 1))]
            if here and there:
                unlike = Levenshtein.normalized_distance(heard[here - 1], said[there - 1])
                moves.append(((here - 1, there - 1), unlike and 0.99 + unlike / 100, (here - 1, there - 1)))
            options = [(best[old][0] + cost, [*best[old][1], pair]) for old, cost, pair in moves if old in best]
            best[here, there] = min(options, key=lambda option: option[0])
    return best[len(heard), len(said)][1]


class Remembering:
    """The recognizer, which need not decode the same thing for every ranking. Or one that only overwrites."""

    def __init__(self, decodes: bool = True) -> None:
        self._decodes, self._known = decodes, {}
        self.seconds: list[float] = []
        """Of CPU, for each decoding that changed the words."""

    def revise(self, hypothesis: Hypothesis, constraints: Sequence[Constraint]) -> Hypothesis:
        if not self._decodes:
            return replace(hypothesis, words=tuple(imposed(hypothesis.words, constraints)[0]))
        if (key := (hypothesis, *constraints)) not in self._known:
            start = process_time()
            self._known[key] = load_recognizer(hypothesis.language).revise(hypothesis, constraints)
            self.seconds += [process_time() - start] * (self._known[key].text != hypothesis.text)
        return self._known[key]


class Sitting:
    """A review of these takes, through the object that `s2s review` uses."""

    def __init__(self, chosen: Sequence[Take], ranking: Ranking, recognizer: Remembering) -> None:
        records, key, now = Records(), uuid4().hex, datetime.now().astimezone()
        turns = [records.add(key, heard_turn(take.heard, "ar", "man", now)) for take in chosen]
        self.takes = {turn.id: take for turn, take in zip(turns, chosen, strict=True)}
        self.review = TranscriptReview(
            records, turns, lambda turn: self.takes[turn.id].heard.audio, ranking, lambda _: recognizer
        )
        self.words, self._effort = sum(size(take.said) for take in chosen), 0

    @property
    def effort(self) -> float:
        """Words checked, in percent of those that were said. A check counts for as many as it shows or takes."""
        return 100 * self._effort / self.words

    @property
    def errors(self) -> list[int]:
        """Of each take."""
        pairs = zip(self.review.passages, self.takes.values(), strict=True)
        return [errors(passage.text, take.said) for passage, take in pairs]

    @property
    def error(self) -> float:
        return 100 * sum(self.errors) / self.words

    def answer(self, doubt: Doubt) -> Passage:
        truth = truths(doubt.passage.text, self.takes[doubt.turn.id].said)[doubt.at]
        self._effort += max(1, size(truth), size(doubt.word.text))
        return self.review.correct(doubt, truth) if errors(doubt.word.text, truth) else self.review.confirm(doubt)
