"""All the options for a sentence: from the phrase table, the grammar, the confusion network and the constraints."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from s2s.languages import side_of
from s2s.text.facts import facts_in, has_fact_words, unmatched
from s2s.text.knowledge import word_set
from s2s.text.tokens import PLACEHOLDERS, QUESTION, Token, WordSpan
from s2s.text.transliteration import transliterated
from s2s.translation.demands import Demands, Sense
from s2s.translation.into_arabic import IntoArabic
from s2s.translation.into_english import IntoEnglish
from s2s.translation.option import Option
from s2s.translation.phrase_table import LONGEST_PHRASE
from s2s.translation.source import Source, Variant
from s2s.translation.tables import Tables

_CARRIED = PLACEHOLDERS | {QUESTION}
_LAST_RESORT = (1e-6, 1e-6)


def options_for(source: Source, to: str, listener: str, demands: Demands, tables: Tables) -> list[Option]:
    texts = source.texts
    options = _options(texts, to, listener, tables, range(len(texts)), demands.senses)
    for variant in source.variants:
        options += _variant_options(source, variant, to, listener, tables)
    if demands.forbidden:
        options = [option for option in options if demands.allow(option.tokens)]
    for sense in demands.senses:
        # An option that touches the word must cover it all and keep to the sense.
        options = [
            option
            for option in options
            if option.end <= sense.start
            or option.start >= sense.end
            or (option.start <= sense.start and option.end >= sense.end and demands.renders(option.tokens, sense))
        ]
        # As given, for a rendering that the lexicon cannot inflect.
        options += [
            Option.made(sense.start, sense.end, words, (0,) * len(words), (0.01, 0.01)) for words in sense.renderings
        ]
    settled = {at for sense in demands.senses for at in range(sense.start, sense.end)}
    settled |= {option.start for option in options if option.end == option.start + 1}
    for at in sorted(set(range(len(texts))) - settled):
        options += _stopgaps(texts[at], at, to, demands, tables)
    return options


def _options(
    texts: list[str], to: str, listener: str, tables: Tables, around: range, senses: Sequence[Sense] = ()
) -> list[Option]:
    """The options that touch some of the tokens."""
    rules = IntoEnglish(tables, texts, senses) if to == "en" else IntoArabic(tables, texts, to, listener, senses)
    options = []
    for start in range(max(around.start - LONGEST_PHRASE + 1, 0), around.stop):
        for end in range(max(start, around.start) + 1, min(start + LONGEST_PHRASE, len(texts)) + 1):
            for option in _from_table(tables, to, tuple(texts[start:end])):
                options += rules.agreeing(option.moved(start))
    attested = {option[:3] for option in options}
    for option in rules.options():
        # The corpus's scores go before the lexicon's, but not before those of a pure rule.
        is_new = option[:3] not in attested or not option.feature("from_lexicon")
        if is_new and option.start < around.stop and option.end > around.start:
            attested.add(option[:3])
            options.append(option)
    return options


@lru_cache(maxsize=100_000)
def _from_table(tables: Tables, to: str, phrase: tuple[str, ...]) -> list[Option]:
    table = tables.directions[to].phrases
    rows = table.rows([tables.numbers.get(token, 0) for token in phrase])
    options = []
    if phrase[0] in _CARRIED and len(phrase) == 1:
        options.append(Option.made(0, 1, phrase, (0,), (0.5, 0.5)))
    if not rows:
        return options
    carried = sorted(token for token in phrase if token in _CARRIED)
    places, scores = table.places[rows.start : rows.stop].tolist(), table.scores[rows.start : rows.stop].tolist()
    for (origin, start, end), numbers in zip(places, scores, strict=True):
        tokens = tuple(tables.words[number] for number in table.target[start:end].tolist())
        links = [link - origin if link >= 0 else -1 for link in table.aligned_to[start:end].tolist()]
        if sorted(token for token in tokens if token in _CARRIED) != carried or not _keeps_facts(
            phrase, tokens, to, tables
        ):
            continue
        if carried and not _link_placeholders(phrase, tokens, links):
            continue
        features = (*numbers[:7], 1.0, len(tokens), 0.0, 0.0, 0.0, 0.0)
        options.append(Option(0, len(phrase), tokens, tuple(links), features, tuple(numbers[7:])))
    if len(phrase) == 1 and phrase[0] in word_set("ar" if to == "en" else "en", "function_words"):
        # "Do" and "is" often have no counterpart.
        dropped = {row[0]: row[1] for row in tables.directions[to].words.translations(tables.numbers[phrase[0]])}
        if dropped.get(0, 0) > 0.1 and _keeps_facts(phrase, (), to, tables):
            options.append(Option.made(0, 1, (), (), (dropped[0], 0.1)))
    return options


def _link_placeholders(phrase: Sequence[str], tokens: Sequence[str], links: list[int]) -> bool:
    """Tie each placeholder to its twin. Of two alike, the alignment cannot be trusted to tell which is which."""
    for at, token in enumerate(tokens):
        if token in _CARRIED:
            if phrase.count(token) > 1:
                return False
            links[at] = phrase.index(token)
    return QUESTION not in tokens[1:]


def _keeps_facts(phrase: Sequence[str], tokens: Sequence[str], to: str, tables: Tables) -> bool:
    """Whether a phrase pair neither loses nor adds a negation, a side or a small number."""
    sides = ((phrase, "ar" if to == "en" else "en"), (tokens, side_of(to)))
    if not any(has_fact_words(texts, language, tables.vocabulary) for texts, language in sides):
        return True
    span = WordSpan(0, 0)
    one, other = (
        facts_in([Token(text, span) for text in texts], language, tables.vocabulary) for texts, language in sides
    )
    return not any(fact.kind != "unit" for fact in (*unmatched(one, other), *unmatched(other, one)))


def _variant_options(source: Source, variant: Variant, to: str, listener: str, tables: Tables) -> Iterator[Option]:
    texts = source.texts
    start, end = source.places_of(variant.word).start, source.places_of(variant.word).stop
    if tuple(texts[start:end]) == variant.tokens:
        return
    last = start + len(variant.tokens)
    for option in _options([*texts[:start], *variant.tokens, *texts[end:]], to, listener, tables, range(start, last)):
        if option.start <= start and option.end >= last and option.tokens:
            inner = start - option.start
            links = tuple(link if link < inner else max(inner, link + end - last) for link in option.links)
            moved = option._replace(end=option.end + end - last, links=links, reading=(variant.word, variant.text))
            yield moved.having("posterior", math.log(variant.chance) - 1)


def _stopgaps(text: str, at: int, to: str, demands: Demands, tables: Tables) -> list[Option]:
    """For a token that the corpus has only inside longer phrases, or whose translations are all forbidden."""
    language = "ar" if to == "en" else "en"
    found = tables.directions[to].words.translations(tables.root_number(text, language))
    options = [
        Option.made(at, at + 1, (tables.words[number],), (0,), (forward / 10, backward / 10))
        for number, forward, backward, _ in found[:3]
        if number
        and tables.words[number] not in _CARRIED
        and _keeps_facts((text,), (tables.words[number],), to, tables)
    ]
    if text in word_set(language, "function_words") or "+" in text:
        options.append(Option.made(at, at + 1, (), (), (0.01, 0.01)))
    options = [option for option in options if demands.allow(option.tokens)]
    return options or [Option.made(at, at + 1, (transliterated(text, side_of(to)).lower(),), (0,), _LAST_RESORT)]
