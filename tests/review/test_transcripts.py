import json

import pytest
import srt

from s2s.audio.files import write_clip
from s2s.commands.main import main
from s2s.learning.hints import learned_hints
from s2s.learning.lessons import Lessons, Outcome
from s2s.review.transcripts import TranscriptReview


@pytest.fixture
def sitting(records, misheard):
    return lambda: TranscriptReview(records, [records.turn(misheard.id)], lambda turn: records.hypothesis(turn).audio)


def test_the_doubtful_word_is_checked_and_the_tolerance_ends_the_review(sitting, records, misheard):
    review = sitting()
    before, doubt = review.remaining_error, review.next(5)
    assert doubt.word.text == "chicken"
    assert doubt.played.start < doubt.word.time.start < doubt.word.time.end < doubt.played.end
    assert review.next(before + 1) is None
    review.correct(doubt, "children")
    assert review.remaining_error < before / 2
    assert records.turn(misheard.id).heard == "Many children need clean water."
    assert [(each.lesson.confidence, each.lesson.right) for each in Lessons().listed(Outcome)] == [(0.05, False)]


def test_a_later_sitting_goes_on_and_can_undo_the_answer_with_its_lessons(sitting, records, misheard):
    first = sitting()
    first.correct(first.next(), "Zubaidis")
    assert learned_hints("en") == ["Zubaidis"]
    second = sitting()
    assert (second.passages, second.remaining_error) == (first.passages, first.remaining_error)
    assert second.undo() and not second.undo()
    assert (records.turn(misheard.id), Lessons().listed()) == (misheard, [])
    assert second.next().word.text == "chicken"


def test_a_confirmed_word_outlasts_later_decodings_and_each_word_is_asked_once(sitting):
    review, asked = sitting(), []
    review.confirm(review.next())
    review.start_with(review.next(), "Those")
    while doubt := review.next():
        asked.append(doubt.word.text)
        review.skip(doubt)
    assert review.passages[0].text == "Those chicken need clean water."
    assert sorted(asked) == ["clean", "need", "water."]
    assert review.remaining_error > 0


def test_retyping_from_the_start_overrules_an_earlier_answer(sitting):
    review = sitting()
    review.correct(review.next(), "big chickens")
    review.start_with(review.next(), "Many small children need clean water.")
    assert (review.passages[0].text, review.next()) == ("Many small children need clean water.", None)


def test_erasing_the_conversation_leaves_none_of_its_words(sitting, own_home, misheard):
    review = sitting()
    review.correct(review.next(), "children")
    assert main(["erase", str(misheard.conversation), "--yes"]) == 0
    stored = b"".join(path.read_bytes() for path in own_home.rglob("*") if path.is_file())
    assert b"chicken" not in stored and b"children" not in stored


def test_plain_lines_go_from_the_words_to_the_translation_of_the_corrected_words(review, misheard, records):
    answers = ["children", "e", "d", "u", "X", "n", "", "q"]
    status, out, err = review("--tolerance", "0%", answers=answers)
    assert (status, out.count("error: "), out.count("Many [chicken] need")) == (0, 2, 2)
    assert "Words cannot be played" in err
    assert "said: Many children need clean water." in out
    assert records.turn(misheard.id).review.translation_checked


def test_a_long_recording_is_resumed_under_any_name_and_written_as_subtitles(review, recording, tmp_path, records):
    write_clip(tmp_path / "visit.wav", recording)
    out = tmp_path / "visit.srt"
    _, _, err = review(tmp_path / "visit.wav", "--from", "en", "--tolerance", 0, answers=["p Our children"])
    assert "s2s erase 1" in err
    again = (tmp_path / "visit.wav").rename(tmp_path / "renamed.wav")
    assert review(again, "--from", "en", "--tolerance", 100, "-o", out)[0] == 0
    cues = list(srt.parse(out.read_text()))
    assert sorted(cue.content.split()[0] for cue in cues) == ["Many", "Our"]
    assert [cue.start.total_seconds() for cue in cues] == pytest.approx([3, (recording.duration + 73) / 2], abs=0.6)
    assert [(each.turns, each.with_audio) for each in records.conversations()] == [(2, 0)]
    out = tmp_path / "visit.jsonl"
    review(again, "--from", "en", "--to", "acm", "--only", "translations", "-o", out, answers=["e مي", "e مي"])
    assert {(row["to"], row["text"]) for row in map(json.loads, out.read_text().splitlines())} == {("acm", "مي")}
