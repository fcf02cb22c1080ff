"""Translating a recording of any length in flat memory: a part at a time, with one reply for the whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.files import as_one, read_blocks
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.reply import Reply, Reported
from s2s.recognition.pauses import quietest_moment

LONGEST_RECORDING = 4 * 3600.0  # seconds
_PART = 60.0  # seconds
_CUT = TimeSpan(30.0, 55.0)  # where a part may end


def translated_recording(conversation: Conversation, path: Path, language: str) -> Reply:
    replies = [
        _delayed(conversation.take(conversation.recognize(part, language)), start)
        for start, part in parts_of(read_blocks(path, LONGEST_RECORDING))
    ]
    translations = [reply for reply in replies if reply.kind == "translation"]
    return _as_one(translations) if translations else replies[0]


def parts_of(blocks: Iterable[Clip]) -> Iterator[tuple[float, Clip]]:
    """Each part with the time at which it starts. They are cut at pauses."""
    start, waiting = 0.0, []
    for block in blocks:
        waiting.append(block)
        if sum(each.duration for each in waiting) > _PART:
            sound = as_one(waiting)
            cut = quietest_moment(sound, _CUT)
            yield start, sound.cut(TimeSpan(0, cut))
            start, waiting = start + cut, [sound.cut(TimeSpan(cut, sound.duration))]
    yield start, as_one(waiting)


def _delayed(reply: Reply, seconds: float) -> Reply:
    def later(found: Reported) -> Reported:
        if found.start is None or found.end is None:
            return found
        return replace(found, start=round(found.start + seconds, 3), end=round(found.end + seconds, 3))

    spliced = (replace(each, start=each.start + seconds, end=each.end + seconds) for each in reply.spliced)
    return replace(reply, findings=tuple(map(later, reply.findings)), spliced=tuple(spliced))


def _as_one(replies: Sequence[Reply]) -> Reply:
    def joined(field: str, *, once: bool = False) -> str | None:
        texts = [text for reply in replies if (text := getattr(reply, field))]
        return " ".join(dict.fromkeys(texts) if once else texts) or None

    findings = [found for reply in replies for found in reply.findings]
    explained = [reply.explanation for reply in replies if reply.explanation]
    return replace(
        replies[0],
        text=joined("text") or "",
        heard=joined("heard"),
        source=joined("source"),
        draft=joined("draft"),
        echo=joined("echo"),
        warning=joined("warning", once=True),
        degraded=joined("degraded", once=True),
        findings=tuple(sorted(findings, key=lambda found: found.resolved is not None)),
        spliced=tuple(each for reply in replies for each in reply.spliced),
        lines=tuple(line for reply in replies for line in reply.lines),
        explanation={key: [item for each in explained for item in each[key]] for key in explained[0]}
        if explained
        else None,
    )
