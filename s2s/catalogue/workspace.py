"""Where models are downloaded, unpacked and checked before they are put in place."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from s2s.errors import InputError, ModelError
from s2s.notices import notice

LARGEST_ARCHIVE = 16 * 10**9  # bytes, unpacked
MOST_FILES = 10_000
ARCHIVE_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError


class Workspace:
    def __init__(self, root: Path) -> None:
        self._root = root

    def path(self, name: str, step: str) -> Path:
        return self._root / "work" / f"{name}.{step}"

    @contextmanager
    def emptied(self, name: str, step: str) -> Iterator[Path]:
        folder = self.path(name, step)
        shutil.rmtree(folder, ignore_errors=True)  # left by a process that was killed
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def unpacked(self, name: str, source: Path) -> Iterator[Path]:
        """The folder itself, or what a zip archive holds."""
        if source.is_dir():
            yield source
            return
        if not source.exists():
            raise InputError(f"Cannot read {source}: no such folder.")
        with self.emptied(name, "unpacked") as folder:
            try:
                with zipfile.ZipFile(source) as archive:
                    self.check_room(archive)
                    archive.extractall(folder)
            except ARCHIVE_ERRORS as error:
                raise InputError(f"Cannot read {source}: it is neither a folder nor a sound zip archive.") from error
            inside = list(folder.iterdir())
            yield inside[0] if len(inside) == 1 and inside[0].is_dir() else folder

    def check_room(self, archive: zipfile.ZipFile) -> None:
        """No member is ever read past its stated size, so the stated sizes can be trusted."""
        size = sum(member.file_size for member in archive.infolist())
        if size > LARGEST_ARCHIVE or len(archive.infolist()) > MOST_FILES:
            raise InputError(
                f"{archive.filename} is too large: the limit is {LARGEST_ARCHIVE // 10**9} GB in {MOST_FILES:,} files."
            )
        if size > (free := shutil.disk_usage(self._root).free):
            raise ModelError(
                f"{archive.filename} needs {size // 10**6:,} MB, and {self._root} has {free // 10**6:,} MB free: "
                "make room, or move S2S_CACHE."
            )

    def replace(self, folder: Path, new: Path) -> None:
        """By renaming alone, so that a kill never leaves half a folder in use."""
        with self.emptied(folder.name, "old") as old:
            if folder.exists():
                folder.rename(old / folder.name)
            folder.parent.mkdir(exist_ok=True)
            new.rename(folder)

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        with self.writing():
            path = self.path(name, "lock")
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(path)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                notice(f"Waiting for another s2s process that is installing {name}.")
                lock.acquire()
            try:
                yield
            finally:
                lock.release()

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"Cannot keep models in {self._root} (S2S_CACHE moves it): {error}") from error
