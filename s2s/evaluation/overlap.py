"""Scenario sentences that the models have seen."""

from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from s2s.evaluation.items import Item
from s2s.languages import side_of
from s2s.translation.corpus import COLUMNS, corpus_rows, held_out_rows, sentence_key

_NEAR = 90  # percent of letters in common


def overlaps(items: Sequence[Item]) -> Iterator[str]:
    """A line for each utterance that is nearly a sentence of the corpus, or of the sets that models are tuned on."""
    seen: dict[str, dict[str, str]] = {"en": {}, "ar": {}}
    for row in (*corpus_rows(), *held_out_rows("field-dev"), *held_out_rows("meaning-dev")):
        for language in {side_of(item.language) for item in items}:
            texts = (row.text.get(column) or "" for column in COLUMNS if side_of(column) == language)
            seen[language] |= {sentence_key(text): row.place for text in texts}
    sentences = {language: list(places) for language, places in seen.items()}
    for item in items:
        side, key = side_of(item.language), sentence_key(item.utterance)
        if near := process.extractOne(key, sentences[side], scorer=fuzz.ratio, score_cutoff=_NEAR):
            yield f"{item.place}: the utterance is nearly the training sentence at {seen[side][near[0]]}."
