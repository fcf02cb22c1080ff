"""The two ways of not getting a model, which first use must tell apart."""

from s2s.errors import ModelError


class UnavailableError(ModelError):
    """Trying again will not help, so the next best model may be taken for good."""


class UnreachableError(ModelError):
    """The network failed. That says nothing about the model, so no choice is remembered."""
