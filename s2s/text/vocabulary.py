"""Every word form that the lexicon's rules and the corpus make known, with what each can be."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from s2s.text import clitics
from s2s.text.english import english_forms, english_tokens
from s2s.text.knowledge import knowledge, word_set
from s2s.text.lexicon import Entry, Lemma, Name, entries, names
from s2s.text.numbers import number_words, with_digits
from s2s.text.scanning import ARABIC_LETTER, scanned
from s2s.text.tokens import Token, WordSpan

_LONGEST_WORD = 24  # letters; nothing longer is respelt
_MOST_RESPELLINGS = 64
_ARTICLES = {
    "ال": (),
    "وال": ("و+",),
    "بال": ("ب+",),
    "كال": ("ك+",),
    "لل": ("ل+",),
    "وبال": ("و+", "ب+"),
    "هال": ("ه+",),
}


class Reading(NamedTuple):
    """One thing that a word form can be."""

    number: int
    """The entry's place in the lexicon."""
    entry: Entry
    form: str
    variety: str = "en"

    @property
    def lemma(self) -> Lemma:
        return self.entry.lemmas[self.variety]


@cache
def _close_letters() -> dict[int, str]:
    return str.maketrans(knowledge("ar", "words")["spelling"]["close"])


def loose(word: str) -> str:
    """A spelling that ignores the distinctions that typists and recognizers ignore."""
    return word.translate(_close_letters())


@dataclass(frozen=True, eq=False)
class Vocabulary:
    english: dict[str, list[int]]
    """The entries that have each English form."""
    arabic: dict[str, list[int]]
    """The entries whose first word has each Arabic form."""
    stems: dict[str, str]
    support: dict[str, float]
    english_counts: dict[str, int]
    arabic_counts: dict[str, int]
    """Of written words, in the corpus."""
    spellings: dict[str, str]
    """The usual spelling of each loosely spelt word or stem, where it differs."""
    capitals: dict[str, str]
    """English words that are written with capitals in mid-sentence."""

    @classmethod
    def build(cls, english_text: Iterable[str], arabic_text: Iterable[str]) -> "Vocabulary":
        english: dict[str, list[int]] = defaultdict(list)
        arabic: dict[str, list[int]] = defaultdict(list)
        kinds: dict[str, set[str]] = defaultdict(set)
        for number, entry in enumerate(entries()):
            for form in set(english_forms(entry.english, entry.part_of_speech).values()):
                english[form].append(number)
            for form, kind in {pair for lemma in entry.lemmas.values() for pair in _stem_kinds(lemma)}:
                kinds[form].add(kind)
            for form in {form for lemma in entry.lemmas.values() for form in lemma.forms.values()}:
                arabic[form].append(number)
        numbers = number_words("ar")
        for word in (*numbers.values, *numbers.parts, *numbers.ordinals):
            kinds[word].add(clitics.NOUN)
        for word in (word for name in names() for word in name.written.split()):
            kinds[word.removeprefix("ال") if len(word) > 4 else word].add(clitics.NOUN)
        for key, kind in (("hosts", clitics.HOST), ("whole_words", clitics.WHOLE)):
            for word in word_set("ar", key):
                kinds[word].add(kind)
        stems = {stem: "".join(sorted(found)) for stem, found in kinds.items()}

        counts = Counter(token.text for text in arabic_text for token in scanned(text.split(), "ar") if not token.value)
        phrases = (lemma.words for entry in entries() for lemma in entry.lemmas.values())
        for word in [*counts, *(word for words in phrases for word in words)]:
            if not any(clitics.splits(word, stems)):
                stems[_bare(word)[-1]] = clitics.GUESS
        support = clitics.stem_support(counts, stems)
        by_use = sorted({*stems, *counts}, key=lambda word: (counts.get(word, 0) + support.get(word, 0), word))
        spellings = {key: word for key, word in {loose(word): word for word in by_use}.items() if key != word}
        lines = list(english_text)
        english_counts = Counter(token.text for text in lines for token in english_tokens(text.split()))
        return cls(dict(english), dict(arabic), stems, support, english_counts, counts, spellings, _capitals(lines))

    def tokens(self, words: Sequence[str], language: str, *, respell: bool = True) -> list[Token]:
        """Written words as tokens. `respell` reads an unknown spelling as the known word that it stands for."""
        if language == "en":
            tokens = english_tokens(words)
            return [token._replace(text=self._american(token.text)) for token in tokens] if respell else tokens
        short = knowledge("ar", "words")["contractions"]
        tokens = []
        for piece in scanned(words, "ar"):
            if piece.value:
                tokens.append(piece)
                continue
            for word in short.get(piece.text, piece.text).replace("-", " ").split():
                tokens += [Token(text, piece.span) for text in self.arabic_word(word, respell)]
        return with_digits(tokens, "ar")

    @lru_cache(maxsize=200_000)  # noqa: B019 - a vocabulary lives as long as the program
    def arabic_word(self, word: str, respell: bool = False) -> tuple[str, ...]:
        if word in ("و", "ب", "ل", "ال", "لل", "بال"):  # left apart before digits, or by a typist
            return self.arabic_word(word + "بيت")[:-1] if len(word) > 1 else (f"{word}+",)
        if respell and word not in self.arabic_counts and ARABIC_LETTER.match(word):
            return self._respelt(word)
        split = clitics.likeliest_split(word, self.stems, self.support)
        return split.tokens if split else _bare(word)

    def _respelt(self, word: str) -> tuple[str, ...]:
        variants = list(self.arabic_variants(word))
        seen = [variant for variant in variants if variant in self.arabic_counts]
        exact = clitics.likeliest_split(word, self.stems, self.support)
        if exact:
            # A real word yields only to one that a plain keyboard spells the same: "sword" is never "summer".
            seen = [other for other in seen if loose(other) == loose(word) or (set(other) - set(word)) & set("گچ")]
        if seen:
            return self.arabic_word(max(seen, key=lambda other: self.arabic_counts[other] * _likelihood(word, other)))
        for variant in variants:
            if split := clitics.likeliest_split(variant, self.stems, self.support):
                return split.tokens
        for front, particle in knowledge("ar", "words")["spelling"]["joined"].items():
            rest = re.sub(f"^{front}", "", word)
            if rest != word and len(rest) > 2 and self.spellings.get(loose(rest), rest) in self.arabic_counts:
                return (particle, *self.arabic_word(rest, respell=True))
        return _bare(word)

    def arabic_variants(self, word: str) -> Iterator[str]:
        """Spellings that the word may stand for, nearest first."""
        yield word
        if len(word) > _LONGEST_WORD:
            return
        stands_for = knowledge("ar", "words")["spelling"]["stands_for"]
        choices = [[letter, *stands_for.get(letter, "").split()] for letter in word]
        choices[-1] += {"ا": ["ة", "ه", "ى"], "ه": ["ة"], "و": ["وا"], "ة": ["ه"]}.get(word[-1], [])
        changed = [word]
        changed += [word[:at] + new + word[at + 1 :] for at, letters in enumerate(choices) for new in letters[1:]]
        if word.count("ك") + word.count("ج") + word.count("ق") == 2:
            iraqi = ([letters[0], *(new for new in letters[1:] if new in "گچ")] for letters in choices)
            changed += map("".join, product(*iraqi))
        for variant in changed[:_MOST_RESPELLINGS]:
            yield self.spellings.get(loose(variant), loose(variant))
            yield variant
            # The stem alone may be what is loosely spelt.
            for front, back in product(range(4), range(4)):
                if 0 < front + back < len(variant) - 1:
                    middle = variant[front : len(variant) - back]
                    if usual := self.spellings.get(loose(middle)):
                        yield variant[:front] + usual + variant[len(variant) - back :]

    def other_spellings(self, word: str) -> list[str]:
        """Commoner corpus words that a known word may be a plain keyboard's spelling of: "dog" for "heart"."""
        swaps = (("ك", "گ"), ("ك", "چ"), ("ج", "چ"), ("ي", "ى"), ("ه", "ة"), ("ا", "أ"), ("ا", "إ"))
        found = {
            word[:at] + new + word[at + 1 :] for at, letter in enumerate(word) for old, new in swaps if letter == old
        }
        count = self.arabic_counts.get(word, 0)
        return sorted(other for other in found if 0 < count < self.arabic_counts.get(other, 0))

    def _american(self, word: str) -> str:
        if not self.knows(word, "en"):
            for british, american in knowledge("en", "words")["respellings"].items():
                if british in word and self.knows(respelt := word.replace(british, american), "en"):
                    return respelt
        return word

    def knows(self, token: str, language: str) -> bool:
        if language == "en":
            return token in self.english_counts or token in self.english
        return token in self.stems or "+" in token or token in self.arabic_counts

    @lru_cache(maxsize=200_000)  # noqa: B019
    def readings(self, form: str, language: str) -> tuple[Reading, ...]:
        """What an English word or phrase, or an Arabic stem, can be. Arabic is read in both varieties."""
        found = []
        for number in (self.english if language == "en" else self.arabic).get(form, ()):
            entry = entries()[number]
            if language == "en":
                paradigms = {"en": english_forms(entry.english, entry.part_of_speech)}
            else:
                paradigms = {variety: lemma.forms for variety, lemma in entry.lemmas.items()}
            for variety, forms in paradigms.items():
                found += [Reading(number, entry, name, variety) for name, text in forms.items() if text == form]
        return tuple(found)

    def lemmas(self, token: str, language: str) -> set[str]:
        """The citation form of each word that the token can be a form of."""
        readings = self.readings(token, language)
        return {reading.entry.english if language == "en" else reading.lemma.citation for reading in readings}

    @lru_cache(maxsize=200_000)  # noqa: B019
    def root(self, token: str, language: str) -> str:
        """One string for all the inflections of a word, so that they share what is learned of them."""
        if token in word_set(language, "function_words"):
            return token
        heads = self.lemmas(token, language)
        if language == "en":
            return min(sorted(heads), key=len, default=token)
        return max(sorted(heads), key=lambda head: self.support.get(head, 0) + 2 * (head == token), default=token)

    @cached_property
    def known_names(self) -> dict[tuple[str, ...], Name]:
        """Names by their tokens, in either language. Where two share a spelling the first is kept."""
        known = {}
        for name in reversed(names()):
            if name.kind != "medicine":
                for language, text in (("en", name.english), ("ar", name.arabic)):
                    known[tuple(token.text for token in self.tokens(text.split(), language, respell=False))] = name
        return known

    @cached_property
    def name_openings(self) -> frozenset[str]:
        return frozenset(tokens[0] for tokens in self.known_names if tokens)


def _likelihood(typed: str, meant: str) -> float:
    """How readily the one is written for the other. A keyboard without the Iraqi letters leaves no choice."""
    changes = [new for old, new in zip(loose(typed), loose(meant), strict=False) if old != new]
    return 0.1 ** sum(new not in "گچ" for new in changes)


def _bare(word: str) -> tuple[str, ...]:
    """An unknown word gives up its article and nothing else, since the rest may be part of a name."""
    for front, tokens in _ARTICLES.items():
        if word.startswith(front) and len(word) > len(front) + 2:
            return (*tokens, clitics.ARTICLE, word[len(front) :])
    return (word,)


def _stem_kinds(lemma: Lemma) -> Iterator[tuple[str, str]]:
    if lemma.part_of_speech == "other":
        return
    for name, form in lemma.forms.items():
        if lemma.part_of_speech != "verb" or name == "noun":
            yield form, clitics.NOUN
        else:
            yield form, clitics.VERB if name.startswith(("past", "command")) else clitics.PRESENT


def _capitals(lines: list[str]) -> dict[str, str]:
    written: dict[str, Counter[str]] = defaultdict(Counter)
    for line in lines:
        previous = Token(".", WordSpan(0, 0))
        for token in scanned(line.split(), "en"):
            if previous.text not in ".?!":
                word = token.text.removesuffix("'s")
                written[word.lower()][word] += 1
            previous = token
    usual = {word.lower(): word for name in names() for word in name.english.replace("-", " ").split()}
    common = {entry.english for entry in entries()}
    usual = {key: word for key, word in usual.items() if key not in common}
    usual |= {key: counts.most_common(1)[0][0] for key, counts in written.items()}
    return {key: word for key, word in usual.items() if key != word} | {"mr": "Mr.", "mrs": "Mrs.", "ms": "Ms."}
