"""The translator's committed weights, rebuilt in the order in which they depend on one another."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from s2s.folders import data_path
from s2s.training.back_translation import back_translated
from s2s.training.editor_data import DIRECTIONS, PARTS, Drafter, Example
from s2s.training.parallel import in_parts
from s2s.training.public_text import english_sentences, open_rows
from s2s.training.swaps import swapped
from s2s.translation.corpus import corpus_rows, held_out_rows, read_rows
from s2s.translation.editor import Editor
from s2s.translation.loading import read_weights
from s2s.translation.tables import load_tables, train_tables
from s2s.translation.translator import Translator

if TYPE_CHECKING:
    from s2s.training.editor import Trainer

_BEFORE_BACK_TRANSLATION = 0.25  # of the time
_SWAPS = 2  # tries for each example of the corpus


def retrain_translator(data: Path | None, *, tune: bool, editor_minutes: float | None, checkpoint: Path | None) -> None:
    from s2s.training import tuning

    folder = data_path("translation", "editor")
    translator = Translator(load_tables(), read_weights(), None)
    rows = held_out_rows("field-dev") + held_out_rows("meaning-dev")
    if tune:
        tuning.tune_decoder(translator, rows)
        tuning.save_weights(translator)
    if data and editor_minutes:
        with TemporaryDirectory() as scratch:
            trained_editor(data, editor_minutes, checkpoint or Path(scratch)).export(folder)
    if tune:
        translator.editor = Editor(folder)
        tuning.tune_reranker(translator, rows + (read_rows(data / "parallel" / "tatoeba-dev.tsv") if data else []))
        tuning.save_weights(translator)


def trained_editor(data: Path, minutes: float, checkpoint: Path) -> "Trainer":
    from s2s.training.editor import Trainer

    rows = corpus_rows()
    tables, bitext = train_tables(rows)
    drafter = Drafter(tables, {to: own["decoder"] for to, own in read_weights().items()})
    development = drafter.examples(held_out_rows("field-dev"), DIRECTIONS, "corpus")
    own = drafter.of_corpus(rows, bitext)

    def swaps(part: int) -> list[Example]:
        chance = random.Random(part)
        return list(filter(None, (swapped(each, tables.vocabulary, chance) for each in own[part::PARTS] * _SWAPS)))

    examples = [*own, *drafter.of_open_data(open_rows(data)), *in_parts(swaps, PARTS, "Swapping words")]
    trainer = Trainer(examples, checkpoint)
    trainer.train(examples, development, minutes * _BEFORE_BACK_TRANSLATION)
    examples += back_translated(english_sentences(data), drafter, trainer.outputs)
    trainer.train(examples, development, minutes * (1 - _BEFORE_BACK_TRANSLATION))
    return trainer
