"""Fresh noise in each epoch, under Hugging Face's Trainer or in a plain loop.

Rows are corrupted as the loader fetches a batch of them, before the collator. So no id has to survive the removal of
unused columns, and the collator, which validation shares, stays as it is.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.integrations.huggingface_sources import Row, TextSources, TokenSources, field_of, sample_prompt
from pida_fairseq.integrations.mixed_noise import SAMPLE_SENTENCES, MixedNoise
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.checks import check_integer
from pida_fairseq.noise.options import DEFAULT_MIX
from pida_fairseq.noise.text import Noise

if TYPE_CHECKING:
    import torch
    import transformers
else:
    torch, transformers = require("torch", "huggingface"), require("transformers", "huggingface")

_BLOCK = 256
_MAX_FOREIGN_ROWS = 0.2
_TELLING_WORDS = 5


class NoisyDataset(torch.utils.data.Dataset):
    """`dataset` with noisy sources. A row's id is its index. Call `begin_epoch` before each pass over it.

    `column` holds token ids of `tokenizer`, or text; `translation.vi` names a nested one. Only rows for which `where`
    is true are corrupted. A row of tokens stays clean if it would outgrow `max_length`.
    """

    def __init__(
        self,
        dataset: Any,
        tokenizer: Any = None,
        noise: Noise | None = None,
        mix: float | str = DEFAULT_MIX,
        *,
        column: str = "input_ids",
        where: Callable[[Row], bool] | None = None,
        max_length: int | None = None,
    ) -> None:
        if isinstance(dataset, NoisyDataset):
            raise PidaError("this dataset already has noise; add it once")
        if isinstance(dataset, Mapping):
            raise PidaError("this is a dictionary of splits or columns; give the training rows, such as data['train']")
        if isinstance(dataset, torch.utils.data.IterableDataset) or not hasattr(dataset, "__len__"):
            raise PidaError("a streamed dataset has no row numbers; load it without streaming, or map Noise over it")
        self.dataset, self.where, self.mixed = dataset, where, MixedNoise(noise, mix)
        self._epoch: torch.Tensor | None = None
        self.sources = None if self.mixed.share == 0 else self._read_sources(column, tokenizer, max_length)
        self.mixed.announce()

    def begin_epoch(self, epoch: int) -> None:
        """Not named `set_epoch`, which Accelerate would call under some samplers and not under others."""
        if self._epoch is None:
            self._epoch = torch.zeros((), dtype=torch.int64, device="cpu")
        # Shared memory reaches the workers that persist from an earlier epoch.
        self._epoch.share_memory_().fill_(check_integer("the epoch", epoch))

    def __len__(self) -> int:
        return self.mixed.copies * len(self.dataset)

    def __getitem__(self, index: int) -> Row:
        return self.__getitems__([index])[0]

    def __iter__(self) -> Iterator[Row]:
        """In blocks, which is far cheaper than by the row. Grouping by length reads the whole dataset this way."""
        for start in range(0, len(self), _BLOCK):
            yield from self.__getitems__(range(start, min(start + _BLOCK, len(self))))

    def __getitems__(self, indices: Sequence[int]) -> list[Row]:
        if self._epoch is None:
            raise PidaError("no epoch has begun; call begin_epoch(epoch) before each one, or use add_noise(trainer)")
        epoch, places = int(self._epoch), range(len(self))
        copies, ids = np.divmod(np.array([places[operator.index(i)] for i in indices], np.int64), len(self.dataset))
        rows = self._fetch(ids.tolist())
        chosen = [at for at in self.mixed.chosen(ids, copies, epoch).nonzero()[0] if self._is_wanted(rows[at])]
        if chosen and self.sources:
            noisy = self.sources.corrupt([rows[at] for at in chosen], ids[chosen], self.mixed.noise_epoch(epoch))
            for at, row in zip(chosen, noisy, strict=True):
                rows[at] = row
        return rows

    def _fetch(self, ids: list[int]) -> list[Row]:
        fetch_all = getattr(self.dataset, "__getitems__", None)
        return list(fetch_all(ids)) if fetch_all and ids else [self.dataset[index] for index in ids]

    def _is_wanted(self, row: Row) -> bool:
        return self.where is None or self.where(row)

    def _sample(self) -> list[Row]:
        """Rows from across the data, the same on every rank. A few Vietnamese ones may lie among many others."""
        tries = min(len(self.dataset), SAMPLE_SENTENCES * (100 if self.where else 1))
        ids = np.random.default_rng(0).choice(len(self.dataset), tries, replace=False).tolist()
        return list(filter(self._is_wanted, self._fetch(ids)))[:SAMPLE_SENTENCES]

    def _read_sources(self, column: str, tokenizer: Any, max_length: int | None) -> TextSources | TokenSources:
        if not (sample := self._sample()):
            raise PidaError("there is no row to corrupt; check the training set, and `where` if you gave it")
        sources: TextSources | TokenSources
        if isinstance(field_of(sample[0], column), str):
            sources = TextSources(self.mixed.noise, column)
        else:
            sources = TokenSources(self.mixed.noise, column, tokenizer, max_length, sample)
        sources.prompt = sample_prompt(sources, sample)
        prompt = sources.text(sources.prompt)
        _require_vietnamese_rows([sources.text(sources.read(row)).removeprefix(prompt) for row in sample])
        return sources


def _require_vietnamese_rows(sentences: list[str]) -> None:
    cure = "if the direction is reversed, swap it; if only some rows are Vietnamese, select them with where="
    load_language().require(sentences, "the source side", cure)
    foreign = 0
    for sentence in sentences:
        try:
            if sum(map(str.isalpha, sentence.split())) >= _TELLING_WORDS:
                load_language().require([sentence], "", "")
        except PidaError:
            foreign += 1
    if foreign > _MAX_FOREIGN_ROWS * len(sentences):
        raise PidaError(f"{foreign} of {len(sentences)} sampled sources are not Vietnamese; {cure}")


class _FollowEpochs(transformers.TrainerCallback):
    """Counts from where training resumes. `state.epoch` alone is a fraction after an epoch that was cut short."""

    def __init__(self, dataset: NoisyDataset) -> None:
        self.dataset, self.epoch = dataset, 0

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.epoch = int(state.epoch or 0)

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.epoch += 1
        self.dataset.begin_epoch(self.epoch)


def add_noise(
    trainer: Any,
    noise: Noise | None = None,
    mix: float | str = DEFAULT_MIX,
    *,
    tokenizer: Any = None,
    column: str = "input_ids",
    where: Callable[[Row], bool] | None = None,
    max_length: int | None = None,
) -> NoisyDataset:
    """Make a Trainer's training sources noisy. The options are those of `NoisyDataset`."""
    if trainer.train_dataset is None:
        raise PidaError("the trainer has no train_dataset; give it one before add_noise")
    config, collator = getattr(trainer.model, "config", None), trainer.data_collator
    if column == "input_ids" and not getattr(config, "is_encoder_decoder", True):
        raise PidaError("this model has no encoder, so input_ids hold the target too; name a text column with column=")
    if tokenizer is None:
        tokenizer = getattr(collator, "tokenizer", None) or trainer.processing_class
    limits = max_length, getattr(config, "max_position_embeddings", None), getattr(collator, "max_length", None)
    max_length = min((limit for limit in limits if limit is not None), default=None)
    noisy = NoisyDataset(
        trainer.train_dataset, tokenizer, noise, mix, column=column, where=where, max_length=max_length
    )
    noisy.begin_epoch(1)  # grouping by length reads the rows before training begins
    trainer.train_dataset = noisy
    trainer.add_callback(_FollowEpochs(noisy))
    return noisy
