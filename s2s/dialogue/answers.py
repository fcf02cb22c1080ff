"""Understanding what the speaker says to a question. A full sentence is never forced into a yes or a no."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from rapidfuzz import fuzz

from s2s.dialogue.findings import Choice
from s2s.dialogue.steps import Answer, AnswerKind, Ask
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import knowledge, word_set
from s2s.text.numbers import number_words
from s2s.text.scanning import unmarked
from s2s.text.vocabulary import Vocabulary, loose

# Strongest first: "no, cancel" cancels, and "yes, it's a name" is about a name.
_KINDS: tuple[AnswerKind, ...] = ("cancel", "repeat", "go_ahead", "name", "no", "yes")
_NEAR = 84  # percent of letters in common, for a command that was slightly misheard
_SAME_OPENING = 65  # percent of letters in common
_LONGEST_COMMAND, _SHORT_ANSWER = 12, 3  # words
_UNCLEAR, _LIKELY_ALTERNATIVE = 0.4, 0.15


def plain_words(text: str) -> list[str]:
    return loose(re.sub(r"[^\w\s]", " ", re.sub("['’]", "", unmarked(text).lower()))).split()


@cache
def phrases(language: str, key: str) -> tuple[tuple[str, ...], ...]:
    """One list of the language's `answers.toml`, longest first."""
    listed = knowledge(language, "answers")[key].split(",")
    return tuple(sorted((tuple(plain_words(phrase)) for phrase in listed), key=len, reverse=True))


def expected_words(language: str) -> list[str]:
    """Hints for the recognizer, which needs help with one word said alone."""
    return [hint.strip() for hint in knowledge(language, "answers")["hints"].split(",")]


def readings(hypothesis: Hypothesis) -> Iterator[str]:
    """What was heard; then, for a short answer, what else it may have been, or it without a stray word."""
    yield hypothesis.text
    texts = [word.text for word in hypothesis.words]
    for at, word in enumerate(hypothesis.words if len(texts) <= _SHORT_ANSWER else ()):
        if word.confidence < _UNCLEAR:
            others = [other.text for other in word.alternatives if other.probability >= _LIKELY_ALTERNATIVE]
            for text in (*others, ""):
                if reading := " ".join((*texts[:at], text, *texts[at + 1 :])).strip():
                    yield reading


def is_mumbled(hypothesis: Hypothesis) -> bool:
    return len(hypothesis.words) < _SHORT_ANSWER and all(word.confidence < _UNCLEAR for word in hypothesis.words)


def understood(text: str, ask: Ask, doubtful: str, sentence: str, language: str, vocabulary: Vocabulary) -> Answer:
    """`doubtful` is the words that the question is about, and `sentence` the whole utterance."""
    words = plain_words(text)
    if choice := _choice_named(text, ask.choices, language, vocabulary):
        return Answer("choice", choice)
    if kinds := _commands(words, plain_words(doubtful), language):
        return Answer(next(kind for kind in _KINDS if kind in kinds))
    text = _without_lead_in(text, language)
    words = plain_words(text)
    if choice := _choice_named(text, ask.choices, language, vocabulary) or _choice_by_number(
        words, ask.choices, language
    ):
        return Answer("choice", choice)
    if spelling := _spelling(text, language):
        return Answer("spelling", text=spelling)
    if words == plain_words(doubtful) and words != plain_words(sentence):
        return Answer("words", text=text) if ask.takes_words else Answer("yes")
    if choice := _choice_described(words, plain_words(sentence), ask.choices, language, vocabulary):
        return Answer("choice", choice)
    is_part = ask.takes_words and not _is_sentence(words, plain_words(doubtful), plain_words(sentence), language)
    # Said again from the start, it is better taken with its own audio and confidences.
    is_part |= ask.takes_sentence and not _starts_again(words, plain_words(sentence))
    return Answer("words" if is_part else "sentence", text=text)


def _starts_again(words: list[str], sentence: list[str]) -> bool:
    """Either hearing may have a wrong word, so the openings need only be alike."""
    before = " ".join(sentence)
    is_alike = len(sentence) > 2 and fuzz.ratio(" ".join(words)[: len(before)], before) >= _SAME_OPENING
    return is_alike or words[:2] == sentence[:2]


def _commands(words: list[str], doubtful: list[str], language: str) -> set[str]:
    """The commands in the words, if they hold nothing else but courtesies and the words in doubt."""
    if len(words) > _LONGEST_COMMAND:
        return set()
    known = [(phrase, key) for key in (*_KINDS, "courtesy") for phrase in phrases(language, key)]
    known = sorted([*known, (tuple(doubtful), "courtesy")], key=lambda pair: -len(pair[0]))
    # A recognizer may put a small stray word before a command: "but go ahead".
    stray = len(words) > 2 and words[0] in word_set(language, "function_words")
    if stray and tuple(words[1:]) in phrases(language, "go_ahead") and (words[0],) not in phrases(language, "denials"):
        return {"go_ahead"}
    found, at = set(), 0
    while at < len(words):
        match = next(
            ((phrase, key) for phrase, key in known if phrase and tuple(words[at : at + len(phrase)]) == phrase), None
        )
        if not match:
            whole = "".join(words)
            return {key for phrase, key in known if len(whole) > 5 and fuzz.ratio("".join(phrase), whole) >= _NEAR} & {
                "go_ahead",
                "repeat",
                "cancel",
                "name",
            }
        found.add(match[1])
        at += len(match[0])
    return found - {"courtesy"}


def _without_lead_in(text: str, language: str) -> str:
    """Without "no, I said" and the like."""
    words = text.split()
    for end in range(min(len(words) - 1, 6), 0, -1):
        said = tuple(plain_words(" ".join(words[:end])))
        for lead_in in phrases(language, "lead_in"):
            if said[-len(lead_in) :] == lead_in and (
                said == lead_in or _commands(list(said[: -len(lead_in)]), [], language) & {"yes", "no"}
            ):
                return " ".join(words[end:])
    return text


def _choice_named(text: str, choices: Sequence[Choice], language: str, vocabulary: Vocabulary) -> Choice | None:
    def tokens(words: str) -> list[str]:
        return [
            token.value or token.text
            for token in vocabulary.tokens(words.split(), language)
            if token.text not in ",.?!"
        ]

    said = tokens(text)
    return next((choice for choice in choices if len(choices) > 1 and said == tokens(choice.gloss)), None)


def _choice_by_number(words: list[str], choices: Sequence[Choice], language: str) -> Choice | None:
    padding = {word for key in ("option", "courtesy") for phrase in phrases(language, key) for word in phrase}
    said = tuple(word for word in words if word not in padding)
    numbers = knowledge(language, "answers")["numbers"]
    # When the choices are numbers themselves, a bare "two" is the number and not its place in the list.
    if len(choices) < 2 or (
        said == tuple(words) and len(said) == 1 and any(_is_amount(choice, language) for choice in choices)
    ):
        return None
    for choice, listed in zip(choices, numbers, strict=False):
        if said in {tuple(plain_words(phrase)) for phrase in listed.split(",")}:
            return choice
    return None


def _is_amount(choice: Choice, language: str) -> bool:
    return any(
        word.isdigit() or word in map(loose, number_words(language).values) for word in plain_words(choice.gloss)
    )


def _choice_described(
    words: list[str], sentence: list[str], choices: Sequence[Choice], language: str, vocabulary: Vocabulary
) -> Choice | None:
    """The one choice whose gloss shares the most with a short answer in the speaker's own words."""

    def roots(text: str) -> set[str]:
        tokens = (token.text for token in vocabulary.tokens(text.split(), language))
        return {
            vocabulary.root(token, language) for token in tokens if token not in word_set(language, "function_words")
        }

    said, original = roots(" ".join(words)), roots(" ".join(sentence))
    meanings = [choice for choice in choices if choice.renderings or choice.cues]
    denies = any(phrase[0] in words for phrase in phrases(language, "denials"))
    if not meanings or denies or len(words) > 6 or len(said & original) > 1 or _opens_sentence(words, language):
        return None
    shared = [len((said - original) & roots(" ".join((choice.gloss, *choice.cues)))) for choice in meanings]
    return meanings[shared.index(max(shared))] if max(shared) and shared.count(max(shared)) == 1 else None


def _spelling(text: str, language: str) -> str | None:
    """ "K O W A L" or "K-O-W-A-L", or the names of Arabic letters."""
    letters = knowledge(language, "answers").get("letters", {})
    parts = [letters.get(part, part) for part in plain_words(text)]
    if len(parts) >= 3 and all(len(part) == 1 and part.isalpha() for part in parts):
        return "".join(parts).capitalize()
    return None


def _opens_sentence(words: list[str], language: str) -> bool:
    return len(words) > 1 and any(
        tuple(words[: len(phrase)]) == phrase for phrase in phrases(language, "sentence_openers")
    )


def _is_sentence(words: list[str], doubtful: list[str], sentence: list[str], language: str) -> bool:
    others = [word for word in sentence if word not in doubtful]
    repeated = [word for word in words if word in others and word not in word_set(language, "function_words")]
    starts_alike = bool(others) and sentence[0] not in doubtful and words[:2] == sentence[:2]
    return (
        not others
        or starts_alike
        or len(repeated) > 1
        or _opens_sentence(words, language)
        or len(words) > len(doubtful) + 3
    )
