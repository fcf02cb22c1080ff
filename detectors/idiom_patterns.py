"""Finding idioms in English words, and wording their paraphrases to fit the sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from s2s.folders import data_path
from s2s.text.english import english_forms, english_tokens
from s2s.text.knowledge import knowledge, table_rows, word_set
from s2s.text.tokens import Token, WordSpan

_INFLECTED = {"*": "verb", "~": "noun"}
_SLOTS = ("OBJ", "POS", "SELF")
_SURROUNDINGS = ("NOT", "BE", "^", "$")
_REACH = 5  # tokens before an idiom in which NOT and BE are looked for
_MARKS = ".,;:?!\"“”‘’'()"


@dataclass(frozen=True)
class Idiom:
    pattern: str
    plain: str
    kind: str
    """`opaque` (hardly ever literal), `either`, or `risky` (its literal sense matters in the field)."""


@dataclass(frozen=True)
class Match:
    idiom: Idiom
    span: WordSpan
    wording: str
    """Its tokens, as they were said."""
    paraphrase: str
    """What can stand in the place of the words in `span`."""
    before: str
    after: str
    """The tokens on either side, or nothing at an edge."""
    loose: bool
    """Whether it holds a word that the paraphrase leaves out: "foot the medical bill"."""


@cache
def idioms() -> list[Idiom]:
    """A table's name starts with the kind of its idioms."""
    return [
        Idiom(row["pattern"], row["plain"], path.stem.partition("-")[0])
        for kind in ("risky", "either", "opaque")
        for path in sorted(data_path("en", "idioms").glob(f"{kind}*.tsv"))
        for row in table_rows(path)
    ]


def matches(words: Sequence[str]) -> list[Match]:
    """In order. Of idioms that overlap, the longest is kept."""
    tokens = english_tokens(words)
    texts = [token.value or token.text for token in tokens]
    line, present = " " + "".join(f"{text} " for text in texts), set(texts)
    candidates = (pair for text in dict.fromkeys(texts) for pair in _by_anchor().get(text, ()))
    found = [
        match
        for idiom, needed in candidates
        if not any(map(present.isdisjoint, needed))
        for hit in _expression(idiom.pattern).finditer(line)
        if (match := _Hit(idiom, hit, words, tokens, texts).match())
    ]
    kept: list[Match] = []
    for match in sorted(found, key=_precedence):
        if not any(match.span.overlaps(other.span) for other in kept):
            kept.append(match)
    return sorted(kept, key=lambda match: match.span)


def _precedence(match: Match) -> tuple[int, bool, int]:
    """Of two that are as long, the one with more words of its own: "do POS back in" is not "do OBJ in"."""
    own_words = sum(part.islower() for part in match.idiom.pattern.split())
    return -len(match.wording), match.idiom.kind != "risky", -own_words


@cache
def _listed(key: str) -> frozenset[str]:
    return frozenset(knowledge("en", "idioms/grammar")[key].split())


def _objects() -> dict[str, str]:
    return dict(knowledge("en", "idioms/grammar")["objects"])


@cache
def _forms(element: str) -> frozenset[str]:
    """The tokens that one element of a pattern stands for."""
    words = element.strip("()*~").split("|")
    if part_of_speech := _INFLECTED.get(element[0]):
        return frozenset(form for word in words for form in english_forms(word, part_of_speech).values())
    return frozenset([*words, "a"] if "an" in words else words)  # "an eye", but "a close eye"


@cache
def _by_anchor() -> dict[str, list[tuple[Idiom, list[frozenset[str]]]]]:
    """Each idiom with the words that it needs, under the longest, so that few patterns are ever compiled."""
    index: dict[str, list[tuple[Idiom, list[frozenset[str]]]]] = {}
    for idiom in idioms():
        parts = [part for part in idiom.pattern.split() if part[0] != "(" and part.islower()]
        needed = [_forms(part) for part in parts]
        for form in _forms(max(parts, key=lambda part: len(part.partition("|")[0]))):
            index.setdefault(form, []).append((idiom, needed))
    return index


def _any_of(words: frozenset[str] | set[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words)))}) "


@cache
def _expression(pattern: str) -> re.Pattern[str]:
    """Over tokens that each end in a space. The groups are the inflected word and the first slot of each type."""
    owners = set(_objects())
    content = rf"(?!{_any_of(word_set('en', 'function_words') | _listed('negations'))})[\w-]+ "
    thing = rf"{_any_of(owners | _listed('determiners'))}(?:{content})?{content}|{content}"
    slots = {
        "OBJ": f"{_any_of({*_objects().values(), *_listed('demonstratives')})}|{thing}",
        "POS": f"{_any_of(owners)}|(?:{thing})'s ",
        "SELF": _any_of(_listed("reflexives")),
    }
    elements = [element for element in pattern.split() if element not in _SURROUNDINGS]
    expression = "(?<= )"
    for element in elements:
        options = element.strip("()").split("|")
        name = _INFLECTED.get(element[0]) or next((option for option in options if option in slots), None)
        part = _any_of(_forms(element)) + (f"|{slots[name]}" if name in slots else "")
        expression += f"(?P<{name}>{part})" if name and f"<{name}>" not in expression else f"(?:{part})"
        if element[0] == "(":
            expression += "?"
        elif element != elements[-1] and options[0] in ("a", "an", "the", "POS"):
            expression += f"(?:{_any_of(_listed('intensifiers'))}|(?P<extra{len(expression)}>{content}))?"
    return re.compile(expression)


class _Hit:
    """A pattern's words in a sentence, which may yet be in the wrong surroundings."""

    def __init__(self, idiom: Idiom, hit: re.Match[str], words: Sequence[str], tokens: list[Token], texts: list[str]):
        self.idiom, self.hit, self.words, self.tokens, self.texts = idiom, hit, words, tokens, texts
        self.start, self.end = self._tokens_of(0)

    def match(self) -> Match | None:
        before = self.texts[self.start - 1] if self.start else ""
        after = self.texts[self.end] if self.end < len(self.texts) else ""
        earlier = self.texts[max(self.start - _REACH, 0) : self.start]
        needs = {
            "^": not before or before in _listed("before_clauses"),
            "$": not after or after in _listed("after_clauses"),
            "NOT": not _listed("negations").isdisjoint(earlier),
            "BE": not _listed("being").isdisjoint(earlier) and not before.endswith("ing"),
        }
        if not all(needs.get(element, True) for element in self.idiom.pattern.split()):
            return None
        if self.idiom.pattern[0] == "*" and before in ("a", "an", "the", *_objects()) and before != "her":
            return None  # "a pick on", "the lift up": a noun
        loose = any(text for name, text in self.hit.groupdict().items() if name.startswith("extra"))
        if loose and self.idiom.kind != "opaque":
            return None  # "cross the yellow line" is about a line
        span = WordSpan(self.tokens[self.start].span.start, self.tokens[self.end - 1].span.end)
        # A written word may hold more than the idiom: the "it" of "it's killing me".
        lead, tail = (
            [text for text, token in zip(self.texts[part], self.tokens[part], strict=True) if self._shares(token, span)]
            for part in (slice(self.start), slice(self.end, None))
        )
        paraphrase = " ".join([*lead, *map(self._filled, self.idiom.plain.split()), *tail]).replace(" 's", "'s")
        return Match(self.idiom, span, self.hit[0].strip(), paraphrase, before, after, loose)

    @staticmethod
    def _shares(token: Token, span: WordSpan) -> bool:
        return token.span.overlaps(span) and token.text not in _MARKS

    def _tokens_of(self, group: str | int) -> tuple[int, int]:
        start, end = (self.hit.string.count(" ", 1, at) for at in self.hit.span(group))
        return start, end

    def _filled(self, element: str) -> str:
        if element in _SLOTS:
            return self._slot(element)
        if part_of_speech := _INFLECTED.get(element[0]):
            return english_forms(element[1:], part_of_speech)[self._form(part_of_speech)]
        return element

    def _slot(self, wanted: str) -> str:
        """A possessive can fill an object slot, and the reverse: "pull my leg" is "joke with me"."""
        found = wanted if self.hit.groupdict().get(wanted) else {"OBJ": "POS", "POS": "OBJ"}[wanted]
        start, end = self._tokens_of(found)
        text = " ".join(self.words[self.tokens[start].span.start : self.tokens[end - 1].span.end]).strip(_MARKS)
        if found == wanted:
            return text
        if wanted == "OBJ":
            return _objects().get(text.lower(), re.sub("['’]s$", "", text))
        return next((owner for owner, form in _objects().items() if form == text.lower()), f"{text}'s")

    def _form(self, part_of_speech: str) -> str:
        """The name of the inflected word's form. Where several are spelt alike, the words before decide."""
        element = next(part for part in self.idiom.pattern.split() if _INFLECTED.get(part[0]) == part_of_speech)
        said, at = self.hit[part_of_speech].strip(), self._tokens_of(part_of_speech)[0]
        possible = [
            name
            for lemma in element[1:].split("|")
            for name, form in english_forms(lemma, part_of_speech).items()
            if form == said
        ]
        return next((name for name in self._likely_forms(at) if name in possible), possible[0])

    def _likely_forms(self, at: int) -> Iterator[str]:
        passed_over = word_set("en", "adverbs") - _listed("before_participles")
        earlier = [text for text in self.texts[:at] if text not in passed_over]
        subjects = _listed("third_persons") | _listed("other_persons")
        # In a question the subject stands between the helping verb and this one.
        for word in earlier[:-3:-1] if earlier and earlier[-1] in subjects | {"us", "me"} else earlier[-1:]:
            if word in _listed("before_participles"):
                yield "participle"
            elif word in _listed("before_bases"):
                yield "base"
        commands = not earlier or earlier[-1] in _listed("before_clauses")
        if commands or (earlier[-1] in _listed("other_persons") and _listed("past_cues").isdisjoint(self.texts)):
            yield "base"
        yield "past"
