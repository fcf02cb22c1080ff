"""A statistical post-editor: the changes that reviewers make again and again to the decoder's drafts."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from s2s.text.facts import has_fact_words
from s2s.text.tokens import PLACEHOLDERS
from s2s.text.vocabulary import Vocabulary
from s2s.translation.keeping import LONGEST_EDIT

_LEAST_TIMES, _LEAST_SHARE = 2, 0.6  # of the drafts with these tokens, in how many they were changed in this way


def learned_edits(
    pairs: Sequence[tuple[Sequence[str], Sequence[str]]], language: str, vocabulary: Vocabulary
) -> dict[str, str]:
    """From the tokens of drafts and of their corrections. No edit touches a number, a name, a negation or a side."""
    seen: Counter[tuple[str, ...]] = Counter()
    changed: Counter[tuple[tuple[str, ...], tuple[str, ...]]] = Counter()
    for draft, right in pairs:
        seen.update({tuple(draft[at : at + size + 1]) for at in range(len(draft)) for size in range(LONGEST_EDIT)})
        changes = (each[1:] for each in SequenceMatcher(None, draft, right, False).get_opcodes() if each[0] != "equal")
        # With and without the token on either side, which is the same in both.
        changed.update(
            {
                (tuple(draft[start - left : end + more]), tuple(right[low - left : high + more]))
                for start, end, low, high in changes
                for left in range(1 + bool(start))
                for more in range(2)
            }
        )
    return {
        " ".join(old): " ".join(new)
        for (old, new), times in sorted(changed.items())
        if min(len(old), len(new)) > 0
        and max(len(old), len(new)) <= LONGEST_EDIT
        and times >= max(_LEAST_TIMES, _LEAST_SHARE * seen[old])
        and PLACEHOLDERS.isdisjoint(old + new)
        and not has_fact_words(old + new, language, vocabulary)
    }
