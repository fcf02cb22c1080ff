"""A glossary term in its sentence: whether the word is the term at all, and how the engines are to read it."""

from collections.abc import Sequence

from s2s.learning.term_forms import Base
from s2s.text.knowledge import knowledge, word_set
from s2s.text.transliteration import transliterated
from s2s.text.vocabulary import Vocabulary
from s2s.translation.terms import TermUse
from s2s.translation.verb_context import verb_context

_BEING, _HAVING = {"am", "is", "are", "was", "were", "be", "been"}, {"have", "has", "had", "to"}


def is_another_word(use: TermUse, texts: Sequence[str], at: int, vocabulary: Vocabulary) -> bool:
    """Whether a subject pronoun shows that the word is not the term's part of speech: "he left", "I am well"."""
    context = verb_context(texts, at, "man")
    before = texts[context.subject - 1] if context.subject > 0 else ""
    # "You" may be an object, and a noun may follow "have" and "to".
    is_object = texts[context.subject] in knowledge("en", "words")["objects"] and before.isalpha()
    if context.subject < 0 or (is_object and before not in context.helpers) or context.helpers & _HAVING:
        return False
    wanted = {"adjective", "other"} if context.helpers & _BEING else {"verb"}
    parts = {reading.entry.part_of_speech for reading in vocabulary.readings(texts[at], "en")}
    return use.lemma.part_of_speech not in {"verb", *wanted} and bool(parts & wanted)


def token_text(use: TermUse, bases: Sequence[Base], to: str, vocabulary: Vocabulary) -> str:
    """How the engines read the term, as one token of the source."""
    stems = [base.stem for base in bases]
    if use.form.startswith("dual"):
        stems.reverse()  # the check of numbers knows a dual by its ending
    text = " ".join(stems)
    if to != "en" and use.lemma.part_of_speech == "noun":
        usual = (each.entry for each in vocabulary.readings(text, "en") if each.entry.part_of_speech == "noun")
        if any(entry.lemmas[to].feminine != use.lemma.feminine for entry in usual):
            # The editor would make the sentence agree with the word that it knows.
            return transliterated(" ".join(use.tokens("ar", vocabulary)), "en").lower()
    # A mark keeps the rules of grammar from taking it for a function word.
    return text + "*" * (text in word_set("ar" if to == "en" else "en", "function_words"))
