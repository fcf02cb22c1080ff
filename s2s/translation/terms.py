"""A glossary term in a sentence: finding it in a translation, and giving it the right article and pronoun there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from s2s.text.clitics import ARTICLE, is_enclitic, is_proclitic
from s2s.text.english import english_forms
from s2s.text.knowledge import knowledge, word_set
from s2s.text.lexicon import Lemma
from s2s.text.scanning import ARABIC_LETTER
from s2s.text.vocabulary import Vocabulary
from s2s.translation.lemmas import Pairing

Linked = list[tuple[str, int]]
"""Target tokens, each with the place of the source token behind it, or -1."""


@dataclass(frozen=True)
class TermUse:
    """However many words it has, a term is one source token, which only the rules of grammar translate."""

    english: str
    """With its capitals."""
    lemma: Lemma
    form: str
    """The name of the form that the source has."""
    is_name: bool = False
    """Whether it is said like a name, and so takes no article."""

    @property
    def pairing(self) -> Pairing:
        return Pairing(self.english.lower(), self.lemma, 1.0, 1.0)

    def tokens(self, language: str, vocabulary: Vocabulary, form: str = "") -> list[str]:
        """In the target language: in this form, or else in the source's number."""
        forms = english_forms(self.english.lower(), self.lemma.part_of_speech) if language == "en" else self.lemma.forms
        form = next(name for name in (form, self.form.partition(".")[0], *forms) if name in forms)
        if language == "en":
            return forms[form].split()
        return [forms[form], *(token for word in self.lemma.rest(form) for token in vocabulary.arabic_word(word))]

    def capitalised(self, token: str) -> str:
        words = (word for word in self.english.split() if token in (word.lower(), word.lower() + "s"))
        return next((word + token[len(word) :] for word in words), token)


def with_terms(
    linked: Linked, texts: Sequence[str], terms: Mapping[str, TermUse], language: str, vocabulary: Vocabulary
) -> Linked | None:
    """The translation with each of the source's terms linked and in shape, or None if one is missing."""
    uses = {place: terms[text] for place, text in enumerate(texts) if text in terms}
    done: set[int] = set()
    # Longest first, since one term may be part of another.
    for place, use in sorted(uses.items(), key=lambda item: -len(item[1].tokens(language, vocabulary))):
        free = ["" if link in done else token for token, link in linked]
        found = _find(free, use, language, vocabulary)
        if not found:
            return None
        start, end, form = next((each for each in found if linked[each[0]][1] == place), found[0])
        tokens = free[start:end]
        if language == "ar" and use.lemma.part_of_speech == "noun":
            while start and free[start - 1] == ARTICLE:
                start -= 1
            while end < len(free) and is_enclitic(free[end]):
                end += 1
            tokens = _shaped(free[start:end], use, form, vocabulary)
        linked = [*linked[:start], *((token, place) for token in tokens), *linked[end:]]
        linked = [
            (token, -1 if link == place and not start <= at < start + len(tokens) else link)
            for at, (token, link) in enumerate(linked)
        ]
        done.add(place)
    return linked


def _find(tokens: Sequence[str], use: TermUse, language: str, vocabulary: Vocabulary) -> list[tuple[int, int, str]]:
    """The start, end and form of each occurrence, with or without articles and pronouns among its words."""
    forms = english_forms(use.english.lower(), use.lemma.part_of_speech) if language == "en" else use.lemma.forms
    stems = [(at, token) for at, token in enumerate(tokens) if token != ARTICLE and not is_enclitic(token)]
    found = []
    for form in forms:
        wanted = [
            token for token in use.tokens(language, vocabulary, form) if token != ARTICLE and not is_enclitic(token)
        ]
        for first in range(len(stems) - len(wanted) + 1):
            if stems[first][1] == wanted[0] and [token for _, token in stems[first : first + len(wanted)]] == wanted:
                found.append((stems[first][0], stems[first + len(wanted) - 1][0] + 1, form))
    return found


def is_adjective(word: str, vocabulary: Vocabulary) -> bool:
    """Of a word that follows a noun."""
    parts = {reading.entry.part_of_speech for reading in vocabulary.readings(word, "ar")}
    return "adjective" in parts if parts else word.endswith(tuple(knowledge("ar", "learning")["adjective_endings"]))


def _shaped(found: Sequence[str], use: TermUse, form: str, vocabulary: Vocabulary) -> list[str]:
    """In a chain of nouns the last takes the article or the pronoun for all. Each adjective after it has an article."""
    own = use.tokens("ar", vocabulary, form)
    owner = [token for token in found if is_enclitic(token) and token not in own][:1]
    nouns = [own[0]]
    adjectives: list[str] = []
    rest: list[str] = []
    for word in use.lemma.rest(form):
        tokens = vocabulary.arabic_word(word)
        stem = word.removeprefix(ARTICLE[:-1]) if tokens[0] == ARTICLE else word
        joins = word in word_set("ar", "function_words") | word_set("ar", "hosts")
        if rest or joins or not ARABIC_LETTER.match(word) or (is_proclitic(tokens[0]) and tokens[0] != ARTICLE):
            rest += tokens
        elif adjectives or is_adjective(stem, vocabulary) or use.lemma.definite:
            adjectives.append(stem)
        else:
            nouns.append(stem)
    if len(nouns) + bool(owner) > 1 and form.startswith("dual"):
        own[0] = nouns[0] = use.lemma.forms["dual.bound"]
    gains_article = found.count(ARTICLE) > own.count(ARTICLE) + use.lemma.definite and not use.is_name
    # It is left as it was written, unless the sentence makes it definite and it is not so already.
    if not owner and (not gains_article or use.lemma.definite or (ARTICLE in own and not rest)):
        return [*[ARTICLE] * use.lemma.definite, *own]
    last = [nouns[-1], *owner] if owner else [ARTICLE, nouns[-1]]
    return [*nouns[:-1], *last, *(token for word in adjectives for token in (ARTICLE, word)), *rest]
