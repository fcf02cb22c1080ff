"""What a translation must keep to, whichever engine makes it. Spans count the words of the hypothesis."""

from dataclasses import dataclass

from s2s.text.tokens import WordSpan


@dataclass(frozen=True)
class IsName:
    """These words are a name, and are carried across as one piece."""

    span: WordSpan
    spelling: str | None = None
    """In the target language. By default it comes from the lexicon, or from the name's sound."""


@dataclass(frozen=True)
class IsNumber:
    span: WordSpan
    digits: str


@dataclass(frozen=True)
class HasSense:
    """These words are translated by one of these target words or phrases, in any inflection."""

    span: WordSpan
    renderings: tuple[str, ...]


@dataclass(frozen=True)
class MustContain:
    """This target word or phrase appears, even if the models have never seen it. Arabic may join clitics to it."""

    text: str
    in_order: bool = False
    """Whether it must come after the earlier ones that say so too."""
    soft: bool = False
    """Whether it may be left out, at a cost, where it fits nowhere."""


@dataclass(frozen=True)
class MustNotContain:
    text: str


Constraint = IsName | IsNumber | HasSense | MustContain | MustNotContain
