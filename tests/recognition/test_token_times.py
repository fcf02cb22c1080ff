import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from s2s.recognition.token_times import first_rows


@given(st.lists(st.integers(1, 9), min_size=1, max_size=8), st.integers(0, 1000))
def test_planted_starts_are_found(lengths, seed):
    owners = np.repeat(np.arange(len(lengths)), lengths)
    planted = np.where(owners == np.arange(len(lengths))[:, None], 1.0, -1.0)
    likeness = planted + np.random.default_rng(seed).uniform(-0.3, 0.3, planted.shape)
    assert first_rows(likeness.astype(np.float32)) == np.cumsum([0, *lengths[:-1]]).tolist()
