"""The reply for the state that a clarification has reached: a question, a translation, or a refusal."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from s2s.audio.clip import TimeSpan
from s2s.dialogue.bridge import Bridge
from s2s.dialogue.clarification import Clarification
from s2s.dialogue.findings import Finding
from s2s.dialogue.pronunciation import pronounced
from s2s.dialogue.ranking import expected_harm
from s2s.dialogue.reply import Question, Reply, Reported, Spliced
from s2s.dialogue.speech import Line, Pronounced, Recorded, prompt
from s2s.dialogue.steps import Ask
from s2s.text.facts import facts_in
from s2s.text.knowledge import knowledge
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import IsName

_DOSE_UNITS = frozenset(("milligram", "microgram", "milliliter", "tablet", "capsule", "drop", "spoon", "dose"))
_LONGEST_QUOTE = 25  # words; of a longer turn, only the words around the doubt are read back


def notice_reply(key: str, language: str, heard: str | None = None, **values: str) -> Reply:
    line = prompt(key, language, values)
    return Reply("notice", language, line.text, heard=heard, lines=(line,))


def reply_for(clarification: Clarification, heard: str) -> Reply:
    bridge = clarification.bridge
    unkept = [finding for finding in bridge.findings if finding.type == "meaning"]
    if clarification.pending:
        reply = _question(bridge, *clarification.pending)
    elif unkept and not clarification.forced:
        reply = notice_reply("withheld", bridge.hypothesis.language, words=bridge.text_of(unkept[0].span))
    else:
        reply = _translation(bridge, clarification.repaired)
    return replace(
        reply, heard=heard, source=bridge.hypothesis.text, draft=clarification.draft, findings=tuple(_reported(bridge))
    )


def _reported(bridge: Bridge) -> Iterator[Reported]:
    def reported(finding: Finding, text: str, time: TimeSpan | None, how: str | None) -> Reported:
        start, end = (round(time.start, 3), round(time.end, 3)) if time else (None, None)
        return Reported(finding.type, text, round(finding.probability, 3), start, end, how)

    for finding in bridge.findings:
        yield reported(finding, bridge.text_of(finding.span), bridge.time_of(finding.span), None)
    yield from (
        reported(done.finding, done.text, done.time, done.how) for done in bridge.resolutions if done.how != "rephrased"
    )


def _sentence(bridge: Bridge, around: WordSpan | None = None) -> str:
    words = [word.text for word in bridge.words]
    if around and len(words) > _LONGEST_QUOTE:
        words = words[max(around.start - 6, 0) : around.end + 6]
    text = " ".join(words)
    return text if text[-1:] in ".?!؟…" else text.rstrip(",،-") + "."


def _question(bridge: Bridge, finding: Finding, ask: Ask) -> Reply:
    language, words = bridge.hypothesis.language, bridge.text_of(finding.span)
    prompts, clip = knowledge(language, "prompts"), bridge.audio_of(finding.span)
    glosses = tuple(choice.gloss for choice in ask.choices)
    numbered = [
        prompt("option", language, {"number": number, "gloss": gloss}).text
        for number, gloss in zip(prompts["numbers"], glosses, strict=False)
    ]
    values: dict[str, str | Recorded] = {
        "span": Recorded(words, clip) if clip else words,
        "words": words,
        "heard": _sentence(bridge, finding.span),
        "gloss": glosses[0] if glosses else "",
        "options": f"; {prompts['or']} ".join(numbered),
        "alternatives": f" {prompts['or']} ".join(glosses),
    }
    line = prompt(ask.prompt, language, values | dict(ask.values))
    return Reply(
        "question", language, line.text, question=Question(ask.type or finding.type, words, glosses), lines=(line,)
    )


def _translation(bridge: Bridge, repaired: bool) -> Reply:
    language, translation = bridge.hypothesis.language, bridge.translation
    echoes = [prompt("repaired", language, {"heard": _sentence(bridge)})] if repaired else []
    if not repaired:
        echoes += [prompt("dose", language, {"words": bridge.text_of(span)}) for span in _doses(bridge)]
    open_spans = [finding.span for finding in bridge.findings if finding.type != "name"]
    unknown = [bridge.text_of(span) for span in translation.unknown if any(map(span.overlaps, open_spans))]
    echoes += [prompt("passed_on", language, {"words": ", ".join(unknown[:5])})] if unknown else []
    warnings = [_warning(bridge)] if bridge.findings else []

    names = [constraint.span for constraint in bridge.constraints if isinstance(constraint, IsName)]
    parts: list[str | Recorded | Pronounced] = []
    spliced = []
    for word in translation.words:
        span = word.source if word.name and word.source and any(map(word.source.overlaps, names)) else None
        parts += [" "] * bool(parts)
        if span and (clip := bridge.audio_of(span)) and (time := bridge.time_of(span)):
            # An Arabic "and" or "to" is joined to the name, and is said by the voice.
            at = word.text.lower().find(word.name.lower())
            before, name, after = (
                (word.text[:at], word.text[at : at + len(word.name)], word.text[at + len(word.name) :])
                if at >= 0
                else (word.text[:1], word.text[1:], "")
            )
            parts += [before, Recorded(name, clip), after]
            spliced.append(Spliced(bridge.text_of(span), round(time.start, 3), round(time.end, 3)))
        else:
            parts.append(pronounced(word, bridge))
    echo, warning = (" ".join(line.text for line in lines) or None for lines in (echoes, warnings))
    lines = (*echoes, *warnings, Line(bridge.to, tuple(parts)))
    return Reply("translation", bridge.to, translation.text, echo, warning, spliced=tuple(spliced), lines=lines)


def _warning(bridge: Bridge) -> Line:
    """It names the uncertain words where they are few and all there."""
    targets = [bridge.targets_of(finding.span) for finding in bridge.findings]
    words = [word.text.strip(".,?!،؟") for found in targets for word in found]
    if (
        all(targets)
        and len(words) <= 4
        and not any(finding.type in ("meaning", "fragment") for finding in bridge.findings)
    ):
        return prompt("uncertain_words", bridge.to, {"words": " ".join(words)})
    return prompt("uncertain", bridge.to)


def _doses(bridge: Bridge) -> Iterator[WordSpan]:
    tokens = bridge.tokens
    facts = facts_in(tokens, bridge.language, bridge.translator.tables.vocabulary)
    amounts = [
        fact for fact in facts if fact.kind == "number" and tokens[fact.start].text not in ("a", "an", "other", "again")
    ]
    for unit in (fact for fact in facts if fact.keys & _DOSE_UNITS):
        # "Two tablets", "half a tablet", and in Arabic "a tablet, one" or a dual.
        near = [fact for fact in amounts if -2 <= fact.start - unit.start <= (bridge.language == "ar")]
        if near:
            yield WordSpan(
                tokens[min(near[0].start, unit.start)].span.start, tokens[max(near[-1].end, unit.end) - 1].span.end
            )


def explanation(bridge: Bridge) -> dict[str, Any]:
    """The bridge as plain data: each finding with its evidence, its rank and what resolved it, and the graph."""

    def described(finding: Finding, text: str, rank: int | None, how: str | None) -> dict[str, Any]:
        evidence = {
            key: round(value, 3) if isinstance(value, float) else value for key, value in finding.evidence.items()
        }
        scores = {"score": round(finding.probability, 3), "harm": round(expected_harm(finding), 3)}
        return {
            "type": finding.type,
            "text": text,
            "cause": finding.cause,
            **scores,
            "rank": rank,
            "evidence": evidence,
            "resolved": how,
        }

    findings = [
        described(finding, bridge.text_of(finding.span), rank, None) for rank, finding in enumerate(bridge.findings, 1)
    ]
    findings += [described(done.finding, done.text, None, done.how) for done in bridge.resolutions]
    return {"findings": findings, "edges": [list(edge) for edge in bridge.edges()]}
