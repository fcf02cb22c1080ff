"""What is compared when a sentence or a term is looked up: its words, whatever their case, marks or punctuation."""

from collections.abc import Sequence

from s2s.text.english import english_tokens
from s2s.text.knowledge import knowledge
from s2s.text.scanning import scanned, unmarked
from s2s.text.tokens import END_MARKS, Token
from s2s.text.vocabulary import loose


def plain_tokens(words: Sequence[str], side: str) -> list[Token]:
    """They depend on no trained model, so a stored key means the same in every release. 1.5 is not 15."""
    tokens = english_tokens(words) if side == "en" else scanned(words, "ar")
    return [
        Token(loose(part), token.span)
        for token in tokens
        for part in (token.value or token.text).lower().replace("-", " " if not token.value else "-").split()
        if token.text != "," and token.text not in END_MARKS
    ]


def text_key(text: str, side: str) -> str:
    return " ".join(token.text for token in plain_tokens(text.split(), side))


def without_article(word: str) -> str:
    article = knowledge("ar", "words")["article"]
    return word.removeprefix(article) if len(word) > len(article) + 1 else word


def term_key(text: str, side: str) -> str:
    """Arabic articles are left out, since a term takes and loses them in a sentence."""
    return " ".join(map(without_article, text_key(text, side).split()))


def asks(text: str) -> bool:
    return "?" in unmarked(text)
