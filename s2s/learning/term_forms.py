"""How a glossary term inflects: as the lexicon says where it has the word, and otherwise by the regular rules."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from s2s.learning.keys import without_article
from s2s.learning.lessons import Term
from s2s.text import clitics
from s2s.text.english import english_forms
from s2s.text.knowledge import knowledge, word_set
from s2s.text.lexicon import Lemma
from s2s.text.scanning import unmarked
from s2s.text.vocabulary import Reading, Vocabulary, loose
from s2s.translation.names import is_common_word
from s2s.translation.terms import TermUse

_PLAIN_FORMS = {"noun": "singular", "verb": "base", "adjective": "plain", "other": "plain"}


class Base(NamedTuple):
    """A word of an utterance, read as a form of a word that a term may have."""

    key: str
    stem: str
    form: str = ""
    """Empty for the form in which the term is written."""
    part_of_speech: str = ""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """Its clitics."""


@lru_cache(maxsize=100_000)
def english_bases(word: str, vocabulary: Vocabulary) -> list[Base]:
    found = [Base(word, word)]
    if word in word_set("en", "function_words"):
        return found
    readings = vocabulary.readings(word, "en")
    for reading in (reading for reading in readings if reading.entry.english != word):
        found.append(Base(reading.entry.english, word, reading.form, reading.entry.part_of_speech))
    if not any(reading.entry.english == word for reading in readings):
        singulars = (word[:-1], word[:-2], word[:-3] + "y")
        found += [
            Base(one, word, "plural", "noun") for one in singulars if english_forms(one, "noun")["plural"] == word
        ]
    return found


def noun_splits(word: str) -> list[clitics.Split]:
    """Every way to read a word as clitics around a noun, known or not; fewest clitics first."""
    endings = knowledge("ar", "learning")["bound_endings"]
    parts = (word[start:end] for start in range(6) for end in range(max(len(word) - 4, start + 2), len(word) + 1))
    stems = {part[:-1] + ending: clitics.NOUN for part in parts for ending in (part[-1], *endings)}
    return sorted(clitics.splits(word, stems), key=lambda split: split.cost)


@lru_cache(maxsize=100_000)
def arabic_bases(word: str, vocabulary: Vocabulary) -> list[Base]:
    """Fewest clitics first. A word of the lexicon is not cut further: "sea" is not "in heat"."""
    known = clitics.likeliest_split(word, vocabulary.stems, vocabulary.support)
    shortest = len(known.stem) if known and known.stem in vocabulary.arabic else 0
    splits = [clitics.Split((), word, (), 0), *noun_splits(word), *[known] * bool(known)]
    found = []
    for before, stem, after, _ in sorted(filter(None, splits), key=lambda split: split.cost):
        if len(stem) < shortest:
            continue
        if vocabulary.arabic_word(stem)[0] == clitics.ARTICLE and not after:
            before, stem = (*before, clitics.ARTICLE), without_article(stem)
        forms = [(stem, "", ""), *_uninflected(stem, vocabulary)]
        found += [Base(without_article(loose(base)), stem, form, part, before, after) for base, form, part in forms]
    return list(dict.fromkeys(found))


def _uninflected(stem: str, vocabulary: Vocabulary) -> list[tuple[str, str, str]]:
    """Each dictionary form that it may come from, with the name of its own form and the part of speech."""
    cited = ("singular", "masculine", "past.3m", "present.3m")
    readings, rules = vocabulary.readings(stem, "ar"), knowledge("ar", "learning")
    found = [
        (reading.lemma.forms[name], reading.form, reading.entry.part_of_speech)
        for reading in readings
        for name in cited
        if reading.lemma.forms.get(name, stem) != stem and reading.form != "noun"
    ]
    if any(reading.form != "plural" for reading in readings):
        return found
    feminine = rules["feminine_ending"]
    for ending, form in rules["endings"].items():
        if stem.endswith(ending) and len(stem) > len(ending) + 2:
            base = stem.removesuffix(ending)
            found += [(each, form, "noun") for each in (base, base + feminine, base.removesuffix("ت") + feminine)]
    return [*found, (stem.removesuffix(feminine), "feminine", "adjective")]


@lru_cache(maxsize=10_000)
def term_use(term: Term, bases: tuple[Base, ...], to: str, vocabulary: Vocabulary) -> TermUse | None:
    """None if the words are a form that the term cannot have: "planted" is no form of the noun "plant"."""
    english = _english(term.en, vocabulary)
    # Every kind of Arabic term inflects its first word, but an English noun its last.
    inflected = [base for base in (bases[:1] if to == "en" else bases) if base.form]
    if to != "en" and inflected and inflected != [bases[-1 if inflected[0].part_of_speech == "noun" else 0]]:
        return None
    lemmas = _lemmas(english.lower(), term.arabic, "ar" if to == "en" else to, vocabulary)
    lemma = next((each for each in lemmas if not inflected or each.part_of_speech == inflected[0].part_of_speech), None)
    if lemma is None:
        return None
    if inflected:
        return TermUse(english, lemma, inflected[0].form)
    own = next((form for form, text in lemma.forms.items() if text == bases[0].stem), next(iter(lemma.forms)))
    return TermUse(english, lemma, own if to == "en" else _PLAIN_FORMS[lemma.part_of_speech])


def _english(text: str, vocabulary: Vocabulary) -> str:
    """Without a capital that only opens the cell."""
    first, *rest = _verbatim(text)
    opens = first.istitle() and not any(word[0].isupper() or word[0].isdigit() for word in rest)
    return " ".join([first.lower() if opens and is_common_word(first.lower(), "en", vocabulary) else first, *rest])


def _verbatim(text: str) -> list[str]:
    """Words that cannot be taken for a placeholder or a clitic: the plus of a blood group must stay."""
    words = text.replace("#", " ").replace("<", " ").strip(" .,;:!?").split()
    return [f"\u2060{word}\u2060" if "+" in (word[0], word[-1]) else word for word in words]


def _lemmas(english: str, arabic: str, variety: str, vocabulary: Vocabulary) -> list[Lemma]:
    """What the term can be, by both of its sides; likeliest first."""
    head, *rest = _verbatim(unmarked(arabic))
    parts = {
        reading.entry.part_of_speech
        for reading in vocabulary.readings(english, "en")
        if reading.entry.english == english
    }
    bare = without_article(head) if vocabulary.arabic_word(head)[0] == clitics.ARTICLE else head
    # Without its vowels, "vaccinates" is spelt like "feeds".
    readings = sorted(
        vocabulary.readings(bare, "ar"), key=lambda each: (each.entry.english != english, each.variety != variety)
    )
    found: dict[str, Lemma] = {}
    for reading in readings:
        part, lemma = reading.entry.part_of_speech, reading.lemma
        is_cited = reading.form in ("singular", "masculine", "past.3m", "present.3m", "noun")
        if (
            part in ("verb", "adjective")
            and is_cited
            and bare == head
            and (part in parts or (not parts and " " not in english))
        ):
            text = " ".join([lemma.text.split()[0], *rest])
            found.setdefault(part, Lemma(part, lemma.variety, text, lemma.other_forms))
    noun = _noun(head, bare, rest, readings, variety, vocabulary)
    if (
        "noun" in parts
        or not (parts or found)
        or (not parts and any(each.entry.part_of_speech == "noun" for each in readings))
    ):
        return [noun, *found.values()]
    if "adjective" in parts and not readings and not rest and bare == head:
        found["adjective"] = Lemma("adjective", variety, head, ("", "", ""))
    return [*found.values(), Lemma("other", variety, noun.text) if parts == {"other"} else noun]


def _noun(
    head: str, bare: str, rest: list[str], readings: Sequence[Reading], variety: str, vocabulary: Vocabulary
) -> Lemma:
    rules = knowledge("ar", "learning")
    known = next((each.lemma for each in readings if each.form == "singular" and len(each.lemma.words) == 1), None)
    feminine = known.feminine if known else bare.endswith(rules["feminine_ending"])
    plural = known.forms.get("plural", "") if known else (bare[:-1] + rules["feminine_plural"]) * feminine
    # Things in the plural take a feminine adjective.
    people = bool(known and "plural.bound" in known.forms)
    agreeing = [_adjective(word, "plural" if people else "feminine", vocabulary) for word in rest]
    return Lemma("noun", variety, " ".join([head, *rest]), (" ".join([plural, *agreeing]) if plural else "",), feminine)


def _adjective(word: str, form: str, vocabulary: Vocabulary) -> str:
    """The word in this form, if it is a masculine adjective."""
    bare = without_article(word)
    found = (each.lemma.forms[form] for each in vocabulary.readings(bare, "ar") if each.form == "masculine")
    return word.removesuffix(bare) + next(found, bare)
