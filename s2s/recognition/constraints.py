"""What a reading must keep to, whichever engine makes it. Times are seconds in the clip."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from s2s.audio.clip import TimeSpan
from s2s.recognition.confusion import bare, unpunctuated
from s2s.recognition.edits import Edit, edited, room_at, span_of, timed, within
from s2s.recognition.hypothesis import Word


@dataclass(frozen=True)
class Prefix:
    """The clip starts with these words."""

    text: str


@dataclass(frozen=True)
class MustOccur:
    """These words are said together, somewhere in this span."""

    text: str
    time: TimeSpan


@dataclass(frozen=True)
class Exactly:
    """This span holds these words and no others. With no words, nothing is said in it."""

    text: str
    time: TimeSpan


@dataclass(frozen=True)
class MustNotOccur:
    """This word or phrase is not said in this span."""

    text: str
    time: TimeSpan


Constraint = Prefix | MustOccur | Exactly | MustNotOccur
Placed = Exactly | MustNotOccur


def placed(constraint: Constraint, words: Sequence[Word]) -> Placed:
    """Words that must occur take the place of those that are most like them."""
    if isinstance(constraint, Exactly | MustNotOccur):
        return constraint
    size, wanted = len(constraint.text.split()), bare(constraint.text)
    places = range(len(words)) if isinstance(constraint, Prefix) else within(words, constraint.time)
    starts = places[:1] if isinstance(constraint, Prefix) else places
    runs = [words[at:end] for at in starts for end in range(at + 1, min(at + 2 * size + 1, places.stop) + 1)]
    if not runs:
        return Exactly(constraint.text, TimeSpan(0, 1) if isinstance(constraint, Prefix) else constraint.time)
    best = min(runs, key=lambda run: (Levenshtein.distance(wanted, _letters(run)), abs(len(run) - size)))
    return Exactly(constraint.text, span_of(best))


def imposed(words: Sequence[Word], constraints: Sequence[Constraint]) -> tuple[list[Word], list[Placed]]:
    """The least change that keeps to them, with no listening; and where each came to lie. The later of two wins."""
    found, places = timed(words), []
    for constraint in constraints:
        if isinstance(constraint, Exactly) or bare(constraint.text):
            places.append(place := placed(constraint, found))
            found = _overwritten(found, place) if isinstance(place, Exactly) else _without(found, place)
    return found, places


def keeps_to(words: Sequence[Word], constraint: Placed) -> bool:
    if isinstance(constraint, MustNotOccur):
        return _occurrence(words, constraint) is None
    there = [unpunctuated(words[at].text) for at in within(words, constraint.time)]
    return there == [*map(unpunctuated, constraint.text.split())]


def pinned(words: Sequence[Word], constraints: Sequence[Placed]) -> set[int]:
    """The places of the words that no decoding may change."""
    return {at for each in constraints if isinstance(each, Exactly) for at in within(words, each.time)}


def _overwritten(words: list[Word], constraint: Exactly) -> list[Word]:
    places, texts = within(words, constraint.time), tuple(constraint.text.split())
    old = words[places.start : places.stop]
    if len(old) == len(texts):  # each keeps its own time
        for at, text, word in zip(places, texts, old, strict=True):
            words = edited(words, Edit(at, at + 1, (text,)), span_of([word]))
        return words
    room = room_at(words, places.start, places.stop, constraint.time)
    return timed(edited(words, Edit(places.start, places.stop, texts), room if room.duration > 0 else constraint.time))


def _without(words: list[Word], constraint: MustNotOccur) -> list[Word]:
    """The weakest word of the phrase gives way to its likeliest alternative, or to nothing."""
    while places := _occurrence(words, constraint):
        at = min(places, key=lambda at: words[at].confidence)
        others = [other for other in words[at].alternatives if bare(constraint.text) not in bare(other.text)]
        texts, chance = (tuple(others[0].text.split()), others[0].probability) if others else ((), 0.0)
        words = edited(words, Edit(at, at + 1, texts), span_of([words[at]]), chance)
        if texts:
            words[at] = replace(words[at], alternatives=tuple(others[1:]))
    return words


def _occurrence(words: Sequence[Word], constraint: MustNotOccur) -> range | None:
    places, size = within(words, constraint.time), len(constraint.text.split())
    runs = (range(at, at + size) for at in places if at + size <= places.stop)
    return next((run for run in runs if _letters(words[run.start : run.stop]) == bare(constraint.text)), None)


def _letters(words: Sequence[Word]) -> str:
    return bare("".join(word.text for word in words))
