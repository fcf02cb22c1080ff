"""The peer: stock faster-whisper, small, int8, on all cores. Run alone, it loads and transcribes one clip."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from faster_whisper import BatchedInferencePipeline, WhisperModel


class Peer:
    def __init__(self, folder: Path, cores: int) -> None:
        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=cores)

    def heard(self, path: Path, language: str) -> str:
        return " ".join(segment.text for segment in self._model.transcribe(str(path), language=language)[0])

    def heard_fastest(self, path: Path, language: str) -> str:
        """Batched and greedy, with its own detector of speech."""
        segments, _ = BatchedInferencePipeline(self._model).transcribe(str(path), language=language, beam_size=1)
        return " ".join(segment.text for segment in segments)


def peer_folder() -> Path:
    """The weights that s2s uses, in CTranslate2's format. They are downloaded and converted once."""
    from peer_conversion import convert

    from s2s.catalogue.download import download
    from s2s.catalogue.entries import Catalogue
    from s2s.folders import cache_folder

    folder = cache_folder() / "peer"
    if not (folder / "tokenizer.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            download(Catalogue.read().named("whisper-small"), Path(scratch))
            convert(Path(scratch), folder)
    return folder


if __name__ == "__main__":
    Peer(Path(sys.argv[1]), int(sys.argv[2])).heard(Path(sys.argv[3]), "en")
