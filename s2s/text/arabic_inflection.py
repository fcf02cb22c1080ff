"""Arabic verbs, nouns and adjectives in every form, without vowel marks, from their dictionary forms."""

from s2s.text.knowledge import knowledge
from s2s.text.scanning import unmarked

PERSONS = ("1s", "1p", "2m", "2f", "2p", "3m", "3f", "3p")
_PREFIXES = dict(zip(PERSONS, "أنتتتيتي", strict=True))
_SHADDA, _DAMMA = "\u0651", "\u064f"
_SHORT_VOWELS = "\u064e\u064f\u0650\u0652"


def verb_forms(past: str, present: str, variety: str) -> dict[str, str]:
    """Forms named `TENSE.PERSON`, from "he did" and "he does". Their vowel marks, if any, tell the verb's class."""
    grammar = knowledge(variety, "grammar")
    did, stem = unmarked(past), unmarked(present)[1:]
    if len(did) < 2 or not stem:
        return {"past.3m": did}
    doubled = past.rstrip(_SHORT_VOWELS).endswith(_SHADDA) or len(did) == 2
    defective = stem[-1] in "يوىا" or (did[-1] in "هى" and stem[-1] == "ه" and did[-1] != stem[-1])
    hollow = len(did) > 2 and did[-2] == "ا" and not doubled and not defective
    forms = {}
    for person, ending in grammar["past_endings"].items():
        forms[f"past.{person}"] = _past(did, person, ending, doubled, defective, hollow, grammar["moods"])

    open_stem = stem[:-1] if defective else stem  # before an ending that starts with a vowel
    short = stem
    if grammar["moods"]:
        short = stem[:-1] if defective else _shortened(stem) if hollow else stem
    for person, prefix in _PREFIXES.items():
        long, brief = {"2f": ("ين", "ي"), "2p": ("ون", "وا"), "3p": ("ون", "وا")}.get(person, ("", ""))
        forms[f"present.{person}"] = _prefixed(prefix, _seated(open_stem, long) if long else stem)
        forms[f"subjunctive.{person}"] = forms[f"jussive.{person}"] = forms[f"present.{person}"]
        if grammar["moods"]:
            forms[f"subjunctive.{person}"] = _prefixed(prefix, _seated(open_stem, brief) if brief else stem)
            forms[f"jussive.{person}"] = _prefixed(prefix, _seated(open_stem, brief) if brief else short)

    if grammar["moods"] and hollow and did[0] == "أ":
        # Other passives are spelt like the active.
        forms |= {"passive.3m": "ي" + did[1:], "passive.3f": "ت" + did[1:]}
    if did in grammar["commands"]:
        short = open_stem = grammar["commands"][did]
    elif did[0] == "أ" and stem[0] not in "أؤ" and (_DAMMA in present[:2] or (len(did) > 3 and not grammar["moods"])):
        short, open_stem = "أ" + short, "أ" + open_stem
    elif did[0] in "اإ" or (len(did) == len(stem) == 3 and not hollow and not _starts_with_vowel(past, present)):
        short, open_stem = "ا" + short, "ا" + open_stem
    return forms | {"command.2m": short, "command.2f": _seated(open_stem, "ي"), "command.2p": _seated(open_stem, "وا")}


def _starts_with_vowel(past: str, present: str) -> bool:
    """Whether the stem's first consonant has a vowel (form II), so that a command needs no opening alif."""
    if unmarked(present) == present:
        # Unvowelled Iraqi gives no sign, and speakers often leave the alif out.
        return True
    return _SHADDA in past


def _past(did: str, person: str, ending: str, doubled: bool, defective: bool, hollow: bool, standard: bool) -> str:
    if person == "3m":
        return did
    if person in ("3f", "3p"):
        drops = defective and (did[-1] != "ي" or person == "3p")
        return _seated(did[:-1] if drops else did, ending)
    if defective:
        stem = did[:-1] + ("و" if did[-1] == "ا" and standard else "ي")
    elif doubled:
        stem = did + (did[-1] if standard else "ي")
    else:
        stem = _shortened(did).replace("ء", "ئ") if hollow else did
    return stem + ending[1:] if stem[-1] == ending[0] else stem + ending


def _shortened(stem: str) -> str:
    return stem[:-2] + stem[-1] if len(stem) > 2 and stem[-2] in "اوي" else stem


def _prefixed(prefix: str, stem: str) -> str:
    return "آ" + stem[1:] if prefix == "أ" and stem[:1] in ("أ", "ا") else prefix + stem


def _seated(stem: str, ending: str) -> str:
    """A final hamza takes the seat of the vowel that follows it."""
    if stem[-1:] in ("أ", "ء") and ending[0] in "يو":
        return stem[:-1] + ("ئ" if ending[0] == "ي" else "ؤ") + ending
    return stem + ending


def noun_forms(singular: str, plural: str, variety: str) -> dict[str, str]:
    """Forms named `NUMBER` or `NUMBER.VARIANT`. A `bound` form stands before a pronoun or another noun."""
    stem = singular[:-1] + {"ة": "ت", "ى": "ي"}.get(singular[-1], singular[-1])
    forms = {"singular": singular, "dual": stem + "ين", "dual.bound": stem + "ي"}
    if knowledge(variety, "grammar")["moods"]:
        forms |= {"dual.subject": stem + "ان", "singular.object": _accusative(singular)}
    if plural:
        forms["plural"] = plural
        if plural in (singular + "ون", singular + "ين"):
            forms |= {"plural": singular + "ين", "plural.subject": singular + "ون", "plural.bound": singular + "ي"}
    return forms


def adjective_forms(masculine: str, feminine: str, plural: str, comparative: str, variety: str) -> dict[str, str]:
    forms = {"masculine": masculine, "feminine": feminine or masculine + "ة", "plural": plural or masculine + "ين"}
    if knowledge(variety, "grammar")["moods"]:
        forms |= {"masculine.object": _accusative(masculine), "plural.subject": plural or masculine + "ون"}
    return forms | ({"comparative": comparative} if comparative else {})


def _accusative(word: str) -> str:
    return word if word[-1] in "ةىاأ" or word.endswith("اء") else word + "ا"
