"""OPUS-MT does not download everywhere, so these use a tiny model in its published format, made to say one sentence."""

import io
import json

import numpy as np
import pytest
import sentencepiece
from safetensors.numpy import save_file

from s2s.catalogue.store import Store
from s2s.errors import ModelError
from s2s.learning.lessons import Term
from s2s.learning.teaching import teach
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import MustNotContain
from s2s.translation.loading import load_translator

WIDTH = 64
ANSWER = "الطبيب في المستشفى."


def write_marian(folder, says):
    """Its layers do nothing, and each word's embedding points at the position where that word is to be said."""
    folder.mkdir()
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([says, "The doctor"]),
        model_writer=model,
        model_type="word",
        hard_vocab_limit=False,
        vocab_size=12,
        minloglevel=2,
    )
    for side in ("source", "target"):
        (folder / f"{side}.spm").write_bytes(model.getvalue())
    pieces = [f"▁{word}" for word in says.split()]
    words = [*pieces, "</s>", "<unk>", ">>ara<<", "<pad>"]
    angles = np.arange(len(pieces) + 1)[:, None] / 10_000 ** (np.arange(0, WIDTH, 2) / WIDTH)
    positions = np.hstack([np.sin(angles), np.cos(angles)])
    positions = (positions - positions.mean(1, keepdims=True)) / positions.std(1, keepdims=True)
    # The embedding is small beside the position at the input; the last norm's gain makes it decisive at the output.
    embedding = np.vstack([1e-3 * np.linalg.pinv(positions).T, np.zeros((3, WIDTH))])
    tensors = {"model.shared.weight": embedding, "final_logits_bias": np.zeros((1, len(words)))}
    for stack, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        stem = f"model.{stack}.layers.0"
        for name in (
            "fc1",
            "fc2",
            *(f"{attention}.{part}_proj" for attention in attentions for part in ("q", "k", "v", "out")),
        ):
            tensors |= {f"{stem}.{name}.weight": np.zeros((WIDTH, WIDTH)), f"{stem}.{name}.bias": np.zeros(WIDTH)}
        for name in ("final", *attentions):
            gain = 3e4 if (stack, name) == ("decoder", "final") else 1
            tensors |= {
                f"{stem}.{name}_layer_norm.weight": np.full(WIDTH, gain),
                f"{stem}.{name}_layer_norm.bias": np.zeros(WIDTH),
            }
    save_file(
        {name: np.ascontiguousarray(tensor, np.float32) for name, tensor in tensors.items()},
        folder / "model.safetensors",
    )
    shape = {
        "d_model": WIDTH,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "encoder_attention_heads": 2,
        "scale_embedding": True,
    }
    shape |= {"activation_function": "relu", "max_position_embeddings": 512, "pad_token_id": len(words) - 1}
    (folder / "config.json").write_text(json.dumps(shape))
    (folder / "vocab.json").write_text(json.dumps({word: number for number, word in enumerate(words)}))
    return folder


@pytest.fixture
def store(translator, tmp_path, monkeypatch):
    """In a cache of its own. The built-in translator is loaded already, so it is not compiled there again."""
    monkeypatch.setenv("S2S_CACHE", str(tmp_path / "cache"))
    load_translator.cache_clear()
    yield Store()
    load_translator.cache_clear()


def test_it_is_used_only_where_the_built_in_translator_does_not_cover_and_never_against_a_fact(store, tmp_path, capfd):
    store.use("opus-mt-en-ar", write_marian(tmp_path / "marian", ANSWER))
    assert "does not cover" in capfd.readouterr().err

    def translated(text, to="ar", *constraints):
        return load_translator().translate(Hypothesis.typed(text, "en"), to, constraints)

    uncovered = "The sawbones is in the hospital."
    assert (translated(uncovered).text, translated(uncovered).unknown) == (ANSWER, ())
    assert "المدرسة" in translated("The teacher is in the school.").text
    for ours in (
        translated(uncovered, "acm"),
        translated(uncovered, "ar", MustNotContain("طبيب")),
        translated("The sawbones is not here."),
    ):
        assert ours.unknown == (WordSpan(1, 2),)


def test_a_glossary_term_wins_in_its_output(store, tmp_path):
    store.use("opus-mt-en-ar", write_marian(tmp_path / "marian", ANSWER))
    teach([Term("hospital", "خستخانة")], "test")
    found = load_translator().translate(Hypothesis.typed("The sawbones is in the hospital.", "en"), "ar")
    assert (found.text, found.unknown) == (ANSWER.replace("مستشفى", "خستخانة"), ())


def test_a_model_that_writes_nonsense_is_not_switched_on(store, tmp_path):
    with pytest.raises(ModelError, match="failed its check"):
        store.use("opus-mt-en-ar", write_marian(tmp_path / "marian", "قط أزرق يغني"))
    assert store.in_use("translation-ar").name == "built-in"


def test_pickled_weights_are_refused(store, tmp_path):
    (tmp_path / "pytorch_model.bin").write_bytes(b"")
    with pytest.raises(ModelError, match="never loaded"):
        store.use("opus-mt-ar-en", tmp_path)
