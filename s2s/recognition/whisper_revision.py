"""Decoding again around words that a person has given, so that their neighbours mend too.

Whisper's search does not move through time, and cannot be told to write a word at a given second. So it only proposes:
each place where it would now go on differently is scored against the sound, and taken if the constraints allow it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from s2s.audio.clip import TimeSpan
from s2s.recognition.confusion import Reading, bare, differences, with_alternatives
from s2s.recognition.constraints import MustNotOccur, Placed, keeps_to, pinned
from s2s.recognition.edits import Edit, edited, room_at, span_of, within
from s2s.recognition.hypothesis import Word
from s2s.recognition.whisper_encoder import Encoding
from s2s.recognition.whisper_model import WhisperModel

_REACH = 3  # words on either side of a change that it can mend
_MOST_PROPOSALS = 10
_SHORTEST_WORD = 0.1  # seconds that a new word needs
_ADVANTAGE = 2.0  # in log probability, for a change to be made
_COST_OF_A_WORD = 4.0  # the same


@dataclass(frozen=True)
class Revision:
    """Of one piece of sound."""

    model: WhisperModel
    encoding: Encoding
    piece: TimeSpan
    language: str
    constraints: Sequence[Placed]

    def mended(self, words: list[Word], change: Placed) -> list[Word]:
        """The words keep to the constraints already. This is the one that changed them."""
        options = {edit: new for edit in self._proposals(words, change) if (new := self._allowed(words, edit))}
        options = dict(list(options.items())[:_MOST_PROPOSALS])
        texts = [tuple(word.text for word in reading) for reading in (words, *options.values())]
        scores = self.model.scores(self.encoding, self.language, [" ".join(each) for each in texts])
        readings = [
            Reading(each, score - _cost(len(each) - len(words))) for each, score in zip(texts, scores, strict=True)
        ]
        gains = {edit: each.score - readings[0].score for edit, each in zip(options, readings[1:], strict=True)}
        for edit in sorted(_best_apart(gains), reverse=True):
            words = self._allowed(words, edit) or words
        return self._rescored(words, readings)

    def _proposals(self, words: Sequence[Word], change: Placed) -> Iterator[Edit]:
        """What the search writes from the change on; then, nearest first, each neighbour's alternatives and nothing."""
        texts, places = [word.text for word in words], within(words, change.time)
        start, refused = (places.start, change.text) if isinstance(change, MustNotOccur) else (places.stop, "")
        search = self.model.search(self.encoding, self.language, prefix=" ".join(texts[:start]), refused=refused)
        for candidate in search.candidates:
            for first, last, new in differences(texts[start:], candidate.text.split()[start:]):
                if first <= _REACH and candidate.finished:
                    yield Edit(start + first, start + last, tuple(new))
        near = range(max(0, places.start - _REACH), min(len(words), places.stop + _REACH))
        for at in sorted(near, key=lambda at: max(places.start - 1 - at, at - places.stop)):
            yield from (Edit(at, at + 1, tuple(other.text.split())) for other in words[at].alternatives[:2])
            if at in (places.start - 1, places.stop):
                yield Edit(at, at + 1, ())

    def _allowed(self, words: Sequence[Word], edit: Edit) -> list[Word] | None:
        """The words after the edit, if it changes none that were given and there is time for what it adds."""
        old, time = words[edit.start : edit.end], room_at(words, edit.start, edit.end, self.piece)
        if len(edit.texts) <= len(old):
            time = span_of(old)
        elif time.duration < _SHORTEST_WORD * len(edit.texts):
            return None
        new = edited(words, edit, time, 0.5)
        is_free = pinned(words, self.constraints).isdisjoint(range(edit.start, edit.end))
        # A constraint that runs over the edge of the piece cannot be seen whole, so its part must not change.
        is_kept = (
            keeps_to(new, each) if keeps_to(words, each) else not each.time.overlap(time) for each in self.constraints
        )
        return new if is_free and all(is_kept) else None

    def _rescored(self, words: Sequence[Word], readings: Sequence[Reading]) -> list[Word]:
        """Confidence in the new context."""
        heard = self.model.align(self.encoding, self.language, self.model.tokens(" ".join(word.text for word in words)))
        found, given = with_alternatives(words, readings), pinned(words, self.constraints)
        spoken = [at for at, word in enumerate(words) if bare(word.text)]
        confidences = dict(zip(spoken, (word.confidence for word in heard), strict=False))
        return [
            old
            if at in given
            else Word(old.text, old.time, confidences.get(at, old.confidence), new.alternatives or old.alternatives)
            for at, (old, new) in enumerate(zip(words, found, strict=True))
        ]


def _cost(added: int) -> float:
    """Whisper likes to write a refused word beside the given one, or to end the sentence after a surprise."""
    return _COST_OF_A_WORD * (added if added > 0 else added * (added + 1) / 2)


def _best_apart(gains: dict[Edit, float]) -> list[Edit]:
    """Each was scored alone, so no two may touch."""
    taken: list[Edit] = []
    for edit in sorted(gains, key=lambda edit: -gains[edit]):
        if gains[edit] > _ADVANTAGE and all(edit.end < other.start or other.end < edit.start for other in taken):
            taken.append(edit)
    return taken
