"""`s2s talk --stdio`: one reply line for each request line."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from s2s.audio.files import write_clip
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.reply import Reply
from s2s.dialogue.startup import start_up
from s2s.errors import InputError
from s2s.faults import cause_of

LONGEST_REQUEST = 64 * 1024  # bytes
_FIELDS = ("from", "audio", "text", "to", "listener", "command")


def serve(conversation: Conversation) -> None:
    degraded = start_up(conversation)
    with ExitStack() as stack:
        # On a full disk not even the folder can be made, so each reply tries until it has been.
        folder = cache(lambda: Path(stack.enter_context(TemporaryDirectory(prefix="s2s-"))))
        _send({"kind": "ready", "keep": conversation.keep} | ({"degraded": degraded} if degraded else {}))
        for number, line in enumerate(_lines(), 1):
            try:
                reply = _reply(conversation, line)
            except Exception as error:  # a fault in one turn, perhaps a plug-in's, must not end the conversation
                _send(Reply("error", "en", cause_of(error)).as_json() | {"audio": None})
            else:
                _send(_with_sound(reply, folder, f"{number}.wav"))


def _with_sound(reply: Reply, folder: Callable[[], Path], name: str) -> dict[str, Any]:
    """The words are given even when their sound cannot be made or written."""
    try:
        write_clip(path := folder() / name, reply.sound())
    except Exception as error:
        with suppress(OSError):
            (folder() / name).unlink()
        degraded = f"{reply.degraded or ''} This reply has no sound. {cause_of(error)}".strip()
        return replace(reply, degraded=degraded).as_json() | {"audio": None}
    return reply.as_json() | {"audio": str(path)}


def _send(reply: dict[str, Any]) -> None:
    print(json.dumps(reply, ensure_ascii=False), flush=True)


def _lines() -> Iterator[bytes]:
    """Each line that is not blank. Of one past the limit, only the start is held in memory."""
    while line := sys.stdin.buffer.readline(LONGEST_REQUEST + 1):
        rest = line
        while len(rest) > LONGEST_REQUEST and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(LONGEST_REQUEST + 1)
        if line.strip():
            yield line


def _reply(conversation: Conversation, line: bytes) -> Reply:
    request = _request(line)
    if "command" in request:
        if request["command"].lower() != "new":
            raise InputError(f'Unknown command {request["command"]!r}: the only one is "new".')
        return conversation.new()
    if "from" not in request:
        raise InputError('The request needs "from": en, ar or acm.')
    if ("audio" in request) == ("text" in request):
        raise InputError('The request needs either "audio" or "text", and not both.')
    turn, content = (conversation.hear, request["audio"]) if "audio" in request else (conversation.say, request["text"])
    return turn(content, request["from"], to=request.get("to"), listener=request.get("listener"))


def _request(line: bytes) -> dict[str, str]:
    if len(line) > LONGEST_REQUEST:
        raise InputError(f"The request is longer than the limit of {LONGEST_REQUEST // 1024} KiB.")
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The request is not JSON in UTF-8: {error}.") from error
    if not isinstance(request, dict):
        raise InputError('The request must be a JSON object, such as {"from": "en", "text": "Hello"}.')
    given = {field: request[field] for field in _FIELDS if request.get(field) is not None}
    for field, value in given.items():
        if not isinstance(value, str) or (field == "audio" and not value.isprintable()):
            raise InputError(f'"{field}" must be {"a path" if field == "audio" else "a string"}.')
    return given
