"""The automatic judge."""

from collections.abc import Sequence

from s2s.dialogue.reply import Reply
from s2s.evaluation.exchanges import Verdict
from s2s.evaluation.items import Concept, Item
from s2s.evaluation.renderings import keeps
from s2s.evaluation.said import Said
from s2s.evaluation.wording import is_about

_COVERED = 0.8  # of the name must be in the splice
_LITTLE_ELSE = 0.3  # seconds of the splice may be outside it
_FOUND_AS = {"mispronunciation": "word"}


def verdict(item: Item, said: Sequence[Said], replies: Sequence[Reply]) -> Verdict:
    last = replies[-1]
    is_translated = last.kind == "translation"
    splices = {
        concept: _splice_is_good(concept.words, said, last)
        for concept in item.concepts
        if concept.error == "name" and is_translated
    }
    found = [(each.error, _found_as(each, item, replies)) for each in item.concepts if each.error != "none"]
    judged = [good for good in splices.values() if good is not None]
    return Verdict(
        initial=all(arrives(concept, replies[0].draft or "") for concept in item.concepts),
        final=is_translated and all(splices.get(concept) or arrives(concept, last.text) for concept in item.concepts),
        correct=all(_FOUND_AS.get(error, error) in types for error, types in found),
        recoverable=all(types for _, types in found),
        good_splice=all(judged) if judged else None,
    )


def arrives(concept: Concept, translation: str) -> bool:
    return keeps(translation, concept.accepted) and not (concept.forbidden and keeps(translation, concept.forbidden))


def _splice_is_good(name: str, said: Sequence[Said], reply: Reply) -> bool | None:
    for turn in said:
        played = set(turn.played_in(reply))
        time = turn.time_of(name) if played else None
        if time and (splices := [span for span in played if span.overlap(time)]):
            inside = sum(span.overlap(time) for span in splices)
            outside = sum(span.duration for span in splices) - inside
            return inside >= _COVERED * time.duration and outside <= _LITTLE_ELSE
    return None


def _found_as(concept: Concept, item: Item, replies: Sequence[Reply]) -> set[str]:
    """The types of the findings on the concept's words. Those of a fragment are missing, so its place cannot count."""
    if concept.error == "fragment":
        return {finding.type for reply in replies[:1] for finding in reply.findings} - {"name"}
    # A finding in the rephrasing detects nothing. After a fragment, the whole sentence is heard second.
    return {
        finding.type
        for reply in replies[: 1 + ("fragment" in item.errors)]
        for finding in reply.findings
        if is_about(finding.text, reply.source or "", concept.words, item.utterance)
        or is_about(finding.text, reply.heard or "", concept.words, item.utterance)
    }
