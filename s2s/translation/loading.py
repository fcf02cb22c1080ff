"""The translator, put together from the models that are in use."""

import json
from functools import cache

from s2s.catalogue.store import Store
from s2s.folders import data_path
from s2s.learning.translator import LearningTranslator
from s2s.notices import notice
from s2s.translation.editor import Editor
from s2s.translation.opus import Opus
from s2s.translation.tables import load_tables
from s2s.translation.translator import Engine, Translator, Weights


def read_weights() -> Weights:
    weights: Weights = json.loads(data_path("translation", "weights.json").read_text(encoding="utf-8"))
    return weights


@cache
def built_in_translator(engine: Engine = "default") -> Translator:
    return Translator(load_tables(), read_weights(), Editor(data_path("translation", "editor")), engine)


@cache
def load_translator() -> Translator:
    """With the models that the user chose, and with whatever has been taught by the time of each turn."""
    store, built_in = Store(), built_in_translator()
    entries = {to: store.in_use(f"translation-{to}") for to in ("ar", "en")}
    opus = {to: Opus(entry, store.folder(entry)) for to, entry in entries.items() if entry.kind == "opus"}
    if opus:
        notice("The confidence of OPUS-MT has not been calibrated, so its words are treated with caution.")
    return LearningTranslator(built_in.tables, built_in.weights, built_in.editor, opus=opus)
