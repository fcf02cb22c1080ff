"""The live run: a person says each utterance and answers the system freely."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from s2s.dialogue.conversation import Conversation
from s2s.dialogue.reply import Reply
from s2s.errors import InputError
from s2s.evaluation.desk import Desk
from s2s.evaluation.exchanges import MAIN
from s2s.evaluation.items import Item, scenarios_of
from s2s.evaluation.playing import Played, play
from s2s.evaluation.runs import Run, is_saved_in
from s2s.evaluation.said import Said
from s2s.evaluation.scenarios import read_items, shipped
from s2s.evaluation.signature import signature
from s2s.languages import side_of
from s2s.notices import notice
from s2s.synthesis.voice import load_voice
from s2s.terminal.transcript import Row, rows_of


def live_run(folder: Path, items: Sequence[Item], to: str, *, text: bool) -> Run:
    """The run that was begun in this folder, or a new one."""
    wanted = signature(items, to, "live", text=text)
    if not is_saved_in(folder):
        return Run.start(wanted, folder)
    run = Run.load(folder)
    if other := [key for key in ("speaker", "scenarios", "to", "input") if run.signature.get(key) != wanted[key]]:
        raise InputError(
            f"The run in {folder} differs in {other[0]}: give the same files and options, or a new folder."
        )
    if run.signature != wanted:
        notice("The models or the program have changed since this run began, so its figures will mix the two.")
    return run


def go_live(run: Run, items: Sequence[Item], desk: Desk, *, practises: bool) -> None:
    to, done = run.signature["to"], {exchange.item.key for exchange in run.exchanges}
    notice("Loading the models.")
    Conversation(to).warm(sound=bool(desk.microphone))
    notice("Say each sentence as shown, and answer any question in your own way. Ctrl-C stops, and keeps your place.")
    if practises:
        sides = {side_of(item.language) for item in items}
        practice = [item for item in read_items([shipped("practice.tsv")]) if side_of(item.language) in sides]
        for _ in _spoken(practice, to, desk, "Practice (not counted)", 0):
            pass
    elif not done:
        notice("To learn the questions first, stop and add --practice.")
    for played in _spoken([item for item in items if item.key not in done], to, desk, "Utterance", len(done)):
        run.add(played)


def _spoken(items: Sequence[Item], to: str, desk: Desk, title: str, done: int) -> Iterator[Played]:
    total = done + len(items)
    for scenario in scenarios_of(items):
        conversation = Conversation(to)
        for item in scenario:
            done += 1
            notice("")
            notice(f"{title} {done} of {total}, in {item.scenario}")
            person = _Person(item, desk)
            played = play(item, conversation, person, MAIN)
            person.tell(played.replies[-1])
            yield played
            desk.wait_for_quiet()


class _Person:
    def __init__(self, item: Item, desk: Desk) -> None:
        self._item, self._desk, self._side = item, desk, side_of(item.language)

    def speak(self, reply: Reply | None) -> Said:
        if reply:
            self.tell(reply)
        else:
            self._desk.show(*self._cue())
        if not self._desk.microphone:
            return Said(self._desk.ask(">"))
        script = "" if reply else self._item.opening(aloud=True)
        return Said(script, self._desk.record(), "live", load_voice(self._side))

    def tell(self, reply: Reply) -> None:
        self._desk.show(*rows_of(reply, self._item.language))
        if self._desk.loudspeaker and reply.lines:
            self._desk.play(reply.sound())

    def _cue(self) -> Iterator[Row]:
        opening = self._item.opening(aloud=bool(self._desk.microphone))
        yield Row("question", "say", opening, self._side)
        if opening != self._item.utterance:
            yield Row("detail", "you mean", self._item.utterance, self._side)
        for concept in self._item.concepts:
            if concept.means and concept.error not in ("none", "fragment"):
                yield Row("detail", "where", f"{concept.words} = {concept.means}", self._side)
