"""Fine-tuning MiniLM on all the exercises at once, for a set time, on a GPU if there is one."""

import copy
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from s2s.notices import notice
from s2s.text.word_pieces import TASKS, WIDTH, word_pieces

from .encoder_exercises import Exercises, Lessons

Batch = dict[str, Tensor]
_PEAK_RATE, _WARM_UP_STEPS = 2e-4, 200
_TASK_WEIGHTS = (3.0, 5.0, 2.0, 0.4, 0.7, 0.5)  # a task that labels every word has little loss on each
_SHARPNESS = 16.0  # of the cosines between a word and its glosses


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, bert: Any) -> None:
        super().__init__()
        self.bert, self.topic, self.tasks = bert, nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, len(TASKS))
        nn.init.eye_(self.topic.weight)
        nn.init.zeros_(self.topic.bias)

    def forward(self, pieces: Tensor, mask: Tensor | None = None) -> Tensor:
        """For each piece: its sense vector, its topic vector, and the log odds of each task."""
        states = self.bert(pieces, attention_mask=mask).last_hidden_state
        return torch.cat([states, self.topic(states), self.tasks(states)], -1)


class _Batches(torch.utils.data.IterableDataset):  # type: ignore[misc]
    def __init__(self, lessons: Lessons, tokenizer: Any) -> None:
        self.lessons, self.tokenizer = lessons, tokenizer

    def __iter__(self) -> Iterator[Batch]:
        exercises = Exercises(self.lessons, torch.initial_seed())
        while True:
            texts = list(exercises.batch())
            words = [word for text in texts for word in text]
            numbers = sorted({number for word in words for number in word.glosses})
            glosses = [self.lessons.glosses[number].split() for number in numbers]
            # A gloss opens with its word, whose vector there stands for the sense.
            first_words = dict(zip(numbers, np.cumsum([0, *map(len, glosses)]).tolist(), strict=False))
            choices = [torch.tensor([first_words[each] for each in word.glosses]) for word in words if word.glosses]
            batch = {
                "labels": torch.tensor([[float(word.labels.get(task, -1)) for task in TASKS] for word in words]),
                "ambiguous": torch.tensor([at for at, word in enumerate(words) if word.glosses]),
                "choices": _padded(choices, -1),
            }
            batch["pieces"], batch["owners"] = self._read([[word.text for word in text] for text in texts])
            batch["gloss pieces"], batch["gloss owners"] = self._read(glosses)
            yield batch

    def _read(self, texts: Sequence[list[str]]) -> tuple[Tensor, Tensor]:
        """Words are numbered through all the texts."""
        pieces, owners, start = [], [], 0
        for words in texts:
            numbers, places = word_pieces(self.tokenizer, words)
            pieces.append(torch.tensor(numbers))
            owners.append(torch.tensor([-1 if at < 0 else start + at for at in places]))
            start += len(words)
        return _padded(pieces, 0), _padded(owners, -1)


def _padded(rows: list[Tensor], padding: int) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding)


def _by_word(outputs: Tensor, owners: Tensor, words: int) -> Tensor:
    rows, places = outputs[owners >= 0].float(), owners[owners >= 0]
    sizes = torch.bincount(places, minlength=words).clamp(min=1)
    return rows.new_zeros(words, rows.shape[1]).index_add(0, places, rows) / sizes[:, None]


def _losses(network: Network, original: Any, batch: Batch) -> Tensor:
    """One for each task, one for the senses, and one that keeps the topic vectors as the original model had them."""
    pieces, labels, choices = batch["pieces"], batch["labels"], batch["choices"]
    outputs = network(pieces, pieces > 0)
    words = _by_word(outputs, batch["owners"], len(labels))
    errors = functional.binary_cross_entropy_with_logits(words[:, 2 * WIDTH :], labels.clamp(min=0), reduction="none")
    tasks = (errors * (labels >= 0)).sum(0) / (labels >= 0).sum(0).clamp(min=1) * errors.new_tensor(_TASK_WEIGHTS)
    glosses = network(batch["gloss pieces"], batch["gloss pieces"] > 0)[..., :WIDTH]
    senses = _by_word(glosses, batch["gloss owners"], batch["gloss owners"].numel())[choices]
    fits = _SHARPNESS * functional.cosine_similarity(words[batch["ambiguous"], None, :WIDTH], senses, -1)
    sense = -fits.masked_fill(choices < 0, -1e4).log_softmax(1)[:, 0].mean()
    with torch.no_grad():
        wanted = original(pieces, attention_mask=pieces > 0).last_hidden_state
    inside, topics = batch["owners"] >= 0, outputs[..., WIDTH : 2 * WIDTH]
    whole = functional.cosine_similarity(*((each * inside[..., None]).sum(1) for each in (topics, wanted)))
    drift = 1 - whole.mean() + functional.mse_loss(topics[inside].float(), wanted[inside].float())
    return torch.cat([tasks, torch.stack([0.7 * sense, 2 * drift])])


def fine_tuned(bert: Any, tokenizer: Any, lessons: Lessons, minutes: float) -> Network:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    original, network = copy.deepcopy(bert).to(device).eval(), Network(bert)
    network.to(device).train()
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    workers = max((os.cpu_count() or 1) - 2, 1)
    batches = torch.utils.data.DataLoader(_Batches(lessons, tokenizer), batch_size=None, num_workers=workers)
    started, recent = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        if (done := (time.monotonic() - started) / (60 * minutes)) >= 1:
            break
        # Each batch has a new shape, for which cuDNN's attention would plan afresh.
        kernels = [nn.attention.SDPBackend.EFFICIENT_ATTENTION, nn.attention.SDPBackend.MATH]
        with torch.autocast(device, torch.bfloat16), nn.attention.sdpa_kernel(kernels):
            losses = _losses(network, original, {name: each.to(device) for name, each in batch.items()})
        losses.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(step / _WARM_UP_STEPS, 1, (1 - done) / 0.8)
        optimizer.step()
        optimizer.zero_grad()
        recent.append(losses.detach())
        if step % _WARM_UP_STEPS == 1:
            means = " ".join(f"{loss:.3f}" for loss in torch.stack(recent).mean(0).tolist())
            notice(f"{done:.0%} of the time, {step} steps, losses {means}")
            recent = []
    network.cpu().eval()
    return network
