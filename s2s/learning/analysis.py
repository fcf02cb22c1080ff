"""What is worked out once, when a sentence pair is learned, and stored with it so that start-up stays quick."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

import numpy as np

from s2s.learning.keys import asks, text_key
from s2s.learning.lessons import Correction
from s2s.learning.listeners import listeners_of
from s2s.learning.term_forms import noun_splits
from s2s.text.clitics import ARTICLE
from s2s.text.knowledge import knowledge
from s2s.text.lexicon import VARIETIES
from s2s.text.tokens import QUESTION, Sentence, Token
from s2s.translation.bitext import sentence_pairs
from s2s.translation.examples import Example
from s2s.translation.incremental_alignment import Earlier, TokenPair, aligned
from s2s.translation.option import is_content
from s2s.translation.questions import end_mark
from s2s.translation.tables import Tables

_LONGEST_ALIGNED = 120  # tokens; a longer sentence is only reused whole
_KNOWN = 0.3  # the chance of an Arabic word, given an English one, from which it surely stands for it


class Aligned(TypedDict):
    """One sentence of a lesson. Each pair of values is English, then Arabic; tokens are joined by spaces."""

    written: list[str]
    read: list[str]
    """With unknown spellings read as known words, as a source is; empty where that changes nothing."""
    links: list[int]
    """An English place and an Arabic place, in turn."""


class Reusable(TypedDict):
    """The whole lesson, or one of its sentences."""

    keys: list[str]
    words: list[list[int]]
    """The first word and the end, on each side."""
    asks: bool
    listeners: list[str]


class Analysis(TypedDict):
    sentences: list[Aligned]
    reusable: list[Reusable]
    capitals: list[str]
    """English words that the corpus lacks, and that have capitals in mid-sentence."""


def analysed(
    lessons: Sequence[Correction], tables: Tables, earlier: Mapping[str, Earlier] | None = None
) -> list[Analysis]:
    """`earlier` is by variety."""
    analyses = [_unaligned(lesson, tables) for lesson in lessons]
    for variety in VARIETIES:
        own = (analysis for analysis, lesson in zip(analyses, lessons, strict=True) if lesson.variety == variety)
        sentences = [sentence for analysis in own for sentence in analysis["sentences"]]
        pairs = [(sentence["written"][0].split(), sentence["written"][1].split()) for sentence in sentences]
        found = aligned(pairs, variety, tables, (earlier or {}).get(variety))
        for sentence, pair, links in zip(sentences, pairs, found, strict=True):
            links = sorted([*links, *_known_links(pair, links, variety, tables)])
            sentence["links"] = [place for link in links for place in link]
    return analyses


def _known_links(
    pair: TokenPair, links: Sequence[tuple[int, int]], variety: str, tables: Tables
) -> Iterator[tuple[int, int]]:
    """Links for the Arabic content words that have none, though the corpus knows them for one of the English words.

    The aligner dislikes a long jump, which the first noun of an Arabic phrase needs.
    """
    english, arabic = pair
    linked = {other for _, other in links}
    for at in (at for at, word in enumerate(arabic) if at not in linked and is_content(word, "ar")):
        roots = np.array([tables.root_number(word, "en") for word in english], np.int32)
        own = np.array([tables.root_number(arabic[at], "ar")], np.int32)
        chances = tables.directions[variety].words.between(roots[:, None], own)[0][:, 0]
        places = np.flatnonzero(chances > _KNOWN).tolist()
        if len(places) == 1 and is_content(english[places[0]], "en"):
            yield places[0], at


def examples_of(analysis: Analysis, to: str) -> list[Example]:
    source = int(to == "en")
    return [
        Example(
            (each["read"][source] or each["written"][source]).split(),
            each["written"][1 - source].split(),
            each["links"][source::2],
            each["links"][1 - source :: 2],
        )
        for each in analysis["sentences"]
    ]


def _unaligned(lesson: Correction, tables: Tables) -> Analysis:
    vocabulary, words = tables.vocabulary, {"en": lesson.en.split(), "ar": lesson.arabic.split()}
    written, read = (
        [vocabulary.tokens(words[side], side, respell=respell) for side in words] for respell in (False, True)
    )
    for tokens in (written, read):
        tokens[1] = _without_owners(tokens[1], tokens[0], tables)
    read = [new if len(new) == len(old) else old for old, new in zip(written, read, strict=True)]
    pairs = list(zip(sentence_pairs(*written), sentence_pairs(*read), strict=True))
    analysis = Analysis(sentences=[], reusable=[], capitals=_capitals(written[0], words["en"], tables))
    whole = [token.text for token in written[0]], [token.text for token in written[1]]
    analysis["reusable"].append(_reusable(lesson, [[0, len(side)] for side in words.values()], *whole, tables))
    for sentences, respelt in pairs:
        opening = [QUESTION] * any(sentence.mark == "?" for sentence in sentences)
        texts, others = ([_texts(opening, sentence) for sentence in pair] for pair in (sentences, respelt))
        if max(map(len, texts)) <= _LONGEST_ALIGNED:
            changed = [" ".join(new) * (new != old) for old, new in zip(texts, others, strict=True)]
            analysis["sentences"].append(Aligned(written=list(map(" ".join, texts)), read=changed, links=[]))
        if len(pairs) > 1:
            spans = [[sentence.tokens[0].span.start, sentence.tokens[-1].span.end] for sentence in sentences]
            analysis["reusable"].append(_reusable(lesson, spans, texts[0], texts[1], tables))
    return analysis


def _without_owners(arabic: Sequence[Token], english: Sequence[Token], tables: Tables) -> list[Token]:
    """Takes the pronoun off an unknown word, where the English has an owner that nothing else stands for."""
    said, found = {token.text for token in english}, []
    owners = {pronoun for pronoun, owner in knowledge("en", "words")["owners"].items() if owner in said}
    owners -= {token.text for token in arabic}
    for at, token in enumerate(arabic):
        is_new = owners and not token.value and not tables.vocabulary.knows(token.text, "ar")
        splits = noun_splits(token.text) if is_new and (not at or arabic[at - 1].text != ARTICLE) else []
        owned = [each for each in splits if not each.before and len(each.stem) > 2 and owners.intersection(each.after)]
        # A last letter that changes before a pronoun is far commoner than the letter that it becomes.
        split = min(owned, key=lambda each: each.stem in token.text, default=None)
        found += [token._replace(text=text) for text in split.tokens] if split else [token]
    return found


def _texts(opening: list[str], sentence: Sentence) -> list[str]:
    return [*opening, *(token.text for token in sentence.tokens)]


def _reusable(
    lesson: Correction, spans: list[list[int]], english: list[str], arabic: list[str], tables: Tables
) -> Reusable:
    en, ar = (
        " ".join(text.split()[start:end]) for text, (start, end) in zip((lesson.en, lesson.arabic), spans, strict=True)
    )
    # Tables often leave out their end marks.
    is_question = asks(en + ar) or (en[-1].isalnum() and end_mark(english, "", tables.question_weights["en"]) == "?")
    listeners = listeners_of(english, arabic, ar, lesson.variety, lesson.listener, tables.vocabulary)
    return Reusable(keys=[text_key(en, "en"), text_key(ar, "ar")], words=spans, asks=is_question, listeners=listeners)


def _capitals(tokens: Sequence[Token], words: Sequence[str], tables: Tables) -> list[str]:
    found = []
    for at, token in enumerate(tokens):
        word = words[token.span.start]
        start = word.lower().find(token.text)
        spelt = word[start : start + len(token.text)]
        opens = not at or tokens[at - 1].text in ".?!"
        if start >= 0 and spelt[opens:] != token.text[opens:] and not tables.vocabulary.knows(token.text, "en"):
            found.append(spelt)
    return found
