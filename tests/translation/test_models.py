"""The learning and search kernels, each given a planted answer to recover."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s.training.mert import tuned
from s2s.translation.alignment import Ragged, align
from s2s.translation.language_model import END, START, UNKNOWN, advance, train_language_model
from s2s.translation.ngrams import Trie
from s2s.translation.search import Lattice, path_features, search

WORDS = range(3, 11)


@pytest.fixture(scope="module")
def language_model():
    chance = np.random.default_rng(0)
    return train_language_model(Ragged.of([chance.choice(WORDS, chance.integers(1, 8)).tolist() for _ in range(400)]))


@given(st.lists(st.integers(3, 14), max_size=6))
def test_the_language_model_sums_to_one_after_any_history(language_model, history):
    state = 0
    for word in (START, *history):
        state = advance(language_model, state, word)[1]
    total = sum(np.exp(advance(language_model, state, word)[0]) for word in (UNKNOWN, START, END, *WORDS))
    assert total == pytest.approx(1, abs=1e-4)


def test_alignment_recovers_a_planted_dictionary_through_reordering():
    chance = np.random.default_rng(0)
    left = [chance.choice(40, chance.integers(2, 8), replace=False).tolist() for _ in range(500)]
    right = [[100 + word for word in (sentence[1], sentence[0], *sentence[2:])] for sentence in left]
    left, right = Ragged.of(left), Ragged.of(right)
    links = align(left, right)
    assert len(links.left) == len(left.words)
    assert (left.words[links.left] + 100 == right.words[links.right]).all()


@settings(max_examples=40)
@given(st.integers(0, 10_000), st.integers(1, 4))
def test_a_wide_search_finds_the_best_of_all_derivations(language_model, seed, length):
    chance = np.random.default_rng(seed)
    spans = [(start, end) for start in range(length) for end in range(start + 1, length + 1) for _ in range(2)]
    words = Ragged.of([chance.choice(WORDS, chance.integers(0, 3)).tolist() for _ in spans])
    masks = np.array([(1 << end) - (1 << start) for start, end in spans])
    scores, turns = chance.normal(size=len(spans)), np.zeros((len(spans), 6))
    lattice = Lattice(
        length,
        length,
        np.full(length + 1, length),
        np.array(spans),
        masks,
        scores,
        turns,
        words.words,
        words.starts,
        0,
        Trie.empty(),
        0.0,
    )
    weights = np.array([0.5, -0.2, 1.0, 1.0])

    def score(path):
        return scores[list(path)].sum() + path_features(lattice, language_model, np.array(path)) @ weights

    paths = (path for count in range(1, length + 1) for path in itertools.combinations(range(len(spans)), count))
    covers = [
        path for path in paths if sorted(at for option in path for at in range(*spans[option])) == list(range(length))
    ]
    best = max(score(order) for path in covers for order in itertools.permutations(path))
    found = [row[row >= 0] for row in search(lattice, language_model, weights, 200, 5)]
    texts = [
        tuple(word for option in path for word in words.words[words.starts[option] : words.starts[option + 1]])
        for path in found
    ]
    assert score(found[0]) == pytest.approx(best)
    assert [score(path) for path in found] == pytest.approx(sorted(map(score, found), reverse=True))
    assert len(set(texts)) == len(texts)


def test_mert_finds_the_feature_that_predicts_quality():
    chance = np.random.default_rng(0)
    features = [chance.normal(size=(10, 3)) for _ in range(100)]
    # More n-grams match the higher feature 1 is. Feature 2 is noise.
    statistics = [np.array([[20, 20, np.clip(10 + 4 * row[1], 0, 20)] * 8 for row in rows]) for rows in features]
    weights = tuned(np.array([1.0, -0.5, 0.5]), features, statistics, [1, 2])
    assert weights[0] == 1
    assert weights[1] > 1
    assert abs(weights[2]) < 0.4
