import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.splice import joined, level_matched, snapped

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
rates = st.sampled_from([8000, 16000, 22050, 44100, 48000])
times = st.floats(-1, 3)


def sounds(rate, seconds, *spans, amplitude=0.5, hertz=300):
    """A tone during each span, and silence elsewhere."""
    time = np.arange(round(seconds * rate)) / rate
    on = sum((start <= time) & (time < end) for start, end in spans)
    return Clip((on * amplitude * np.cos(2 * np.pi * hertz * time)).astype(np.float32), rate)


@seeded
@given(rates, st.floats(0.2, 0.8), st.floats(0.04, 0.2), st.floats(0.03, 0.14), st.floats(0.03, 0.14))
def test_an_early_span_comes_to_cover_the_word_and_not_its_neighbours(rate, length, pause, early_start, early_end):
    start, end = 0.6, 0.6 + length
    clip = sounds(rate, 2, (0.1, start - pause), (start, end), (end + pause, 1.9))
    span = snapped(clip, TimeSpan(start - early_start, end - early_end))
    assert start - pause <= span.start <= start
    assert end <= span.end <= end + pause


@seeded
@given(rates, st.floats(0, 2), times, times)
def test_any_span_ends_up_inside_the_clip_and_in_order(rate, seconds, start, end):
    clip = sounds(rate, seconds, (0.2, 0.5), (0.7, 3))
    span = snapped(clip, TimeSpan(start, end))
    assert 0 <= span.start <= span.end <= clip.duration
    if TimeSpan(start, end).overlap(TimeSpan(0, clip.duration)) > 0.05:
        assert span.duration > 0


def test_a_word_that_fills_the_clip_is_kept_whole():
    assert snapped(sounds(16000, 0.5, (0, 1)), TimeSpan(0, 0.44)) == TimeSpan(0, 0.5)


@seeded
@given(rates, times, times, times)
def test_cuts_that_meet_lose_and_repeat_nothing(rate, one, two, three):
    first, middle, last = sorted([one, two, three])
    clip = Clip(np.linspace(-1, 1, 2 * rate, dtype=np.float32), rate)
    halves = [clip.cut(TimeSpan(first, middle)).samples, clip.cut(TimeSpan(middle, last)).samples]
    assert np.array_equal(np.concatenate(halves), clip.cut(TimeSpan(first, last)).samples)


@seeded
@given(rates, rates, st.floats(0.01, 1), st.floats(0.01, 0.9))
def test_levels_match_whatever_the_pauses(rate, other_rate, amplitude, wanted):
    clip = sounds(rate, 3, (1, 1.5), amplitude=amplitude)
    like = sounds(other_rate, 1, (0, 1), amplitude=wanted)
    assert np.abs(level_matched(clip, like).samples).max() == pytest.approx(wanted, rel=0.08)


def test_matching_stops_short_of_clipping():
    clip = sounds(16000, 1, (0, 1), amplitude=0.1)
    clip.samples[4000] = 0.5
    assert 0.9 < np.abs(level_matched(clip, sounds(16000, 1, (0, 1), amplitude=0.9)).samples).max() < 1


@pytest.mark.parametrize("seconds", [0, 1])
def test_silence_is_neither_raised_nor_copied(seconds):
    silence, tone = Clip.silence(seconds, 16000), sounds(16000, 1, (0, 1))
    assert not level_matched(silence, tone).samples.any()
    assert np.array_equal(level_matched(tone, silence).samples, tone.samples)


@seeded
@given(st.lists(st.tuples(rates, st.floats(0.03, 0.3)), min_size=1, max_size=4), rates, st.sampled_from([0, 0.1]))
def test_joins_keep_the_length_and_neither_click_nor_clip(parts, rate, gap):
    clips = [sounds(own, seconds, (0, 1), amplitude=1, hertz=100) for own, seconds in parts]
    originals = [clip.samples.copy() for clip in clips]
    whole = joined(clips, rate, gap=gap)
    assert (whole.rate, whole.samples.dtype) == (rate, np.float32)
    assert whole.duration == pytest.approx(sum(clip.duration + gap for clip in clips) - gap, abs=0.001)
    assert 0.7 < np.abs(whole.samples).max() <= 1
    assert np.abs(np.diff(whole.samples, prepend=0, append=0)).max() < 0.12  # each clip starts with a jump of 1
    assert all(np.array_equal(clip.samples, original) for clip, original in zip(clips, originals, strict=True))


def test_empty_and_tiny_clips_can_be_joined():
    assert joined([], 16000).duration == 0
    tiny = Clip(np.ones(1, np.float32), 16000)
    assert joined([Clip.silence(0, 8000), tiny], 16000, gap=1).samples.tolist() == [0]
