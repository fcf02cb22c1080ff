"""A bilingual person judges a saved run, not knowing which translations came before clarification."""

from dataclasses import dataclass
from random import Random

from s2s.audio.clip import Clip
from s2s.evaluation.desk import Desk
from s2s.evaluation.exchanges import Exchange
from s2s.evaluation.runs import Run
from s2s.languages import side_of
from s2s.notices import notice
from s2s.synthesis.voice import load_voice
from s2s.terminal.transcript import Row

_ANSWERS = {"y": True, "yes": True, "نعم": True, "n": False, "no": False, "لا": False}


@dataclass(frozen=True)
class _Case:
    exchange: Exchange
    stages: tuple[str, ...]
    """A translation that clarification left as it was is judged once, for both."""
    text: str


def judge(run: Run, desk: Desk) -> None:
    cases = [case for exchange in run.under() for case in _cases(run, exchange)]
    Random(0).shuffle(cases)
    for number, case in enumerate(cases, 1):
        key = case.exchange.item.key
        if all((key, stage) in run.judgements for stage in case.stages):
            continue
        notice("")
        notice(f"Translation {number} of {len(cases)}")
        if (arrived := _opinion(run, case, desk)) is not None:
            for stage in case.stages:
                run.judge(key, stage, arrived=arrived)


def _cases(run: Run, exchange: Exchange) -> list[_Case]:
    """A turn that was never translated leaves nothing to judge."""
    if exchange.draft == exchange.translation and not run.sound(exchange, "spliced"):
        cases = [_Case(exchange, ("initial", "final"), exchange.draft)]
    else:
        cases = [_Case(exchange, ("initial",), exchange.draft), _Case(exchange, ("final",), exchange.translation)]
    return [case for case in cases if case.text]


def _opinion(run: Run, case: _Case, desk: Desk) -> bool | None:
    item = case.exchange.item
    side = side_of(item.language)
    other = "ar" if side == "en" else "en"
    desk.show(Row("said", "meant", item.utterance, side))
    for concept in item.concepts:
        desk.show(Row("doubt", "concept", " = ".join(filter(None, (concept.words, concept.means))), side))
    desk.show(Row("translation", "translation", case.text, other))
    sound = _sound(run, case, other) if desk.loudspeaker else None
    while True:
        if sound:
            desk.play(sound)
        answer = desk.ask(
            f"Did the concept arrive? y, n, s to skip{', Enter to hear it again' if sound else ''}:"
        ).lower()
        if answer in (*_ANSWERS, "s"):
            return _ANSWERS.get(answer)


def _sound(run: Run, case: _Case, side: str) -> Clip:
    """The translation alone, since an echo or a warning would give its stage away."""
    spliced = run.sound(case.exchange, "spliced") if "final" in case.stages else None
    return spliced or load_voice(side).speak(case.text)
