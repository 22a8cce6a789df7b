"""The outermost dataset. It batches by the room that each sentence needs once spoken, and its collater runs Say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import torch
from fairseq import utils
from fairseq.data import FairseqDataset

from pida_fairseq.integrations.mixed_noise import MixedNoise
from pida_fairseq.noise.options import FIXED_EPOCH, LINE_BITS
from pida_fairseq.noise.tokens import TokenNoise
from pida_fairseq.tasks.binarised import language_pairs, locate

BATCH_KEY = "pida"


@dataclass(frozen=True)
class PairNoise:
    token_noise: TokenNoise  # of the pair's source language
    allowances: np.ndarray  # those of `room.allowances`


@dataclass(frozen=True)
class Rows:
    """What is known of some indices before their sentences are read."""

    ids: np.ndarray
    chosen: np.ndarray  # [language, row] for noise in this epoch
    rooms: np.ndarray  # the longest that each source may get
    target_sizes: np.ndarray


def sample_sources(dataset: Any, corruptible: Sequence[bool], count: int) -> list[list[int]]:
    """About `count` sentences from across the corruptible language pairs, however small, the same on every rank."""
    pairs = list(compress(language_pairs(dataset), corruptible))
    rng, share, sample = np.random.default_rng(0), math.ceil(count / len(pairs)), []
    for pair in pairs:
        indices = rng.choice(len(pair), min(share, len(pair)), replace=False)
        if pair.supports_prefetch:
            pair.prefetch(indices)
        sample += [pair[index]["source"].tolist() for index in indices]
    return [sample[place] for place in rng.permutation(len(sample))]


class SpokenDataset(FairseqDataset):
    """Its batches have no source until `NoisyTask` has run Hear on them.

    `token_noises` has one for each language. A batch can wait for only one Hear, so all but the first run in the
    collater. `by_pair` lacks the language pairs that get no noise.
    With no `mixed`, this is a validation set, in which every sentence is corrupted the same way each time.
    """

    def __init__(
        self, dataset: Any, token_noises: list[TokenNoise], mixed: MixedNoise | None, by_pair: dict[int, PairNoise]
    ) -> None:
        self.dataset, self.mixed, self.by_pair = dataset, mixed, by_pair
        self.token_noises, self.token_noise = token_noises, token_noises[0]
        self.copies = mixed.copies if mixed else 1
        self._epoch = torch.ones((), dtype=torch.int64).share_memory_()  # loader workers outlive an epoch
        self.longest, self._sizes = self.token_noise.shape.max_length, self._read_sizes()

    def __getattr__(self, name: str) -> Any:
        if name == "dataset":  # not there yet while a worker unpickles this
            raise AttributeError(name)
        return getattr(self.dataset, name)

    def __len__(self) -> int:
        return self.copies * len(self.dataset)

    def __getitem__(self, index: int) -> tuple[int, Any]:
        return int(index), self.dataset[int(index) % len(self.dataset)]

    def set_epoch(self, epoch: int) -> None:
        self.dataset.set_epoch(epoch)
        self._epoch.fill_(epoch)
        self._sizes = self._read_sizes()

    def _read_sizes(self) -> np.ndarray:
        """`[index, side]`, which most datasets work out anew each time that they are asked."""
        return np.asarray(self.dataset.sizes).reshape(len(self.dataset), -1)

    @cached_property
    def changes_length(self) -> bool:
        """Whether a sentence's room differs from epoch to epoch."""
        is_fresh = self.mixed is not None and self.mixed.share is not None
        return is_fresh and any(pair.allowances.any() for pair in self.by_pair.values())

    @property
    def noise_epoch(self) -> int:
        return self.mixed.noise_epoch(int(self._epoch)) if self.mixed else FIXED_EPOCH

    def rows(self, indices: np.ndarray) -> Rows:
        copies, indices = np.divmod(np.asarray(indices, np.int64), len(self.dataset))
        pairs, lines = locate(self.dataset, indices)
        ids = (pairs.astype(np.int64) << LINE_BITS) + lines
        chosen = self.mixed.chosen(ids, copies, int(self._epoch)) if self.mixed else np.ones(len(ids), bool)
        by_language = np.zeros((len(self.token_noises), len(ids)), bool)
        clean, allowed = self._sizes[indices, 0].astype(np.int64), np.zeros_like(ids)
        for number, pair in self.by_pair.items():
            own = chosen & (pairs == number)
            by_language[self.token_noises.index(pair.token_noise)] |= own
            recognisers = pair.token_noise.noise.channel.recognisers(ids[own], self.noise_epoch)
            allowed[own] = pair.allowances[lines[own], recognisers]
        longest = self.longest - self.longest % self.token_noise.shape.pad_to_multiple_of
        return Rows(ids, by_language, np.maximum(clean, np.minimum(clean + allowed, longest)), self._sizes[indices, -1])

    def collater(self, samples: list[tuple[int, Any]], **options: Any) -> dict[str, Any]:
        if not samples:
            return self.dataset.collater([], **options)
        indices, items = zip(*samples, strict=True)
        # The collater sorts its rows, and ids repeat across language pairs, so each row is tracked by its place.
        batch = self.dataset.collater([_with_id(item, place) for place, item in enumerate(items)], **options)
        places = batch["id"].numpy()
        batch["id"] = batch["id"].new_tensor([int(_fields_of(items[place])["id"]) for place in places])
        rows, sayer = self.rows(np.array(indices)[places]), self.token_noise.sayer
        tokens, counts = batch["net_input"].pop("src_tokens").numpy(), []
        for other, chosen in zip(self.token_noises[1:], rows.chosen[1:], strict=True):
            if chosen.any():
                said = other.sayer.say(tokens, rows.ids.tolist(), self.noise_epoch, chosen, rows.rooms)
                tokens = other.hear(other.sayer.lay_out(said, other.shape.left_pad, np.arange(len(tokens)))).numpy()
                counts.append(said.speech.counts())
        said = sayer.say(tokens, rows.ids.tolist(), self.noise_epoch, rows.chosen[0], rows.rooms)
        batch["net_input"]["src_lengths"] = lengths = torch.from_numpy(said.lengths())
        # LSTM encoders need the longest row first. A stable sort leaves an unchanged batch in its order.
        order = lengths.sort(descending=True, stable=True).indices
        batch = utils.apply_to_sample(lambda values: values[order] if values.ndim else values, batch)
        misheard, spoken = map(sum, zip(said.speech.counts(), *counts, strict=True))
        batch[BATCH_KEY] = {  # a dictionary, since fairseq moves only those to the device
            "spoken": vars(sayer.lay_out(said, self.token_noise.shape.left_pad, order.numpy())),
            "counts": {"pida_misheard": misheard, "pida_words": spoken},
        }
        return batch

    def ordered_indices(self) -> np.ndarray:
        indices = np.concatenate(
            [self.dataset.ordered_indices() + copy * len(self.dataset) for copy in range(self.copies)]
        )
        rows = self.rows(indices)
        return indices[np.lexsort((rows.target_sizes, rows.rooms))]

    def num_tokens(self, index: int) -> int:
        return int(self.num_tokens_vec(np.array([index]))[0])

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        rows = self.rows(indices)
        padded = np.minimum(rows.rooms + -rows.rooms % self.token_noise.shape.pad_to_multiple_of, self.longest)
        return np.maximum(np.maximum(padded, rows.rooms), rows.target_sizes)

    def size(self, index: int) -> Any:
        return self.dataset.size(index % len(self.dataset))

    def filter_indices_by_size(self, indices: np.ndarray, max_sizes: Any) -> tuple[np.ndarray, list[int]]:
        _, ignored = self.dataset.filter_indices_by_size(indices % len(self.dataset), max_sizes)
        is_ignored = np.isin(indices % len(self.dataset), ignored)
        return indices[~is_ignored], indices[is_ignored].tolist()

    def prefetch(self, indices: Sequence[int]) -> None:
        self.dataset.prefetch([index % len(self.dataset) for index in indices])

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
