"""English words into tokens, and their inflections."""

import re
from collections.abc import Sequence
from functools import cache

from s2s.text.knowledge import knowledge, word_set
from s2s.text.numbers import with_digits
from s2s.text.scanning import scanned
from s2s.text.tokens import Token


def english_tokens(words: Sequence[str]) -> list[Token]:
    """Lower case, with contractions and abbreviations written out."""
    lists = knowledge("en", "words")
    pieces = list(scanned(words, "en"))
    tokens: list[Token] = []
    for at, piece in enumerate(pieces):
        text = piece.text.lower()
        before = pieces[at - 1] if at else piece
        after = pieces[at + 1].text if at + 1 < len(pieces) else ""
        if piece.value:
            tokens.append(piece)
        elif text == "." and _is_abbreviation(before.text, words[piece.span.end :]):
            continue
        elif before.value and text in lists["after_number"]:
            tokens.append(Token(lists["after_number"][text], piece.span))
        elif not word_set("en", "fillers").issuperset(text.split("-")) or piece.text == "ER":
            tokens += [Token(part, piece.span) for part in _written_out(text, after.lower())]
    return with_digits(tokens, "en")


def _is_abbreviation(word: str, following: Sequence[str]) -> bool:
    if word.lower() in ("a.m", "p.m"):
        return bool(following) and not following[0][:1].isupper()
    return word.lower() in word_set("en", "abbreviations")


def _written_out(word: str, following: str) -> list[str]:
    lists = knowledge("en", "words")
    if word in lists["contractions"]:
        return str(lists["contractions"][word]).split()
    if "-" in word and word.partition("-")[0] not in word_set("en", "hyphen_prefixes"):
        return [token for part in word.split("-") for token in _written_out(part, following)]
    if word.endswith("'s"):
        if word[:-2] not in word_set("en", "verbal_s"):
            return [word[:-2], "'s"]
        return [word[:-2], "has" if following in ("been", "got", "had") else "is"]
    for ending, full in lists["endings"].items():
        if word.endswith(ending):
            return [word.removesuffix(ending), "had" if ending == "'d" and following in ("better", "been") else full]
    return [word]


def _with_ending(word: str, ending: str) -> str:
    """Spelling rules for an ending that starts with a vowel."""
    if re.search("[^aeiou]y$", word) and ending != "ing":
        return word[:-1] + "i" + ending
    if word.endswith("ie") and ending == "ing":
        return word[:-2] + "ying"
    if word.endswith("e") and not (ending == "ing" and word.endswith(("ee", "oe", "ye"))):
        return word[:-1] + ending
    doubles = re.fullmatch("(qu|[^aeiou])*[aeiou][^aeiouwxy]", word) or word in ("begin", "forget", "forbid", "upset")
    doubles = doubles or knowledge("en", "words")["verbs"].get(word) == word + word[-1] + "ed"
    return word + word[-1] + ending if doubles else word + ending


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + "es" if re.search("(s|x|z|ch|sh|^go|^do)$", word) else word + "s"


@cache
def english_forms(lemma: str, part_of_speech: str) -> dict[str, str]:
    """Each form of a lemma by name. A verb inflects its first word ("gives up") and a noun its last."""
    lists = knowledge("en", "words")
    if part_of_speech == "noun":
        front, space, head = lemma.rpartition(" ")
        return {"singular": lemma, "plural": front + space + lists["plurals"].get(head, _with_s(head))}
    if part_of_speech == "verb":
        head, space, rest = lemma.partition(" ")
        if head == "be":
            forms = {"base": "be", "s": "is", "ing": "being", "past": "was", "participle": "been"}
        else:
            pasts = lists["verbs"].get(head, _with_ending(head, "ed")).split()
            third = "has" if head == "have" else _with_s(head)
            forms = {"base": head, "s": third, "ing": _with_ending(head, "ing"), "past": pasts[0]}
            forms["participle"] = pasts[-1]
        return {name: form + space + rest for name, form in forms.items()}
    if part_of_speech == "adjective":
        if lemma in lists["comparatives"]:
            more, most = lists["comparatives"][lemma].split()
        elif re.fullmatch("[^aeiou ]*[aeiou]+[^aeiou ]*[ey]?", lemma) and not lemma.endswith("ed"):
            more, most = _with_ending(lemma, "er"), _with_ending(lemma, "est")
        else:
            more, most = f"more {lemma}", f"most {lemma}"
        return {"plain": lemma, "comparative": more, "superlative": most}
    return {"plain": lemma}
