"""Noise together with a mix, for the adapters."""

import sys
from collections.abc import Sequence

import numpy as np

from pida_fairseq.errors import PidaError
from pida_fairseq.noise.draws import chosen_sentences
from pida_fairseq.noise.options import FIXED_EPOCH, parse_mix
from pida_fairseq.noise.text import Noise

SAMPLE_SENTENCES = 300


class MixedNoise:
    """Says which sentences to corrupt in an epoch. Under `concat`, the data has two copies and the second is noisy."""

    def __init__(self, noise: Noise | None, mix: float | str) -> None:
        if not isinstance(noise, Noise | None):
            raise PidaError(f"noise must be a Noise, such as Noise('whisper'), not {type(noise).__name__}")
        self.share, self.mix, self.noise = parse_mix(mix), mix, noise or Noise()
        self.copies = 2 if self.share is None else 1

    @property
    def signature(self) -> str:
        return f"{self.noise.signature}|mix:{self.mix}"

    def announce(self) -> None:
        """Printed, because these toolkits leave other packages' loggers silent."""
        print(f"pida-fairseq noise: {self.signature}", file=sys.stderr)

    def noise_epoch(self, epoch: int) -> int:
        return FIXED_EPOCH if self.share is None else epoch

    def chosen(self, ids: np.ndarray, copies: Sequence[int] | np.ndarray, epoch: int) -> np.ndarray:
        if self.share is None:
            return np.asarray(copies) == 1
        return chosen_sentences(ids, self.share, self.noise.settings.seed, epoch)
