"""The measure can fail, and can pass."""

from dataclasses import replace

import numpy as np
import pytest

from s2s.audio.clip import Clip, TimeSpan
from s2s.dialogue.reply import Reply
from s2s.dialogue.speech import Line, Recorded
from s2s.evaluation.exchanges import MAIN
from s2s.evaluation.figures import figures
from s2s.evaluation.renderings import keeps
from s2s.evaluation.runs import Run
from s2s.evaluation.said import Said
from s2s.evaluation.scenarios import read_items, sample, shipped
from s2s.evaluation.simulation import simulated
from s2s.evaluation.verdicts import verdict
from s2s.evaluation.voices import Keyboard
from s2s.evaluation.wording import is_about, word_errors
from s2s.synthesis.voice import load_voice, voice_named
from s2s.text.tokens import WordSpan
from s2s.translation.result import TargetWord
from s2s.translation.translator import Translator


class Spoilt(Translator):
    """The real translator, with its words changed afterwards."""

    def __init__(self, real, spoil):
        super().__init__(real.tables, real.weights, real.editor)
        self.spoil = spoil

    def translate(self, hypothesis, *arguments):
        translation = super().translate(hypothesis, *arguments)
        return replace(translation, words=tuple(self.spoil(hypothesis, translation.words)))


@pytest.fixture(scope="module")
def english():
    return [item for item in read_items([shipped("development")]) if item.language == "en" and item.errors]


def transfer(items, translator):
    run = Run({})
    for played in simulated(items, Keyboard(), {MAIN: {"translator": translator}}):
        run.add(played)
    return figures(run)["all"]


def test_a_translator_that_echoes_scores_nothing(english, translator):
    def echo(hypothesis, _):
        return [TargetWord(word.text, WordSpan(at, at + 1), 1.0) for at, word in enumerate(hypothesis.words)]

    items = sample(english, 30)
    assert transfer(items, translator)["final"] > 0.4
    echoed = transfer(items, Spoilt(translator, echo))
    assert echoed["initial"] == echoed["final"] == 0


def test_a_translator_that_drops_the_concept_scores_near_zero(english, translator):
    def dropping(item):
        """It keeps only what stands for the words that the utterance has apart from the concept."""
        others = set(item.utterance.replace(item.concepts[0].words, "").split())

        def spoil(hypothesis, words):
            kept = {at for at, word in enumerate(hypothesis.words) if word.text in others}
            return [word for word in words if word.source and set(word.source.indexes) <= kept]

        return Spoilt(translator, spoil)

    assert np.mean([transfer([item], dropping(item))["final"] for item in sample(english, 20)]) <= 0.1


@pytest.mark.parametrize("hedges", [False, True])
def test_a_translator_that_picks_the_wrong_sense_scores_nothing(english, translator, hedges):
    """Even if it gives the right one as well."""

    def choosing(item, cells):
        texts = [getattr(item.concepts[0], cell).split("|")[0].replace("*", "") for cell in cells]
        return Spoilt(translator, lambda *_: [TargetWord(text, WordSpan(0, 1), 1.0) for text in texts])

    items = [item for item in english if item.group == "sense" and item.concepts[0].forbidden][:6]
    wrong = ("forbidden", "accepted") if hedges else ("forbidden",)
    assert [transfer([item], choosing(item, wrong))["final"] for item in items] == [0] * 6
    assert [transfer([item], choosing(item, ("accepted",)))["initial"] for item in items] == [1] * 6


def test_a_withheld_turn_is_not_transferred(table):
    item = read_items([table()])[0]
    withheld = verdict(item, [Said(item.utterance)], [Reply("notice", "en", "المستشفى", draft="أين المستشفى؟")])
    assert (withheld.initial, withheld.final) == (True, False)


@pytest.fixture(scope="module")
def sergeant():
    """A sentence whose name is known to lie between two seams, with another voice as the guide."""
    voice = voice_named("en_US-john-medium")
    parts = [voice.speak(text) for text in ("Sergeant", "Brankovic", "is waiting.")]
    clip = Clip(np.concatenate([part.samples for part in parts]), voice.rate)
    name = TimeSpan(parts[0].duration, parts[0].duration + parts[1].duration)
    return Said("Sergeant Brankovic is waiting.", clip, "recording", load_voice("en")), name


def test_a_name_is_found_in_the_sound(sergeant):
    said, name = sergeant
    found = said.time_of("Brankovic")
    assert found.duration > 0.4
    assert found.overlap(name) > 0.9 * found.duration


@pytest.mark.parametrize(
    ("early", "late", "counts"), [(0.05, 0.05, True), (0, -0.3, False), (9, 0, False), (0, 9, False)]
)
def test_a_splice_counts_only_if_it_is_the_name_and_little_else(table, sergeant, early, late, counts):
    said, _ = sergeant
    name = said.time_of("Brankovic")
    line = Line("ar", ("الرقيب ", Recorded("فرانك", said.clip.cut(TimeSpan(name.start - early, name.end + late)))))
    reply = Reply("translation", "ar", line.text, draft=line.text, lines=(line,))
    judged = verdict(read_items([table()])[2], [said], [reply])
    assert (judged.initial, judged.final, judged.good_splice) == (False, counts, counts)


@pytest.mark.parametrize(
    ("output", "renderings", "kept"),
    [
        ("بالخزّانات", "*خزان*", True),
        ("الخزانات", "خزان", False),
        ("اسعاف", "دبابة|إسعاف", True),
        ("take 1.5 pills", "5", False),
        ("a red tent", "red;blue", False),
    ],
)
def test_renderings(output, renderings, kept):
    assert keeps(output, renderings) == kept


@pytest.mark.parametrize(("doubted", "about"), [("joined us", True), ("us", True), ("baby", False), ("had", False)])
def test_misheard_words_are_traced_to_what_was_meant(doubted, about):
    assert is_about(doubted, "Has the baby had joined us?", "jaundice", "Has the baby had jaundice?") == about


def test_word_error_ignores_how_numbers_are_written():
    assert word_errors("Pick 15 pills", "Take fifteen pills.", "en") == (1, 3)
