"""Training examples for the editor: a source, the phrase decoder's draft of it, and the right translation."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from s2s.languages import LISTENERS, side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import word_set
from s2s.text.tokens import sentences_of
from s2s.text.vocabulary import Vocabulary
from s2s.training.parallel import in_parts
from s2s.translation.bitext import Bitext
from s2s.translation.corpus import Row
from s2s.translation.decoder import decode
from s2s.translation.demands import Demands
from s2s.translation.editor import MOST_PLACEHOLDERS, labelled, numbered
from s2s.translation.source import Source, prepared, with_placeholders
from s2s.translation.tables import TARGETS, Tables, count_direction

PARTS = 16
DIRECTIONS = (("en", "ar"), ("en", "acm"), ("ar", "en"), ("acm", "en"))
_LONGEST = 40  # tokens
_COMMAS_LEFT_OUT = 0.15  # the share of sources read without their commas, as speech often is


class Example(NamedTuple):
    source: list[str]
    draft: list[str]
    target: list[str]
    to: str
    listener: str
    variety: str
    """Of its Arabic side."""
    kind: str
    """`corpus`, `open` (Tatoeba), `swapped` or `back` (the editor wrote its source)."""


@dataclass(frozen=True)
class Drafter:
    tables: Tables
    weights: Mapping[str, Mapping[str, float]]
    """The decoder's, by target language."""

    def of_corpus(self, rows: Sequence[Row], bitext: Bitext) -> list[Example]:
        """Each draft comes from tables that have not seen its row, or the editor would learn that drafts are right."""

        def fold(part: int) -> list[Example]:
            unseen = np.asarray((bitext.row < 0) | (bitext.row % PARTS != part))
            directions = {target: count_direction(bitext, target, unseen) for target in TARGETS}
            drafter = replace(self, tables=replace(self.tables, directions=directions))
            return drafter.examples(rows[part::PARTS], DIRECTIONS, "corpus")

        return in_parts(fold, PARTS, "Drafting the corpus")

    def of_open_data(self, rows: Sequence[Row]) -> list[Example]:
        """Rows in other dialects are left out."""

        def part_of(part: int) -> list[Example]:
            vocabulary, standard = self.tables.vocabulary, []
            for row in rows[part::PARTS]:
                tokens = [token.text for token in vocabulary.tokens(row.text["ar"].split(), "ar")]
                if word_set("ar", "other_dialects").isdisjoint(tokens):
                    standard.append(replace(row, listener=_addressed(tokens, vocabulary)))
            return self.examples(standard, DIRECTIONS, "open")

        return in_parts(part_of, PARTS, "Drafting Tatoeba")

    def examples(self, rows: Sequence[Row], directions: Sequence[tuple[str, str]], kind: str) -> list[Example]:
        chance, found = random.Random(len(rows)), []
        for row in rows:
            for language, to in directions:
                if language in row.text and to in row.text:
                    text, listener = row.text[language], row.listener or chance.choice(LISTENERS)
                    if chance.random() < _COMMAS_LEFT_OUT:
                        text = text.replace(",", "").replace("،", "")
                    variety = language if to == "en" else to
                    for sides in self._sides(Hypothesis.typed(text, language), row.text[to], to, listener):
                        found.append(Example(*sides, to, listener, variety, kind))
        return found

    def _sides(
        self, text: Hypothesis, translation: str, to: str, listener: str
    ) -> Iterator[tuple[list[str], list[str], list[str]]]:
        """The source, draft and target of each sentence."""
        vocabulary, sources = self.tables.vocabulary, prepared(text, to, (), self.tables)
        targets = sentences_of(vocabulary.tokens(translation.split(), side_of(to), respell=False))
        for source, target in zip(sources, targets, strict=True) if len(sources) == len(targets) else ():
            labels = numbered(source.texts)
            placed = with_placeholders(
                target.tokens, {at: source.tokens[at].value for at in labels}, side_of(to), vocabulary
            )
            tokens = [labels.get(place, token) for token, place in placed]
            if tokens and len(labels) <= MOST_PLACEHOLDERS and max(len(tokens), len(source.tokens)) <= _LONGEST:
                texts = [labels.get(at, token) for at, token in enumerate(source.texts)]
                yield texts, self.draft(source, to, listener), tokens

    def draft(self, source: Source, to: str, listener: str) -> list[str]:
        demands = Demands(self.tables.vocabulary, side_of(to))
        return labelled(
            decode(source, to, listener, demands, self.tables, self.weights[to], 1)[0], numbered(source.texts)
        )


def _addressed(tokens: Sequence[str], vocabulary: Vocabulary) -> str:
    for token in tokens:
        persons = {reading.form[-2:] for reading in vocabulary.readings(token, "ar") if reading.variety == "ar"}
        if persons == {"2p"} or token in ("+كم", "أنتم"):
            return "group"
        if persons == {"2f"}:
            return "woman"
    return "man"
