import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s.network.beam import Beam
from s2s.translation.editor import END, START, editor_input

SENTENCES = ("the doctor is here", "where is the water", "my son has a fever and does not eat")


def pieces_of(editor, text):
    return editor.subwords.pieces(editor_input(text.split(), (), "ar", "man"))


def best(editor, text):
    tree = editor.tree([pieces_of(editor, text)])
    beam = Beam(4, np.zeros(len(editor.subwords.vocabulary), np.float32), END)
    return beam.best_paths(tree, tree.start([START], [0])[0], 30)


@pytest.mark.parametrize("text", SENTENCES)
def test_a_branch_scores_what_its_tokens_score_alone(translator, text):
    for branch in best(translator.editor, text):
        (alone,) = translator.editor.tree([pieces_of(translator.editor, text)]).scored(
            [(0, [START, *branch.tokens, END])]
        )
        assert branch.finished
        assert alone.sum() == pytest.approx(branch.score, abs=0.5)  # rounding to 8 bits depends on the batch


@settings(max_examples=6)
@given(st.permutations(SENTENCES))
def test_sentences_side_by_side_are_blind_to_each_other(translator, texts):
    editor = translator.editor
    output = [START, *best(editor, texts[1])[0].tokens, END]
    together = editor.tree([pieces_of(editor, text) for text in texts]).scored([(at, output) for at in range(3)])
    (alone,) = editor.tree([pieces_of(editor, texts[1])]).scored([(0, output)])
    assert together[1] == pytest.approx(alone, abs=0.2)
    assert max(together[0].sum(), together[2].sum()) < alone.sum() - 5
