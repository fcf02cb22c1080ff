"""Training examples for the editor: a source, the phrase decoder's draft of it, and the right translation."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.progress import track

from s2s.languages import LISTENERS, side_of
from s2s.notices import console
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import word_set
from s2s.text.tokens import sentences_of
from s2s.text.vocabulary import Vocabulary
from s2s.translation.corpus import Row, read_rows, sentence_key
from s2s.translation.decoder import decode
from s2s.translation.demands import Demands
from s2s.translation.editor import MOST_PLACEHOLDERS, labelled, numbered
from s2s.translation.source import prepared, with_placeholders
from s2s.translation.tables import TARGETS, Tables, count_direction, train_tables

# A draft must come from tables that have not seen its row, or the editor would learn that drafts are always right.
_FOLDS = 10
_LONGEST = 40  # tokens
_COMMAS_LEFT_OUT = 0.15  # the share of sources read without their commas, as speech often is


class Example(NamedTuple):
    source: list[str]
    draft: list[str]
    target: list[str]
    to: str
    listener: str
    open_data: bool


def editor_examples(rows: Sequence[Row], data: Path, weights: Mapping[str, Mapping[str, float]]) -> list[Example]:
    """From the corpus in all four directions, and from Tatoeba's training pairs in two."""
    tables, bitext = train_tables(rows)
    chance = random.Random(0)
    examples: list[Example] = []
    for fold in track(range(_FOLDS), "Drafting the corpus", console=console):
        unseen = (bitext.row < 0) | (bitext.row % _FOLDS != fold)
        directions = {target: count_direction(bitext, target, np.asarray(unseen)) for target in TARGETS}
        partial = Tables(tables.vocabulary, tables.words, tables.question_weights, directions)
        for row in rows[fold::_FOLDS]:
            for source, to in (("en", "ar"), ("en", "acm"), ("ar", "en"), ("acm", "en")):
                examples += _examples(
                    row, source, to, row.listener or chance.choice(LISTENERS), partial, weights, chance
                )
    for row in track(_open_rows(data), "Drafting Tatoeba", console=console):
        tokens = [token.text for token in tables.vocabulary.tokens(row.text["ar"].split(), "ar")]
        if word_set("ar", "other_dialects").isdisjoint(tokens):
            for source, to in (("en", "ar"), ("ar", "en")):
                examples += _examples(row, source, to, _addressed(tokens, tables.vocabulary), tables, weights, chance)
    return examples


def _open_rows(data: Path) -> list[Row]:
    held_out = {
        sentence_key(row.text[language])
        for name in ("dev", "test")
        for row in read_rows(data / "parallel" / f"tatoeba-{name}.tsv")
        for language in ("en", "ar")
    }
    rows = read_rows(data / "parallel" / "tatoeba-train.tsv")
    return [row for row in rows if held_out.isdisjoint(map(sentence_key, row.text.values()))]


def _addressed(tokens: Sequence[str], vocabulary: Vocabulary) -> str:
    for token in tokens:
        persons = {reading.form[-2:] for reading in vocabulary.readings(token, "ar") if reading.variety == "ar"}
        if persons == {"2p"} or token in ("+كم", "أنتم"):
            return "group"
        if persons == {"2f"}:
            return "woman"
    return "man"


def _examples(
    row: Row,
    language: str,
    to: str,
    listener: str,
    tables: Tables,
    weights: Mapping[str, Mapping[str, float]],
    chance: random.Random,
) -> Iterator[Example]:
    text = row.text[language]
    if chance.random() < _COMMAS_LEFT_OUT:
        text = text.replace(",", "").replace("،", "")
    sources = prepared(Hypothesis.typed(text, language), to, (), tables)
    targets = sentences_of(tables.vocabulary.tokens(row.text[to].split(), side_of(to), respell=False))
    for source, target in zip(sources, targets, strict=True) if len(sources) == len(targets) else ():
        labels = numbered(source.texts)
        values = {place: source.tokens[place].value for place in labels}
        tokens = [
            labels.get(place, text)
            for text, place in with_placeholders(target.tokens, values, side_of(to), tables.vocabulary)
        ]
        if tokens and len(labels) <= MOST_PLACEHOLDERS and max(len(tokens), len(source.tokens)) <= _LONGEST:
            demands = Demands(tables.vocabulary, side_of(to))
            draft = decode(source, to, listener, demands, tables, weights[to], 1)[0]
            texts = [labels.get(at, token) for at, token in enumerate(source.texts)]
            yield Example(texts, labelled(draft, labels), tokens, to, listener, "acm" not in row.text)
