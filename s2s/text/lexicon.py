"""The dictionary: English lemmas with their Standard and Iraqi words, and names."""

from dataclasses import dataclass
from functools import cache, cached_property

from s2s.folders import data_path
from s2s.text.arabic_inflection import adjective_forms, noun_forms, verb_forms
from s2s.text.english import english_tokens
from s2s.text.knowledge import knowledge, table_rows, word_set
from s2s.text.scanning import unmarked

VARIETIES = ("ar", "acm")
_FILES = {"noun": "nouns", "verb": "verbs", "adjective": "adjectives", "other": "other"}
_NONE, _SAME = "-", "="


@dataclass(frozen=True)
class Lemma:
    """An Arabic word or set phrase. Only its first word inflects."""

    part_of_speech: str
    variety: str
    text: str
    """As in the lexicon, so vowelled in Standard Arabic."""
    other_forms: tuple[str, ...] = ()
    """Noun: plural. Verb: present, verbal noun. Adjective: feminine, plural, comparative."""
    feminine: bool = False

    @cached_property
    def words(self) -> list[str]:
        return unmarked(self.text).split()

    @property
    def definite(self) -> bool:
        """Whether the lexicon writes it with the article."""
        return self.part_of_speech == "noun" and _has_article(self.text)

    @cached_property
    def forms(self) -> dict[str, str]:
        """Each form of the first word, by name."""
        heads = [form.split()[0] if form else "" for form in (self.text, *self.other_forms)]
        plain = [unmarked(head) for head in heads]
        if self.part_of_speech == "verb":
            return verb_forms(heads[0], heads[1], self.variety) | ({"noun": plain[2]} if plain[2] else {})
        if self.part_of_speech == "noun":
            singular, plural = (word[2:] if self.definite and word.startswith("ال") else word for word in plain)
            return noun_forms(singular, plural, self.variety)
        if self.part_of_speech == "adjective":
            return adjective_forms(plain[0], plain[1], plain[2], plain[3], self.variety)
        return {"plain": plain[0]}

    @property
    def citation(self) -> str:
        """The form that stands for all. A verb's is its present, since its past is often spelt like a noun."""
        return self.forms.get("present.3m") or next(iter(self.forms.values()))

    def rest(self, form: str) -> list[str]:
        """The words after the first. A plural phrase has its own."""
        if self.part_of_speech == "noun" and form.startswith("plural"):
            return unmarked(self.other_forms[0]).split()[1:]
        return self.words[1:]


def _has_article(vowelled: str) -> bool:
    # A kasra under the alif, or a t after the l, is a verbal noun of form VIII (inflammation) and not the article.
    plain = unmarked(vowelled).split()[0]
    return vowelled.startswith("ال") and len(plain) > 3 and not plain.startswith(("التها", "التوا", "التئا", "التزا"))


@dataclass(frozen=True)
class Entry:
    english: str
    part_of_speech: str
    lemmas: dict[str, Lemma]
    """By variety."""


@dataclass(frozen=True)
class Name:
    english: str
    kind: str
    """man, woman, family, place, medicine or other."""
    arabic: str

    @property
    def written(self) -> str:
        """The Arabic without its vowel marks."""
        return unmarked(self.arabic)


def _as_tokens(english: str) -> str:
    if english.isalpha() and english.lower() not in knowledge("en", "words")["contractions"]:
        return english.lower()
    return " ".join(token.value or token.text for token in english_tokens(english.split())) or english


def _entry(part_of_speech: str, row: dict[str, str]) -> Entry:
    def field(key: str, same: str = "") -> str:
        return {_NONE: "", _SAME: same}.get(row[key].strip(), row[key].strip())

    feminine = row.get("gender") == "f"
    standard: tuple[str, ...]
    iraqi: tuple[str, ...]
    if part_of_speech == "verb":
        standard = field("ar_past"), field("ar_present"), field("ar_noun")
        iraqi = field("acm_past", standard[0]), field("acm_present", standard[1]), ""
    elif part_of_speech == "noun":
        standard = field("ar"), field("ar_plural")
        iraqi = field("acm", standard[0]), field("acm_plural", standard[1] if row["acm"] == _SAME else "")
    elif part_of_speech == "adjective":
        standard = field("ar"), field("ar_feminine"), field("ar_plural"), field("ar_comparative")
        iraqi = standard if row["acm"] == _SAME else (field("acm"), "", "", standard[3])
    else:
        standard, iraqi = (field("ar"),), (field("acm", field("ar")),)
    iraqi = iraqi if iraqi[0] else standard
    iraqi_feminine = feminine if iraqi[0] == standard[0] else iraqi[0].split()[0].endswith("ة")
    lemmas = {
        "ar": Lemma(part_of_speech, "ar", standard[0], standard[1:], feminine),
        "acm": Lemma(part_of_speech, "acm", iraqi[0], iraqi[1:], iraqi_feminine),
    }
    return Entry(_as_tokens(row["en"]), part_of_speech, lemmas)


@cache
def entries() -> list[Entry]:
    """Every entry. Of those for one English word, the usual sense comes first."""
    found = [
        _entry(part_of_speech, row)
        for part_of_speech, stem in _FILES.items()
        for row in table_rows(data_path("lexicon", f"{stem}.tsv"))
    ]
    for name in names():
        if name.kind == "medicine":
            lemmas = {variety: Lemma("noun", variety, name.arabic, ("",)) for variety in VARIETIES}
            found.append(Entry(_as_tokens(name.english), "noun", lemmas))
    return [entry for entry in found if entry.english not in word_set("en", "auxiliaries")]


@cache
def names() -> list[Name]:
    return [Name(row["en"], row["kind"], row["ar"]) for row in table_rows(data_path("lexicon", "names.tsv"))]
