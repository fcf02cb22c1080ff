"""Where things are kept."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Downloaded and compiled models. Nothing that anyone said is kept here."""
    return Path(os.environ.get("S2S_CACHE") or platformdirs.user_cache_dir("s2s", appauthor=False)).expanduser()


def home_folder() -> Path:
    """The user's own data, such as settings."""
    return Path(os.environ.get("S2S_HOME") or platformdirs.user_data_dir("s2s", appauthor=False)).expanduser()


def data_path(*parts: str) -> Path:
    """A file or folder of the data that ships in `models/`."""
    return Path(str(files("s2s.models"))).joinpath(*parts)
