"""Partitions each ambiguous word's phrase pairs by sense, after Prasad et al. (2012), to find more renderings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from s2s.text.vocabulary import Vocabulary
from s2s.translation.bitext import FROM_LEXICON, Bitext

from .sense_inventory import KEY_WITH_CONTENT, Sense, is_content, key_phrase_strength, rendered, senses_by_form

Pair = tuple[tuple[str, ...], tuple[str, ...]]
_REACH = 2  # source tokens on either side of the word
_ROUNDS = 10
_LEAST_ROWS = 3  # of the corpus, for a new rendering
_LEAST_SHARE = 0.15  # of a target word's uses that translate this word; below it, it only keeps the word company
_LEAST_MARGIN = 0.2  # of cosine, between the nearest partition and the next, for a group that no constraint places
_FREE = -1


class Instance(NamedTuple):
    """One use of the word in the aligned corpus."""

    row: int
    to: str
    target: str
    """The root of the one content word that it is aligned to."""
    pairs: list[Pair]
    context: list[str]
    beside: set[str]
    """The content words next to it."""
    listed: set[Sense]
    """The senses that already have its target among their renderings."""
    keyed: set[Sense]
    """The senses with a key phrase here."""


def learned_renderings(bitext: Bitext, language: str, vocabulary: Vocabulary) -> dict[Sense, dict[str, list[str]]]:
    by_word = defaultdict(list)
    for word, instance in _instances(bitext, language, vocabulary):
        by_word[word].append(instance)
    targets = bitext.arabic if language == "en" else bitext.english
    totals = Counter(bitext.words[root] for root in bitext.roots[targets.words].tolist())
    learned: dict[Sense, dict[str, list[str]]] = defaultdict(dict)
    for word, instances in by_word.items():
        found = defaultdict(list)
        for instance, sense in zip(instances, partition(instances, senses_by_form(language)[word]), strict=True):
            if sense and not instance.listed:
                found[sense, instance.to, instance.target].append(instance)
        counts = Counter(instance.target for instance in instances)
        for (sense, to, target), seen in found.items():
            if _is_general(seen) and counts[target] >= _LEAST_SHARE * totals[target]:
                learned[sense].setdefault(to, []).append(target)
    return learned


def _is_general(instances: Sequence[Instance]) -> bool:
    """Whether a target word is seen often enough, and not only for a set phrase such as "last name"."""
    beside = Counter(word for instance in instances for word in instance.beside)
    rows = {instance.row for instance in instances}
    return len(rows) >= _LEAST_ROWS and 2 * max(beside.values(), default=0) <= len(instances)


def partition(instances: Sequence[Instance], senses: Sequence[Sense]) -> list[Sense | None]:
    """The sense of each instance's phrase pairs, or None where it is unclear."""
    groups = _must_link_groups(instances)
    seeds = np.array([_seed([instances[at] for at in group], senses) for group in groups])
    bags = [Counter(word for at in group for word in instances[at].context) for group in groups]
    points = TfidfTransformer().fit_transform(DictVectorizer().fit_transform(bags)).toarray()
    labels = _constrained_k_means(points, seeds, len(senses))
    label_of = {at: label for group, label in zip(groups, labels, strict=True) for at in group}
    return [None if label_of[at] == _FREE else senses[label_of[at]] for at in range(len(instances))]


def _must_link_groups(instances: Sequence[Instance]) -> list[list[int]]:
    """The pairs of one instance must share a sense. The transitive closure joins instances that share a pair."""
    has_pair = DictVectorizer().fit_transform(dict.fromkeys(map(str, each.pairs), 1) for each in instances)
    count, component = connected_components(sparse.csr_matrix(has_pair @ has_pair.T), directed=False)
    return [np.flatnonzero(component == number).tolist() for number in range(count)]


def _seed(group: Sequence[Instance], senses: Sequence[Sense]) -> int:
    """Groups with the key phrases of one sense must link, and cannot link to those of another."""
    votes = Counter(sense for instance in group for sense in instance.listed or instance.keyed)
    if not votes:
        return _FREE
    sense, count = votes.most_common(1)[0]
    return senses.index(sense) if count > 0.75 * votes.total() else _FREE


def _constrained_k_means(points: NDArray[np.float64], seeds: NDArray[np.int64], count: int) -> list[int]:
    """Seeded groups never move, which keeps every cannot-link constraint."""
    labels = seeds
    for _ in range(_ROUNDS):
        near = points @ normalize(np.array([points[labels == number].sum(0) for number in range(count)])).T
        second, first = np.sort(near, axis=1)[:, -2:].T
        labels = np.where(seeds != _FREE, seeds, np.where(first - second > _LEAST_MARGIN, near.argmax(1), _FREE))
    return list(labels.tolist())


def _instances(bitext: Bitext, language: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Instance]]:
    english, forms = language == "en", senses_by_form(language)
    sides = (bitext.english, bitext.arabic) if english else (bitext.arabic, bitext.english)
    links = bitext.links if english else bitext.links.flipped()
    linked = defaultdict(list)
    for left, right in zip(links.left.tolist(), links.right.tolist(), strict=True):
        linked[left].append(right)
    source, target = ([bitext.words[number] for number in side.words.tolist()] for side in sides)
    other = "ar" if english else "en"
    for pair in np.flatnonzero(bitext.row != FROM_LEXICON).tolist():
        (start, end), (first, last) = (side.starts[pair : pair + 2].tolist() for side in sides)
        for at in (at for at in range(start, end) if source[at] in forms):
            aligned = [place for place in linked[at] if is_content(target[place], other)]
            if len(aligned) != 1:
                continue
            senses, root = forms[source[at]], vocabulary.root(target[aligned[0]], other)
            listed = {sense: [text for texts in sense.renderings.values() for text in texts] for sense in senses}
            shown = list(rendered(listed, target[first:last], other, vocabulary))
            own = {sense for sense, where in shown if aligned[0] - first in where}
            if shown and not own:  # its rendering is elsewhere in the sentence, so the alignment is wrong
                continue
            words = source[start:end]
            strengths = {sense: key_phrase_strength(sense, words, at - start, vocabulary) for sense in senses}
            instance = Instance(
                int(bitext.row[pair]),
                "en" if not english else "acm" if bitext.iraqi[pair] else "ar",
                root,
                [((senses[0].word,), (root,)), *_phrase_pairs(at, range(start, end), source, target, linked)],
                [root, *(vocabulary.root(word, language) for word in words if word != source[at])],
                {word for word in source[max(at - 1, start) : min(at + 2, end)] if is_content(word, language)}
                - {source[at]},
                own,
                {sense for sense, strength in strengths.items() if strength == KEY_WITH_CONTENT},
            )
            yield senses[0].word, instance


def _phrase_pairs(
    at: int, sentence: range, source: list[str], target: list[str], linked: dict[int, list[int]]
) -> Iterator[Pair]:
    """Those around the word that are consistent with the alignment."""
    for start in range(max(at - _REACH, sentence.start), at + 1):
        for end in range(at + 1, min(at + _REACH + 1, sentence.stop) + 1):
            inside = [place for each in range(start, end) for place in linked[each]]
            outside = (place for each in sentence if not start <= each < end for place in linked[each])
            low, high = min(inside), max(inside)
            if not any(low <= place <= high for place in outside):
                yield tuple(source[start:end]), tuple(target[low : high + 1])
