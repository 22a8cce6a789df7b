"""Random draws as hashes of seed, epoch, sentence id and word position: no state, the same on any device.

A hash has 63 bits, so Python's integers and the wrapping ones of numpy and torch give the same.
"""

import hashlib
from functools import lru_cache
from statistics import NormalDist
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pida_fairseq.noise.profile import Profile

if TYPE_CHECKING:
    import torch

Integers = TypeVar("Integers", int, np.ndarray, "torch.Tensor")

STRIDE = 0x1E3779B97F4A7C15
_STIR = 0x3F58476D1CE4E5B9
_HASH_MASK = (1 << 63) - 1

# A hash holds two draws. Its top bits say whether something happens, and its bottom bits choose what.
RISK_SHIFT, RISK_SCALE, QUALITY_SCALE = 31, 1 << 24, 1 << 8
CHOICE_SCALE = 1 << 20
CHOICE_MASK = CHOICE_SCALE - 1
# A sentence's top bits choose its recogniser and its audio's quality.
CONDITION_SHIFT, _CONDITIONS = 50, 1 << 13
_QUALITY_LEVELS = 64
_NORMAL_QUANTILES = np.array([NormalDist().inv_cdf((at + 0.5) / _QUALITY_LEVELS) for at in range(_QUALITY_LEVELS)])


@lru_cache(maxsize=64)
def salt(purpose: str, seed: int, epoch: int) -> int:
    return int.from_bytes(hashlib.blake2b(f"{purpose} {seed} {epoch}".encode(), digest_size=8).digest(), "little") >> 1


def hashed(start: Integers | int, step: Integers) -> Integers:
    """The hash that is number `step` of the sequence that `start` names."""
    value = (step * STRIDE + start) & _HASH_MASK
    return ((value ^ (value >> 32)) * _STIR) & _HASH_MASK


def chosen_sentences(ids: np.ndarray, share: float, seed: int, epoch: int) -> np.ndarray:
    """Which sentences are corrupted in this epoch, when a `share` of them are."""
    return hashed(salt("mix", seed, epoch), ids) >> RISK_SHIFT < round(share * RISK_SCALE * QUALITY_SCALE)


def thresholds(weights: np.ndarray) -> np.ndarray:
    """Along the last axis: a choice draw takes the alternative whose number is that of the thresholds it reaches."""
    totals = weights.cumsum(-1)
    return (totals[..., :-1] / np.maximum(totals[..., -1:], 1e-30) * CHOICE_SCALE).round().astype(np.int32)


def quality_factors(bunching: float) -> np.ndarray:
    """Equally likely log-normal factors on a sentence's errors, whose mean is 1."""
    factors = np.exp(bunching * _NORMAL_QUANTILES)
    return factors / factors.mean()


def conditions(profile: Profile) -> tuple[np.ndarray, np.ndarray]:
    """For each condition draw, the recogniser, and the audio's quality as a factor on its errors."""
    counts = np.diff(np.round(np.cumsum(profile.weights) * _CONDITIONS).astype(np.int64), prepend=0)
    qualities = []
    for recogniser, count in zip(profile.recognisers, counts, strict=True):
        levels = np.maximum(4, np.round(quality_factors(recogniser.bunching) * QUALITY_SCALE)).astype(np.int64)
        qualities.append(levels[(2 * np.arange(count) + 1) * _QUALITY_LEVELS // (2 * count or 1)])
    return np.arange(len(counts)).repeat(counts), np.concatenate(qualities)
