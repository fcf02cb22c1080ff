"""Offline speech translation between English and Arabic that asks when it may be wrong. See docs/python.md."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from s2s.audio.clip import Clip
    from s2s.audio.files import write_clip
    from s2s.dialogue.conversation import Conversation
    from s2s.dialogue.reply import Reply
    from s2s.errors import S2SError

# As it is imported, ONNX Runtime would make an identifier for this machine and start reporting to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = ["Clip", "Conversation", "Reply", "S2SError", "write_clip"]
_HOMES = dict(
    zip(__all__, ("audio.clip", "dialogue.conversation", "dialogue.reply", "errors", "audio.files"), strict=True)
)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `s2s --help` loads no engine.
    if name not in _HOMES:
        raise AttributeError(f"module 's2s' has no attribute {name!r}")
    return getattr(import_module(f"s2s.{_HOMES[name]}"), name)
