"""fairseq's datasets as arrays: which sentence each index is, and sums over the tokens of every source."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from fairseq.data import ConcatDataset, SampledMultiDataset, indexed_dataset

_BLOCK_SENTENCES = 1 << 15


def language_pairs(dataset: Any) -> list[Any]:
    return dataset.datasets if isinstance(dataset, ConcatDataset | SampledMultiDataset) else [dataset]


def locate(dataset: Any, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The language pair of each index, and its line there."""
    if isinstance(dataset, SampledMultiDataset):
        if hasattr(dataset, "virtual_epoch_size"):
            indices = dataset._map_epoch_index_to_global(indices)
        return np.searchsorted(dataset.cumulated_sizes, indices, "right"), dataset._cur_indices[indices]
    if isinstance(dataset, ConcatDataset):
        pairs = np.searchsorted(dataset.cumulative_sizes, indices, "right")
        return pairs, (indices - np.append(0, dataset.cumulative_sizes)[pairs]) % np.array(dataset.real_sizes)[pairs]
    return np.zeros_like(indices), indices


def sources_of(pair: Any) -> Any:
    """A language pair's sources, with their tags."""
    return pair.src if "src" in vars(pair) else sources_of(pair.dataset)


def sum_by_sentence(sources: Any, weights: np.ndarray) -> np.ndarray:
    """`[sentence, column]`: the sum of `weights[token, column]` over each source, as it is stored."""
    if isinstance(sources, ConcatDataset):
        parts = zip(sources.datasets, sources.sample_ratios, strict=True)
        return np.concatenate([np.tile(sum_by_sentence(part, weights), (times, 1)) for part, times in parts])
    if "dataset" in vars(sources):  # it adds a tag, or cuts long sentences
        return sum_by_sentence(sources.dataset, weights)
    sums = [np.zeros((0, weights.shape[1]), np.float32)]
    for tokens, sizes in _blocks(sources):
        ends = sizes.cumsum()
        totals = np.concatenate([sums[0].sum(0, keepdims=True), weights[tokens]]).cumsum(0, dtype=float)
        sums.append((totals[ends] - totals[ends - sizes]).astype(np.float32))
    return np.concatenate(sums)


def _blocks(stored: Any) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The tokens of many sentences in a row, and each one's length."""
    shift = 0
    if isinstance(stored, indexed_dataset.MMapIndexedDataset):
        tokens = np.frombuffer(stored._bin_buffer, stored._index.dtype)
    elif isinstance(stored, indexed_dataset.IndexedDataset):
        tokens = np.memmap(indexed_dataset.data_file_path(stored.path), stored.dtype, "r")
        shift = int(stored.fix_lua_indexing)
    else:  # raw text and other formats that cannot be mapped
        tokens = np.concatenate([stored[index].numpy() for index in range(len(stored))])
    start = 0
    for first in range(0, len(stored), _BLOCK_SENTENCES):
        sizes = np.asarray(stored.sizes[first : first + _BLOCK_SENTENCES], np.int64)
        yield tokens[start : start + sizes.sum()] - shift, sizes
        start += sizes.sum()
