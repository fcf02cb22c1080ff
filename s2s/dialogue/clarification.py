"""One utterance, from first hearing until it is translated or given up: detect, rank, run a strategy, and again."""

from collections.abc import Generator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.emergency import is_emergency
from s2s.dialogue.findings import Finding, Resolution
from s2s.dialogue.plugins import Detector, Strategy
from s2s.dialogue.ranking import expected_harm, policy, ranked
from s2s.dialogue.steps import Answer, Ask, Constrain, KeepName, KeepSense, Replace, Step
from s2s.recognition.confusion import bare
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import knowledge
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import HasSense, IsName

_HEARD_IN_FULL = 3  # times, after which a prompt gives way to its short form
_SUREST = 0.99  # full confidence is kept for words that the speaker typed or chose
_MOST_ROUNDS = 40  # in one utterance, so that no strategy can go round for ever
_FEW_FINDINGS = 4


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
        self.failures: dict[str, str] = {}
        """The detectors and strategies that raised an error, with its kind. The turn goes on without them."""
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
        self.bridge = Bridge(_heard_twice(hypothesis, old.heard), old.to, old.listener, old.translator, old.memory)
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
        for _ in range(_MOST_ROUNDS):
            if not (untried := [found for found in bridge.findings if self._key(found) not in tried]):
                return
            before = bridge.hypothesis, len(bridge.constraints), len(bridge.resolutions)
            for finding in self._next_of(untried):
                key, text, time = self._key(finding), bridge.text_of(finding.span), bridge.time_of(finding.span)
                try:
                    how = yield from self._resolve(finding)
                except Exception as error:  # it may be anybody's plug-in
                    self.failures[f"{finding.type} strategy"], how = type(error).__name__, None
                if how:
                    bridge.resolutions.append(Resolution(finding, text, how, time))
                else:
                    tried.add(key)
            if before != (bridge.hypothesis, len(bridge.constraints), len(bridge.resolutions)):
                self._detect()

    def _next_of(self, findings: list[Finding]) -> list[Finding]:
        """The worst. But each round translates everything again, so a long turn takes all its unasked repairs in one,
        from the last word to the first, which leaves the spans of the rest as they are."""
        unasked = list(filter(self._needs_no_question, findings)) if len(findings) > _FEW_FINDINGS else []
        return sorted(unasked, key=lambda finding: -finding.span.start) or findings[:1]

    def _needs_no_question(self, finding: Finding) -> bool:
        with suppress(Exception):  # a strategy that fails is reported when its turn comes
            return not isinstance(next(self.experts.strategies[finding.type](finding, self.bridge)), Ask)
        return False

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
        found: list[Finding] = []
        for name, detect in self.experts.detectors.items():
            try:
                found += detect(bridge)
            except Exception as error:  # it may be anybody's plug-in
                self.failures[f"{name} detector"] = type(error).__name__
        bridge.findings = ranked(
            (finding for finding in found if not self._is_settled(finding)), self.experts.question_cost
        )

    def _is_settled(self, finding: Finding) -> bool:
        # What the team has taught needs no question, unless it may have been misheard.
        if finding.type not in ("word", "meaning") and any(
            span.start <= finding.span.start and finding.span.end <= span.end for span in self.bridge.translation.taught
        ):
            return True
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
        asked_before = self.questions
        try:
            step = next(steps)
            while True:
                if isinstance(step, Ask):
                    question = step.prompt, self.bridge.text_of(finding.span).lower()
                    if (
                        self.forced
                        or question in self._asked
                        or not self._is_worth_asking(finding, is_follow_up=self.questions > asked_before)
                    ):
                        return None
                    self._asked.add(question)
                    self.questions += 1
                    answer = yield finding, self._worded(step)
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

    def _is_worth_asking(self, finding: Finding, *, is_follow_up: bool) -> bool:
        """Each question tries the speaker's patience more. One that follows up an answer is always worth it."""
        cost = self.experts.question_cost * (1 + policy()["impatience"] * self.questions)
        is_serious = is_follow_up or finding.type == "meaning" or expected_harm(finding) > cost
        return is_serious and self.questions < int(policy()["most_questions"])

    def _worded(self, ask: Ask) -> Ask:
        heard, key, short = self.bridge.memory.prompts, (self.bridge.language, ask.prompt), f"{ask.prompt}_short"
        heard[key] += 1
        is_familiar = heard[key] > _HEARD_IN_FULL and short in knowledge(self.bridge.hypothesis.language, "prompts")
        return replace(ask, prompt=short) if is_familiar else ask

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


def _heard_twice(new: Hypothesis, old: Hypothesis) -> Hypothesis:
    """A word that both hearings have is surer, unless a different word rivals it."""
    before = {bare(word.text): word.confidence for word in old.words if word.time and not word.alternatives}
    words = (
        replace(word, confidence=min(1 - (1 - word.confidence) * (1 - before.get(bare(word.text), 0)), _SUREST))
        if word.confidence < _SUREST
        else word
        for word in new.words
    )
    return replace(new, words=tuple(words))
