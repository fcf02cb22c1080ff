"""The vowels of any form of a word, from the few forms that the lexicon vowels."""

import re

from s2s.synthesis.conventions import Conventions
from s2s.synthesis.marks import (
    DAMMA,
    FATHA,
    KASRA,
    LONG_VOWELS,
    OPEN,
    SHADDA,
    SUKUN,
    Letters,
    bare,
    letters_of,
    marked_like,
    with_last_vowel,
    written,
)
from s2s.text.lexicon import Lemma

# Where among a lemma's forms each one is written out. Other forms are made from the first.
_PLACES = {
    "noun": {"plural": 1},
    "adjective": {"feminine": 1, "plural": 2, "comparative": 3},
    "verb": dict.fromkeys(("present", "subjunctive", "jussive", "command"), 1) | {"noun": 2},
}


def vowelled_form(lemma: Lemma, form: str, rules: Conventions) -> Letters:
    """What the lexicon does not tell is left OPEN."""
    word, kind = lemma.forms[form], form.partition(".")[0]
    models = [_spelt_out(text.split()[0], rules) if text else "" for text in (lemma.text, *lemma.other_forms)]
    model = models[_PLACES.get(lemma.part_of_speech, {}).get(kind, 0)] or models[0]
    ending = rules.endings.get(form, "")
    if len(word) <= len(bare(ending)) or not word.endswith(bare(ending)):
        ending = ""
    body = word.removesuffix(bare(ending))
    if not model or kind == "passive":
        letters = [(letter, OPEN) for letter in body]
    elif kind == "past":
        letters = _past(body, model, models[1], form)
    elif kind == "command":
        letters = _command(body, model)
    else:
        letters = marked_like(body, model)
        letters[0] = ("أ", FATHA) if letters[0] == ("أ", SUKUN) else letters[0]  # Iraqi "I", where "he" has no vowel
    return with_ending(letters, ending)


def with_ending(letters: Letters, ending: str) -> Letters:
    """A mark at the front of the ending belongs to the letter before it, unless that is a long vowel."""
    link, (last, _) = re.sub(r"\w.*", "", ending), letters[-1]
    before = letters[-2][1] if len(letters) > 1 else ""
    long = last in "اىآ" or (last in LONG_VOWELS and not {FATHA, SUKUN, SHADDA} & set(before + letters[-1][1]))
    if link == OPEN and last in LONG_VOWELS and FATHA in before and SHADDA not in letters[-1][1]:
        link = ""  # a dual takes no case vowel
    return (with_last_vowel(letters, link) if link and not long else letters) + letters_of(ending)


def _spelt_out(word: str, rules: Conventions) -> str:
    """With the a that the lexicon leaves out before an alif. Empty for a word whose vowels are unknown."""
    if word == bare(word) and not re.fullmatch(".ا.", word):
        word = next(iter(rules.words.get(word, ())), "")
    return re.sub(f"(?<=[^\\W{LONG_VOWELS}]|[وي{SHADDA}])(?<![{FATHA}]{SHADDA})(?=[اى])", FATHA, word)


def _past(body: str, past: str, present: str, form: str) -> Letters:
    letters, whole = marked_like(body, past), bare(past)
    if body == whole + whole[-1]:  # a doubled letter is written twice before a consonant
        return [*letters_of(past)[:-1], (whole[-1], FATHA), (whole[-1], "")]
    if len(whole) == 3 and whole[1] == "ا" and len(body) == 2:  # a hollow verb's vowel comes from its present
        return [(body[0], DAMMA if "و" in present else KASRA), (body[1], "")]
    return letters if form == "past.3m" else [*letters[:-1], (letters[-1][0], letters[-1][1].replace(SUKUN, ""))]


def _command(body: str, present: str) -> Letters:
    stem = written(letters_of(present)[1:])
    if body[0] not in "اأ" or len(body) < 2:
        return marked_like(body, stem)
    rest = marked_like(body[1:], stem)
    return [(body[0], FATHA if body[0] == "أ" else DAMMA if DAMMA in stem else KASRA), *rest]
