"""Random draws as hashes of (seed, epoch, sentence id, word position, unit): no state, the same on any device.

Arithmetic wraps in signed 64 bits, which numpy and torch both have.
"""

import hashlib
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from pida_fairseq.noise.arrays import Array
from pida_fairseq.noise.profile import Profile

STRIDE = 0x9E3779B97F4A7C15 - (1 << 64)
_STIR = 0xBF58476D1CE4E5B9 - (1 << 64)

# A word's 64 bits are three draws: whether it is misheard, as what, and how it is said.
CHOICE_BITS = 20
CHOICE_MASK = (1 << CHOICE_BITS) - 1
RISK_SCALE = 1 << 24
QUALITY_SCALE = 1 << 8
_CONDITION_BITS = 13
_QUALITY_LEVELS = 64
_NORMAL_QUANTILES = np.array(
    [NormalDist().inv_cdf((level + 0.5) / _QUALITY_LEVELS) for level in range(_QUALITY_LEVELS)]
)


@lru_cache(maxsize=64)
def salt(*fields: int | str) -> int:
    return int.from_bytes(hashlib.blake2b(repr(fields).encode(), digest_size=8).digest(), "little", signed=True)


def stir(values: Array) -> Array:
    return (values ^ (values >> 32)) * _STIR


def sentence_draws(ids: Array, seed: int, epoch: int, purpose: str = "noise") -> Array:
    return stir(stir(ids * STRIDE + salt(purpose, seed, epoch)))


def risk_draw(draws: Array) -> Array:
    """Uniform below RISK_SCALE * QUALITY_SCALE."""
    return (draws >> 32) & 0xFFFFFFFF


def hear_draw(draws: Array) -> Array:
    return (draws >> CHOICE_BITS) & CHOICE_MASK


def say_draw(draws: Array) -> Array:
    return draws & CHOICE_MASK


def condition_draw(draws: Array) -> Array:
    return (draws >> (64 - _CONDITION_BITS)) & ((1 << _CONDITION_BITS) - 1)


def chosen_sentences(ids: Array, share: float, seed: int, epoch: int) -> Array:
    """Which sentences are corrupted in this epoch, when a `share` of them are."""
    return risk_draw(sentence_draws(ids, seed, epoch, "mix")) < round(share * RISK_SCALE * QUALITY_SCALE)


def unit_multipliers(count: int) -> np.ndarray:
    """Odd factors that give each unit of a word its own draws. The first unit shares the word's."""
    return np.array([1] + [salt("unit", unit) | 1 for unit in range(1, count)], np.int64)


def quality_factors(bunching: float) -> np.ndarray:
    """Equally likely log-normal factors on a sentence's errors, whose mean is 1."""
    factors = np.exp(bunching * _NORMAL_QUANTILES)
    return factors / factors.mean()


def conditions(profile: Profile) -> tuple[np.ndarray, np.ndarray]:
    """For each condition draw, the recogniser, and the audio's quality as a factor on its errors."""
    ends = np.round(np.cumsum(profile.weights) * (1 << _CONDITION_BITS)).astype(np.int64)
    counts = np.diff(ends, prepend=0)
    qualities = []
    for recogniser, count in zip(profile.recognisers, counts, strict=True):
        levels = np.maximum(4, np.round(quality_factors(recogniser.bunching) * QUALITY_SCALE)).astype(np.int64)
        qualities.append(levels[(2 * np.arange(count) + 1) * _QUALITY_LEVELS // (2 * count or 1)])
    return np.arange(len(counts)).repeat(counts), np.concatenate(qualities)
