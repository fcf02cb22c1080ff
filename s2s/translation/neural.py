"""A neural translation model on CTranslate2: subword pieces in and out."""

from pathlib import Path

from s2s.errors import ModelError

Pieces = list[str]


class NeuralModel:
    def __init__(self, folder: Path, threads: int) -> None:
        import ctranslate2  # slow to import, and most users never need it

        try:
            self._model = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=threads)
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"The translation model in {folder} cannot be loaded: {error}") from error

    def propose(self, source: Pieces, count: int, longest: int) -> list[tuple[Pieces, float]]:
        """The best outputs with their log probabilities. One that runs to `longest` is a loop, and is left out."""
        result = self._model.translate_batch(
            [source],
            beam_size=count,
            num_hypotheses=count,
            length_penalty=0,
            max_decoding_length=longest,
            disable_unk=True,
            return_scores=True,
        )[0]
        return [found for found in zip(result.hypotheses, result.scores, strict=True) if len(found[0]) < longest]
