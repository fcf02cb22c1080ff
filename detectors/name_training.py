"""Trains name.py: a model of Arabic words alone, then one for typed text and one for each recognizer."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random

from s2s.dialogue.bridge import Bridge
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import knowledge, table_rows
from s2s.text.tokens import WordSpan

from .clues import clues, listed
from .labels import heard_names
from .logistic import TYPED, Model
from .logistic_training import Example, bridge_for, fitted, fitted_by_engine, store
from .name import features, may_be_asked
from .name_spelling import text_features
from .recordings import Take, recordings
from .sentences import (
    VARIETIES,
    Line,
    corpus_sentences,
    field_sentences,
    is_held_out,
    public_sentences,
    unseen_names,
    unseen_sentences,
    with_unseen_name,
)

_PLAIN_WORDS_KEPT = 0.25  # of the frequent words that are no names; they are many and teach little


def train(data: Path) -> None:
    store("name", "ar", {"text": _arabic_text_model(data)})
    for language in VARIETIES:
        calibrate(data, language)


def _arabic_text_model(data: Path) -> Model:
    random = Random(0)
    examples = []
    for line in _arabic_lines(data, random):
        bridge = bridge_for(Hypothesis.typed(line.text if random.random() < 0.7 else _careless(line.text), "ar"))
        all_clues = bridge.once(clues)
        for at, clue in enumerate(all_clues):
            is_name = any(at in span.indexes for span in line.names)
            if is_name or (not clue.is_listed and (not clue.is_frequent or random.random() < _PLAIN_WORDS_KEPT)):
                examples.append((text_features(all_clues, at, "ar"), is_name))
    return fitted(examples, strength=0.5)


def calibrate(data: Path, language: str) -> None:
    random = Random(1)
    heard = [(take, words) for take, words in recordings(data) if take.language == language and take.is_whole]
    named = [_framed_name(data, language, False, random) for _ in range(400)]
    named += [take.said for take, _ in heard if take.kind == "name" and not take.held_out]
    ordinary = [*field_sentences(language, False), *random.choices(unseen_sentences(data, language), k=1500)]
    typed: list[Example] = []
    for line in [*named, *map(Line, ordinary)]:
        text = line.text if random.random() < 0.7 else _careless(line.text)
        typed += _examples(line, bridge_for(Hypothesis.typed(text, language))).values()
    # Spoken names are few, so the typed ones teach what the two have in common.
    spoken = fitted_by_engine(heard, _spoken_examples, strength=1.0, shared=typed[::2])
    store("name", language, {TYPED: fitted(typed), **spoken})


def _examples(line: Line, bridge: Bridge) -> dict[int, Example]:
    spans = heard_names(line, bridge) if line.names else []
    places = (at for at in range(len(bridge.words)) if may_be_asked(bridge, at))
    return {at: (features(bridge, at), any(at in span.indexes for span in spans)) for at in places}


def _spoken_examples(take: Take, bridge: Bridge) -> Iterator[Example]:
    for at, (found, is_name) in _examples(said_with_names(take), bridge).items():
        clue = bridge.once(clues)[at]
        # A real speaker's transcript does not say whether its first word is a name, and may have no capitals.
        if is_name or not (take.is_real and (clue.capital or (clue.opens and not clue.is_known))):
            yield found, is_name


def said_with_names(take: Take) -> Line:
    """The names in a real speaker's transcript are its capitalised words that the translator does not know."""
    if not take.is_real:
        return take.said
    bridge = bridge_for(Hypothesis.typed(take.said.text, take.language))
    all_clues = bridge.once(clues)
    spans = _capitalised(take.said.text).names
    unknown = [not clue.is_known and not clue.is_listed for clue in all_clues]
    return replace(take.said, names=tuple(span for span in spans if any(unknown[span.start : span.end])))


def typed_name(data: Path, language: str, held_out: bool, random: Random) -> Line:
    """A sentence with an unseen name."""
    return (with_unseen_name if random.random() < 0.35 else _framed_name)(data, language, held_out, random)


def _framed_name(data: Path, language: str, held_out: bool, random: Random) -> Line:
    """In a frame that the encoder has not seen, sometimes after a title and sometimes a word too."""
    lists = knowledge(language, "speech-detectors")
    frame = random.choice([each.strip() for each in lists["frames"].split("|") if is_held_out(each) == held_out])
    before, kind, after = re.split("[{}]", frame)
    name = random.choice(unseen_names(data, language, held_out)[kind if random.random() < 0.6 else "person"])
    if kind == "person" and random.random() < 0.45:
        before += random.choice(lists["titles_of_people"].split()) + " "
        words = [word for word in lists["word_names"].split() if is_held_out(word) == held_out]
        name = random.choice(words).title() if random.random() < 0.4 else name
    elif random.random() < 0.2:
        name += " " + random.choice(unseen_names(data, language, held_out)["person"])
    start = len(before.split())
    return Line(before + name + after, (WordSpan(start, start + len(name.split())),))


def _arabic_lines(data: Path, random: Random) -> Iterator[Line]:
    yield from (typed_name(data, "ar", False, random) for _ in range(6000))
    yield from map(Line, random.sample(corpus_sentences("ar", False), 9000))
    yield from map(Line, random.sample(public_sentences(data, "ar", False), 9000))
    yield from _tatoeba_names(data, random)


def _capitalised(text: str) -> Line:
    def is_name(at: int, word: str) -> bool:
        plain = word.lower().strip(".,?!")
        skipped = any(plain in listed("en", key) for key in ("titles", "never_names", "kinds_of_place"))
        return at > 0 and bool(re.match("[A-Z][a-z]", word)) and not skipped

    words = text.split()
    runs = (list(run) for named, run in groupby(range(len(words)), lambda at: is_name(at, words[at])) if named)
    return Line(text, tuple(WordSpan(run[0], run[-1] + 1) for run in runs))


def _tatoeba_names(data: Path, random: Random) -> Iterator[Line]:
    """Tatoeba's few stock characters give many places where an Arabic sentence can have a name."""
    stock, people = ("توم", "ماري", "سامي", "ليلى", "فاضل"), unseen_names(data, "ar", False)["person"]
    for row in table_rows(data / "parallel" / "tatoeba-train.tsv"):
        words = row["ar"].split()
        places = [at for at, word in enumerate(words) if word.strip(".،؟!") in stock]
        if places and random.random() < 0.4:
            text = " ".join(random.choice(people) if at in places else word for at, word in enumerate(words))
            if len(text.split()) == len(words):
                yield Line(text, tuple(WordSpan(at, at + 1) for at in places))


def _careless(text: str) -> str:
    return " ".join(word.lower().rstrip(".,?!،؟") or word for word in text.split())
