"""A reviewer's sitting: what is shown and played, and what each key does."""

from collections.abc import Callable
from functools import partial

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.loudspeaker import Loudspeaker
from s2s.errors import InputError
from s2s.languages import LANGUAGES, side_of
from s2s.review.passage import Passage
from s2s.review.screens import QUIT, YES, Choice, Screen
from s2s.review.transcripts import Doubt, TranscriptReview
from s2s.review.translations import Sentence, TranslationReview
from s2s.terminal.transcript import Row, error_row

_CONTEXT = 15  # words shown on either side
_OFFERED = 3  # alternatives
_ALWAYS = {"s": Choice("skip"), "u": Choice("undo"), QUIT: Choice("quit")}
_NOTHING_TO_UNDO = "There is nothing to undo."


class Quit(Exception):
    """The reviewer has had enough. Everything is stored already."""


def check_words(
    review: TranscriptReview, tolerance: float, screen: Screen, loudspeaker: Loudspeaker | None, *, has_more: bool
) -> None:
    """`has_more` says whether translations follow."""
    has_answered = False
    while True:
        while doubt := review.next(tolerance):
            status = f"about {review.remaining_error:.1f}% of words are wrong; the tolerance is {tolerance:g}%"
            _show_doubt(screen, doubt, status)
            if not _check_word(review, doubt, screen, loudspeaker, has_more):
                return
            has_answered = True
        screen.show(Row("notice", "done", f"About {review.remaining_error:.1f}% of words are still wrong."))
        if not has_answered or not _undoes_last(review.undo, screen):
            return


def check_translations(review: TranslationReview, screen: Screen) -> None:
    has_answered = False
    while True:
        while sentence := review.next():
            turn = sentence.turn
            about = f"{LANGUAGES[turn.language]} to {LANGUAGES[turn.to]}" + f", to a {turn.listener}" * (
                turn.to != "en"
            )
            screen.show(Row("detail", "", ""))
            screen.show(Row("detail", f"{len(review)} left", about + ", marked for review" * turn.review.marked))
            screen.show(Row("said", "said", turn.source, side_of(turn.language)))
            _check_translation(review, sentence, screen)
            has_answered = True
        screen.show(Row("notice", "done", "No translation is left to check."))
        if not has_answered or not _undoes_last(review.undo, screen):
            return


def _show_doubt(screen: Screen, doubt: Doubt, status: str) -> None:
    side = side_of(doubt.turn.language)
    screen.show(Row("detail", "", ""))
    screen.show(Row("detail", f"{doubt.turn.started:%H:%M:%S}", status))
    screen.show(Row("said", "heard", _context(doubt.passage, doubt.at, "[{}]"), side, (f"[{doubt.word.text}]",)))
    for key, text in _alternatives(doubt).items():
        screen.show(Row("doubt", f"or {key}", text, side))


def _check_word(
    review: TranscriptReview, doubt: Doubt, screen: Screen, loudspeaker: Loudspeaker | None, has_more: bool
) -> bool:
    """Whether to go on with words."""
    others, sound = _alternatives(doubt), review.sound_of(doubt.turn)
    opening = " ".join(word.text for word in doubt.passage.words[: doubt.at + 1])
    choices = {YES: Choice("right"), "e": Choice("edit", doubt.word.text), "d": Choice("delete"), "x": Choice("wrong")}
    choices |= {**dict.fromkeys(others, Choice("take it")), "p": Choice("edit from the start", opening)}
    choices |= {"r": Choice("replay"), "a": Choice("play all")} if loudspeaker else {}
    choices |= ({"n": Choice("translations")} if has_more else {}) | _ALWAYS
    play = partial(_play, loudspeaker, sound)
    play(doubt.played)
    while True:
        try:
            key, text = _asked(screen, choices)
            if key in ("r", "a"):
                play(doubt.played if key == "r" else TimeSpan(0, doubt.turn.seconds or 0))
                continue
            if key == "u" and not review.undo():
                raise InputError(_NOTHING_TO_UNDO)
            if key not in ("u", "n"):
                after = _answer(review, doubt, key, others.get(key, text))
                if after.text != doubt.passage.text:
                    screen.show(Row("translation", "now", _context(after, doubt.at), side_of(after.language)))
            return key != "n"
        except InputError as error:
            screen.show(error_row(str(error)))


def _answer(review: TranscriptReview, doubt: Doubt, key: str, text: str) -> Passage:
    if key == "p":
        return review.start_with(doubt, text)
    answers = {YES: review.confirm, "x": review.refuse, "s": review.skip}
    return answers[key](doubt) if key in answers else review.correct(doubt, text)


def _check_translation(review: TranslationReview, sentence: Sentence, screen: Screen) -> None:
    while True:
        screen.show(Row("translation", "translated", sentence.text, side_of(sentence.turn.to)))
        choices = {YES: Choice("good"), "x": Choice("bad"), "e": Choice("edit", sentence.text)}
        choices |= {"w": Choice("words that must appear", ""), "o": Choice("words in order", "")} | _ALWAYS
        try:
            key, text = _asked(screen, choices)
            if key in ("w", "o"):
                sentence = review.with_words(sentence, text, in_order=key == "o")
            elif key != "u":
                edit = partial(review.post_edit, text=text)
                answers = {YES: review.approve, "x": review.reject, "s": review.skip}
                return answers[key](sentence) if key in answers else edit(sentence)
            elif sentence.is_reworked or review.undo():  # the words that were just given are the last thing done
                return
            else:
                raise InputError(_NOTHING_TO_UNDO)
        except InputError as error:
            screen.show(error_row(str(error)))


def _undoes_last(undo: Callable[[], bool], screen: Screen) -> bool:
    """The answer that ends a review may be a slip like any other."""
    while True:
        try:
            return (
                _asked(screen, {YES: Choice("go on"), "u": Choice("undo"), QUIT: Choice("quit")})[0] == "u" and undo()
            )
        except InputError as error:
            screen.show(error_row(str(error)))


def _asked(screen: Screen, choices: dict[str, Choice]) -> tuple[str, str]:
    key, text = screen.ask(choices)
    if key == QUIT:
        raise Quit
    return key, text


def _play(loudspeaker: Loudspeaker | None, sound: Clip | None, time: TimeSpan) -> None:
    if loudspeaker and sound:
        loudspeaker.clear()
        loudspeaker.play(sound.cut(time))


def _alternatives(doubt: Doubt) -> dict[str, str]:
    texts = [other.text for other in doubt.word.alternatives if other.text][:_OFFERED]
    return {str(number): text for number, text in enumerate(texts, 1)}


def _context(passage: Passage, at: int, form: str = "{}") -> str:
    texts = [form.format(word.text) if place == at else word.text for place, word in enumerate(passage.words)]
    start, end = max(0, at - _CONTEXT), at + _CONTEXT + 1
    return " ".join(["…"] * bool(start) + texts[start:end] + ["…"] * (end < len(texts)))
