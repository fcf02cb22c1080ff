"""The public text that the editor learns from, without anything that it is tuned or measured on."""

import random
import re
from pathlib import Path

from s2s.folders import data_path
from s2s.text.knowledge import table_rows
from s2s.translation.corpus import Row, read_rows, sentence_key

# The most sentences that are taken from each.
_ENGLISH = {
    "mts_dialog_medical": 30_000,
    "primock57_medical": 10_000,
    "sgd_user": 12_000,
    "topical_chat": 15_000,
    "tatoeba_en": 110_000,
}
_SENTENCE = re.compile(r"(?:^|(?<=[.?!] ))[A-Z][a-z', I]{10,90}[.?](?= |$)")
_HESITATION = re.compile(r"\b(um|uh|er|mm|hmm)\b|\b(\w+),? \2\b", re.IGNORECASE)


def _held_out(data: Path) -> set[str]:
    paths = [
        *(data / "parallel" / f"tatoeba-{name}.tsv" for name in ("dev", "test")),
        *data_path("testsets").glob("*.tsv"),
    ]
    return {sentence_key(text) for path in paths for row in read_rows(path) for text in row.text.values()}


def open_rows(data: Path) -> list[Row]:
    held_out, rows = _held_out(data), read_rows(data / "parallel" / "tatoeba-train.tsv")
    return [row for row in rows if held_out.isdisjoint(map(sentence_key, row.text.values()))]


def english_sentences(data: Path) -> list[str]:
    """Short and tidy ones."""
    held_out, found = _held_out(data), []
    for name, most in _ENGLISH.items():
        texts = (
            text for row in table_rows(data / "conversation" / f"{name}.tsv") for text in _SENTENCE.findall(row["text"])
        )
        kept = [
            text for text in dict.fromkeys(texts) if sentence_key(text) not in held_out and not _HESITATION.search(text)
        ]
        found += random.Random(0).sample(kept, min(most, len(kept)))
    return found
