"""The unit of work that every format cuts its file into."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from pida_fairseq.noise.text import Noise


@dataclass(frozen=True)
class RowNoise:
    """The noise of one run, for rows that are numbered from 0."""

    noise: Noise
    epoch: int
    first_id: int

    def __call__(self, sentences: list[str], first_row: int) -> list[str]:
        return self.noise(sentences, self.epoch, np.arange(len(sentences)) + (self.first_id + first_row))


Result = TypeVar("Result")
Job = Callable[[RowNoise], Result]  # it may be sent to another process, so it must pickle
