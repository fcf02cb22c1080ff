"""Training the editor for a set time, on a GPU if there is one."""

import io
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import sentencepiece
import torch
from safetensors.torch import load_model, save_model
from torch import Tensor

from s2s.notices import notice
from s2s.training.editor_data import Example
from s2s.training.transformer import PADDING, Transformer
from s2s.translation.editor import CONTROLS, LONGEST_INPUT, Subwords, editor_input

_SUBWORDS = 6000
_BATCH = 5000  # pieces, of both sides
_PEAK_RATE, _WARM_UP_STEPS = 2e-3, 200
_DRAFTS_LEFT_OUT = 0.15  # so that it learns to read the source, and does not only copy
_OPEN_DATA_SHARE = 0.6  # of Tatoeba, in each pass: field conversation comes first


def train_editor(examples: Sequence[Example], folder: Path, minutes: float, checkpoint: Path) -> None:
    """Write the model into `folder`. Training goes on from `checkpoint`, a folder, if an earlier run filled it."""
    torch.manual_seed(0)
    chance = random.Random(len(examples))
    checkpoint.mkdir(parents=True, exist_ok=True)
    weights, subwords_file = checkpoint / "weights.safetensors", checkpoint / "subwords.model"
    if not weights.exists():
        subwords_file.write_bytes(_subword_model(examples))
    subwords = Subwords(subwords_file)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = Transformer(len(subwords.vocabulary)).to(device)
    if weights.exists():
        load_model(model, weights, device=device)
    # Muon reaches a given loss in far fewer steps than Adam, which is what counts on two cores.
    matrices = [value for name, value in model.named_parameters() if value.ndim == 2 and "embedding" not in name]
    others = [value for name, value in model.named_parameters() if value.ndim < 2 or "embedding" in name]
    optimizers = (
        torch.optim.Muon(matrices, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    )
    started, steps, done = time.monotonic(), 0, 0.0
    while done < 1:
        losses = []
        for source, target in _batches(examples, subwords, chance):
            steps, done = steps + 1, (time.monotonic() - started) / (60 * minutes)
            if done >= 1:
                break
            with torch.autocast(device, torch.bfloat16):
                loss = model(source.to(device), target.to(device))
            loss.backward()
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(steps / _WARM_UP_STEPS, 1, (1 - done) / 0.7)
                optimizer.step()
                optimizer.zero_grad()
            losses.append(loss.item())
        notice(f"{min(done, 1):.0%} of the time, {steps} steps, loss {sum(losses) / max(len(losses), 1):.3f}")
        save_model(model, str(weights))
    folder.mkdir(parents=True, exist_ok=True)
    model.export(subwords.vocabulary, folder)
    (folder / subwords_file.name).write_bytes(subwords_file.read_bytes())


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


def _batches(examples: Sequence[Example], subwords: Subwords, chance: random.Random) -> Iterator[tuple[Tensor, Tensor]]:
    """One pass, in batches of like length."""
    numbers = {piece: number for number, piece in enumerate(subwords.vocabulary)}
    pairs = []
    for example in examples:
        if not example.open_data or chance.random() < _OPEN_DATA_SHARE:
            draft = () if chance.random() < _DRAFTS_LEFT_OUT else example.draft
            source = subwords.pieces(editor_input(example.source, draft, example.to, example.listener))
            target = ["<s>", *subwords.pieces(example.target), "</s>"]
            if len(source) <= LONGEST_INPUT:
                pairs.append([[numbers.get(piece, PADDING) for piece in side] for side in (source, target)])
    pairs.sort(key=lambda pair: (len(pair[0]) // 4, len(pair[1]), chance.random()))
    batches: list[list[list[list[int]]]] = [[]]
    longest = 0
    for pair in pairs:
        longest = max(longest, len(pair[1]))
        if (len(pair[0]) + longest) * len(batches[-1]) > _BATCH:
            batches.append([])
            longest = len(pair[1])
        batches[-1].append(pair)
    chance.shuffle(batches)
    for batch in batches:
        source_rows, target_rows = zip(*batch, strict=True)
        yield _padded(source_rows), _padded(target_rows)


def _padded(rows: Sequence[list[int]]) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [PADDING] * (width - len(row)) for row in rows])
