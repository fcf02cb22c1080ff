"""Whether a translation holds one of the renderings that were listed for it."""

import re

from s2s.text.scanning import unmarked
from s2s.text.vocabulary import loose


def keeps(output: str, groups: str) -> bool:
    """Whether the output has one alternative (`|`) of each group (`;`). A `*` stands for any letters."""

    def plain(text: str) -> str:
        return loose(re.sub(r"(?<=\d),(?=\d{3})", "", unmarked(text).lower()))

    def has(alternative: str) -> bool:
        pattern = re.escape(plain(alternative.strip())).replace(r"\*", r"\w*")
        return bool(re.search(rf"(?<!\w)(?<!\d[.:]){pattern}(?!\w)(?![.:]\d)", plain(output)))

    return all(any(map(has, group.split("|"))) for group in groups.split(";"))
