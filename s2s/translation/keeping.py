"""Holding every engine's candidates to what users have taught."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from s2s.text.clitics import ARTICLE, is_enclitic
from s2s.translation.decoder import Candidate
from s2s.translation.demands import Demands
from s2s.translation.option import is_content
from s2s.translation.source import Source
from s2s.translation.terms import Linked, with_terms

LONGEST_EDIT = 3  # tokens


def with_glossary(candidate: Candidate, source: Source, demands: Demands) -> Candidate | None:
    """With each term in its right shape, or None if one is missing."""
    if not source.terms:
        return candidate
    linked = list(zip(candidate.tokens, candidate.links, strict=True))
    found = with_terms(linked, source.texts, source.terms, demands.language, demands.vocabulary)
    return _relinked(candidate, list(_without_articles_of_names(found, source))) if found else None


def _without_articles_of_names(linked: Linked, source: Source) -> Iterator[tuple[str, int]]:
    """To the engines a name in the glossary is a noun, so they write "a Camp 7"."""
    names = {at for at, text in enumerate(source.texts) if text in source.terms and source.terms[text].is_name}
    for (token, link), (_, following) in pairwise([*linked, ("", -1)]):
        if token not in ("a", "an") or following not in names or link == following:
            yield token, link


def admitted(proposal: Candidate, draft: Candidate, source: Source, demands: Demands) -> Candidate | None:
    """A neural engine's candidate with its terms in shape, or None if it breaks a constraint or undoes a lesson."""
    found = with_glossary(proposal, source, demands)
    if not found or not demands.are_met(found.tokens, demands.soft) or not keeps_up_with(found, draft, source, demands):
        return None
    return found if _definite_terms(draft, source) <= _definite_terms(found, source) else None


def _definite_terms(candidate: Candidate, source: Source) -> set[int]:
    """The places of the terms that have their owner's pronoun in Arabic, or the article that stands for "the"."""
    texts, found = [*source.texts, ","], set()
    for token, at in zip(candidate.tokens, candidate.links, strict=True):
        if at > 0 and texts[at] in source.terms:
            # In a chain of nouns, the article may belong to another.
            is_alone = not is_content(texts[at + 1], "en") and texts[at + 1] not in ("of", "'s")
            if is_enclitic(token) or (token == ARTICLE and texts[at - 1] == "the" and is_alone):
                found.add(at)
    return found


def keeps_up_with(candidate: Candidate, draft: Candidate, source: Source, demands: Demands) -> bool:
    """Whether it has every given word and every taught word that the best draft has, and no word that they replaced."""
    if not demands.lacked(candidate.tokens) <= demands.lacked(draft.tokens):
        return False
    if not (adaptation := source.adaptation):
        return True
    taught, displaced = adaptation.taught_roots, adaptation.displaced_roots
    return taught(draft.tokens) <= taught(candidate.tokens) and displaced(candidate.tokens) <= displaced(draft.tokens)


def adds_to_a_term(proposal: Candidate, draft: Candidate, source: Source) -> bool:
    """The editor may copy a term from the draft, and write its own word for it too."""
    if not source.terms:
        return False
    language = "ar" if source.language == "en" else "en"
    own, drafted = (sum(is_content(token, language) for token in each.tokens) for each in (proposal, draft))
    return own > drafted


def post_edited(draft: Candidate, source: Source, demands: Demands) -> Candidate:
    """With the post-editor's changes, in a sentence on the lessons' subject, unless they break a constraint."""
    if not source.adaptation or not (edits := source.adaptation.edits) or source.adaptation.on_subject < 1:
        return draft
    linked: Linked = []
    at = 0
    while at < len(draft.tokens):
        ends = range(min(at + LONGEST_EDIT, len(draft.tokens)), at, -1)
        if end := next((end for end in ends if " ".join(draft.tokens[at:end]) in edits), 0):
            linked += [(token, draft.links[end - 1]) for token in edits[" ".join(draft.tokens[at:end])].split()]
        else:
            linked.append((draft.tokens[at], draft.links[at]))
        at = end or at + 1
    edited = _relinked(draft, linked)
    fits = demands.are_met(edited.tokens, demands.lacked(draft.tokens)) and with_glossary(edited, source, demands)
    return edited if fits else draft


def _relinked(candidate: Candidate, linked: Linked) -> Candidate:
    return replace(candidate, tokens=tuple(token for token, _ in linked), links=tuple(link for _, link in linked))
