"""One utterance, from first hearing until it is translated or given up: detect, rank, run a strategy, and again."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace

from s2s.dialogue.answers import phrases, plain_words
from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding, Resolution
from s2s.dialogue.plugins import Detector, Strategy
from s2s.dialogue.ranking import policy, ranked
from s2s.dialogue.steps import Answer, Ask, Constrain, KeepName, KeepSense, Replace, Step
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import HasSense, IsName

_CLEARLY = 0.5  # the least confidence of each word of an emergency phrase
_MOST_REPAIRS = 40  # in one utterance, so that no strategy can go round for ever


@dataclass(frozen=True)
class Experts:
    detectors: Mapping[str, Detector]
    strategies: Mapping[str, Strategy]
    question_cost: float


class Clarification:
    """`advance` runs until there is a question for the speaker, which is then in `pending`, or none is left."""

    def __init__(self, bridge: Bridge, experts: Experts, *, asks: bool) -> None:
        self.bridge, self.experts = bridge, experts
        self.draft = bridge.translation.text
        self.pending: tuple[Finding, Ask] | None = None
        self.repaired = False
        """Whether the sentence or its meaning was changed, so that the speaker must be told."""
        self.forced = not asks
        """Whether it is to be translated whatever is still open."""
        self.questions = 0
        self.mumbled_at: Ask | None = None
        """The last question that was said again because its answer was unclear."""
        self._asked: set[tuple[str, str]] = set()
        self._run = self._loop()

    def advance(self, answer: Answer | None = None) -> None:
        if answer and answer.kind == "go_ahead":
            self.forced = True
        try:
            self.pending = self._run.send(answer) if answer else next(self._run)
        except StopIteration:
            self.pending = None

    def rephrase(self, hypothesis: Hypothesis) -> None:
        """Start again on a new sentence. What has been asked still counts."""
        old = self.bridge
        self.bridge = Bridge(hypothesis, old.to, old.listener, old.translator, old.memory)
        if self.pending:
            finding = self.pending[0]
            self.bridge.resolutions = [*old.resolutions, Resolution(finding, old.text_of(finding.span), "rephrased")]
        self.repaired, self._run = True, self._loop()
        self.advance()

    def _loop(self) -> Generator[tuple[Finding, Ask], Answer, None]:
        bridge = self.bridge
        self.forced |= is_emergency(bridge.hypothesis, bridge.language)
        self._take_readings()
        tried: set[tuple[str, str]] = set()
        self._detect()
        for _ in range(_MOST_REPAIRS):
            finding = next((found for found in bridge.findings if self._key(found) not in tried), None)
            if not finding:
                return
            key, text, time = self._key(finding), bridge.text_of(finding.span), bridge.time_of(finding.span)
            before = bridge.hypothesis, len(bridge.constraints)
            how = yield from self._resolve(finding)
            if how:
                bridge.resolutions.append(Resolution(finding, text, how, time))
            else:
                tried.add(key)
            if how or before != (bridge.hypothesis, len(bridge.constraints)):
                self._detect()

    def _key(self, finding: Finding) -> tuple[str, str]:
        return finding.type, self.bridge.text_of(finding.span).lower()

    def _take_readings(self) -> None:
        """Where the translator preferred one of the recognizer's alternatives, that is a repair like any other."""
        for at, text in sorted(self.bridge.translation.readings, reverse=True):
            if any(other.text == text for other in self.bridge.words[at].alternatives):
                self.bridge.settled.append(self.bridge.replace(WordSpan(at, at + 1), text))
                self.repaired = True

    def _detect(self) -> None:
        bridge = self.bridge
        found = (finding for detect in self.experts.detectors.values() for finding in detect(bridge))
        bridge.findings = ranked(
            (finding for finding in found if not self._is_settled(finding)), self.experts.question_cost
        )

    def _is_settled(self, finding: Finding) -> bool:
        if finding.type in ("meaning", "fragment"):  # these are about the sentence, not about what a word is
            return any(
                self._key(finding) == (done.finding.type, done.text.lower())
                for done in self.bridge.resolutions
                if done.how != "rephrased"
            )
        return any(finding.span.overlaps(span) for span in self.bridge.settled)

    def _resolve(self, finding: Finding) -> Generator[tuple[Finding, Ask], Answer, str | None]:
        strategy = self.experts.strategies.get(finding.type) or self.experts.strategies.get("word")
        if not strategy:
            return None
        steps, answer, settles = strategy(finding, self.bridge), Answer("yes"), True
        try:
            step = next(steps)
            while True:
                if isinstance(step, Ask):
                    question = step.prompt, self.bridge.text_of(finding.span).lower()
                    if self.forced or self.questions >= policy()["most_questions"] or question in self._asked:
                        return None
                    self._asked.add(question)
                    self.questions += 1
                    answer = yield finding, step
                    if answer.kind == "go_ahead":
                        return None
                else:
                    finding = self._carry_out(step, finding)
                    settles = step.settles if isinstance(step, Replace) else True
                step = steps.send(answer)
        except StopIteration as end:
            how: str | None = end.value
        if how and settles and finding.type not in ("meaning", "fragment"):
            self.bridge.settled.append(finding.span)
        return how

    def _carry_out(self, step: Step, finding: Finding) -> Finding:
        bridge = self.bridge
        if isinstance(step, Replace):
            finding = replace(finding, span=bridge.replace(step.span, step.text))
            self.repaired = True
        elif isinstance(step, Constrain):
            bridge.constrain(step.constraint)
        elif isinstance(step, KeepName):
            bridge.constrain(IsName(finding.span))
            name = bridge.text_of(finding.span).removesuffix("'s")
            bridge.memory.names.pop(name, None)
            bridge.memory.names[name] = bridge.language
        elif isinstance(step, KeepSense):
            bridge.constrain(HasSense(finding.span, step.choice.renderings))
            if step.confirmed:
                bridge.memory.senses[step.word] = step.choice.gloss
        return finding


def is_emergency(hypothesis: Hypothesis, language: str) -> bool:
    """Whether it holds a clearly heard call for help or warning."""
    # A word that was not clearly heard, and the edge of a clause, each leave a mark that no phrase can cross.
    said = (
        "| "
        + " ".join(
            (" ".join(plain_words(word.text)) if word.confidence >= _CLEARLY else "?")
            + " |" * (word.text[-1] in ".,!?،؟")
            for word in hypothesis.words
        )
        + " |"
    )
    in_passing = any(f" {' '.join(phrase)} " in said for phrase in phrases(language, "emergency"))
    return in_passing or any(
        f"| {' '.join(phrase)} |" in said and _is_shouted(hypothesis, phrase) for phrase in phrases(language, "alarms")
    )


def _is_shouted(hypothesis: Hypothesis, phrase: tuple[str, ...]) -> bool:
    """A lone "stop" in a long sentence is an alarm only with an exclamation mark."""
    return len(hypothesis.words) <= len(phrase) + 3 or "!" in hypothesis.text
