"""`NoisyDataset`: rows that can be read by index, with noisy sources."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from itertools import islice
from typing import Any

import numpy as np
import torch

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.corrupter import Corrupter
from pida_fairseq.integrations.huggingface.layout import Layout
from pida_fairseq.integrations.huggingface.rows import TOKENS, Row
from pida_fairseq.integrations.huggingface.stream import NoisyStream, is_stream
from pida_fairseq.integrations.mixed_noise import SAMPLE_SENTENCES, MixedNoise
from pida_fairseq.noise.options import DEFAULT_MIX
from pida_fairseq.noise.text import Noise

_BLOCK = 256


class NoisyDataset(torch.utils.data.Dataset):
    """`dataset` with noisy sources. Call `begin_epoch` before each pass over it.

    A row's id is its index. A stream has none, so it gives an iterable dataset whose ids are hashes of the rows.

    Args:
        dataset: the training rows: a `datasets.Dataset`, an `IterableDataset`, or any sequence of dictionaries.
        tokenizer: the tokenizer that made the rows' tokens, if they have any.
        noise: `Noise()` by default.
        mix: the share of rows corrupted, or "concat": the clean rows and one fixed noisy copy.
        column: the source, as text or as token ids; `translation.vi` names a nested one. Text is also corrupted where
            it stands in the row's prompt and `input_ids`. By default the source is the part of the last user turn
            that differs between rows, or else an encoder's `input_ids`.
        where: given a row, says whether it may be corrupted.
        max_length: a row of tokens stays clean if it would outgrow this.
    """

    def __init__(
        self,
        dataset: Any,
        tokenizer: Any = None,
        noise: Noise | None = None,
        mix: float | str = DEFAULT_MIX,
        *,
        column: str = TOKENS,
        where: Callable[[Row], bool] | None = None,
        max_length: int | None = None,
    ) -> None:
        self.dataset = dataset
        self.corrupter = prepare(dataset, MixedNoise(noise, mix), where, Layout(column, tokenizer, max_length, None))
        self.corrupter.announce()

    @wraps(__init__)  # type: ignore[misc]
    def __new__(cls, dataset: Any = (), *arguments: Any, **options: Any) -> Any:
        # A loader tells a stream by its class.
        noisy = super().__new__(cls)
        if not is_stream(dataset):
            return noisy
        cls.__init__(noisy, dataset, *arguments, **options)
        return NoisyStream(dataset, noisy.corrupter)

    def begin_epoch(self, epoch: int) -> None:
        """Draw the noise of `epoch`, counted from 1, from now on.

        Not named `set_epoch`, which Accelerate would call under some samplers and not under others.
        """
        self.corrupter.begin_epoch(epoch)

    def __len__(self) -> int:
        return self.corrupter.mixed.copies * len(self.dataset)

    def __getitem__(self, index: int) -> Row:
        return self.__getitems__([index])[0]

    def __iter__(self) -> Iterator[Row]:
        """In blocks, which is far cheaper than by the row. Grouping by length reads the whole dataset this way."""
        for start in range(0, len(self), _BLOCK):
            yield from self.__getitems__(range(start, min(start + _BLOCK, len(self))))

    def __getitems__(self, indices: Sequence[int]) -> list[Row]:
        places = range(len(self))
        copies, ids = np.divmod(np.array([places[operator.index(i)] for i in indices], np.int64), len(self.dataset))
        return self.corrupter.corrupt(_fetch(self.dataset, ids.tolist()), ids, copies)


def through(dataset: Any, corrupter: Corrupter) -> NoisyDataset | NoisyStream:
    """The rows of `dataset`, corrupted by a `corrupter` that is ready."""
    if is_stream(dataset):
        return NoisyStream(dataset, corrupter)
    noisy = object.__new__(NoisyDataset)
    noisy.dataset, noisy.corrupter = dataset, corrupter
    return noisy


def prepare(dataset: Any, mixed: MixedNoise, where: Callable[[Row], bool] | None, layout: Layout) -> Corrupter:
    """A corrupter that has studied a sample of `dataset`."""
    if isinstance(dataset, NoisyDataset | NoisyStream):
        raise PidaError("this dataset already has noise; add it once")
    if isinstance(dataset, Mapping):
        raise PidaError("this is a dictionary of splits or columns; give the training rows, such as data['train']")
    if isinstance(dataset, Iterator) and not isinstance(dataset, torch.utils.data.Dataset):
        raise PidaError("a generator can be read only once; give a list, or IterableDataset.from_generator(...)")
    corrupter = Corrupter(mixed, where)
    if mixed.share != 0:
        corrupter.study(sample_rows(dataset, corrupter), layout)
    return corrupter


def sample_rows(dataset: Any, corrupter: Corrupter) -> list[Row]:
    """Wanted rows from across the data, or from the start of a stream; the same on every rank."""
    rows: Iterator[Row]
    if is_stream(dataset):
        rows = islice(dataset, corrupter.rows_to_sample)
    else:
        ids = np.random.default_rng(0).choice(len(dataset), min(len(dataset), corrupter.rows_to_sample), replace=False)
        blocks = (ids[start : start + _BLOCK].tolist() for start in range(0, len(ids), _BLOCK))
        rows = (row for block in blocks for row in _fetch(dataset, block))
    return list(islice(filter(corrupter.is_wanted, rows), SAMPLE_SENTENCES))


def _fetch(dataset: Any, ids: list[int]) -> list[Row]:
    fetch_all = getattr(dataset, "__getitems__", None)
    return list(fetch_all(ids)) if fetch_all and ids else [dataset[index] for index in ids]
