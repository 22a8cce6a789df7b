"""Hear: keep, repeat, delete or replace each spoken word. It knows no language, and runs on numpy and torch alike."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from pida_fairseq.noise.draws import CHOICE_MASK, RISK_SHIFT

if TYPE_CHECKING:
    import torch

Array = TypeVar("Array", np.ndarray, "torch.Tensor")

# The rows before those of the table's words.
LEFT_ALONE, ONLY_DELETED, FIRST_WORD = 0, 1, 2
# A word's outcomes. Those before DELETED keep it, and add a word after it.
KEPT, REPEATED, STRAYS, DELETED, FIRST_SUBSTITUTE = 0, 1, slice(2, 4), 4, 5


@dataclass(frozen=True)
class NeighbourTensor(Generic[Array]):
    """A *cell* is one row as one recogniser hears it: recogniser × the number of rows + row."""

    risks: Array  # [cell] of any outcome but KEPT, in a sentence of average quality
    thresholds: Array  # [cell, outcome] to choose among those
    written: Array  # [row, outcome] the row of the word that is written; LEFT_ALONE for none

    def slips(self, cells: Array, qualities: Array, hashes: Array) -> Array:
        """Which words are not simply kept."""
        return hashes >> RISK_SHIFT < self.risks[cells] * qualities

    def outcomes(self, cells: Array, hashes: Array) -> Array:
        """What happens to each word if it slips."""
        return (self.thresholds[cells] <= (hashes & CHOICE_MASK)[:, None]).sum(1)

    def words(self, cells: Array, outcomes: Array) -> Array:
        return self.written[cells % len(self.written), outcomes]
