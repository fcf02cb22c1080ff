"""The text that the speech detectors are trained and measured on: ordinary sentences, and ones with unseen names."""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from s2s.text.knowledge import knowledge, table_rows
from s2s.text.lexicon import names
from s2s.text.tokens import WordSpan
from s2s.translation.corpus import corpus_files, corpus_rows, held_out_rows, read_rows

VARIETIES = {"en": ("en",), "ar": ("ar", "acm")}
_MARKS = ".,?!،؟"
_CONVERSATIONS = ("mts_dialog_medical", "primock57_medical", "sgd_user", "tatoeba_en", "topical_chat")
_DOCUMENT = 100  # lines in a row stand for a document, since most sources do not mark theirs


@dataclass(frozen=True)
class Line:
    text: str
    names: tuple[WordSpan, ...] = ()
    """Those that the lexicon does not have."""


def is_held_out(key: str) -> bool:
    """Three in ten of all sentences, names and speakers are kept for measuring."""
    return zlib.crc32(key.encode()) % 10 < 3


def split_sentences(text: str) -> list[str]:
    return re.split(r"(?<!\b[DMS][rst]\.)(?<!Mrs\.)(?<=\w\w[.?!؟]) +", text.strip())


def documents(data: Path, part: str) -> dict[str, list[str]]:
    """By source: the `train`, `dev` or `test` lines of English conversation and of our corpus, split by document."""
    parts = _documents(data)
    seen = set() if part == "train" else {line for lines in parts["train"].values() for line in lines}
    return {source: [line for line in lines if line not in seen] for source, lines in parts[part].items()}


@cache
def _documents(data: Path) -> dict[str, dict[str, dict[str, None]]]:
    found = [
        ("corpus", f"{path.parent.name}/{path.name}", [row.text["en"] for row in read_rows(path)])
        for path in corpus_files()
    ]
    for source in _CONVERSATIONS:
        lines = [row["text"] for row in table_rows(data / "conversation" / f"{source}.tsv")]
        found += [(source, f"{source} {at}", lines[at : at + _DOCUMENT]) for at in range(0, len(lines), _DOCUMENT)]
    parts: dict[str, dict[str, dict[str, None]]] = {"train": {}, "dev": {}, "test": {}}
    for source, name, lines in found:
        held_out = is_held_out(name) and is_held_out(name[::-1])
        part = ("dev" if is_held_out(f"dev {name}") else "test") if held_out else "train"
        parts[part].setdefault(source, {}).update(dict.fromkeys(lines))
    return parts


def short_answers(language: str, *, calibrating: bool) -> list[str]:
    """Complete, though they are no sentences. One in three is for calibrating."""
    answers = knowledge(language, "speech-detectors")["short_answers"].split("|")
    return [answer.strip() + "." for at, answer in enumerate(answers) if (at % 3 == 0) == calibrating]


@cache
def field_sentences(language: str, held_out: bool) -> list[str]:
    """From the development sets, which the translator's tables have not seen. Its corpus would look too easy."""
    rows = [row for name in ("field-dev", "meaning-dev") for row in held_out_rows(name)]
    return [row.text[each] for row in rows if is_held_out(row.text["en"]) == held_out for each in VARIETIES[language]]


@cache
def corpus_sentences(language: str, held_out: bool) -> list[str]:
    rows = [row for row in corpus_rows() if is_held_out(row.text["en"]) == held_out]
    return [row.text[each] for row in rows for each in VARIETIES[language]]


@cache
def public_sentences(data: Path, language: str, held_out: bool) -> list[str]:
    """Doctors and patients in English, and everyday Arabic. None has a capital in mid-sentence."""
    if language == "en":
        turns = (row["text"] for row in table_rows(data / "conversation" / "mts_dialog_medical.tsv"))
        found = {part for turn in turns for part in re.split(r"(?<=[.?!]) +", turn.strip())}
        found = {text for text in found if re.fullmatch(r"[A-Z]([a-z0-9,' ]|\bI\b)+[.?!]", text)}
    else:
        rows = table_rows(data / "parallel" / "tatoeba-train.tsv")
        found = {row["ar"] for row in rows if not re.search(r" [A-Z][a-z]|^(Tom|Mary|Sami|Layla|Fadil)", row["en"])}
    return sorted(text for text in found if len(text.split()) <= 16 and is_held_out(text) == held_out)


def unseen_sentences(data: Path, language: str) -> list[str]:
    """Ordinary ones for calibrating, which in English the encoder has not seen."""
    if language != "en":
        return [*public_sentences(data, language, False), *corpus_sentences(language, False)]
    lines = documents(data, "dev")
    found = (*lines["corpus"], *lines["mts_dialog_medical"], *lines["tatoeba_en"][:1500])
    return [text for text in found if re.fullmatch(r"(I|The|We|You|He|She|It|Is|Do|How|Wh\w+|My)\b[^A-Z]+", text)]


@cache
def unseen_names(data: Path, language: str, held_out: bool) -> dict[str, list[str]]:
    """People and places that the lexicon does not have."""
    known = {text for name in names() for text in (name.english, name.written)}
    people = [
        row[language].title()
        for row in table_rows(data / "names" / "wikidata_person_translit.tsv")
        if int(row["count"]) > 1 and re.fullmatch("[a-z]{4,10}", row["en"]) and is_held_out(row["en"]) == held_out
    ]
    column, pattern = (
        ("latin_variants", "[A-Za-z ]{4,16}") if language == "en" else ("arabic_script_variants", "[ء-ي ]+")
    )
    places = [
        text
        for row in table_rows(data / "names" / "iraq_places_geonames.tsv")
        for text in row[column].split("|")
        if re.fullmatch(pattern, text) and not text.islower() and is_held_out(row["name"]) == held_out
    ]
    return {kind: sorted(set(found) - known) for kind, found in (("person", people), ("place", places))}


@cache
def name_frames(language: str, held_out: bool) -> list[tuple[list[str], int, str]]:
    """Corpus sentences with a name in them: the words, the place of the name, and `person` or `place`."""
    kinds = {"man": "person", "woman": "person", "family": "person", "place": "place"}
    known = {name.english: name for name in names() if name.kind in kinds}
    frames = []
    for row in corpus_rows():
        if is_held_out(row.text["en"]) != held_out:
            continue
        for name in (known[word] for word in re.findall(r"[\w-]+", row.text["en"]) if word in known):
            for words in (row.text[each].split() for each in VARIETIES[language]):
                bare = [word.strip(_MARKS).removesuffix("'s") for word in words]
                if (written := name.english if language == "en" else name.written) in bare:
                    frames.append((words, bare.index(written), kinds[name.kind]))
    return frames


def with_unseen_name(data: Path, language: str, held_out: bool, random: Random) -> Line:
    words, at, kind = random.choice(name_frames(language, held_out))
    unseen = unseen_names(data, language, held_out)
    name = random.choice(unseen[kind if random.random() < 0.6 else "person"])
    if kind == "person" and random.random() < 0.2:
        name += " " + random.choice(unseen[kind])
    ending = words[at][len(words[at].rstrip(_MARKS).removesuffix("'s")) :]
    return Line(" ".join([*words[:at], name + ending, *words[at + 1 :]]), (WordSpan(at, at + len(name.split())),))
