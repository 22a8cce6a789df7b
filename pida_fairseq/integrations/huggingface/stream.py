"""Streamed rows with noisy sources."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import torch

from pida_fairseq.integrations.huggingface.corrupter import Corrupter
from pida_fairseq.integrations.huggingface.rows import TOKENS, Row

_BLOCK = 32


def is_stream(dataset: Any) -> bool:
    return isinstance(dataset, torch.utils.data.IterableDataset) or not hasattr(dataset, "__len__")


def content_id(row: Row) -> int:
    """A hash of the row's text, numbers and unpadded tokens. A row's place would depend on the workers and ranks."""
    content = {name: _plain(value) for name, value in row.items() if _is_own_field(value)}
    if row.get(TOKENS) is not None:
        tokens, mask = np.asarray(row[TOKENS]), row.get("attention_mask")
        content[TOKENS] = (tokens if mask is None else tokens[np.asarray(mask, bool)]).tolist()
    text = json.dumps(content, sort_keys=True, default=lambda value: type(value).__name__)
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little", signed=True)


def _is_own_field(value: Any) -> bool:
    """Not labels or a mask, whose padding depends on the rows that were tokenised with this one."""
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], str | Mapping)
    return getattr(value, "ndim", 0) == 0


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic | np.ndarray | torch.Tensor) else value


class NoisyStream(torch.utils.data.IterableDataset):
    """What `NoisyDataset` gives for a stream. Under `concat`, each block of rows is followed by its noisy copy."""

    def __init__(self, dataset: Any, corrupter: Corrupter) -> None:
        self.dataset, self.corrupter = dataset, corrupter

    def begin_epoch(self, epoch: int) -> None:
        """Draw the noise of `epoch`, counted from 1, from now on."""
        self.corrupter.begin_epoch(epoch)

    def set_epoch(self, epoch: int) -> None:
        """Let the stream shuffle anew for `epoch`. The noise follows `begin_epoch` alone."""
        if hasattr(self.dataset, "set_epoch"):
            self.dataset.set_epoch(epoch)

    def __iter__(self) -> Iterator[Row]:
        rows = iter(self.dataset)
        while block := list(islice(rows, _BLOCK)):
            yield from self._corrupt(block)

    def for_accelerate(self) -> Any:
        """Accelerate gives each rank its own files only of a stream from `datasets`, so one of those stays one."""
        if hasattr(self.dataset, "n_shards"):
            return self.dataset.map(self._corrupt_columns, batched=True, batch_size=_BLOCK)
        return _SizedStream(self.dataset, self.corrupter) if hasattr(self.dataset, "__len__") else self

    def _corrupt(self, rows: list[Row]) -> list[Row]:
        copies = self.corrupter.mixed.copies
        ids = np.array([content_id(row) for row in rows] * copies, np.int64)
        return self.corrupter.corrupt(rows * copies, ids, np.arange(copies).repeat(len(rows)))

    def _corrupt_columns(self, columns: Mapping[str, Any]) -> dict[str, list[Any]]:
        clean: list[Row] = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        rows = self._corrupt(clean)
        return {name: [row.get(name) for row in rows] for name in {**columns, **rows[0]}}


class _SizedStream(NoisyStream):
    def __len__(self) -> int:
        return self.corrupter.mixed.copies * len(self.dataset)
