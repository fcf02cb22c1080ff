"""Adding lessons: they are checked, aligned and stored, and every running translator has them on its next turn."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from s2s.errors import InputError
from s2s.learning.keys import text_key
from s2s.learning.lessons import Batch, Correction, Lesson, Lessons, Mark, Term
from s2s.learning.pairs import LONGEST_SIDE
from s2s.notices import console, notice, printable

if TYPE_CHECKING:
    from s2s.learning.analysis import Analysis

LONGEST_TERM = 12  # words
FEWEST_TO_TUNE = 200  # corrections
_MANY = 20  # lessons; fewer are aligned sooner than the store is read


def teach(lessons: Iterable[Lesson], origin: str) -> Batch | None:
    """All or none, as one batch that `Lessons.undo_batch` takes back. None if nothing was new.

    `origin` says where they came from. When a file or a review is done, call `improve`.
    """
    found = [checked(lesson) for lesson in lessons]
    with closing(Lessons()) as store:
        store.revision()  # a damaged store is reported before any work is done
        analyses = _stored_analyses(found, store)
        analyses |= _analyses({at: each for at, each in enumerate(found) if at not in analyses})
        for at, lesson in enumerate(found):
            if isinstance(lesson, Correction):
                # Part of its key, so that the sentence for a woman does not replace the one for a man.
                found[at] = replace(lesson, listener=analyses[at]["reusable"][0]["listeners"][0])
        return store.add(_keeping_synonyms(found), origin, analyses)


def improve(batch: Batch) -> None:
    """Try new weights and a post-editor, if there are now enough corrections. It can take some seconds, and says so."""
    with closing(Lessons()) as store:
        if store.count(Correction) < FEWEST_TO_TUNE:
            return
    from s2s.learning.retuning import retune

    with console.status("Trying new weights on held-back corrections"):
        won = retune(batch.id, FEWEST_TO_TUNE)
    if won:
        notice(f"Kept, since they did better on held-back corrections: {', '.join(won)}.")


def checked(lesson: Lesson) -> Lesson:
    """With its text on one line, or an error if it cannot be used."""
    if not isinstance(lesson, Correction | Term):
        return lesson
    en, arabic = (" ".join(printable(text).split()) for text in (lesson.en, lesson.arabic))
    if max(len(en), len(arabic)) > LONGEST_SIDE:
        raise InputError(f"a side is longer than the limit of {LONGEST_SIDE:,} characters.")
    for text, side, language in ((en, "en", "English"), (arabic, "ar", "Arabic")):
        if not text_key(text, side):
            raise InputError(f"the {language} has no words: {text!r}.")
        if isinstance(lesson, Term) and len(text.split()) > LONGEST_TERM:
            raise InputError(f"a term may have at most {LONGEST_TERM} words. Teach a sentence with `s2s learn`.")
    return replace(lesson, en=en, arabic=arabic)


def _stored_analyses(lessons: Sequence[Lesson], store: Lessons) -> "dict[int, Analysis]":
    """By place, so that a file which has grown by a few rows is not aligned all over again."""
    if len(lessons) < _MANY:
        return {}
    stored = {
        replace(lesson, side="en", listener=None): analysis
        for _, _, lesson, analysis in store.listed(Correction)
        if isinstance(lesson, Correction) and analysis
    }
    return {at: stored[each] for at, each in enumerate(lessons) if isinstance(each, Correction) and each in stored}


def _analyses(lessons: Mapping[int, Lesson]) -> "dict[int, Analysis]":
    """By place. The translator's tables are loaded only if there is a sentence to align."""
    sentences = {at: lesson for at, lesson in lessons.items() if isinstance(lesson, Correction)}
    if not sentences:
        return {}
    from s2s.learning.analysis import analysed
    from s2s.learning.taught import current_lessons
    from s2s.translation.tables import load_tables

    tables = load_tables()
    before = {variety: current_lessons(tables, variety)() for variety in {each.variety for each in sentences.values()}}
    earlier = {variety: taught.examples.renderings for variety, taught in before.items() if taught}
    return dict(zip(sentences, analysed(list(sentences.values()), tables, earlier), strict=True))


def _keeping_synonyms(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Where one batch gives several translations of the same English, the last is written but all are understood."""
    last = {(type(lesson), lesson.key): lesson for lesson in lessons}
    return [
        replace(lesson, side="ar")
        if isinstance(lesson, Correction | Term)
        and not isinstance(lesson, Mark)
        and isinstance(final := last[type(lesson), lesson.key], Correction | Term)
        and lesson.arabic != final.arabic
        else lesson
        for lesson in lessons
    ]
