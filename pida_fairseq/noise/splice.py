"""Hear on tokens: the neighbour tensor with its words' pieces, on the device that holds the batch."""

from dataclasses import dataclass, fields
from typing import Generic

import numpy as np
import torch

from pida_fairseq.noise import hear
from pida_fairseq.noise.hear import Array, NeighbourTensor
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.say.words import CASES
from pida_fairseq.noise.vocabulary import Vocabulary

FIELDS = 7  # of each run, as `PieceTensor.splice` unpacks them


@dataclass(frozen=True)
class SpokenBatch:
    """What Say hands to Hear, in one tensor, so that it reaches the device in one copy.

    `values` holds the batch's pieces as they were spoken, row after row, each with the padding that it needs once it is
    heard. Then come the fields of the runs that they are cut into, each of which ends with a word that Hear may touch.
    """

    values: torch.Tensor
    runs: int
    rows: int
    width: int


@dataclass(frozen=True)
class PieceTensor(NeighbourTensor[Array], Generic[Array]):
    """A *form* is a word in one of CASES: the case × the number of rows + its row."""

    starts: Array  # [form] in `pieces`
    lengths: Array  # [form]
    replaces: Array  # [form] whether it takes the word's place; not if it is added, or the vocabulary cannot spell it
    pieces: Array

    def forms(self, cells: Array, outcomes: Array, first_forms: Array) -> Array:
        return self.words(cells, outcomes) + first_forms * (outcomes >= hear.DELETED)

    def splice(self, values: Array, runs: int, size: int) -> Array:
        """The `size` pieces of the heard batch. Every shape is known beforehand, so a GPU is never waited for."""
        xp = np if isinstance(values, np.ndarray) else torch
        spoken = len(values) - FIELDS * runs
        cells, qualities, hashes, first_forms, starts, lengths, word_lengths = values[spoken:].reshape(FIELDS, runs)
        forms = self.forms(cells, self.outcomes(cells, hashes) * self.slips(cells, qualities, hashes), first_forms)
        kept = lengths - word_lengths * self.replaces[forms]
        starts = xp.stack([starts, self.starts[forms] + spoken], 1).reshape(-1)
        lengths = xp.stack([kept, self.lengths[forms]], 1).reshape(-1)
        pool = np.concatenate if isinstance(values, np.ndarray) else torch.cat
        return pool([values[:spoken], self.pieces])[run_places(starts, lengths, size)]


def run_places(starts: Array, lengths: Array, size: int) -> Array:
    """start, start + 1, ... for each run in turn, `size` places in all."""
    offsets = starts + lengths - lengths.cumsum(0)
    if isinstance(offsets, np.ndarray):
        return offsets.repeat(lengths) + np.arange(size)
    return offsets.repeat_interleave(lengths, output_size=size) + torch.arange(size, device=offsets.device)


def build_piece_tensor(hearing: Hearing, vocabulary: Vocabulary) -> PieceTensor[np.ndarray]:
    tensor, rows = hearing.tensor, len(hearing.keys)
    starts, lengths = np.zeros((2, len(CASES), rows), np.int64)
    replaces = np.zeros((len(CASES), rows), bool)
    replaces[1:, hear.LEFT_ALONE] = True  # a deletion
    pieces: list[int] = []
    for case, recase in enumerate(CASES):
        outcomes = slice(hear.FIRST_SUBSTITUTE, None) if case else slice(hear.DELETED)
        for row in np.bincount(tensor.written[:, outcomes].ravel()).nonzero()[0].tolist():
            if row and (encoded := vocabulary.encode(recase(hearing.spelled(row)))):
                starts[case, row], lengths[case, row], replaces[case, row] = len(pieces), len(encoded), case > 0
                pieces += encoded
    by_form = starts.ravel(), lengths.ravel(), replaces.ravel()
    return PieceTensor(tensor.risks, tensor.thresholds, tensor.written, *by_form, np.array(pieces, np.int64))


def on_device(tensor: PieceTensor[np.ndarray], device: torch.device) -> PieceTensor[torch.Tensor]:
    return PieceTensor(*(torch.from_numpy(getattr(tensor, field.name)).to(device) for field in fields(tensor)))
