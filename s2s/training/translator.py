"""The translator's committed weights, rebuilt in the order in which they depend on one another."""

from pathlib import Path
from tempfile import TemporaryDirectory

from s2s.folders import data_path
from s2s.translation.corpus import corpus_rows, held_out_rows, read_rows
from s2s.translation.editor import Editor
from s2s.translation.loading import read_weights
from s2s.translation.tables import load_tables
from s2s.translation.translator import Translator


def retrain_translator(data: Path | None, *, tune: bool, editor_minutes: float | None, checkpoint: Path | None) -> None:
    from s2s.training import tuning

    folder = data_path("translation", "editor")
    translator = Translator(load_tables(), read_weights(), None)
    rows = held_out_rows("field-dev") + held_out_rows("meaning-dev")
    if tune:
        tuning.tune_decoder(translator, rows)
        tuning.save_weights(translator)
    if data and editor_minutes:
        from s2s.training.editor import train_editor
        from s2s.training.editor_data import editor_examples

        examples = editor_examples(corpus_rows(), data, {to: own["decoder"] for to, own in translator.weights.items()})
        with TemporaryDirectory() as scratch:
            train_editor(examples, folder, editor_minutes, checkpoint or Path(scratch))
    if tune:
        translator.editor = Editor(folder)
        tuning.tune_reranker(translator, rows + (read_rows(data / "parallel" / "tatoeba-dev.tsv") if data else []))
        tuning.save_weights(translator)
