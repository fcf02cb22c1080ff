"""Trains name.py: a model of the words alone, then one for typed text and one for each recognizer."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import word_vectors
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import knowledge, table_rows
from s2s.text.tokens import WordSpan

from .clues import clues, listed
from .labels import heard_names
from .logistic import TYPED, Model
from .logistic_training import Example, bridge_for, fitted, fitted_by_engine, store
from .name import features, may_be_asked, text_features
from .recordings import Take, recordings
from .sentences import (
    VARIETIES,
    Line,
    corpus_sentences,
    field_sentences,
    is_held_out,
    public_sentences,
    unseen_names,
    with_unseen_name,
)

_PLAIN_WORDS_KEPT = 0.25  # of the frequent words that are no names; they are many and teach little


def train(data: Path) -> None:
    for language in VARIETIES:
        store("name", language, {"text": text_model(data, language)})
        calibrate(data, language)


def text_model(data: Path, language: str) -> Model:
    random = Random(0)
    examples, vectors = [], []
    for line in _text_lines(data, language, random):
        bridge = bridge_for(Hypothesis.typed(line.text if random.random() < 0.7 else _careless(line.text), language))
        all_clues = bridge.once(clues)
        for at, clue in enumerate(all_clues):
            is_name = any(at in span.indexes for span in line.names)
            if is_name or (not clue.is_listed and (not clue.is_frequent or random.random() < _PLAIN_WORDS_KEPT)):
                examples.append((text_features(all_clues, at, language), is_name))
                vectors += [bridge.once(word_vectors)[at]] if language == "en" else []
    return fitted(examples, strength=0.5, vectors=np.array(vectors) if vectors else None)


def calibrate(data: Path, language: str) -> None:
    random = Random(1)
    named = [typed_name(data, language, False, random) for _ in range(500)]
    ordinary = [*field_sentences(language, False), *random.sample(public_sentences(data, language, False), 1200)]
    ordinary += random.sample(corpus_sentences(language, False), 1000)
    typed: list[Example] = []
    for line in [*named, *map(Line, ordinary)]:
        text = line.text if random.random() < 0.7 else _careless(line.text)
        typed += _examples(line, bridge_for(Hypothesis.typed(text, language))).values()
    heard = [(take, words) for take, words in recordings(data) if take.language == language and take.is_whole]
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
    """A sentence with an unseen name, sometimes after a title and sometimes a word too."""
    if random.random() < 0.35:
        return with_unseen_name(data, language, held_out, random)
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


def _text_lines(data: Path, language: str, random: Random) -> Iterator[Line]:
    yield from (typed_name(data, language, False, random) for _ in range(3000 if language == "en" else 6000))
    yield from map(Line, random.sample(corpus_sentences(language, False), 2500 if language == "en" else 9000))
    public = public_sentences(data, language, False)
    yield from map(Line, random.sample(public, 2000 if language == "en" else 9000))
    if language == "en":
        for path, count in (("conversation/tatoeba_en.tsv", 4500), ("names/sgd_name_spans.tsv", 700)):
            texts = [row["text"] for row in table_rows(data / path) if row.get("split") != "test"]
            yield from map(_capitalised, random.sample([text for text in texts if _opens_plainly(text)], count))
    else:
        yield from _tatoeba_names(data, random)


def _opens_plainly(text: str) -> bool:
    """Whether it is one short sentence whose first capital is no name's."""
    openers = "I I'm The A This That It We You He She They My Your His Her Do Did Is Are What Where How Can There In"
    return text.split()[0] in openers.split() and len(text.split()) < 15 and not re.search(r"\w{4}[.?!] |\"|Tom", text)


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
