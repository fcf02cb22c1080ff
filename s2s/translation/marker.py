"""Setting aside what is carried across and not translated: names, numbers and unknown words."""

import re
from collections.abc import Container, Sequence

from s2s.languages import side_of
from s2s.text.clitics import is_enclitic, is_proclitic, joined_word
from s2s.text.knowledge import word_set
from s2s.text.scanning import unmarked
from s2s.text.spelling import nearest_known
from s2s.text.tokens import END_MARKS, NAME, Token, WordSpan, number_token
from s2s.translation import names
from s2s.translation.constraints import IsName, IsNumber
from s2s.translation.examples import Examples
from s2s.translation.tables import Tables

_FAMILIAR = 3  # links in the corpus, from which a name is translated like any word, with its gender and article


class Marker:
    """Puts placeholders in the place of what must not be translated."""

    def __init__(
        self, words: list[str], language: str, to: str, tables: Tables, terms: Container[str], examples: Examples | None
    ) -> None:
        self.terms, self.examples = terms, examples
        self.words, self.language, self.to, self.tables, self.vocabulary = (
            words,
            language,
            to,
            tables,
            tables.vocabulary,
        )
        self.unknown: set[WordSpan] = set()
        self.guessed: set[WordSpan] = set()

    def name(self, tokens: Sequence[Token], spelling: str | None = None) -> Token:
        span = WordSpan(tokens[0].span.start, tokens[-1].span.end)
        texts = [token.value or token.text for token in tokens]
        written = " ".join(re.sub(r"^\W+|('s)?\W*$", "", unmarked(word)) for word in self.words[span.start : span.end])
        if self.language == "ar" and span.end == span.start + 1:
            written = (
                joined_word(texts)
                if not written.endswith(joined_word(texts)[-2:]) or len(written) > len(joined_word(texts))
                else written
            )
        elif self.language == "en" and len(texts) == 1 and texts[0] in written.lower() != texts[0]:
            written = texts[0]
        return Token(
            NAME, span, spelling or names.spelt(texts, written or " ".join(texts), side_of(self.to), self.vocabulary)
        )

    def constrained(self, tokens: list[Token], constraint: IsName | IsNumber) -> list[Token]:
        inside = [at for at, token in enumerate(tokens) if token.span.overlaps(constraint.span)]
        while inside and (tokens[inside[-1]].text in ("'s", ",") or tokens[inside[-1]].text in END_MARKS):
            inside.pop()
        if not inside:
            return tokens
        start, end = inside[0], inside[-1] + 1
        if isinstance(constraint, IsNumber):
            return [*tokens[:start], number_token(constraint.digits, constraint.span), *tokens[end:]]
        # "And" or "to" joined to a name that the lexicon has is not part of it.
        for at in range(start, end):
            if tuple(token.text for token in tokens[at:end]) in self.vocabulary.known_names:
                start = at
                break
            if not is_proclitic(tokens[at].text):
                break
        return [*tokens[:start], self.name(tokens[start:end], constraint.spelling), *tokens[end:]]

    def with_names(self, tokens: list[Token]) -> list[Token]:
        texts = [token.text for token in tokens]
        known = {start: end for start, end, _ in names.known_names_in(texts, self.vocabulary)}
        result: list[Token] = []
        at = 0
        while at < len(tokens):
            end = known.get(at, at + 1)
            follows_name = bool(result) and result[-1].text == NAME and result[-1].span.end == tokens[at].span.start
            introduced = names.is_introduced(texts, at, self.language) or follows_name
            capital = self.language == "en" and names.is_capitalised(tokens, at, self.words)
            common = all(names.is_common_word(text, self.language, self.vocabulary) for text in texts[at:end])
            is_term = any(text in self.terms for text in texts[at:end])
            if is_term or tokens[at].value or is_enclitic("".join(texts[end : end + 1])):
                is_name = False
            elif at in known and not common:
                is_name = (
                    introduced or self._links(texts[end - 1]) < _FAMILIAR or (end > at + 1 and self.language == "en")
                )
            elif at in known:
                is_name = capital or (introduced and self.language == "ar") or end > at + 2
            else:
                is_name = introduced and capital and common and not names.is_introduced(texts, at + 1, self.language)
            if not is_name:
                result.append(tokens[at])
            elif follows_name:
                name = self.name(tokens[at:end])
                result[-1] = Token(
                    NAME, WordSpan(result[-1].span.start, name.span.end), f"{result[-1].value} {name.value}"
                )
            else:
                result.append(self.name(tokens[at:end]))
            at = end if is_name else at + 1
        return result

    def with_unknown(self, tokens: list[Token]) -> list[Token]:
        result: list[Token] = []
        texts = [token.text for token in tokens]
        for at, token in enumerate(tokens):
            if token.value or token.text in self.terms or self._translatable(texts, at) or self._taught(texts, at):
                result.append(token)
                continue
            # The article is part of an unknown name, and misspelling may have made it up.
            whole = [result.pop(), token] if result and result[-1].text == "ال+" else [token]
            near = (
                nearest_known(joined_word([part.text for part in whole]), self.vocabulary)
                if self.language == "ar"
                else None
            )
            if near and not names.is_introduced(texts, at, "ar"):
                result += [Token(text, token.span) for text in self.vocabulary.arabic_word(near)]
                self.guessed.add(token.span)
            else:
                result.append(self.name(whole))
                # A single letter is a label or an initial, and its sound is all that there is to carry.
                if len(token.text) > 1 or not token.text.isascii():
                    self.unknown.add(token.span)
        return result

    def _taught(self, texts: list[str], at: int) -> bool:
        if not self.examples or texts[at] not in self.examples.counts:
            return False
        options = self.examples.options(texts, [place == at for place in range(len(texts))])
        return any(not option.feature("dropped") for option in options)

    def _links(self, text: str) -> int:
        table = self.tables.directions[self.to].words
        return sum(
            count for number, _, _, count in table.translations(self.tables.root_number(text, self.language)) if number
        )

    def _translatable(self, texts: list[str], at: int) -> bool:
        text = texts[at]
        if (
            text in word_set(self.language, "function_words")
            or "+" in text
            or self.vocabulary.readings(text, self.language)
        ):
            return True
        return self._links(text) > 0 or (
            self.language == "en"
            and any(
                " ".join(texts[start : start + 2]) in self.vocabulary.english for start in (at - 1, at) if start >= 0
            )
        )
