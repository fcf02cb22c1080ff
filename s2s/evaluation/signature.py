"""What a run's figures depend on."""

import hashlib
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

from s2s.catalogue.store import Store
from s2s.dialogue.plugins import installed_detectors
from s2s.dialogue.ranking import policy
from s2s.evaluation.items import Item
from s2s.evaluation.overlap import overlaps
from s2s.evaluation.scenarios import digest
from s2s.folders import data_path
from s2s.languages import side_of
from s2s.notices import notice


def signature(items: Sequence[Item], to: str, speaker: str, *, text: bool, **settings: Any) -> dict[str, Any]:
    roles = ["translation-ar", "translation-en"]
    roles += [] if text else sorted({f"recognition-{side_of(item.language)}" for item in items})
    if seen := len(list(overlaps(items))):
        notice(f"{seen} utterance(s) are nearly in the training text, which flatters the figures. --check lists them.")
    data = (path for path in data_path().iterdir() if path.name != "scenarios")
    code = (Path(str(files(package))) for package in ("s2s", "s2s.detectors", "s2s.strategies"))
    return {
        "s2s": version("s2s"),
        "code": _digest(file for folder in code for file in sorted(folder.rglob("*.py"))),
        "data": _digest(file for path in sorted(data) for file in (path, *sorted(path.rglob("*")))),
        "scenarios": digest(items),
        "utterances": len(items),
        "seen_in_training": seen,
        "to": to,
        "speaker": speaker,
        "input": "text" if text else "speech",
        **settings,
        **{role: Store().in_use(role).name for role in roles},
        "question_cost": policy()["question_cost"],
        "detectors": "+".join(sorted(installed_detectors())),
    }


def _digest(paths: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        if path.is_file() and "__pycache__" not in path.parts:
            total.update(path.read_bytes())
    return total.hexdigest()[:12]
