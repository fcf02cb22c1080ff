"""Fitting the model that tells figurative from literal use, and listing the idioms that the translator has learned."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from s2s.folders import data_path
from s2s.text.encoder import load_encoder
from s2s.text.english import english_forms
from s2s.text.knowledge import table_rows
from s2s.text.lexicon import entries
from s2s.text.tokens import WordSpan
from s2s.translation.corpus import corpus_rows

from .idiom import familiar_path, familiar_wordings, features
from .idiom_patterns import Match, matches
from .logistic_training import fitted, store
from .sentences import is_held_out

_CONTEXT = 10  # words on each side of an idiom
_SEVERAL = 3  # times in the corpus


@dataclass(frozen=True)
class Use:
    words: list[str]
    span: WordSpan
    figurative: bool
    part: str = "train"
    """`train` (the encoder), `calibration`, `new sentence` (of an idiom that was trained on) or `new idiom`."""

    def match(self) -> Match | None:
        return next((match for match in matches(self.words) if match.span.overlaps(self.span)), None)


def magpie_uses(data: Path) -> Iterator[Use]:
    """Cut to the length of a turn. One idiom in eleven is held out whole, and of the rest, 30% of uses."""
    for row in table_rows(data / "idioms" / "magpie.tsv"):
        words, places = row["sentence"].split(), [int(place) for place in row["keyword_indexes"].split()]
        part = "new sentence" if is_held_out(row["sentence"]) else "train"
        if is_held_out(row["idiom"]) and is_held_out(row["idiom"][::-1]):
            part = "new idiom"
        elif part == "train" and _calibrates(row["sentence"]):
            part = "calibration"
        start, end = max(min(places) - _CONTEXT, 0), max(places) + 1 + _CONTEXT
        span = WordSpan(min(places) - start, max(places) + 1 - start)
        yield Use(words[start:end], span, row["usage"] == "figurative", part)


def field_uses() -> Iterator[Use]:
    """Model-written and model-labelled, mostly of the idioms whose literal sense is common in the field."""
    for row in table_rows(data_path("en", "idioms", "uses.tsv")):
        words, part = row["sentence"].split(), "calibration" if _calibrates(row["sentence"]) else "train"
        yield from (Use(words, match.span, row["usage"] == "figurative", part) for match in matches(words)[:1])


def _calibrates(sentence: str) -> bool:
    return zlib.crc32(sentence[::-1].encode()) % 7 == 0


def train(data: Path) -> None:
    uses = [use for use in (*magpie_uses(data), *field_uses()) if use.part == "calibration"]
    found = [(use, match) for use in uses if (match := use.match())]
    examples = [(features(match, load_encoder().read(use.words)), use.figurative) for use, match in found]
    store("idiom", "en", {"figurative": fitted(examples)})
    familiar_path().write_text(json.dumps(_familiar(), indent=0) + "\n", encoding="utf-8")
    familiar_wordings.cache_clear()


def _familiar() -> list[str]:
    """An idiom that can be literal does not count, since the corpus may have taught only that sense."""
    found = Counter(
        match.wording
        for row in corpus_rows()
        for match in matches(row.text["en"].split())
        if match.idiom.kind == "opaque"
    )
    forms = {form for entry in entries() for form in english_forms(entry.english, entry.part_of_speech).values()}
    listed = {form for form in forms if " " in form and any(match.wording == form for match in matches(form.split()))}
    return sorted(listed | {wording for wording, count in found.items() if count >= _SEVERAL})
