"""A sentence that was cut off. The speaker may say the rest of it, or all of it again."""

from rapidfuzz import fuzz

from s2s.detectors.clues import bare
from s2s.detectors.fragment import continues
from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.steps import Ask, Replace, Steps
from s2s.text.tokens import WordSpan

from .names_and_words import in_mid_sentence

_SAME_WORD = 75  # percent of letters in common, for the word that the cut fell in


def fragment(finding: Finding, bridge: Bridge) -> Steps:
    answer = yield Ask(
        f"fragment_{finding.cause}", takes_words=finding.cause == "end", takes_sentence=finding.cause == "end"
    )
    if answer.kind == "no":
        return "not cut off"
    if answer.kind not in ("words", "spelling"):
        yield Ask("say_again")
        return None
    yield _completion(answer.text, bridge)
    return "completed"


def _completion(text: str, bridge: Bridge) -> Replace:
    end, repeated = len(bridge.words), _repeated(text, bridge)
    if repeated == end or not (repeated or continues(bridge, text)):
        return Replace(WordSpan(0, end), text, settles=False)
    text, last = in_mid_sentence(text, bridge), bridge.words[-1].text
    if not repeated and not last[-1].isalnum():  # the mark that ended it must not stay in mid-sentence
        repeated, text = 1, f"{bridge.text_of(WordSpan(end - 1, end))} {text}"
    return Replace(WordSpan(end - repeated, end), text, settles=False)


def _repeated(text: str, bridge: Bridge) -> int:
    """How many of the last words the speaker said again before going on. The very last may have been half a word."""
    said, heard = [bare(word) for word in text.split()], [bare(word.text) for word in bridge.words]

    def fits(count: int) -> bool:
        whole, half = said[count - 1], heard[-1]
        close = len(half) > 2 and (whole.startswith(half) or fuzz.ratio(whole, half) >= _SAME_WORD)
        return said[: count - 1] == heard[-count:-1] and (whole == half or close)

    return max(filter(fits, range(1, min(len(said), len(heard)) + 1)), default=0)
