"""Trains fragment.py: models of the sound and the words at each edge, then one for typed text and each recognizer."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.energy import STEP, levels
from s2s.dialogue.bridge import Bridge
from s2s.recognition.hypothesis import Hypothesis
from s2s.recognition.pauses import speech_stretches
from s2s.translation.loading import built_in_translator

from .clip_edges import edge_features
from .clues import clues, is_mark
from .fragment import EDGES, features
from .fragment_words import text_features
from .logistic import TYPED, Model
from .logistic_training import Example, bridge_for, fitted, fitted_by_engine, store
from .recordings import Take, cut_clip, recordings, speech_in, with_noise
from .sentences import VARIETIES, corpus_sentences, field_sentences, public_sentences, short_answers, split_sentences

# The share of utterances that are taken to be cut in use, at each edge.
_TYPED_PRIOR = {"end": 0.035, "start": 0.004}
_SPOKEN_PRIOR = {"end": 0.15, "start": 0.11}
_CUTS_OF_EACH = 4
_LEAST_USES = 3  # of a feature of the text model


def train(data: Path) -> None:
    store("fragment", "sound", sound_models(data))
    for edge, model in text_models(data, "ar").items():
        store(f"fragment-{edge}", "ar", {"text": model})
    for language in VARIETIES:
        calibrate(data, language)


def sound_models(data: Path) -> dict[str, Model]:
    """These need no recognizer, so each clean clip is cut in several ways, and left whole in several."""
    random = Random(0)
    takes = [(take, words.audio) for take, words in recordings(data) if take.is_whole and not take.held_out]
    clips = [clip for take, clip in takes if clip and not take.noisy and speech_stretches(clip)]
    examples: dict[str, list[Example]] = {edge: [] for edge in EDGES}
    for clip in clips * _CUTS_OF_EACH:
        whole = random.choice((clip, clip, clip.cut(speech_in(clip)), _trimmed(clip, random)))
        for cut_at, version in (("", whole), *((edge, cut_clip(clip, f"cut_{edge}", random)) for edge in EDGES)):
            noisy = with_noise(version, random.sample(clips, 5), random) if random.random() < 0.3 else version
            for edge in [cut_at] if cut_at else EDGES:
                examples[edge].append((edge_features(noisy, edge), bool(cut_at)))
    return {edge: fitted(found, strength=0.2) for edge, found in examples.items()}


def _trimmed(clip: Clip, random: Random) -> Clip:
    """As a sound editor or a voice detector would leave it."""
    loudness = levels(clip)
    loud = np.flatnonzero(loudness > loudness.max() - random.uniform(28, 45))
    return clip.cut(TimeSpan(float(loud[0]) * STEP, float(loud[-1] + 1) * STEP))


def text_models(data: Path, language: str) -> dict[str, Model]:
    random, vocabulary = Random(0), built_in_translator().tables.vocabulary
    texts = [*corpus_sentences(language, False), *public_sentences(data, language, False)]
    sentences = [part.split() for text in texts for part in split_sentences(text)]
    answers = [text.split() for text in short_answers(language, calibrating=False)]

    def tokens(words: list[str]) -> list[str]:
        return [token.text for token in vocabulary.tokens(words, language, respell=False) if not is_mark(token)]

    whole = [tokens(words) for words in [*sentences, *answers * 8]]
    # A few words before a comma ("I don't know, ...") are as good as a sentence.
    openings = {" ".join(words).replace("،", ",").partition(",")[0] for words in sentences}
    whole += [tokens(text.split()) for text in sorted(openings) if len(text.split()) == 2 and text[-1].isalpha()]
    trained = {}
    for edge in EDGES:
        cut = (tokens(cut_short(words, edge, random)) for words in sentences if len(words) > 3)
        seen = set(map(tuple, whole))
        labelled = [*((each, False) for each in whole), *((each, True) for each in cut if tuple(each) not in seen)]
        examples = [(text_features(each, edge, language, vocabulary), label) for each, label in labelled if each]
        uses = Counter(name for found, _ in examples for name in found)
        common = [({name: 1.0 for name in found if uses[name] >= _LEAST_USES}, label) for found, label in examples]
        trained[edge] = fitted(common, strength=0.3)
    return trained


def cut_short(words: list[str], edge: str, random: Random) -> list[str]:
    """At least one word is lost, and at least two are left."""
    kept = random.randrange(2, len(words))
    return [*words[: kept - 1], words[kept - 1].rstrip(".,?!،؟")] if edge == "end" else words[-kept:]


def calibrate(data: Path, language: str) -> None:
    heard = [(take, words) for take, words in recordings(data) if take.language == language]
    for edge in EDGES:
        typed = fitted(list(_typed_examples(language, edge)), prior=_TYPED_PRIOR[edge])
        spoken = fitted_by_engine(heard, partial(_spoken_examples, edge), prior=_SPOKEN_PRIOR[edge])
        store(f"fragment-{edge}", language, {TYPED: typed, **spoken})


def _spoken_examples(edge: str, take: Take, bridge: Bridge) -> Iterator[Example]:
    if any(clue.tokens for clue in bridge.once(clues)):
        yield features(bridge, edge), take.kind in (("cut_end", "abandoned") if edge == "end" else ("cut_start",))


def _typed_examples(language: str, edge: str) -> Iterator[Example]:
    """Many people type no capitals or end marks, and a few put a mark after an unfinished sentence."""
    random = Random(1)
    for text in [*field_sentences(language, False) * 4, *short_answers(language, calibrating=True) * 4]:
        words = text.split()
        lines = [(text.rstrip(".?!؟") + random.choices([text[-1], "", "..."], [60, 39.5, 0.5])[0], False)]
        if len(words) > 3:
            ending = random.choices(["", ".", "...", "-"], [65, 15, 12, 8])[0] if edge == "end" else ""
            lines.append((" ".join(cut_short(words, edge, random)) + ending, True))
        for line, label in lines:
            typed = Hypothesis.typed(line.lower() if random.random() < 0.35 else line, language)
            yield features(bridge_for(typed), edge), label
