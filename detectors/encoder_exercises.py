"""Endless labelled text for the encoder: its lessons with names swapped in, words misheard and ends cut off."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from random import Random

Passage = tuple[str, list[int] | None]
"""A sentence, and which of its words are names, if that is known."""
SenseUse = tuple[int, int, list[int]]
"""The place of a word, the number of its sense's gloss, and those of its other senses."""

_MARKS = ".,?!;:\"'-"
# How many of each source go into one batch. A small source that came up often would be learned by heart.
_SENTENCES = {"field": 100, "medical": 30, "everyday": 170, "chat": 50, "named": 70, "tagged": 12, "short": 4}
_SENSES = {"semcor": 36, "wordnet": 36, "corpus": 24}
_IDIOMS = {"magpie": 28, "field": 2}
_OWN_SENSES, _HOMOPHONES, _MOST_RIVALS = 32, 50, 5
_MISHEARD = 0.07  # of the words of a sentence that is garbled


@dataclass(frozen=True)
class Lessons:
    sentences: dict[str, list[Passage]]
    idioms: dict[str, list[tuple[str, int, int, bool]]]
    """A text, the start and end of its idiom, and whether that is figurative."""
    senses: dict[str, list[tuple[str, list[SenseUse]]]]
    own_senses: list[list[tuple[str, list[SenseUse]]]]
    """The uses of each sense of the inventory, so that a rare sense comes up as often as a common one."""
    glosses: list[str]
    close_words: dict[str, dict[str, float]]
    """What a word or two may be misheard as, with weights."""
    homophones: dict[str, dict[str, float]]
    """The chance that a word is written as each of its homophones."""
    homophone_uses: list[list[str]]
    """Texts for each homophone."""
    names: dict[str, list[str]]
    """Lists of `person`, `place`, `word` (any ordinary one) and `title`, and the `known` people of the sentences."""


@dataclass
class Word:
    text: str
    labels: dict[str, float] = field(default_factory=dict)
    """By task. A task that is left out is not taught here."""
    glosses: list[int] = field(default_factory=list)
    """Its sense, and then some others."""

    @property
    def bare(self) -> str:
        return self.text.lower().strip(_MARKS)

    @property
    def ending(self) -> str:
        return self.text[len(self.text.rstrip(_MARKS).removesuffix("'s")) :]


class Exercises:
    def __init__(self, lessons: Lessons, seed: int) -> None:
        self.lessons, self.random = lessons, Random(seed)
        self._people, self._titles = set(lessons.names["known"]), set(lessons.names["title"])
        self._homophone_weights = [min(len(texts), 60) for texts in lessons.homophone_uses]

    def batch(self) -> Iterator[list[Word]]:
        lessons, random = self.lessons, self.random
        for source, count in _SENTENCES.items():
            for _ in range(count):
                passages = random.choices(lessons.sentences[source], k=1 + (random.random() < 0.12))
                yield self._garbled(self._cut([self._named(*passage) for passage in passages]))
        for texts in random.choices(lessons.homophone_uses, self._homophone_weights, k=_HOMOPHONES):
            yield self._garbled([Word(text) for text in random.choice(texts).split()], 1.0)
        for source, count in _IDIOMS.items():
            for text, start, end, figurative in random.choices(lessons.idioms[source], k=count):
                words = [Word(word) for word in text.split()]
                for word in words[start:end]:
                    word.labels["figurative"] = figurative
                yield self._garbled(words[random.randint(0, start // 2) :], 0.3)
        tagged = [each for source, count in _SENSES.items() for each in random.choices(lessons.senses[source], k=count)]
        for text, uses in (*tagged, *map(random.choice, random.choices(lessons.own_senses, k=_OWN_SENSES))):
            words = [Word(word) for word in text.split()]
            for at, sense, others in uses:
                words[at].glosses = [sense, *random.sample(others, min(len(others), _MOST_RIVALS))]
            yield self._garbled(words, 0.4)

    def _named(self, text: str, names: list[int] | None) -> list[Word]:
        if names is None:
            return [Word(word) for word in text.split()]
        words: list[Word] = []
        for is_name, run in groupby(enumerate(text.split()), lambda pair: pair[0] in names):
            own = [Word(word, {"name": is_name}) for _, word in run]
            swaps = is_name and self.random.random() < 0.85
            words += self._other_name(own, bool(words) and words[-1].bare in self._titles) if swaps else own
        return words

    def _other_name(self, old: list[Word], titled: bool) -> list[Word]:
        names, random = self.lessons.names, self.random
        is_person = titled or old[0].bare.removesuffix("'s") in self._people
        title = [Word(random.choice(names["title"]) + random.choice(("", "", ".")), {"name": False})]
        title *= is_person and not titled and random.random() < 0.25
        kinds = {"person": 10, "place": 0 if is_person else 5, "word": 5 if title or titled else 0.6}
        chosen = random.choices(list(kinds), list(kinds.values()), k=1 + (random.random() < 0.2))
        texts = " ".join(random.choice(names[kind]) for kind in chosen)
        texts = self._misspelt(texts) if random.random() < 0.2 else texts
        return title + [Word(text, {"name": True}) for text in (texts + old[-1].ending).split()]

    def _misspelt(self, text: str) -> str:
        at = self.random.randrange(1, max(len(text) - 1, 2))
        return text[:at] + self.random.choice([*"aeiouhynrl ", ""]) + text[at + self.random.randrange(2) :]

    def _cut(self, sentences: list[list[Word]]) -> list[Word]:
        """The last mark tells nothing, since a recognizer closes a fragment as it does a sentence."""
        random, mark = self.random, "?" if sentences[-1][-1].text.endswith("?") else "."
        end = len(sentences[-1]) > 2 and random.random() < 0.22
        if end:
            sentences[-1] = sentences[-1][: random.randrange(2, len(sentences[-1]))]
        start = len(sentences[0]) > 2 and random.random() < 0.12
        if start:
            sentences[0] = sentences[0][-random.randrange(2, len(sentences[0])) :]
        words = [word for sentence in sentences for word in sentence]
        words[-1].text = words[-1].text.rstrip(_MARKS) + random.choices((mark, ".", "", "..."), (70, 5, 20, 5))[0]
        words[0].labels["cut start"], words[-1].labels["cut end"] = start, end
        if random.random() < 0.15:
            for word in words:
                word.text = word.text.rstrip(_MARKS)
        return words

    def _garbled(self, words: list[Word], share: float = 0.7) -> list[Word]:
        """Only `share` of the texts have anything misheard."""
        garbles, found = self.random.random() < share, []
        while words:
            word, *words = words
            word.labels["misfit"] = False
            if word.bare in self.lessons.homophones:
                word.labels["homophone"] = False
            if not garbles or word.glosses or word.labels.get("name") or "figurative" in word.labels:
                found.append(word)
                continue
            pair = f"{word.text.lower()} {words[0].bare}" if words and not words[0].glosses else ""
            if pair in self.lessons.close_words and self.random.random() < _MISHEARD:
                second, *words = words
                word = Word(f"{word.text} {second.text}", second.labels | word.labels)
            found += self._misheard(word)
        return found

    def _misheard(self, word: Word) -> list[Word]:
        random, rivals = self.random, self.lessons.homophones.get(word.bare, {})
        close, heard = self.lessons.close_words.get(word.bare), word.bare
        if random.random() < sum(rivals.values()):
            heard = random.choices(list(rivals), list(rivals.values()))[0]
        elif close and (" " in heard or random.random() < _MISHEARD * (1.3 if len(heard) > 3 else 0.4)):
            heard = random.choices(list(close), list(close.values()))[0]
        elif len(heard) > 3 and heard.isalpha() and random.random() < _MISHEARD / 5:
            heard = self._misspelt(heard) if random.random() < 0.5 else random.choice(self.lessons.names["word"])
        if heard == word.bare:
            return [word]
        labels = {task: label for task, label in word.labels.items() if task != "homophone"} | {"misfit": True}
        labels |= {"homophone": True} if heard in rivals else {}
        return [Word(text, labels) for text in (heard + word.text[len(word.text.rstrip(_MARKS)) :]).split()]
