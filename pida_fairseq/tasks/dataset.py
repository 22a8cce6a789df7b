"""The outermost dataset, which tells each row of a batch its noise id and whether it may be corrupted."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from fairseq.data import ConcatDataset, FairseqDataset

from pida_fairseq.noise.options import LINE_BITS

BATCH_KEY = "pida"


class NoisyDataset(FairseqDataset):
    """With `doubled`, a clean copy is followed by one to corrupt. `vietnamese` has a flag for each language pair."""

    def __init__(self, dataset: Any, vietnamese: Sequence[bool], doubled: bool, is_validation: bool) -> None:
        self.dataset, self.vietnamese, self.is_validation = dataset, vietnamese, is_validation
        self.copies = 2 if doubled else 1

    def __getattr__(self, name: str) -> Any:
        if name == "dataset":  # not there yet while a worker unpickles this
            raise AttributeError(name)
        return getattr(self.dataset, name)

    def __len__(self) -> int:
        return self.copies * len(self.dataset)

    def __getitem__(self, index: int) -> tuple[int, bool, Any]:
        copy, index = divmod(int(index), len(self.dataset))
        item, corpus = self.dataset[index], 0
        if isinstance(item, tuple):
            corpus = int(item[0])
        elif isinstance(self.dataset, ConcatDataset):
            corpus = self.dataset._get_dataset_and_sample_index(index)[0]
        noise_id = (corpus << LINE_BITS) + int(_fields_of(item)["id"])
        return noise_id, self.vietnamese[corpus] and copy == self.copies - 1, item

    def sample_sources(self, count: int) -> list[list[int]]:
        """About `count` sentences from across the Vietnamese corpora, however small, and the same on every rank."""
        corpora = list(compress(getattr(self.dataset, "datasets", [self.dataset]), self.vietnamese))
        rng, share = np.random.default_rng(0), math.ceil(count / len(corpora))
        return [
            corpus[index]["source"].tolist()
            for corpus in corpora
            for index in rng.choice(len(corpus), min(share, len(corpus)), replace=False)
        ]

    def collater(self, samples: list[tuple[int, bool, Any]], **options: Any) -> dict[str, Any]:
        if not samples:
            return self.dataset.collater([], **options)
        ids, corruptible, items = zip(*samples, strict=True)
        # The collater sorts its rows, and ids repeat across language pairs, so each row is tracked by its place.
        batch = self.dataset.collater([_with_id(item, place) for place, item in enumerate(items)], **options)
        order = batch["id"].numpy()
        batch["id"] = batch["id"].new_tensor([int(_fields_of(items[place])["id"]) for place in order])
        batch[BATCH_KEY] = {  # numpy arrays, which fairseq leaves on the host
            "ids": np.array(ids)[order],
            "corruptible": np.array(corruptible)[order],
            "is_validation": self.is_validation,
        }
        return batch

    def num_tokens(self, index: int) -> int:
        return self.dataset.num_tokens(index % len(self.dataset))

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        return self.dataset.num_tokens_vec(indices % len(self.dataset))

    def size(self, index: int) -> Any:
        return self.dataset.size(index % len(self.dataset))

    def ordered_indices(self) -> np.ndarray:
        orders = [self.dataset.ordered_indices() + copy * len(self.dataset) for copy in range(self.copies)]
        return np.stack(orders, axis=1).ravel()

    def filter_indices_by_size(self, indices: np.ndarray, max_sizes: Any) -> tuple[np.ndarray, list[int]]:
        _, ignored = self.dataset.filter_indices_by_size(indices % len(self.dataset), max_sizes)
        is_ignored = np.isin(indices % len(self.dataset), ignored)
        return indices[~is_ignored], indices[is_ignored].tolist()

    def get_batch_shapes(self) -> Any:
        return self.dataset.get_batch_shapes()

    def prefetch(self, indices: Sequence[int]) -> None:
        self.dataset.prefetch([index % len(self.dataset) for index in indices])

    def set_epoch(self, epoch: int) -> None:
        self.dataset.set_epoch(epoch)

    @property
    def supports_prefetch(self) -> bool:
        return self.dataset.supports_prefetch

    @property
    def can_reuse_epoch_itr_across_epochs(self) -> bool:
        return self.dataset.can_reuse_epoch_itr_across_epochs


def _fields_of(item: Any) -> dict[str, Any]:
    """A multilingual dataset gives (language pair, fields); any other gives the fields."""
    return item[1] if isinstance(item, tuple) else item


def _with_id(item: Any, new_id: int) -> Any:
    fields = {**_fields_of(item), "id": new_id}
    return (item[0], fields) if isinstance(item, tuple) else fields
