"""Holding what was heard against what was said."""

from rapidfuzz.distance import Levenshtein

from s2s.dialogue.bridge import Bridge
from s2s.text.tokens import WordSpan
from s2s.text.vocabulary import loose

from .clues import bare, comparable
from .sentences import Line


def misheard(said: Line, bridge: Bridge) -> set[int]:
    """The heard words that were not said."""
    heard_words, said_words = [word.text for word in bridge.words], said.text.split()
    heard, meant = comparable(heard_words, bridge), comparable(said_words, bridge)
    wrong: set[int] = set()
    end = said_end = 0
    for block in Levenshtein.editops([t.text for t in heard], [t.text for t in meant]).as_matching_blocks():
        ours, theirs = heard[end : block.a], meant[said_end : block.b]
        if "".join(token.text for token in ours) != "".join(token.text for token in theirs):  # not "check point"
            wrong.update(at for token in ours for at in token.span.indexes)
        end, said_end = block.a + block.size, block.b + block.size
    return wrong


def heard_names(said: Line, bridge: Bridge) -> list[WordSpan]:
    """The heard words that stand where each name was said, found by aligning letters. A span may be empty."""
    said_words, heard_words = [loose(bare(w)) for w in said.text.split()], [loose(bare(w.text)) for w in bridge.words]
    said_owner, heard_owner = ([at for at, word in enumerate(side) for _ in word] for side in (said_words, heard_words))
    behind: list[list[int]] = [[] for _ in heard_words]
    for step in Levenshtein.opcodes("".join(said_words), "".join(heard_words)):
        for offset, place in enumerate(range(step.dest_start, step.dest_end)):
            if step.tag != "insert":
                behind[heard_owner[place]].append(said_owner[step.src_start + offset])
    spans = []
    for name in said.names:
        inside = [at for at, owners in enumerate(behind) if 2 * sum(o in name.indexes for o in owners) > len(owners)]
        spans.append(WordSpan(inside[0], inside[-1] + 1) if inside else WordSpan(0, 0))
    return spans
