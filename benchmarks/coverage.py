"""What real conversation says that the corpus and lexicon lack: the list to write the next rows from.

python benchmarks/coverage.py DATA               the share of unknown content words in each conversation file
python benchmarks/coverage.py DATA --words 500   the commonest words that the corpus has seldom
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from s2s.text.knowledge import table_rows, word_set
from s2s.text.tokens import sentences_of
from s2s.text.vocabulary import Vocabulary
from s2s.translation.corpus import corpus_rows
from s2s.translation.tables import load_tables

FILES = {"medical": ("mts_dialog_medical", "primock57_medical"), "general": ("tatoeba_en", "sgd_user", "topical_chat")}
SELDOM = 3


def sentences(lines: Iterable[str], vocabulary: Vocabulary) -> Iterator[list[str]]:
    for line in lines:
        for sentence in sentences_of(vocabulary.tokens(line.split(), "en")):
            yield [token.text for token in sentence.tokens]


def grams(text: list[list[str]], length: int, vocabulary: Vocabulary) -> Counter[str]:
    if length == 1:
        return Counter(vocabulary.root(token, "en") for tokens in text for token in tokens if token.isalpha())
    runs = (tokens[at : at + length] for tokens in text for at in range(len(tokens) - length + 1))
    return Counter(
        " ".join(run) for run in runs if all(token.isalpha() and vocabulary.knows(token, "en") for token in run)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kind", choices=FILES, default="medical")
    parser.add_argument("--words", type=int, default=0, help="list this many words that the corpus has seldom")
    parser.add_argument("--phrases", type=int, default=0, help="list this many runs of three words that it lacks")
    parser.add_argument("--unknown", type=int, default=0, help="list this many words that the lexicon lacks too")
    args = parser.parse_args()
    vocabulary = load_tables().vocabulary
    lines = (row["text"] for name in FILES[args.kind] for row in table_rows(args.data / "conversation" / f"{name}.tsv"))
    real = list(sentences(lines, vocabulary))
    ours = list(sentences((row.text["en"] for row in corpus_rows()), vocabulary))

    content = Counter(
        token
        for tokens in real
        for token in tokens
        if token[0].isalpha() and len(token) > 1 and token not in word_set("en", "function_words")
    )
    unknown = Counter(
        {
            token: count
            for token, count in content.items()
            if not vocabulary.knows(token, "en") and token not in vocabulary.name_openings
        }
    )
    print(f"{args.kind}: {unknown.total() / content.total():.2%} of {content.total():,} content words are unknown")
    print(*(word for word, _ in unknown.most_common(args.unknown)), sep=", ")
    for length, wanted, enough in ((1, args.words, SELDOM), (3, args.phrases, 1)):
        have = grams(ours, length, vocabulary)
        lacking = (
            [gram for gram, _ in grams(real, length, vocabulary).most_common() if have[gram] < enough] if wanted else []
        )
        print(*lacking[:wanted], sep=", ")


if __name__ == "__main__":
    main()
