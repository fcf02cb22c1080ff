"""Examples of real English, with Arabic sources that the editor wrote. They teach it natural English."""

import random
from collections.abc import Callable, Sequence

from s2s.languages import LISTENERS
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.lexicon import VARIETIES
from s2s.text.tokens import Token, WordSpan
from s2s.text.writing import written
from s2s.training.editor_data import PARTS, Drafter, Example
from s2s.training.parallel import in_parts
from s2s.translation.corpus import Row
from s2s.translation.editor import numbered
from s2s.translation.source import prepared


def back_translated(
    sentences: Sequence[str], drafter: Drafter, write: Callable[[Sequence[Example]], list[list[str]]]
) -> list[Example]:
    """Only of sentences with no unknown word, name or digit."""

    def drafts(part: int) -> list[tuple[str, str, Example]]:
        chance, found = random.Random(part), []
        for text in sentences[part::PARTS]:
            to, listener = chance.choice(VARIETIES), chance.choice(LISTENERS)
            source, *others = prepared(Hypothesis.typed(text, "en"), to, (), drafter.tables)
            if not (others or source.guessed or numbered(source.texts)):
                draft = drafter.draft(source, to, listener)
                found.append((text, source.mark, Example(source.texts, draft, [], to, listener, to, "back")))
        return found

    forward = in_parts(drafts, PARTS, "Drafting English sentences")
    pairs = list(zip(forward, write([example for *_, example in forward]), strict=True))

    def examples(part: int) -> list[Example]:
        rows = []
        for (text, mark, example), tokens in pairs[part::PARTS]:
            words = written([Token(token, WordSpan(0, 0)) for token in tokens], mark, "ar", drafter.tables.vocabulary)
            rows += [Row({"en": text, example.to: " ".join(word for word, _ in words)}, None, "")] * bool(words)
        return drafter.examples(rows, [(variety, "en") for variety in VARIETIES], "back")

    return in_parts(examples, PARTS, "Drafting them back")
