"""Files from the Hugging Face hub: atomic, resumable and verified.

The hub's own client throws a partial download away, which a gigabyte over a field link cannot afford. Plain requests
also carry no token and no telemetry.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import requests
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn, TransferSpeedColumn

from s2s.catalogue.checksums import checksum
from s2s.catalogue.entries import Entry
from s2s.catalogue.failures import UnavailableError, UnreachableError
from s2s.notices import console, notice

HUB = "https://huggingface.co"
CONNECT_TIMEOUT = 4.0  # seconds for each of the hub's addresses
ANSWER_TIMEOUT = 15.0  # seconds
ATTEMPTS_WITHOUT_PROGRESS = 2
BLOCK = 1 << 16  # bytes
_HEADERS = {"Accept-Encoding": "identity"}  # so that sizes and ranges count the file's own bytes


@dataclass(frozen=True)
class _Remote:
    url: str
    name: str
    size: int
    version: str
    """Its ETag, which for a large file is its SHA-256."""


def download(entry: Entry, folder: Path) -> None:
    """Put the entry's files in the folder, carrying on from whatever an earlier attempt left there."""
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise _unreachable(entry, "HF_HUB_OFFLINE is set")
    columns = TextColumn(entry.name), BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn()
    try:
        remotes = [_describe(entry, file) for file in entry.files]
        notice(f"Downloading {entry.name} ({entry.download_size} MB), once.")
        folder.mkdir(parents=True, exist_ok=True)
        # A live view that is already on the screen must keep the streams, hence no redirection.
        with Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
        ) as progress:
            for remote in remotes:
                _fetch(entry, remote, folder, progress)
    except requests.RequestException as error:
        raise _unreachable(entry, "no connection to huggingface.co") from error


def _unreachable(entry: Entry, cause: str) -> UnreachableError:
    return UnreachableError(
        f"Cannot download {entry.name}: {cause}. Connect once and run `s2s models fetch`, "
        f"or bring a copy for `s2s models unpack FILE` or `s2s models use {entry.name} FOLDER`."
    )


def _check_status(entry: Entry, response: requests.Response) -> None:
    if response.status_code in (401, 403, 404, 410):
        raise UnavailableError(f"{entry.name} is not available from huggingface.co (HTTP {response.status_code}).")
    if not response.ok:
        raise _unreachable(entry, f"huggingface.co answered HTTP {response.status_code}")


def _describe(entry: Entry, file: str) -> _Remote:
    url = f"{(os.environ.get('HF_ENDPOINT') or HUB).rstrip('/')}/{entry.repository}/resolve/main/{file}"
    response = requests.head(url, headers=_HEADERS, allow_redirects=True, timeout=(CONNECT_TIMEOUT, ANSWER_TIMEOUT))
    _check_status(entry, response)
    # The hub describes a large file as it redirects to the store that holds it.
    hub = (response.history or [response])[0].headers
    size = hub.get("X-Linked-Size") or response.headers.get("Content-Length", "")
    version = re.sub(r"^W/|[^\w]", "", hub.get("X-Linked-ETag") or response.headers.get("ETag", ""))
    if not size.isdecimal() or not version:
        raise _unreachable(entry, "something other than huggingface.co answered")
    return _Remote(url, PurePosixPath(file).name, int(size), version[:64])


def _fetch(entry: Entry, remote: _Remote, folder: Path, progress: Progress) -> None:
    target = folder / remote.name
    # The version is in the name, so that halves of two versions are never joined.
    part = folder / f"{remote.name}.{remote.version}.part"
    if target.exists():
        target.replace(part)
    part.touch()
    stalls = 0
    while (before := part.stat().st_size) < remote.size:
        # A broken connection is judged below, by whether the file grew.
        with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            _append(entry, remote, part, progress)
        stalls += part.stat().st_size <= before
        if stalls == ATTEMPTS_WITHOUT_PROGRESS:
            raise _unreachable(entry, "the connection broke (what arrived is kept)")
    if not _is_intact(remote, part):
        part.unlink()
        raise _unreachable(entry, f"{remote.name} arrived damaged")
    part.replace(target)


def _append(entry: Entry, remote: _Remote, part: Path, progress: Progress) -> None:
    start = part.stat().st_size
    headers = _HEADERS | ({"Range": f"bytes={start}-"} if start else {})
    timeout = CONNECT_TIMEOUT, _read_timeout()
    with requests.get(remote.url, headers=headers, stream=True, timeout=timeout) as response:
        _check_status(entry, response)
        resumed = response.status_code == requests.codes.partial_content
        task = progress.add_task(remote.name, total=remote.size, completed=start if resumed else 0)
        try:
            with part.open("ab" if resumed else "wb") as file:
                for block in response.iter_content(BLOCK):
                    progress.advance(task, file.write(block))
        finally:
            progress.remove_task(task)


def _read_timeout() -> float:
    seconds = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    return max(ANSWER_TIMEOUT, int(seconds) if seconds.isdecimal() else 0)


def _is_intact(remote: _Remote, path: Path) -> bool:
    if path.stat().st_size != remote.size:
        return False
    return not re.fullmatch("[0-9a-f]{64}", remote.version) or checksum(path) == remote.version
