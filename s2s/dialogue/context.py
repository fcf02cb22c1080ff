"""Work that several detectors share, through `Bridge.once`."""

from s2s.dialogue.bridge import Bridge
from s2s.text.encoder import Vectors, load_encoder


def word_vectors(bridge: Bridge) -> Vectors:
    """A contextual vector for each word of an English utterance."""
    return load_encoder().word_vectors([word.text for word in bridge.words])
