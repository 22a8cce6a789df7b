"""The unit of work that every format cuts its file into."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from pida_fairseq.noise.text import Noise

BATCH_SENTENCES = 2000


@dataclass(frozen=True)
class RowNoise:
    """The noise of one run, for rows that are numbered from 0."""

    noise: Noise
    epoch: int
    first_id: int

    def __call__(self, sentences: list[str], first_row: int) -> list[str]:
        noisy: list[str] = []
        for start in range(0, len(sentences), BATCH_SENTENCES):
            batch = sentences[start : start + BATCH_SENTENCES]
            noisy += self.noise(batch, self.epoch, np.arange(len(batch)) + (self.first_id + first_row + start))
        return noisy


Result = TypeVar("Result")
Job = Callable[[RowNoise], Result]  # it may be sent to another process, so it must pickle
