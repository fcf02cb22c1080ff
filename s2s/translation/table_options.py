"""Options from the phrase table, and the checks that every phrase pair must pass."""

from collections.abc import Sequence
from functools import lru_cache

from s2s.languages import side_of
from s2s.text.facts import facts_in, has_fact_words, unmatched
from s2s.text.knowledge import word_set
from s2s.text.tokens import PLACEHOLDERS, QUESTION, Token, WordSpan
from s2s.translation.option import Option
from s2s.translation.tables import Tables

CARRIED = PLACEHOLDERS | {QUESTION}


@lru_cache(maxsize=1500)
def from_table(tables: Tables, to: str, phrase: tuple[str, ...]) -> list[Option]:
    table = tables.directions[to].phrases
    rows = table.rows([tables.numbers.get(token, 0) for token in phrase])
    options = []
    if phrase[0] in CARRIED and len(phrase) == 1:
        options.append(Option.made(0, 1, phrase, (0,), (0.5, 0.5)))
    if not rows:
        return options
    places, scores = table.places[rows.start : rows.stop].tolist(), table.scores[rows.start : rows.stop].tolist()
    for (origin, start, end), numbers in zip(places, scores, strict=True):
        tokens = tuple(tables.words[number] for number in table.target[start:end].tolist())
        links = [link - origin if link >= 0 else -1 for link in table.aligned_to[start:end].tolist()]
        if not checked(phrase, tokens, links, to, tables):
            continue
        features = (*numbers[:7], 1.0, len(tokens), 0.0, 0.0, 0.0, 0.0)
        options.append(Option(0, len(phrase), tokens, tuple(links), features, tuple(numbers[7:])))
    if len(phrase) == 1 and phrase[0] in word_set("ar" if to == "en" else "en", "function_words"):
        # "Do" and "is" often have no counterpart.
        dropped = {row[0]: row[1] for row in tables.directions[to].words.translations(tables.numbers[phrase[0]])}
        if dropped.get(0, 0) > 0.1 and keeps_facts(phrase, (), to, tables):
            options.append(Option.made(0, 1, (), (), (dropped[0], 0.1)))
    return options


def checked(phrase: Sequence[str], tokens: Sequence[str], links: list[int], to: str, tables: Tables) -> bool:
    """Whether a phrase pair carries every placeholder and fact. The placeholders' links are put right."""
    carried, kept = (sorted(token for token in side if token in CARRIED) for side in (phrase, tokens))
    if carried != kept or not keeps_facts(phrase, tokens, to, tables):
        return False
    return not carried or _link_placeholders(phrase, tokens, links)


def _link_placeholders(phrase: Sequence[str], tokens: Sequence[str], links: list[int]) -> bool:
    """Tie each placeholder to its twin. Of two alike, the alignment cannot be trusted to tell which is which."""
    for at, token in enumerate(tokens):
        if token in CARRIED:
            if phrase.count(token) > 1:
                return False
            links[at] = phrase.index(token)
    return QUESTION not in tokens[1:]


def keeps_facts(phrase: Sequence[str], tokens: Sequence[str], to: str, tables: Tables) -> bool:
    """Whether a phrase pair neither loses nor adds a negation, a side or a small number."""
    sides = ((phrase, "ar" if to == "en" else "en"), (tokens, side_of(to)))
    if not any(has_fact_words(texts, language, tables.vocabulary) for texts, language in sides):
        return True
    span = WordSpan(0, 0)
    one, other = (
        facts_in([Token(text, span) for text in texts], language, tables.vocabulary) for texts, language in sides
    )
    return not any(fact.kind != "unit" for fact in (*unmatched(one, other), *unmatched(other, one)))
