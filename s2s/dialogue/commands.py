"""Telling a spoken command from something to translate."""

from functools import cache

from rapidfuzz import fuzz, process

from s2s.dialogue.answers import phrases, plain_words
from s2s.text.knowledge import knowledge

# Percent of letters in common. A command that was announced as one may be heard less well.
_ANNOUNCED, _UNANNOUNCED = 80, 92


def command_in(text: str, side: str, *, by_key: bool = False, in_question: bool = False) -> str | None:
    """A key of `phrases` in commands.toml. Without the prefix, its own key or an open question, there is none."""
    words = plain_words(text)
    prefix = next((phrase for phrase in _prefixes(side) if words[: len(phrase)] == phrase), [])
    if not (prefix or by_key or in_question):
        return None
    said = f" {' '.join(words[len(prefix) :])} "
    for courtesy in phrases(side, "courtesy"):
        said = said.replace(f" {' '.join(courtesy)} ", " ")
    least = _ANNOUNCED if prefix or by_key else _UNANNOUNCED
    match = process.extractOne(said.strip(), list(_commands(side)), scorer=fuzz.ratio, score_cutoff=least)
    return _commands(side)[match[0]] if match else None


def expected_commands(side: str) -> list[str]:
    """Hints for the recognizer."""
    return [hint.strip() for hint in knowledge(side, "commands")["hints"].split(",")]


@cache
def _prefixes(side: str) -> list[list[str]]:
    return [plain_words(phrase) for phrase in knowledge(side, "commands")["prefix"].split(",")]


@cache
def _commands(side: str) -> dict[str, str]:
    listed = knowledge(side, "commands")["phrases"]
    return {" ".join(plain_words(phrase)): name for name, text in listed.items() for phrase in text.split(",")}
