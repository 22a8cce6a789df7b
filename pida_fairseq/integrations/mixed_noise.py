"""Noise together with a mix, for the adapters."""

import math
import sys
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from pida_fairseq.errors import PidaError
from pida_fairseq.noise.draws import chosen_sentences
from pida_fairseq.noise.options import FIXED_EPOCH, parse_mix
from pida_fairseq.noise.text import Noise

SAMPLE_SENTENCES = 300
_EXAMPLES = 3
_TELLING_ERRORS = 50
_MAX_TRIAL_EPOCHS = 100


def example_lines(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """For the start of a log: the first three of the (clean, noisy) `pairs` that differ."""
    changed = islice(((clean, noisy) for clean, noisy in pairs if clean != noisy), _EXAMPLES)
    return [line for clean, noisy in changed for line in (f"before: {clean}", f"after:  {noisy}")]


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

    def announce(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        """The signature, and examples from `pairs`. Printed, because these toolkits leave other loggers silent."""
        print(f"pida-fairseq noise: {self.signature}", *example_lines(pairs), sep="\n", file=sys.stderr)

    def require_effect(self, sentences: Sequence[str]) -> None:
        """Stop if the noise leaves a sample as it is, over enough epochs that chance cannot be the cause."""
        expected_errors = self.noise.settings.rate * sum(len(sentence.split()) for sentence in sentences)
        if expected_errors * _MAX_TRIAL_EPOCHS < _TELLING_ERRORS:
            return
        for epoch in range(math.ceil(_TELLING_ERRORS / expected_errors)):
            if self.noise(sentences, FIXED_EPOCH + epoch) != list(sentences):
                return
        raise PidaError(
            f"the noise changes none of {len(sentences)} sampled sources: their words are all protected, or not in "
            "the table; check protect and table, or set the mix to 0 to train without noise"
        )

    def noise_epoch(self, epoch: int) -> int:
        return FIXED_EPOCH if self.share is None else epoch

    def chosen(self, ids: np.ndarray, copies: Sequence[int] | np.ndarray, epoch: int) -> np.ndarray:
        if self.share is None:
            return np.asarray(copies) == 1
        return chosen_sentences(ids, self.share, self.noise.settings.seed, epoch)
