"""How each kind of model is installed and checked. Engines are imported late, so that listing models is quick."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from s2s.catalogue.entries import Entry
from s2s.errors import ModelError


@dataclass(frozen=True)
class Kind:
    check: Callable[[Entry, Path], None]
    """Raises a ModelError unless the model in the folder gives the known answer."""
    install: Callable[[Entry, Path, Path], None] | None = None
    """Fills an empty folder (the last) from a download or the user's folder. None for a model that has no files."""
    files: tuple[str, ...] = ()
    """What an installed folder must hold."""
    missing: Callable[[Entry], str | None] = lambda entry: None
    """What the system lacks to run it."""


_WHISPER_FILES = (
    *("encoder.onnx", "encoder.weights", "decoder.onnx", "decoder.weights"),
    *("generation_config.json", "tokenizer.json"),
)


def _install_whisper(entry: Entry, source: Path, target: Path) -> None:
    if all((source / file).is_file() for file in _WHISPER_FILES):  # converted on another machine
        for file in _WHISPER_FILES:
            shutil.copyfile(source / file, target / file)
        return
    if absent := [file for file in entry.files if not (source / file).is_file()]:
        raise ModelError(f"{source} is not a Whisper model: it has no {', '.join(absent)}.")
    from s2s.catalogue.whisper_conversion import convert

    convert(source, target)


def _install_vosk(entry: Entry, source: Path, target: Path) -> None:
    if not any((source / file).is_file() for file in ("am/final.mdl", "final.mdl")):
        raise ModelError(f"{source} is not a Vosk model: it has no am/final.mdl.")
    shutil.copytree(source, target, dirs_exist_ok=True, copy_function=shutil.copyfile)


def _install_piper(entry: Entry, source: Path, target: Path) -> None:
    networks = list(source.glob(f"{entry.name}.onnx")) or list(source.glob("*.onnx"))
    if len(networks) != 1 or not (config := Path(f"{networks[0]}.json")).is_file():
        raise ModelError(f"{source} is not a Piper voice: it needs one .onnx file and its .onnx.json.")
    shutil.copyfile(networks[0], target / "voice.onnx")
    shutil.copyfile(config, target / "voice.onnx.json")


def _install_opus(entry: Entry, source: Path, target: Path) -> None:
    from s2s.catalogue.marian_conversion import convert

    convert(source, target)


def _check_opus(entry: Entry, folder: Path) -> None:
    from s2s.translation.loading import built_in_translator
    from s2s.translation.opus import try_out

    try_out(entry, folder, built_in_translator())


def _check_built_in(entry: Entry, folder: Path) -> None:
    """This compiles it too, if that has not been done."""
    from s2s.recognition.hypothesis import Hypothesis
    from s2s.translation.loading import built_in_translator

    written = built_in_translator().translate(Hypothesis.typed(entry.check.sentence, "en"), "ar").text
    if entry.settings["answer"] not in written:
        raise ModelError(f"The built-in translator failed its check: it wrote {written!r}. Run `s2s train`.")


def _check_recognizer(entry: Entry, folder: Path) -> None:
    from s2s.catalogue.checks import check_recognizer

    check_recognizer(entry, folder)


def _check_voice(entry: Entry, folder: Path) -> None:
    from s2s.catalogue.checks import check_voice

    check_voice(entry, folder)


def _missing_for_mbrola(entry: Entry) -> str | None:
    from s2s.synthesis.mbrola import find_database

    found = shutil.which("mbrola") and find_database(entry.settings["database"])
    return None if found else f"{entry.name} needs {entry.source}."


KINDS = {
    "whisper": Kind(_check_recognizer, _install_whisper, _WHISPER_FILES),
    "vosk": Kind(_check_recognizer, _install_vosk),
    "piper": Kind(_check_voice, _install_piper, ("voice.onnx", "voice.onnx.json")),
    "built-in": Kind(_check_built_in),
    "opus": Kind(_check_opus, _install_opus, ("model.bin", "source.spm", "target.spm")),
    "mbrola": Kind(_check_voice, missing=_missing_for_mbrola),
    "espeak": Kind(_check_voice),
}
