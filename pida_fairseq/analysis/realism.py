"""How closely simulated errors match a real recogniser's on the same references."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pida_fairseq.analysis.align import Alignment
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.noise.text import Noise


@dataclass(frozen=True)
class Realism:
    average_precision: float  # at ranking which reference words go wrong, by how many draws got each wrong
    wrong_words_written: float  # the share of the recogniser's wrong words that some draw also wrote as a wrong word


def simulate(noise: Noise, references: Sequence[str], draws: int) -> list[list[Pair]]:
    """One list of pairs for each draw."""
    return [list(map(Pair, references, noise(references, epoch))) for epoch in range(1, draws + 1)]


def _is_wrong(alignment: Alignment) -> list[bool]:
    pairs = zip(alignment.reference, alignment.partners, strict=True)
    return [at is None or alignment.hypothesis[at] != word for word, at in pairs]


def _wrong_words(alignment: Alignment) -> list[str]:
    right = {at for at, is_wrong in zip(alignment.partners, _is_wrong(alignment), strict=True) if not is_wrong}
    return [word for at, word in enumerate(alignment.hypothesis) if at not in right]


def average_precision(scores: np.ndarray, is_positive: np.ndarray) -> float:
    """Tied scores share the precision of their whole group."""
    _, group = np.unique(-scores, return_inverse=True)
    positives = np.bincount(group, is_positive)
    return float(positives @ (positives.cumsum() / np.bincount(group).cumsum()) / max(1, positives.sum()))


def measure_realism(real: Sequence[Alignment], simulated: Sequence[Sequence[Alignment]]) -> Realism:
    scores, is_wrong, was_written = [], [], []
    for truth, *draws in zip(real, *simulated, strict=True):
        scores.append(np.sum([_is_wrong(draw) for draw in draws], axis=0))
        is_wrong += _is_wrong(truth)
        written = {word for draw in draws for word in _wrong_words(draw)}
        was_written += [word in written for word in _wrong_words(truth)]
    precision = average_precision(np.concatenate(scores), np.array(is_wrong))
    return Realism(precision, sum(was_written) / max(1, len(was_written)))
