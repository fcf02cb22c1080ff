"""Holding every engine's candidates to what users have taught."""

from dataclasses import replace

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
    return _relinked(candidate, found) if found else None


def admitted(proposal: Candidate, draft: Candidate, source: Source, demands: Demands) -> Candidate | None:
    """A neural engine's candidate with its terms in shape, or None if it breaks a constraint or undoes a lesson."""
    found = with_glossary(proposal, source, demands)
    if found and demands.are_met(found.tokens, demands.soft) and keeps_up_with(found, draft, source, demands):
        return found
    return None


def keeps_up_with(candidate: Candidate, draft: Candidate, source: Source, demands: Demands) -> bool:
    """Whether it has every given word and every taught word that the best draft has."""
    if not demands.lacked(candidate.tokens) <= demands.lacked(draft.tokens):
        return False
    adaptation = source.adaptation
    return not adaptation or adaptation.taught_roots(draft.tokens) <= adaptation.taught_roots(candidate.tokens)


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
