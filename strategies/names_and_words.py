"""Names and doubtful words. Either question can end in the other's repair, since the two are easily confused."""

from s2s.detectors.name import possessive
from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Choice, Finding
from s2s.dialogue.steps import Answer, Ask, KeepName, Replace, Steps
from s2s.text.knowledge import knowledge
from s2s.text.tokens import WordSpan


def name(finding: Finding, bridge: Bridge) -> Steps:
    if finding.cause == "remembered":
        if finding.choices:
            yield Replace(finding.span, _words_of(finding.choices[0]))
        yield KeepName()
        return "confirmed earlier"
    if finding.cause == "out of place" and _is_untranslatable(finding, bridge):
        # Most likely a mangled word. This question takes "that's a name" too, and saves a second one after a no.
        return (yield from other_words(finding, bridge))
    gloss = knowledge(bridge.hypothesis.language, "prompts")["name_gloss"]
    answer = yield Ask("name", (Choice(gloss),))
    if answer.kind == "no":
        return (yield from _not_a_name(finding, bridge))
    return (yield from _as_name(finding, bridge, answer))


def word(finding: Finding, bridge: Bridge) -> Steps:
    """With choices, offer the likely fix first: "Did you say fifteen or fifty?"."""
    if finding.cause == "repair":
        yield Replace(finding.span, _words_of(finding.choices[0]))
        return "repaired unasked"
    if finding.choices:
        answer = yield Ask(
            "word_either" if len(finding.choices) > 1 else "word_likely", finding.choices, takes_words=True
        )
        if answer.kind == "yes" and len(finding.choices) == 1:
            answer = Answer("choice", finding.choices[0])
        if answer.kind not in ("yes", "no"):
            return (yield from _repaired(finding, bridge, answer))
    return (yield from other_words(finding, bridge))


def _not_a_name(finding: Finding, bridge: Bridge) -> Steps:
    if _is_untranslatable(finding, bridge) or any(
        word.confidence < 0.5 for word in bridge.words[finding.span.start : finding.span.end]
    ):
        return (yield from other_words(finding, bridge))
    # Without its capitals the translator reads it as the ordinary word.
    yield Replace(finding.span, bridge.text_of(finding.span).lower())
    return "not a name"


def other_words(finding: Finding, bridge: Bridge) -> Steps:
    prompt = "word_unknown" if _is_untranslatable(finding, bridge) else "word_misheard"
    reported = "word" if finding.type == "name" else None
    answer = yield Ask(prompt, takes_words=True, type=reported)
    if answer.kind == "no":
        answer = yield Ask("say_again", takes_words=True, type=reported)
    return (yield from _repaired(finding, bridge, answer))


def _repaired(finding: Finding, bridge: Bridge, answer: Answer) -> Steps:
    if answer.kind in ("name", "spelling"):
        return (yield from _as_name(finding, bridge, answer))
    if answer.kind == "no":
        return None
    text = answer.text if answer.choice is None else _words_of(answer.choice)
    if answer.kind == "yes" or text.lower().strip(".,?!،؟") == bridge.text_of(finding.span).lower():
        # Hearing it right does not make it translatable.
        return None if _is_untranslatable(finding, bridge) else "confirmed"
    if answer.choice:
        yield Replace(finding.span, text)
        return "chosen"
    yield replacement(finding.span, text, bridge)
    return "replaced"


def replacement(span: WordSpan, text: str, bridge: Bridge) -> Replace:
    """The speaker's new words, which are then checked like any others."""
    span = _widened(span, text, bridge)
    return Replace(span, in_mid_sentence(text, bridge) if span.start else text, settles=False)


def in_mid_sentence(text: str, bridge: Bridge) -> str:
    """A recognizer gives every answer a capital, and in mid-sentence that would mark a name."""
    vocabulary = bridge.translator.tables.vocabulary
    first = vocabulary.tokens(text.split()[:1], bridge.language)[:1]
    keeps_capital = text[1:2].isupper() or any(token.text in vocabulary.capitals for token in first)
    return text if keeps_capital else text[0].lower() + text[1:]


def _words_of(choice: Choice) -> str:
    return choice.words or choice.gloss


def _as_name(finding: Finding, bridge: Bridge, answer: Answer) -> Steps:
    if answer.kind == "spelling":
        yield Replace(finding.span, answer.text + possessive(bridge.text_of(finding.span)))
    yield KeepName()
    return "a name"


def _widened(span: WordSpan, text: str, bridge: Bridge) -> WordSpan:
    """People repeat the words next to the ones that they replace: "a bandage" for the word after "a"."""
    said = [word.lower().strip(".,?!،؟") for word in text.split()]
    words = [bridge.text_of(WordSpan(at, at + 1)).lower() for at in range(len(bridge.words))]
    said, words = (["a" if word == "an" else word for word in side] for side in (said, words))
    before = max(
        count
        for count in range(min(len(said) - 1, span.start) + 1)
        if said[:count] == words[span.start - count : span.start]
    )
    after = max(
        count for count in range(len(said) - before) if said[len(said) - count :] == words[span.end : span.end + count]
    )
    return WordSpan(span.start - before, span.end + after)


def _is_untranslatable(finding: Finding, bridge: Bridge) -> bool:
    translation = bridge.translation
    return any(
        span.overlaps(finding.span) for span in (*translation.unknown, *translation.guessed, *translation.dropped)
    )
