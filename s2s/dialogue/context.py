"""Work that several detectors share, through `Bridge.once`."""

from s2s.dialogue.bridge import Bridge
from s2s.text.encoder import Encoded, load_encoder


def encoded(bridge: Bridge) -> Encoded:
    """What the encoder makes of each word of an English utterance."""
    return load_encoder().read([word.text for word in bridge.words])
