import subprocess
import sys

import pytest

from s2s.dialogue.conversation import Conversation
from s2s.learning.lessons import Correction, Lessons, Mark, Term, Tuning, lessons_path
from s2s.learning.post_editor import learned_edits
from s2s.learning.retuning import retune
from s2s.learning.taught import current_lessons
from s2s.learning.teaching import teach
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import IsNumber, MustContain
from s2s.translation.corpus import held_out_rows
from s2s.translation.loading import load_translator

PUMP = Correction("The pump is out of order.", "الطرمبة خربانة تماما.")


def translated(text, to=None, listener="man", *constraints):
    language, usual = ("en", "ar") if text[0].isascii() else ("ar", "en")
    return load_translator().translate(Hypothesis.typed(text, language), to or usual, constraints, listener)


def test_a_correction_is_reused_in_both_directions_however_it_is_written(translator):
    teach([PUMP], "test")
    found = translated("the PUMP, is out of order")
    assert (found.text, found.taught, found.unknown) == (PUMP.arabic, (WordSpan(0, 6),), ())
    assert translated("الطرمبه خَرْبانة تماماً").text == PUMP.en
    assert PUMP.arabic in translated("Hello. The pump is out of order. Thank you.").text
    assert translator.translate(Hypothesis.typed(PUMP.en, "en"), "ar").text != PUMP.arabic


def test_it_is_not_imposed_on_a_question_another_variety_or_another_dose():
    teach([PUMP, Correction("Take 1.5 ml.", "تناول 1.5 مل.")], "test")
    for found in (translated("The pump is out of order?"), translated(PUMP.en, "acm"), translated("Take 15 ml.")):
        assert not found.taught
    assert "2.5" in translated("Take 1.5 ml.", "ar", "man", IsNumber(WordSpan(1, 2), "2.5")).text
    assert "اليوم" in translated(PUMP.en, "ar", "man", MustContain("اليوم")).text


@pytest.mark.parametrize(
    ("english", "to_man", "to_woman", "variety"),
    [
        ("Show me your wristband.", "راويني سوارك.", "راويني سوارچ.", "acm"),
        ("Drink it slowly.", "اشرب على مهل.", "اشربي على مهل.", "ar"),
        ("Are you ready?", "هل أنت جاهز؟", "هل أنت جاهزة؟", "ar"),
    ],
)
def test_each_listener_gets_their_own_correction(english, to_man, to_woman, variety):
    teach([Correction(english, to_woman, variety)], "test")
    assert not translated(english, variety, "man").taught
    teach([Correction(english, to_man, variety)], "test")
    assert [translated(english, variety, who).text for who in ("man", "woman")] == [to_man, to_woman]
    assert not translated(english, variety, "group").taught


def test_a_sentence_that_addresses_nobody_is_reused_for_everybody():
    teach([Correction(PUMP.en, PUMP.arabic, listener="woman")], "test")
    assert translated(PUMP.en, "ar", "group").text == PUMP.arabic


def test_its_words_carry_to_new_sentences_even_if_never_seen():
    teach([Correction("The generator is near the zorble.", "الدينامو قرب القنبلوزة.")], "test")
    assert "الدينامو" in translated("Where is the generator?").text
    found = translated("We repaired the zorble.")
    assert "قنبلوزة" in found.text
    assert not (found.unknown or found.dropped)
    assert "zorble" in translated("أين قنبلوزتك؟").text


def test_a_phrase_carries_over_whole_and_brings_nothing_else_with_it():
    teach([Correction("Where is the feeding centre?", "أين مركز التغذية العلاجية؟")], "test")
    teach([Correction("The doctor is busy.", "الحكيم مشغول.")], "test")
    assert "مركز التغذية العلاجية" in translated("Go to the feeding centre.").text
    assert "مركز" not in translated("Where is the generator?").text
    assert "the doctor" in translated("أين الحكيم؟").text


def test_a_taught_name_or_idiom_is_not_asked_about():
    sentences = ("Where is Abu Zorba?", "It is a piece of cake.")
    assert [Conversation().say(text, "en").kind for text in sentences] == ["question"] * 2
    teach([Correction("Abu Zorba is the mukhtar.", "أبو زوربة هو المختار."), Term("piece of cake", "سهل جدا")], "test")
    assert [Conversation().say(text, "en").kind for text in sentences] == ["translation"] * 2


def test_undoing_a_lesson_of_another_kind_keeps_what_was_taken_up(translator):
    teach([PUMP], "test")
    term = teach([Term("pump", "ماطور")], "test")
    before = current_lessons(translator.tables, "ar")()
    Lessons().undo_batch(term.id)
    assert current_lessons(translator.tables, "ar")() is before
    assert translated(PUMP.en).text == PUMP.arabic


def test_a_newer_correction_replaces_the_older_until_it_is_undone():
    teach([PUMP], "test")
    newer = teach([Correction("the pump is out of order", "المضخة لا تشتغل.")], "test")
    assert translated(PUMP.en).text == "المضخة لا تشتغل."
    assert not translated(PUMP.arabic).taught
    Lessons().undo_batch(newer.id)
    assert translated(PUMP.en).text == PUMP.arabic


def test_a_translation_marked_bad_is_not_given_again_and_one_marked_good_is_kept():
    sentence = "We repaired the old pump yesterday."
    first = translated(sentence).text
    teach([Mark(sentence, first, good=False)], "test")
    assert translated(sentence).text != first
    teach([Mark(sentence, first, good=True)], "test")
    assert (translated(sentence).text, translated(sentence).taught) == (first, (WordSpan(0, 6),))


def test_another_process_teaches_a_running_translator():
    assert "صهريج" not in translated("Where is the clinic?").text
    subprocess.run([sys.executable, "-m", "s2s", "glossary", "add", "clinic", "صهريج"], check=True)
    assert "الصهريج" in translated("Where is the clinic?").text


def test_a_damaged_or_erased_store_costs_only_its_lessons(capsys):
    usual = translated(PUMP.en).text
    teach([PUMP], "test")
    assert translated(PUMP.en).text == PUMP.arabic
    lessons_path().write_bytes(b"not a database" * 100)
    assert [translated(PUMP.en).text for _ in range(2)] == [usual] * 2
    assert capsys.readouterr().err.count("Going on without") == 1
    lessons_path().unlink()
    assert translated(PUMP.en).text == usual
    teach([Term("pump", "طرمبة")], "test")
    assert "الطرمبة" in translated(PUMP.en).text


def test_the_post_editor_learns_repeated_changes_but_never_of_a_fact(vocabulary):
    pairs = [
        (f"{who} {old}".split(), f"{who} {new}".split())
        for who in ("he", "she")
        for old, new in [("got sick", "fell sick"), ("is not here", "is here"), ("has #num", "has #few")]
    ]
    edits = learned_edits([*pairs, (["a", "cat"], ["a", "dog"])], "en", vocabulary)
    assert edits["got"] == "fell"
    assert not any(word in old for old in edits for word in ("not", "#num", "cat"))


def test_stored_edits_apply_to_sentences_on_the_lessons_subject():
    teach([Correction("The well is near the tent.", "البئر قرب الخيمة.")], "test")
    teach([Tuning("ar", {}, {"خيمة": "سرادق"})], "test")
    assert "سرادق" in translated("The tent is near the well.").text


def test_tuning_is_tried_once_for_each_growth_and_undone_with_its_batch():
    batch = teach(
        [Correction(row.text["en"], row.text["acm"], "acm") for row in held_out_rows("field-dev")[:130]], "test"
    )
    retune(batch.id, 100)
    tried = Lessons().listed(Tuning)
    assert {each.lesson.key for each in tried} == {"en", "acm"}
    retune(batch.id, 100)
    assert Lessons().listed(Tuning) == tried
    Lessons().undo_batch(batch.id)
    assert not Lessons().listed()
