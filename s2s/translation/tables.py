"""Everything that the phrase decoder learns from the corpus, compiled once into the cache and then memory-mapped."""

import errno
import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from s2s.catalogue.checksums import record_checksums
from s2s.errors import ModelError
from s2s.folders import cache_folder, data_path
from s2s.notices import console, notice
from s2s.text.knowledge import word_set
from s2s.text.tokens import QUESTION
from s2s.text.vocabulary import Vocabulary
from s2s.translation.alignment import Ints, Ragged
from s2s.translation.bitext import FROM_LEXICON, Bitext, aligned_bitext
from s2s.translation.corpus import Row, corpus_files, corpus_rows
from s2s.translation.language_model import UNKNOWN, LanguageModel, train_language_model
from s2s.translation.phrase_table import PhraseTable, count_phrase_table
from s2s.translation.questions import train_question_weights
from s2s.translation.word_table import NOTHING, WordTable, count_word_table

TARGETS = ("ar", "acm", "en")
# The modules whose code decides what the tables hold.
_BUILDERS = {
    "translation": "alignment bitext language_model phrase_table questions tables word_table",
    "text": "arabic_inflection clitics english lexicon numbers scanning tokens transliteration vocabulary",
}


class Direction(NamedTuple):
    """The tables for one target language. English is learned from both varieties at once."""

    phrases: PhraseTable
    words: WordTable
    language_model: LanguageModel


@dataclass(frozen=True, eq=False)
class Tables:
    vocabulary: Vocabulary
    words: list[str]
    question_weights: dict[str, dict[str, float]]
    """By source side, `en` or `ar`."""
    directions: dict[str, Direction]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def numbered(self, tokens: Sequence[str]) -> Ints:
        return np.array([self.numbers.get(token, UNKNOWN) for token in tokens], np.int32)

    def root_number(self, token: str, language: str) -> int:
        """A root never seen gets a number that is in no table."""
        return self.numbers.get(self.vocabulary.root(token, language), len(self.words))


def train_tables(rows: Sequence[Row]) -> tuple[Tables, Bitext]:
    arabic = (row.text[variety] for row in rows for variety in ("ar", "acm"))
    vocabulary = Vocabulary.build((row.text["en"] for row in rows), arabic)
    bitext = aligned_bitext(rows, vocabulary)
    directions = {target: count_direction(bitext, target, np.ones(len(bitext.row), bool)) for target in TARGETS}
    questions = {
        "en": _question_weights(bitext, bitext.english, ~bitext.iraqi),
        "ar": _question_weights(bitext, bitext.arabic, True),
    }
    return Tables(vocabulary, bitext.words, questions, directions), bitext


def count_direction(bitext: Bitext, target: str, usable: NDArray[np.bool_]) -> Direction:
    """From the usable sentence pairs. The lexicon adds to the lexical weights alone."""
    if target == "en":
        sources, targets, links = bitext.arabic, bitext.english, bitext.links.flipped()
    else:
        sources, targets, links = bitext.english, bitext.arabic, bitext.links
        usable = usable & (bitext.iraqi == (target == "acm"))
    links = links.within(usable)
    ends = []
    for side, linked in ((sources, links.left), (targets, links.right)):
        unaligned = np.repeat(usable, side.lengths)
        unaligned[linked] = False
        ends.append((bitext.roots[side.words[linked]], bitext.roots[side.words[unaligned]]))
    (source_roots, lone_sources), (target_roots, lone_targets) = ends
    words = count_word_table(
        np.concatenate([source_roots, lone_sources, np.full_like(lone_targets, NOTHING)]),
        np.concatenate([target_roots, np.full_like(lone_sources, NOTHING), lone_targets]),
    )
    function_words = word_set("en", "function_words") | word_set("ar", "function_words")
    is_content = np.array([word not in function_words for word in bitext.words])
    usable = usable & (bitext.row != FROM_LEXICON)
    phrases = count_phrase_table(sources, targets, links.within(usable), bitext.roots, is_content, words)
    # Each English sentence is there twice, and would otherwise never look rare.
    return Direction(phrases, words, train_language_model(targets.only(usable & (bitext.iraqi == (target == "acm")))))


def _question_weights(bitext: Bitext, side: Ragged, usable: NDArray[np.bool_] | bool) -> dict[str, float]:
    text = side.only((bitext.row != FROM_LEXICON) & usable)
    words = [bitext.words[number] for number in text.words.tolist()]
    sentences = [words[start:end] for start, end in zip(text.starts, text.starts[1:], strict=False)]
    asks = [sentence[0] == QUESTION for sentence in sentences]
    return train_question_weights([sentence[ask:] for sentence, ask in zip(sentences, asks, strict=True)], asks)


@cache
def digest() -> str:
    """Changes whenever the tables would."""
    root = Path(__file__).parents[1]
    code = [root / package / f"{name}.py" for package, names in _BUILDERS.items() for name in names.split()]
    rules = [*sorted(data_path().glob("*/words.toml")), *sorted(data_path().glob("*/grammar.toml"))]
    total = hashlib.sha256()
    for path in (*corpus_files(), *sorted(data_path("lexicon").glob("*.tsv")), *rules, *code):
        total.update(path.read_bytes())
    return total.hexdigest()[:12]


def tables_folder() -> Path:
    return cache_folder() / "tables" / digest()


def compile_tables(*, again: bool = False) -> Path:
    """Build the tables unless they are there. The folder appears whole or not at all, and replaces older ones."""
    folder = tables_folder()
    if folder.exists() and not again:
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "lock"):
            if again or not folder.exists():
                notice(
                    "Compiling the built-in translator from its corpus. This is done once, and takes about a minute."
                )
                with console.status("Aligning words and counting phrases"):
                    tables = train_tables(corpus_rows())[0]
                for old in folder.parent.glob("*/"):
                    shutil.rmtree(old, ignore_errors=True)
                save_tables(tables, folder.with_suffix(".part"))
                record_checksums(folder.with_suffix(".part"))
                folder.with_suffix(".part").rename(folder)
    except OSError as error:
        raise ModelError(
            f"Cannot write the translator to {folder.parent}: {error.strerror}. S2S_CACHE moves it."
        ) from error
    return folder


def save_tables(tables: Tables, folder: Path) -> None:
    folder.mkdir()
    vocabulary = {field.name: getattr(tables.vocabulary, field.name) for field in fields(Vocabulary)}
    text = json.dumps([vocabulary, tables.words, tables.question_weights], ensure_ascii=False)
    (folder / "words.json").write_text(text, encoding="utf-8")
    for target, direction in tables.directions.items():
        for table in direction:
            for name, array in table._asdict().items():
                np.save(folder / f"{target}-{type(table).__name__}-{name}.npy", array)


def read_tables(folder: Path) -> Tables:
    def table(target: str, kind: Any) -> Any:
        paths = (folder / f"{target}-{kind.__name__}-{name}.npy" for name in kind._fields)
        # Copy-on-write, because numba would compile a second version of everything for read-only arrays.
        return kind(*(np.asarray(np.load(path, mmap_mode="c")) for path in paths))

    try:
        vocabulary, words, questions = json.loads((folder / "words.json").read_text(encoding="utf-8"))
        kinds = PhraseTable, WordTable, LanguageModel
        directions = {target: Direction(*(table(target, kind) for kind in kinds)) for target in TARGETS}
    except (OSError, ValueError, EOFError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOMEM:
            raise MemoryError from error
        raise ModelError(
            f"The translator's tables in {folder} are damaged. Run `s2s train` to rebuild them."
        ) from error
    return Tables(Vocabulary(**vocabulary), words, questions, directions)


@cache
def load_tables() -> Tables:
    return read_tables(compile_tables())
