import pytest

from s2s.dialogue.conversation import Conversation
from s2s.learning.lessons import Correction, Lessons, Mark
from s2s.review.translations import TranslationReview

EASY, HARD = "Drink water.", "The quorum ratified an antiquated zoning ordinance."


def translated(text):
    return Conversation(asks=False, detectors={}).say(text, "en").text


@pytest.fixture
def sitting(records):
    conversation = Conversation(keep="text", asks=False, detectors={})
    for text in (EASY, "Thank you.", HARD, HARD):
        conversation.say(text, "en")
    return lambda order="doubt": TranslationReview(records, list(records.turns(1)), order)


@pytest.mark.parametrize("order", ["doubt", "novelty"])
def test_a_marked_turn_comes_first_then_the_hardest_and_a_repeat_is_asked_once(sitting, records, order):
    records.mark(2)
    review, asked = sitting(order), []
    while sentence := review.next():
        asked.append(sentence.turn.source)
        review.approve(sentence)
    assert asked == ["Thank you.", HARD, EASY]
    assert (sitting().next(), records.conversations()[0].marked, len(Lessons().listed(Mark))) == (None, 0, 3)


def test_a_post_edit_is_used_on_the_next_turn_until_it_is_undone(sitting, records):
    review, before = sitting(), translated(HARD)
    sentence = review.next()
    review.post_edit(sentence, "صادق المجلس على قانون قديم.")
    assert translated(HARD) == records.turn(sentence.turn.id).text == "صادق المجلس على قانون قديم."
    later = sitting()
    assert later.next().turn.source != HARD
    assert later.undo()
    assert (later.next(), translated(HARD), Lessons().listed()) == (sentence, before, [])


def test_a_bad_translation_is_not_given_again_and_a_skipped_one_waits(sitting):
    review = sitting()
    review.skip(review.next())
    review.reject(sentence := review.next())
    assert translated(sentence.turn.source) != sentence.text
    assert sitting().next().turn.source != HARD


def test_given_words_appear_in_order_and_are_learned_only_once_approved(sitting):
    review = sitting()
    sentence = review.with_words(review.next(), "صادق، النصاب", in_order=True)
    assert sentence.text.index("صادق") < sentence.text.index("نصاب")
    assert not Lessons().listed()
    review.approve(sentence)
    assert [each.lesson.arabic for each in Lessons().listed(Correction)] == [sentence.text]


def test_a_file_of_sentences_is_resumed_however_it_is_saved(review, tmp_path, records):
    path = tmp_path / "leaflet.txt"
    path.write_text(f"{EASY}\n{HARD}\n")
    _, out, _ = review(path, "--from", "en", answers=["e wrong keyboard", "ث صادق المجلس."])
    assert out.index(HARD) < out.index("Type it in Standard Arabic") < out.index(EASY)
    path.write_text(f"\r\n {EASY}\r\n\r\n{HARD}", encoding="utf-16")
    _, out, _ = review(path, "--from", "EN", "-o", tmp_path / "out.csv")
    assert EASY in out and HARD not in out
    assert "صادق المجلس." in (tmp_path / "out.csv").read_text()
    assert len(records.conversations()) == 1


def test_arabic_is_corrected_into_english(review, tmp_path):
    (path := tmp_path / "said.txt").write_text("شلونك اليوم؟", encoding="cp1256")
    review(path, "--from", "acm", answers=["e How goes it today?"])
    assert Conversation(asks=False, detectors={}).say("شلونك اليوم؟", "acm").text == "How goes it today?"


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        (EASY, "FILE", "--from en"),
        (EASY, "FILE --from ar", "not written in Standard Arabic"),
        (EASY, "FILE --from en -o FILE", "the file under review"),
        (EASY, "FILE FILE --from en", "one FILE"),
        (EASY, "absent.txt --from en", "absent.txt"),
        (EASY, "7", "no conversation 7"),
        ("\n\n", "FILE --from en", "0 lines"),
        pytest.param("Yes.\n" + "no " * 2000, "FILE --from en", "line 2", id="long"),
    ],
)
def test_bad_input_gets_one_line_and_keeps_nothing(review, tmp_path, records, content, arguments, cause):
    (path := tmp_path / "in.txt").write_text(content)
    status, out, err = review(*(path if each == "FILE" else each for each in arguments.split()))
    assert (status, out, err.count("\n"), records.conversations(), path.read_text()) == (1, "", 1, [], content)
    assert cause in err


def test_with_nothing_kept_it_says_how_to_keep(review, own_home):
    assert "--keep audio" in review()[2]
    assert not list(own_home.glob("*.sqlite"))


def test_it_says_that_a_file_will_be_stored_before_it_is(review, tmp_path):
    path = tmp_path / "leaflet.txt"
    path.write_text("Wash your hands.")
    notices = review(path, "--from", "en", answers=["q"])[2]
    assert notices.index("even if keep is set to nothing") < notices.index("s2s erase 1")
