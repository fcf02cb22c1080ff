"""The real clips, and the errors in a transcript of one."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import jiwer

from s2s.detectors.sentences import is_held_out
from s2s.text.knowledge import table_rows

ARABIC_VARIANTS = str.maketrans("ىةٱ", "يها", "ـ")


class Item(NamedTuple):
    path: Path
    language: str
    transcript: str


def held_out_items(data: Path) -> list[Item]:
    """The clips of the speakers that nothing is trained or tuned on."""
    return [
        Item(manifest.parent / row["file"], manifest.parent.name[:2], row["transcript"])
        for manifest in sorted(data.glob("speech/*/manifest.tsv"))
        for row in table_rows(manifest)
        if is_held_out(row["speaker"])
    ]


def normalised(text: str) -> str:
    """Without case, punctuation, accents, vowel marks or Arabic's variant letters. Digits stay digits."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", letters).translate(ARABIC_VARIANTS)))


def errors(item: Item, heard: str) -> tuple[int, int]:
    """Mistakes, and the length of the transcript: in words for English, in characters for Arabic."""
    compare = jiwer.process_words if item.language == "en" else jiwer.process_characters
    counts = compare(normalised(item.transcript), normalised(heard))
    wrong = counts.substitutions + counts.deletions
    return wrong + counts.insertions, wrong + counts.hits
