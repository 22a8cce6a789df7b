"""The few array operations in which numpy and torch differ, so that one kernel serves both.

numpy works on exactly the items that matter. A GPU cannot learn how many there are without stalling, so its
operations return arrays of a size known beforehand, filled out with copies of a last, inert item.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

Array = Any  # a numpy array or a torch tensor

_FEW_RUNS = 256


class Arrays:
    """numpy, for text and for tensors on the CPU."""

    is_remote = False
    # Plain attributes, since on one sentence a wrapper would cost as much as the operation.
    where: Any = staticmethod(np.where)
    search: Any = staticmethod(np.ndarray.searchsorted)
    arange: Any = staticmethod(np.arange)
    count: Any = staticmethod(np.count_nonzero)
    largest: Any = staticmethod(np.maximum.reduce)
    running_sum: Any = staticmethod(np.add.accumulate)
    running_product: Any = staticmethod(np.multiply.accumulate)

    def put(self, values: np.ndarray) -> Array:
        return values

    def get(self, values: Array) -> np.ndarray:
        return values

    def read(self, *scalars: Array) -> list[int]:
        """Bring numbers to the host, all in one transfer."""
        return list(map(int, scalars))

    def take(self, table: Array, rows: Array) -> Array:
        return table.take(rows, 0)

    def fields(self, records: Array) -> tuple[Array, ...]:
        return tuple(records.T)

    def zeros(self, size: int | tuple[int, ...], like: Array | None = None) -> Array:
        return np.zeros(size, np.int64 if like is None else like.dtype)

    def nonzero(self, mask: Array) -> Array:
        return mask.nonzero()[0]

    def narrow(self, mask: Array) -> Array:
        """An index that takes at least the items of `mask`. Callers must be right for any others too."""
        return mask.nonzero()[0]

    def expand(self, counts: Array, most: int) -> tuple[Array, Array]:
        """For items with `counts` members each, none over `most`: each member's item and its place in it."""
        counts = counts.astype(np.int64)
        owner = np.arange(len(counts)).repeat(counts)
        return owner, np.arange(len(owner)) - (np.add.accumulate(counts) - counts)[owner]

    def runs(self, starts: Array, lengths: Array, total: int | None) -> Array:
        """start, start + 1, ... for each run in turn. Only a GPU must be told their `total` length."""
        ends = np.add.accumulate(lengths)
        offsets = starts + lengths - ends
        if len(starts) < _FEW_RUNS:
            return offsets.repeat(lengths) + np.arange(ends[-1])
        # On many short runs, summing steps is three times as fast as repeating.
        steps = np.ones(ends[-1] + 1, np.int64)
        steps[0] = offsets[0]
        np.add.at(steps, ends[:-1], offsets[1:] - offsets[:-1])
        return np.add.accumulate(steps[:-1], out=steps[:-1])

    def sum_by(self, groups: Array, values: Array, count: int) -> Array:
        return np.bincount(groups, values, count).astype(np.int64)

    def margins(self, mask: Array) -> Sequence[Array]:
        """How many false values start and end each row."""
        return mask.argmax(1), mask[:, ::-1].argmax(1)


class TorchArrays(Arrays):
    """torch on any device. Only `get` and `read` wait for it."""

    is_remote = True

    def __init__(self, device: Any) -> None:
        import torch

        self.torch, self.device = torch, device
        self.where = torch.where
        self.search = lambda ordered, values, side="left": torch.searchsorted(ordered, values, side=side)
        self.count, self.largest = torch.sum, torch.max
        self.running_sum, self.running_product = partial(torch.cumsum, dim=0), partial(torch.cumprod, dim=0)
        self.arange = partial(torch.arange, device=device)

    def put(self, values: np.ndarray) -> Array:
        return self.torch.from_numpy(values).to(self.device, non_blocking=True, copy=True)

    def get(self, values: Array) -> np.ndarray:
        return values.cpu().numpy()

    def read(self, *scalars: Array) -> list[int]:
        return self.torch.stack(scalars).tolist()

    def take(self, table: Array, rows: Array) -> Array:
        return table.index_select(0, rows)

    def fields(self, records: Array) -> tuple[Array, ...]:
        return records.unbind(1)

    def zeros(self, size: int | tuple[int, ...], like: Array | None = None) -> Array:
        return self.torch.zeros(size, dtype=self.torch.int64 if like is None else like.dtype, device=self.device)

    def nonzero(self, mask: Array) -> Array:
        return self.torch.nonzero_static(mask, size=len(mask), fill_value=len(mask) - 1)[:, 0]

    def narrow(self, mask: Array) -> Array:
        return slice(None)

    def expand(self, counts: Array, most: int) -> tuple[Array, Array]:
        ends = counts.cumsum(0)
        members = self.torch.minimum(self.arange(len(counts) * most), ends[-1] - 1)
        owner = self.search(ends, members, "right")
        return owner, members - (ends - counts)[owner]

    def runs(self, starts: Array, lengths: Array, total: int | None) -> Array:
        ends, places = lengths.cumsum(0), self.arange(total)
        return self.take(starts + lengths - ends, self.search(ends, places, "right")) + places

    def sum_by(self, groups: Array, values: Array, count: int) -> Array:
        # Groups come sorted. Adding into bins would queue all the filler on one of them.
        totals = self.torch.nn.functional.pad(values.cumsum(0), (1, 0))
        return totals[self.search(groups, self.arange(count + 1))].diff()

    def margins(self, mask: Array) -> Sequence[Array]:
        flags = mask.view(self.torch.uint8)
        return flags.argmax(1), flags.flip(1).argmax(1)


NUMPY = Arrays()
