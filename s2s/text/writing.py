"""Tokens back into written words, with capitals and punctuation."""

from collections.abc import Sequence

from s2s.text.clitics import ARTICLE, is_enclitic, is_proclitic, joined_word
from s2s.text.knowledge import knowledge
from s2s.text.tokens import NAME, Token
from s2s.text.vocabulary import Vocabulary

Written = list[tuple[str, list[int]]]
"""Each word, with the places of the tokens that it is made of."""


def written(tokens: Sequence[Token], mark: str, language: str, vocabulary: Vocabulary) -> Written:
    words = _english(tokens, vocabulary) if language == "en" else _arabic(_without_case_endings(tokens, vocabulary))
    if words and mark:
        words[-1] = (words[-1][0].rstrip(",،" + mark) + _in_script(mark, language), words[-1][1])
    return words


def _in_script(mark: str, language: str) -> str:
    return mark if language == "en" else {",": "،", "?": "؟"}.get(mark, mark)


def _english(tokens: Sequence[Token], vocabulary: Vocabulary) -> Written:
    lists = knowledge("en", "words")
    words: Written = []
    for at, token in enumerate(tokens):
        text = token.value or vocabulary.capitals.get(token.text, token.text)
        before = tokens[at - 1].text if at else ""
        after = (tokens[at + 1].value or tokens[at + 1].text) if at + 1 < len(tokens) else ""
        if token.text in ("a", "an") and after.isalpha():
            vowel = after[0].lower() in "aeiou" and not after.startswith(("uni", "us", "ur", "one", "eu"))
            text = "an" if vowel or after.startswith(("hour", "honest", "honor")) else "a"
        if words and text in (",", "'s"):
            words[-1] = (words[-1][0] + text, [*words[-1][1], at])
        elif text == "not" and before in lists["negative_forms"] and words[-1][0].lower() == before:
            words[-1] = (lists["negative_forms"][before], [*words[-1][1], at])
        elif text not in (",", "'s"):
            words.append((text, [at]))
    return words


def _without_case_endings(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Token]:
    """The alif of an indefinite object cannot stand with the article, though two phrases may put them together."""
    result = list(tokens)
    for at in range(1, len(tokens)):
        forms = [reading.form for reading in vocabulary.readings(tokens[at].text, "ar")]
        if (
            tokens[at - 1].text == ARTICLE
            and tokens[at].text.endswith("ا")
            and forms
            and all(form.endswith(".object") for form in forms)
            and not vocabulary.arabic_counts.get("ال" + tokens[at].text)
        ):
            result[at] = tokens[at]._replace(text=tokens[at].text[:-1])
    return result


def _arabic(tokens: Sequence[Token]) -> Written:
    groups: list[list[int]] = []
    for at, token in enumerate(tokens):
        before = tokens[groups[-1][-1]] if groups else None
        if token.text == "," or is_enclitic(token.text):
            if before and (token.text == "," or not before.value):
                groups[-1].append(at)
        elif before and is_proclitic(before.text) and (token.text == NAME or not token.value):
            groups[-1].append(at)
        else:
            groups.append([at])
    # An article with no word to join says nothing.
    return [
        (_arabic_word([tokens[at] for at in group]), group)
        for group in groups
        if tokens[group[0]].text != ARTICLE or len(group) > 1
    ]


def _arabic_word(tokens: list[Token]) -> str:
    texts = [token.value or token.text for token in tokens if token.text != ","]
    if any(token.value for token in tokens):
        # A name has its own article or none.
        texts = [text for text in texts if text != ARTICLE]
        if texts[-1].startswith("ال") and len(texts) > 1:
            texts[-1:] = [ARTICLE, texts[-1][2:]]
    word = joined_word(texts)
    # Before digits a preposition stands alone, on a stroke.
    return word + "ـ" * (is_proclitic(texts[-1]) and word != "و") + "،" * any(token.text == "," for token in tokens)
