"""All the options for a sentence: from the phrase table, the grammar, the confusion network and the constraints."""

import math
from collections.abc import Iterator, Mapping, Sequence

from s2s.languages import side_of
from s2s.text.clitics import ARTICLE
from s2s.text.knowledge import knowledge, word_set
from s2s.text.transliteration import transliterated
from s2s.translation.adaptation import Adaptation
from s2s.translation.demands import Demands, Sense
from s2s.translation.into_arabic import IntoArabic
from s2s.translation.into_english import IntoEnglish
from s2s.translation.option import Option
from s2s.translation.phrase_table import LONGEST_PHRASE
from s2s.translation.source import Source, Variant
from s2s.translation.table_options import CARRIED, from_table, keeps_facts
from s2s.translation.tables import Tables
from s2s.translation.terms import TermUse

_LAST_RESORT = (1e-6, 1e-6)


def options_for(source: Source, to: str, listener: str, demands: Demands, tables: Tables) -> list[Option]:
    texts = source.texts
    options = _options(texts, to, listener, tables, range(len(texts)), source.terms, demands.senses, source.adaptation)
    for variant in source.variants:
        options += _variant_options(source, variant, to, listener, tables)
    if source.adaptation:
        options = source.adaptation.weighed(options)
    for at in (at for at, text in enumerate(texts) if text in source.terms):
        options = _around_term(options, texts, at, source.terms[texts[at]].tokens(side_of(to), tables.vocabulary))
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
    settled |= {at for at, text in enumerate(texts) if text in source.terms}
    for at in sorted(set(range(len(texts))) - settled):
        options += _stopgaps(texts[at], at, to, demands, tables)
    return options


def _options(
    texts: list[str],
    to: str,
    listener: str,
    tables: Tables,
    around: range,
    terms: Mapping[str, TermUse],
    senses: Sequence[Sense] = (),
    adaptation: Adaptation | None = None,
) -> list[Option]:
    """The options that touch some of the tokens."""
    rules = (
        IntoEnglish(tables, texts, senses, terms)
        if to == "en"
        else IntoArabic(tables, texts, to, listener, senses, terms)
    )
    options = []
    for start in range(max(around.start - LONGEST_PHRASE + 1, 0), around.stop):
        for end in range(max(start, around.start) + 1, min(start + LONGEST_PHRASE, len(texts)) + 1):
            for option in from_table(tables, to, tuple(texts[start:end])):
                options += rules.agreeing(option.moved(start))
    attested = {option[:3] for option in options}
    for option in adaptation.options() if adaptation else ():
        options += rules.agreeing(option)
    if terms:
        options = [option for option in options if terms.keys().isdisjoint(texts[option.start : option.end])]
        attested &= {option[:3] for option in options}
    for option in rules.options():
        # The corpus's scores go before the lexicon's, but not before those of a pure rule.
        is_new = option[:3] not in attested or not option.feature("from_lexicon")
        if is_new and option.start < around.stop and option.end > around.start:
            attested.add(option[:3])
            options.append(option)
    return options


def _around_term(options: list[Option], texts: Sequence[str], at: int, plain: Sequence[str]) -> list[Option]:
    """A term is translated in one piece with its article or owner, since no language model may know where those go."""
    words = knowledge("en", "words")["owners"]
    determiners = {ARTICLE, *words, *words.values(), *knowledge("ar", "grammar")["possessives"]}
    # "The X of Y" has no article in Arabic.
    determiners |= set() if texts[at + 1 : at + 2] in (["of"], ["'s"]) else {"the"}
    own = [option for option in options if option.start <= at < option.end]
    whole = [option for option in own if not determiners.isdisjoint(texts[option.start : option.end])]
    last_resort = Option.made(at, at + 1, tuple(plain), (0,) * len(plain), _LAST_RESORT)
    return [*(option for option in options if not option.start <= at < option.end), *(whole or own), last_resort]


def _variant_options(source: Source, variant: Variant, to: str, listener: str, tables: Tables) -> Iterator[Option]:
    texts = source.texts
    start, end = source.places_of(variant.word).start, source.places_of(variant.word).stop
    if tuple(texts[start:end]) == variant.tokens:
        return
    last = start + len(variant.tokens)
    for option in _options(
        [*texts[:start], *variant.tokens, *texts[end:]], to, listener, tables, range(start, last), source.terms
    ):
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
        if number and tables.words[number] not in CARRIED and keeps_facts((text,), (tables.words[number],), to, tables)
    ]
    if text in word_set(language, "function_words") or "+" in text:
        options.append(Option.made(at, at + 1, (), (), (0.01, 0.01)))
    options = [option for option in options if demands.allow(option.tokens)]
    return options or [Option.made(at, at + 1, (transliterated(text, side_of(to)).lower(),), (0,), _LAST_RESORT)]
