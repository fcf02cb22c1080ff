"""What the words at an edge say of its being cut, in a language that has no encoder."""

from s2s.text.knowledge import word_set
from s2s.text.vocabulary import Vocabulary

from .clues import listed
from .logistic import Features


def text_features(tokens: list[str], edge: str, language: str, vocabulary: Vocabulary) -> Features:
    """The words and their classes, from the edge inwards, and with those at the far edge: "where ... from"."""
    inwards = tokens[::-1] if edge == "end" else tokens
    words = [*inwards[:4], "<>", "<>", "<>"]
    classes = [_word_class(word, language, vocabulary) for word in words[:4]]
    far = inwards[-1] if edge == "end" else ""
    asks = next((word for word in inwards[1:] if word in listed(language, "question_words")), "")
    names = [
        *(f"w{' '.join(words[:size])}" for size in (1, 2, 3)),
        *(f"c{' '.join(classes[:size])}" for size in (1, 2, 3, 4)),
        f"wc{words[0]} {classes[1]}",
        f"cw{classes[0]} {words[1]}",
        f"wcc{words[0]} {classes[1]} {classes[2]}",
        f"2{words[1]}",
        f"far{far} {classes[0]}",
        f"asks{asks} {classes[0]}",
        f"length{min(len(tokens), 8)}",
        f"length{min(len(tokens), 4)} {classes[0]}",
    ]
    return dict.fromkeys(names, 1.0)


def _word_class(token: str, language: str, vocabulary: Vocabulary) -> str:
    if token in word_set(language, "function_words") or not token.isalpha():
        return token
    readings = vocabulary.readings(token, language)
    kinds = {each.entry.part_of_speech[0] + each.form.split(".")[0][:3] for each in readings}
    return "/".join(sorted(kinds)) or "?"
