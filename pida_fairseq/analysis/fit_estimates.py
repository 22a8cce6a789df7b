"""Estimates that move from a prior value toward the data as evidence grows."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from pida_fairseq.analysis.evidence import Trials
from pida_fairseq.analysis.surprise import word_log_chances
from pida_fairseq.noise.draws import quality_factors

# A share's prior counts as this many observations.
PRIOR_OBSERVATIONS = 8
# The spread of the priors on a log error rate, on its log factor for rarity, and on bunching.
_RATE_SPREAD, _RARITY_SPREAD, _BUNCHING_SPREAD = 0.7, 0.25, 0.3


def share(hits: float, total: float, prior: float, weight: float = PRIOR_OBSERVATIONS) -> float:
    return (hits + weight * prior) / (total + weight)


def rare_share(hits: float, total: float, prior: float) -> float:
    """For events so rare that the prior is best counted in events: it is worth two."""
    return min(1.0, share(hits, total, prior, min(2 / max(prior, 1e-9), 2000)))


@dataclass(frozen=True)
class Curve:
    """A word's chance of error is `error` × `rarity` ** (how much rarer it is than some frequency, in Zipf units)."""

    error: float
    rarity: float


def curve(trials: Trials, rarities: np.ndarray, prior: Curve, bunching: float) -> Curve:
    """The curve that yields as many errors as were seen, as often in rare words, by Newton's method from the prior."""
    errors = trials.wrong.sum(axis=0, dtype=float)
    seen, factors = errors + trials.right.sum(axis=0, dtype=float), quality_factors(bunching)
    design = np.stack([np.ones(len(rarities)), rarities], axis=1)
    start, precision = np.log([max(prior.error, 1e-4), prior.rarity]), np.diag([_RATE_SPREAD**-2, _RARITY_SPREAD**-2])
    estimate = start.copy()
    for _ in range(100):
        # In bad audio a rare word's chance would pass 1. The noise stops at 1, so the fit must expect that.
        expected = seen * np.minimum(np.outer(np.exp(design @ estimate), factors), 1).mean(axis=1)
        gradient = design.T @ (errors - expected) - precision @ (estimate - start)
        step = np.linalg.solve(design.T @ (design * expected[:, None]) + precision, gradient).clip(-0.5, 0.5)
        estimate += step
        if np.abs(step).max() < 1e-4:
            break
    return Curve(min(1.0, float(np.exp(estimate[0]))), float(np.exp(estimate[1]).clip(0.1, 10)))


def curve_and_bunching(
    trials: Trials, rarities: np.ndarray, prior: Curve, prior_bunching: float
) -> tuple[Curve, float]:
    """The spread of sentence quality, with its own curve, under which each sentence's errors are likeliest."""

    @cache
    def score(hundredths: int) -> float:
        bunching = hundredths / 100
        fitted = curve(trials, rarities, prior, bunching)
        log_chance = word_log_chances(trials, fitted.error * fitted.rarity**rarities, bunching).sum()
        return log_chance - ((bunching - prior_bunching) / _BUNCHING_SPREAD) ** 2 / 2

    best = 100
    for step in (50, 25, 12, 6, 3, 2):
        best = max((best, max(best - step, 0), min(best + step, 200)), key=score)
    return curve(trials, rarities, prior, best / 100), best / 100
