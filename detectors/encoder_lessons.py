"""The text that the encoder learns from. Whatever the detectors are calibrated or measured on is left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

from s2s.text.knowledge import knowledge, table_rows, word_set
from s2s.text.lexicon import entries, names
from s2s.translation.corpus import corpus_rows

from .clues import bare, listed
from .encoder_exercises import Lessons, Passage
from .encoder_senses import SenseLessons
from .homophone import rivals
from .homophone_training import store_classes
from .idiom_training import field_uses, magpie_uses
from .recordings import recordings
from .sense_inventory import inventory
from .sentences import (
    documents,
    is_held_out,
    name_frames,
    public_sentences,
    short_answers,
    split_sentences,
    unseen_names,
)
from .sounds import close_words
from .wordnet import definitions

_SOURCES = {
    "corpus": "field",
    "mts_dialog_medical": "medical",
    "primock57_medical": "medical",
    "tatoeba_en": "everyday",
}
_STOCK_PEOPLE = ("tom", "mary", "john", "alice", "sami", "layla", "ziri", "rima", "yanni", "fadil", "dan", "linda")
_LONGEST = 24  # words
_MOST_USES = 300  # of a homophone


def lessons(data: Path) -> Lessons:
    unseen = set(map(_key, _kept_apart(data)))
    texts: dict[str, list[str]] = defaultdict(list)
    translated = [row["en"] for row in table_rows(data / "parallel" / "tatoeba-train.tsv")]
    sources = documents(data, "train")
    for source, lines in (sources | {"tatoeba_en": sources["tatoeba_en"] + translated}).items():
        found = dict.fromkeys(text for line in lines for text in split_sentences(line))
        texts[_SOURCES.get(source, "chat")] += [
            text for text in found if len(text.split()) <= _LONGEST and bare(text) and _key(text) not in unseen
        ]
    everything = [text for found in texts.values() for text in found]
    counts = _counts([*everything, *texts["field"] * 2])
    sentences = _passages(texts, counts)
    sentences["tagged"] = [each for each in _tagged(data) if each[1] and _key(each[0]) not in unseen]
    sentences["short"] = [(text, []) for text in short_answers("en", calibrating=False)]
    store_classes()
    senses = SenseLessons(
        [row for row in corpus_rows() if unseen.isdisjoint(map(_key, split_sentences(row.text["en"])))]
    )
    idioms = {"magpie": magpie_uses(data), "field": field_uses()}
    return Lessons(
        sentences,
        {
            source: [(" ".join(use.words), *use.span, use.figurative) for use in uses if use.part == "train"]
            for source, uses in idioms.items()
        },
        {"semcor": list(senses.semcor(data)), "wordnet": list(senses.wordnet(counts)), "corpus": senses.corpus()},
        senses.inventory(),
        senses.glosses(),
        close_words({text: count for text, count in counts.items() if count >= (12 if " " in text else 3)}),
        {
            word: {other: _swap_rate(word, other, counts) / len(others) for other in others}
            for word, others in rivals().items()
        },
        _homophone_uses(everything),
        _names(data, counts),
    )


def _kept_apart(data: Path) -> Iterator[str]:
    for lines in (*documents(data, "dev").values(), *documents(data, "test").values()):
        yield from (text for line in lines for text in split_sentences(line))
    yield from public_sentences(data, "en", True)
    yield from (text for take, _ in recordings(data) for text in split_sentences(take.said.text))
    yield from (text for words, _, _ in name_frames("en", True) for text in split_sentences(" ".join(words)))
    yield from (sense.held_out for senses in inventory("en").values() for sense in senses)


def _key(text: str) -> str:
    """The same for a sentence with another name in it."""
    return " ".join(re.findall(r"\b[a-z]+", text)) if text.count(" ") > 2 else text.lower()


def _counts(texts: Iterable[str]) -> Counter[str]:
    """Of words and pairs of words, where they are in lower case or open a sentence."""
    counts: Counter[str] = Counter()
    for text in texts:
        words = re.findall(r"\b(?:[a-z][a-z']*|I\b[a-z']*)", text)
        counts.update([*map(str.lower, words), *(" ".join(pair).lower() for pair in pairwise(words))])
    return counts


def _passages(texts: Mapping[str, list[str]], counts: Counter[str]) -> dict[str, list[Passage]]:
    """Capitals mark the names, except in chat, where people do not bother."""
    skipped = {word for key in ("titles", "never_names", "kinds_of_place") for word in listed("en", key)}
    skipped |= {name.english.lower() for name in names() if name.kind == "medicine"} | word_set("en", "function_words")
    inside = (word for source in ("field", "everyday") for text in texts[source] for word in text.split()[1:])
    capitals = Counter(bare(word) for word in inside if word[0].isupper())

    def places(text: str) -> list[int]:
        words = [(at, bare(word)) for at, word in enumerate(text.split()) if re.match("[A-Z][a-z]", word)]
        return [at for at, word in words if word not in skipped and (at or capitals[word] > counts[word])]

    found: dict[str, list[Passage]] = {"chat": [(text, None) for text in texts["chat"]]}
    for source in ("field", "medical", "everyday"):
        found[source] = [(text, places(text)) for text in texts[source]]
    found["named"] = [each for each in (*found["field"] * 6, *found["medical"], *found["everyday"]) if each[1]]
    return found


def _tagged(data: Path) -> Iterator[Passage]:
    """People and places that SGD, WNUT and SLURP mark."""
    for row in table_rows(data / "names" / "sgd_name_spans.tsv"):
        spans = [range(*map(int, span.split(":")[:2])) for span in row["spans"].split()]
        words = list(re.finditer(r"\S+", row["text"]))
        places = [at for at, word in enumerate(words) if any(word.start() in span for span in spans)]
        if row["split"] == "train" and len(words) <= _LONGEST:
            yield row["text"], [at for at in places if bare(words[at][0]) not in listed("en", "titles")]
    for row in table_rows(data / "names" / "wnut17.tsv"):
        tags = row["tags"].split()
        if row["split"] == "train" and len(tags) <= _LONGEST and not re.search("[@#/]", row["tokens"]):
            yield row["tokens"], [at for at, tag in enumerate(tags) if tag != "O"]
    for row in table_rows(data / "names" / "slurp_slots.tsv"):
        named = " ".join(re.findall(r"\[(?:person|place_name|artist_name) : (.*?)]", row["annotation"])).split()
        if row["split"] != "test":
            yield row["sentence"], [at for at, word in enumerate(row["sentence"].split()) if word in named]


def _swap_rate(word: str, other: str, counts: Counter[str]) -> float:
    """If "you" became "ewe" as often as the reverse, no ewe would ever be believed."""
    return round(0.35 * min(max(((counts[other] + 3) / (counts[word] + 3)) ** 0.6, 0.01), 1.0), 4)


def _homophone_uses(texts: Sequence[str]) -> list[list[str]]:
    """Conversation has too few of the rarer ones, so WordNet's definitions and examples are added."""
    found = defaultdict(list)
    dictionary = sorted(text for definition, examples in definitions().values() for text in (definition, *examples))
    for text in (*texts, *dictionary):
        if 2 < len(words := re.findall(r"[\w']+", text)) <= _LONGEST:
            for word in rivals().keys() & words:
                found[word].append(text)
    random = Random(0)
    return [random.sample(found[word], min(len(found[word]), _MOST_USES)) for word in sorted(found)]


def _names(data: Path, counts: Counter[str]) -> dict[str, list[str]]:
    """Wikidata's names that occur once are in no other set."""
    rows = table_rows(data / "names" / "wikidata_person_translit.tsv")
    people = [row["en"] for row in rows if row["count"] == "1" and not is_held_out(row["en"]) and row["en"].isalpha()]
    known = [name.english.lower() for name in names() if name.kind in ("man", "woman", "family")]
    places = [name.english for name in names() if name.kind == "place"]
    words = {entry.english for entry in entries() if entry.part_of_speech in ("noun", "adjective", "verb")}
    words -= listed("en", "word_names") | listed("en", "titles") | listed("en", "kinds_of_place")
    return {
        "person": people + known * 6,
        "place": places + [place for place in unseen_names(data, "en", False)["place"] if not is_held_out(place[::-1])],
        "word": sorted(word for word in words if word.isalpha() and len(word) < 9 and counts[word] > 5),
        "title": knowledge("en", "speech-detectors")["titles_of_people"].lower().replace(".", "").split(),
        "known": [*known, *_STOCK_PEOPLE],
    }
