"""Batches that hold every sentence, and that are made anew when the noise changes their lengths."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from fairseq.tasks import FairseqTask


def keep_last_batch(dataset: Any) -> None:
    """fairseq-fixed drops the last batch unless its size is the required multiple, also to validate and generate."""
    if "batch_by_size" not in vars(dataset):
        dataset.batch_by_size = partial(_with_last_batch, type(dataset).batch_by_size, dataset)


def _with_last_batch(batch_by_size: Callable[..., Any], dataset: Any, indices: np.ndarray, **options: Any) -> list[Any]:
    batches = list(batch_by_size(dataset, indices, **options))
    batched = sum(map(len, batches))
    return batches if batched == len(indices) else [*batches, indices[batched:]]


def rebatch(iterator: Any, task: FairseqTask, args: tuple[Any, ...], options: dict[str, Any]) -> None:
    """Give an iterator that is kept from an earlier epoch this epoch's batches, so that its workers stay."""
    if iterator.epoch != options.get("epoch", iterator.epoch):
        fresh = FairseqTask.get_batch_iterator(
            task, iterator.dataset, *args, **options | {"disable_iterator_cache": True}
        )
        iterator._frozen_batches = fresh.frozen_batches
