"""The failure that translation can go on without."""

from s2s.errors import ModelError


class VoiceError(ModelError):
    """A voice cannot speak."""
