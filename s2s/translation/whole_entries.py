"""Keeping a lexicon entry whole. The editor has seen few long ones, and would write "layer" for "layer of water"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from s2s.text.clitics import ARTICLE
from s2s.text.vocabulary import Vocabulary
from s2s.translation.decoder import Candidate
from s2s.translation.editor import Opinion
from s2s.translation.option import is_content
from s2s.translation.source import Source

_STEM = 4  # letters that two forms of a word share
_RARE = 5  # uses in the corpus, below which the editor cannot know better than the lexicon


def with_whole_entries(proposal: Candidate, draft: Candidate, source: Source, vocabulary: Vocabulary) -> Candidate:
    """Where it has one word of several that the lexicon gives for a rare English word, it gets the others too."""

    def places_of(word: str, tokens: Sequence[str]) -> list[int]:
        root = vocabulary.root(word, "ar")
        return [
            at
            for at, token in enumerate(tokens)
            if vocabulary.root(token, "ar") == root or (len(word) >= _STEM and token.startswith(word))
        ]

    for entry in _rare_entries(draft, source, vocabulary):
        words = [token for token in entry if token.isalpha()]  # small ones too, such as the one for "un-"
        kept = [word for word in words if places_of(word, proposal.tokens)]
        # A word that the draft has twice may be there for its other use.
        if len(words) > 1 and len(kept) == 1 == len(places_of(kept[0], draft.tokens)) and is_content(kept[0], "ar"):
            at, own = places_of(kept[0], proposal.tokens)[0], entry.index(kept[0])
            before, after = entry[entry.index(words[0]) : own], entry[own + 1 : entry.index(words[-1]) + 1]
            start = at - (proposal.tokens[at - 1 : at] == (ARTICLE,))  # the article stays with its word
            before = before[: -1 if start < at and before[-1:] == (ARTICLE,) else None]
            proposal = _inserted(_inserted(proposal, at + 1, after), start, before)
    return proposal


def _rare_entries(draft: Candidate, source: Source, vocabulary: Vocabulary) -> Iterator[tuple[str, ...]]:
    for option in draft.derivation if source.language == "en" else ():
        content = [text for text in source.texts[option.start : option.end] if is_content(text, "en")]
        if (
            option.feature("from_lexicon")
            and len(content) == 1
            and vocabulary.english_counts.get(content[0], 0) < _RARE
        ):
            yield option.tokens


def _inserted(candidate: Candidate, at: int, tokens: Sequence[str]) -> Candidate:
    return replace(
        candidate,
        tokens=(*candidate.tokens[:at], *tokens, *candidate.tokens[at:]),
        links=(*candidate.links[:at], *[-1] * len(tokens), *candidate.links[at:]),
    )


def stretched(opinion: Opinion, proposal: Candidate, whole: Candidate) -> Opinion:
    """Of the proposal with its entries made whole. The words that were put in cost nothing."""
    logs, at = [], 0
    for token in whole.tokens:
        is_own = proposal.tokens[at : at + 1] == (token,)
        logs.append(opinion.tokens[at] if is_own else 0.0)
        at += is_own
    return opinion._replace(tokens=[*logs, opinion.tokens[-1]])
