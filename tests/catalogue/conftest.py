"""A hub on this machine that can be told to misbehave, and a catalogue of toy models that it serves."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from s2s.catalogue.entries import Catalogue, Entry, KnownAnswer
from s2s.catalogue.kinds import Kind
from s2s.catalogue.store import Store
from s2s.errors import ModelError


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.weights = {name: b"good" + name.encode() * 100_000 for name in ("best", "next")}
        self.statuses = {}  # a model's name to the status that it is refused with
        self.allowance = None  # bytes sent before every connection is cut
        self.down = False
        self.corrupt = False
        self.ranges = True
        self.requests = []  # method, model, first byte, headers

    def starts(self, name):
        return [start for method, model, start, _ in self.requests if (method, model) == ("GET", name)]


class Handler(BaseHTTPRequestHandler):
    """Like the real hub, it describes a file and redirects to a store."""

    def do_HEAD(self):
        hub, (_, place, name, *_) = self.server, self.path.split("/")
        body = hub.weights[name]
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.ranges else 0
        if hub.down:
            return
        if place == "toys":
            hub.requests.append((self.command, name, start, self.headers))
            described = {"X-Linked-ETag": f'"{hashlib.sha256(body).hexdigest()}"', "X-Linked-Size": len(body)}
            self.answer(hub.statuses.get(name, 302), {"Location": f"/store/{name}", "Content-Length": 0, **described})
            return
        self.answer(206 if start else 200, {"Content-Length": len(body) - start, "ETag": '"store"'})
        if self.command == "GET":
            sent = (body[:-1] + b"!" if hub.corrupt else body)[start:][: hub.allowance]
            if hub.allowance is not None:
                hub.allowance -= len(sent)
            self.wfile.write(sent)

    do_GET = do_HEAD

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It also moves the cache to an empty folder."""
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("S2S_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


def install_toy(entry, source, target):
    shutil.copyfile(source / "weights", target / "model")


def check_toy(entry, folder):
    if not (folder / "model").read_bytes().startswith(b"good"):
        raise ModelError(f"{entry.name} failed its check.")


@pytest.fixture
def toy_kinds():
    return {"toy": Kind(check_toy, install_toy, ("model",)), "fileless": Kind(lambda entry, folder: None)}


@pytest.fixture
def store(hub, toy_kinds):
    common = {"language": "en", "check": KnownAnswer("", 0), "licence": "none", "quality": "a toy"}
    entries = {
        name: Entry(name, "toy", repository=f"toys/{name}", files=("weights",), **common) for name in hub.weights
    }
    entries["builtin"] = Entry("builtin", "fileless", **common)
    roles = {"hearing": ("best", "next"), "speaking": ("best", "builtin")}
    return Store(Catalogue(entries, roles), toy_kinds)
