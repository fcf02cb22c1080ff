"""Failures that the user can act on."""


class S2SError(Exception):
    """The base of every expected failure. Its message is one line that names the cause."""


class InputError(S2SError):
    """A file, text or request cannot be used."""


class ModelError(S2SError):
    """A model is missing or broken, or cannot be fetched."""


class DeviceError(S2SError):
    """A microphone or loudspeaker cannot be used."""


class StorageError(S2SError):
    """The user's records or lessons cannot be read or written."""
