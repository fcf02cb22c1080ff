"""Faults in the corpus that a program can find."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from s2s.folders import data_path
from s2s.text.facts import facts_in, unmatched
from s2s.text.lexicon import VARIETIES
from s2s.text.scanning import ARABIC_LETTER
from s2s.text.vocabulary import Vocabulary
from s2s.translation.corpus import COLUMNS, Row, corpus_rows, read_rows, sentence_key

_NEAR = 90  # percent of letters in common
_ARABIC_TEXT = re.compile(r"[\u0621-\u063a\u0641-\u064aپچڤگ0-9 .,،؛؟!:/%'\"()«»-]+")


class Problem(NamedTuple):
    row: Row
    cause: str


def corpus_problems() -> list[Problem]:
    """Of the corpus as it is on disk. It builds its own vocabulary, since a faulty corpus may not compile."""
    rows = corpus_rows()
    held_out = [row for path in sorted(data_path("testsets").glob("*.tsv")) for row in read_rows(path)]
    arabic = (row.text.get(variety) or "" for row in rows for variety in VARIETIES)
    return list(problems_in(rows, held_out, Vocabulary.build((row.text.get("en") or "" for row in rows), arabic)))


def problems_in(rows: Sequence[Row], held_out: Sequence[Row], vocabulary: Vocabulary) -> Iterator[Problem]:
    """The first problem of each faulty row."""
    seen: dict[str, Row] = {}
    tests = [sentence_key(row.text["en"]) for row in held_out]
    arabic_tests = {sentence_key(row.text[variety]) for row in held_out for variety in VARIETIES if variety in row.text}
    for row in rows:
        if set(row.text) != {*COLUMNS, "listener"} or not all(row.text.values()) or row.text["listener"] not in "mfp-":
            yield Problem(row, "it needs the columns en, ar, acm and listener (m, f, p or -)")
            continue
        key = sentence_key(row.text["en"])
        # The same English may be said to a man, a woman and a group.
        first = seen.setdefault(f"{key} {row.listener}", row)
        if first is not row:
            yield Problem(row, f"it repeats {first.place}")
        elif ARABIC_LETTER.search(row.text["en"]) or not all(
            _ARABIC_TEXT.fullmatch(row.text[variety]) for variety in VARIETIES
        ):
            yield Problem(row, "a column has the wrong script, or vowel marks")
        elif process.extractOne(key, tests, scorer=fuzz.ratio, score_cutoff=_NEAR) or any(
            sentence_key(row.text[variety]) in arabic_tests for variety in VARIETIES
        ):
            yield Problem(row, "it is nearly a test sentence")
        elif difference := _difference(row, vocabulary):
            yield Problem(row, difference)


def _difference(row: Row, vocabulary: Vocabulary) -> str | None:
    facts = {}
    for column in COLUMNS:
        language = "en" if column == "en" else "ar"
        tokens = vocabulary.tokens(row.text[column].split(), language, respell=False)
        facts[column] = tokens, facts_in(tokens, language, vocabulary)
    for variety in VARIETIES:
        for one, other in (("en", variety), (variety, "en")):
            for fact in unmatched(facts[one][1], facts[other][1]):
                words = " ".join(token.value or token.text for token in facts[one][0][fact.start : fact.end])
                return f"the {fact.kind} «{words}» in {one} is not in {other}"
    return None
