from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s.audio.clip import Clip, TimeSpan
from s2s.recognition.pauses import pieces, speech_stretches

RATE = 16000


def bursts(plan):
    """Noise for each (pause, length) over a quiet background, and where the noise is."""
    spans, time = [], 0.0
    for pause, length in plan:
        spans.append(TimeSpan(time + pause, time := time + pause + length))
    samples = np.random.default_rng(0).normal(0, 0.001, round((time + 2) * RATE)).astype(np.float32)
    clip = Clip(samples, RATE)
    for span in spans:
        clip.cut(span).samples[:] *= 100
    return clip, spans


@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.lists(st.tuples(st.floats(0.4, 3), st.floats(0.15, 4)), min_size=1, max_size=12))
def test_each_sound_lies_whole_in_one_piece(plan):
    clip, spans = bursts(plan)
    found = pieces(clip, speech_stretches(clip), 13)
    assert all(0 <= piece.start < piece.end <= clip.duration and piece.duration <= 13 for piece in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
    assert all(any(piece.start <= span.start and span.end <= piece.end for piece in found) for span in spans)


def test_sound_with_no_pause_is_cut_with_nothing_left_out():
    clip, (span,) = bursts([(2, 20)])
    found = pieces(clip, speech_stretches(clip), 6)
    assert max(piece.duration for piece in found) <= 6
    assert sum(piece.overlap(span) for piece in found) == pytest.approx(span.duration)
