"""Which rows and columns of a user's table hold the English and the Arabic."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from s2s.errors import InputError
from s2s.learning.pairs import arabic_share
from s2s.text.knowledge import knowledge
from s2s.text.lexicon import VARIETIES
from s2s.text.scanning import unmarked
from s2s.text.sheets import Row, Sheet
from s2s.text.vocabulary import loose

_LANGUAGES = ("en", "arabic", *VARIETIES)
_RANKS = {None: 1, "source": 2, "target": 2} | dict.fromkeys(_LANGUAGES, 3)  # the claim of a heading to hold a side
_TOP = 30  # rows among which the header is sought
_SAMPLE = 500  # rows that decide what a column holds
_LONGEST_HEADING = 60  # characters
_CODE = re.compile(r"[\w#./:-]*\d[\w./:-]*")  # an id or a date


@dataclass(frozen=True)
class Layout:
    body: list[Row]
    unexplained: list[Row]
    """Rows above the first pair of a table with no known header: a title, most likely."""
    width: int
    en: int
    arabic: dict[int, str | None]
    """Each Arabic column, with its variety."""
    variety_columns: list[int]


def pair_fit(rows: list[list[str]]) -> float:
    """Highest when the cells part the two scripts cleanly."""
    return sum(_contrast(cells) + _is_header(cells) for cells in rows)


def variety_named(text: str) -> str | None:
    role = _role(text)
    return role if role in VARIETIES else None


def layout_of(sheet: Sheet) -> Layout | None:
    """None for a sheet that holds something else."""
    header = _header(sheet.rows)
    start = header[0] + 1 if header else _first_pair(sheet.rows)
    if start is None:
        return None
    names = header[1] if header else []
    body = [row for row in sheet.rows if row[0] >= start and row[1] != names]
    if not body:
        return None
    sample = [cells for _, cells in body[:_SAMPLE]]
    roles = dict(enumerate(map(_role, names)))
    en, arabic = (_columns(sheet, sample, roles, language) for language in ("English", "Arabic"))
    if not en or not arabic:
        # The scripts are mixed or missing. Go by the headings, and let each row be turned round or refused.
        stated = roles or ({0: "source", 1: "target"} if len(sample[0]) == 2 else {})
        en = [at for at, role in stated.items() if role in ("en", "source")]
        arabic = [at for at, role in stated.items() if role in ("arabic", *VARIETIES, "target")]
    if not en or not arabic:
        return None
    # Beside an Iraqi column, plain "Arabic" is Standard.
    otherwise = "ar" if "acm" in map(roles.get, arabic) else variety_named(sheet.name)
    return Layout(
        body,
        [] if header else [row for row in sheet.rows if row[0] < start],
        len(names) or Counter(map(len, sample)).most_common(1)[0][0],
        en[0],
        {at: roles[at] if roles.get(at) in VARIETIES else otherwise for at in arabic},
        [at for at, role in roles.items() if role == "variety"],
    )


def _header(rows: Sequence[Row]) -> Row | None:
    top: list[Row] = []
    for row in rows[:_TOP]:
        # A title may be in both languages, but three such rows are the table itself.
        if sum(_is_pair(cells) for _, cells in top) < 3:
            top.append(row)
    headers = [row for row in top if _is_header(row[1])]
    return max(headers, key=lambda row: sum(_role(cell) is not None for cell in row[1]), default=None)


def _first_pair(rows: Sequence[Row]) -> int | None:
    """Where the pairs start. A number beside a number, or beside its Arabic, is one too."""
    if not any(_is_pair(cells) for _, cells in rows):
        return None
    for number, cells in rows:
        shares = [arabic_share(cell) for cell in cells if any(map(str.isalnum, cell))]
        if _is_pair(cells) or (len(shares) > 1 and None in shares and 0 not in shares):
            return number
    return None


def _is_header(cells: list[str]) -> bool:
    """A word beside its translation, such as "source" or "Arabic", has one role twice, and is no header."""
    roles = {_role(cell) for cell in cells} - {None}
    if _is_pair(cells):
        return len(roles & set(_LANGUAGES)) > 1 or (len(roles) > 1 and all(_role(cell) for cell in cells if cell))
    return sum(map(bool, cells)) > 1 and (len(roles) > 1 or bool(roles & set(_LANGUAGES)))


def _is_pair(cells: list[str]) -> bool:
    return _contrast(cells) > 0.25


def _contrast(cells: list[str]) -> float:
    shares = [share for cell in cells if (share := arabic_share(cell)) is not None]
    return max(shares) - min(shares) if shares else 0.0


def _columns(sheet: Sheet, rows: list[list[str]], roles: dict[int, str | None], language: str) -> list[int]:
    """Those in this language's script that have the best headings, or with none the most different texts."""
    texts: dict[int, set[str]] = {}
    balance: Counter[int] = Counter()
    for at, cell in (each for cells in rows for each in enumerate(cells)):
        if roles.get(at) in _RANKS and (share := arabic_share(cell)) is not None:
            suits = (share > 0.25) == (language == "Arabic")
            balance[at] += 1 if suits else -1
            texts.setdefault(at, set()).update([cell] if suits and not _CODE.fullmatch(cell) else [])
    ranks = {at: _RANKS[roles.get(at)] for at in sorted(texts) if balance[at] > 0}
    best = [at for at, rank in ranks.items() if rank == max(ranks.values())]
    if language == "Arabic" and best and roles.get(best[0]) in _LANGUAGES:
        return best
    best = [at for at in best if len(texts[at]) >= 0.8 * max(len(texts[other]) for other in best)]
    if len(best) > 1:
        raise InputError(
            f"{sheet.origin}: columns {best[0] + 1} and {best[1] + 1} could each be the {language}. "
            "Head the columns English, and Arabic, Standard or Iraqi, and any other Notes."
        )
    return best


def _role(heading: str) -> str | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    known = _roles_of_words()
    found = {known.get(word) for word in re.findall(r"[^\W\d_]+", _folded(heading))}
    if None in found:
        return None
    return next((role for role in knowledge("en", "columns")["roles"] if role in found and role != "filler"), None)


@cache
def _roles_of_words() -> dict[str, str]:
    return {
        _folded(prefix + word): role
        for columns in (knowledge("en", "columns"), knowledge("ar", "columns"))
        for role, words in columns["roles"].items()
        for word in words.split()
        for prefix in ("", *columns["prefixes"])
    }


def _folded(text: str) -> str:
    return loose(unmarked(text).lower())
