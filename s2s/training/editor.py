"""Training the editor for a set time, on a GPU if there is one."""

import io
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import sentencepiece
import torch
from safetensors import safe_open
from safetensors.numpy import save_file
from safetensors.torch import load_model, save_model

from s2s.notices import notice
from s2s.training.batches import Batches
from s2s.training.editor_data import Example
from s2s.training.transformer import WIDTH, Transformer
from s2s.translation.editor import CONTROLS, END, LONGEST_INPUT, START, Subwords

_SUBWORDS = 7000
_BATCH = {"cuda": 48_000, "cpu": 5000}  # pieces, of both sides
_PEAK_RATE, _WARM_UP_STEPS = 2e-3, 200
_DECAY = 0.7  # the share of the time in which the rate falls to nothing
_ONLY_REAL = 0.8  # after this share of the time, made-up examples are mostly left out


class Trainer:
    """It goes on from `checkpoint`, a folder, if an earlier run filled it."""

    def __init__(self, examples: Sequence[Example], checkpoint: Path) -> None:
        torch.manual_seed(0)
        torch.backends.cuda.enable_cudnn_sdp(False)  # it plans again for every shape of batch
        checkpoint.mkdir(parents=True, exist_ok=True)
        self._weights, self._subwords_file = checkpoint / "weights.safetensors", checkpoint / "subwords.model"
        if not self._weights.exists():
            self._subwords_file.write_bytes(_subword_model(examples))
        self._subwords = Subwords(self._subwords_file)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._model = Transformer(len(self._subwords.vocabulary)).to(self._device)
        if self._weights.exists():
            load_model(self._model, self._weights, device=self._device)

    def _batches(self, examples: Sequence[Example]) -> Batches:
        return Batches(examples, self._subwords, _BATCH[self._device], self._device)

    def train(self, examples: Sequence[Example], development: Sequence[Example], minutes: float) -> None:
        model, batches, checks = self._model, self._batches(examples), self._batches(development)
        # Muon reaches a given loss in far fewer steps than Adam.
        matrices = [value for value in model.core.parameters() if value.ndim == 2]
        others = [model.embedding.weight, *(value for value in model.core.parameters() if value.ndim < 2)]
        optimizers = (
            torch.optim.Muon(matrices, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        )
        started, steps, done = time.monotonic(), 0, 0.0
        while done < 1:
            model.train()
            for source, target in batches.one_pass(made_up=1 if done < _ONLY_REAL else 0.25):
                steps, done = steps + 1, (time.monotonic() - started) / (60 * minutes)
                if done >= 1:
                    break
                with torch.autocast(self._device, torch.bfloat16):
                    loss = model(source, target)
                loss.backward()
                for optimizer in optimizers:
                    optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(steps / _WARM_UP_STEPS, 1, (1 - done) / _DECAY)
                    optimizer.step()
                    optimizer.zero_grad()
            notice(f"{min(done, 1):.0%} of the time, {steps} steps, development loss {self._loss(checks):.3f}")
            save_model(model, str(self._weights))

    def _loss(self, checks: Batches) -> float:
        self._model.eval()
        with torch.no_grad(), torch.autocast(self._device, torch.bfloat16):
            losses = [
                (self._model(source, target).item(), int(target[:, 1:].count_nonzero()))
                for _, source, target in checks.in_order()
            ]
        return float(sum(loss * count for loss, count in losses) / sum(count for _, count in losses))

    def outputs(self, examples: Sequence[Example]) -> list[list[str]]:
        """The tokens that it writes for each, taking the likeliest piece at every step. Empty where it does not end."""
        model = self._model.eval()
        found: list[list[str]] = [[] for _ in examples]
        with torch.no_grad(), torch.autocast(self._device, torch.bfloat16):
            for numbers, source, _ in self._batches(examples).in_order():
                encoded, written = model.encode(source), torch.full_like(source[:, :1], START)
                while written.shape[1] < min(source.shape[1], LONGEST_INPUT) and not (written == END).any(1).all():
                    best = model.logits(model.decode(written, *encoded)[:, -1:]).argmax(-1)
                    written = torch.cat([written, best], 1)
                for number, pieces in zip(numbers, written.tolist(), strict=True):
                    found[number] = self._subwords.tokens(pieces[1 : pieces.index(END)] if END in pieces else [])
        return found

    def export(self, folder: Path) -> None:
        from s2s.network.export import Layers, write_decoder, write_encoder
        from s2s.network.weights import Weights

        folder.mkdir(parents=True, exist_ok=True)
        save_file(self._model.published(), published := self._weights.with_name("published.safetensors"))
        with safe_open(published, framework="numpy") as file:
            model, graph = Weights(file, "model"), Layers(WIDTH)
            write_encoder(graph, graph.embedded(model.under("encoder")), model, folder)
            write_decoder(model, model.tensor("projection"), (), folder)
        (folder / self._subwords_file.name).write_bytes(self._subwords_file.read_bytes())


def _subword_model(examples: Sequence[Example]) -> bytes:
    counts = Counter(
        token for example in examples for token in (*example.draft, *example.target) if token not in CONTROLS
    )
    written = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(f"{token}\t{count}" for token, count in counts.items()),
        input_format="tsv",
        model_writer=written,
        model_type="bpe",
        vocab_size=_SUBWORDS,
        hard_vocab_limit=False,
        character_coverage=0.99999,
        normalization_rule_name="identity",
        split_by_unicode_script=False,
        minloglevel=2,
    )
    return written.getvalue()
