"""Estimates that move from a prior value toward the data as evidence grows."""

from collections.abc import Sequence

import numpy as np

from pida_fairseq.noise.draws import quality_factors

# A share's prior counts as this many observations.
PRIOR_OBSERVATIONS = 8
# The spread of the priors on a log error rate, on its log factor for rarity, and on bunching.
_RATE_SPREAD, _RARITY_SPREAD, _BUNCHING_SPREAD = 0.7, 0.25, 0.3


def share(hits: float, total: float, prior: float, weight: float = PRIOR_OBSERVATIONS) -> float:
    return (hits + weight * prior) / (total + weight)


def rare_share(hits: float, total: float, prior: float) -> float:
    """For events so rare that the prior is best counted in events: it is worth two."""
    return share(hits, total, prior, min(2 / max(prior, 1e-9), 2000))


def rate_by_rarity(rarities: Sequence[float], wrong: Sequence[bool], rate: float, factor: float) -> tuple[float, float]:
    """Fit P(wrong) = rate × factor ** rarity: Poisson regression by Newton's method, from these priors."""
    levels, which = np.unique(np.array(rarities, float), return_inverse=True)
    seen, errors = np.bincount(which, minlength=len(levels)), np.bincount(which, wrong, len(levels))
    design = np.stack([np.ones(len(levels)), levels], axis=1)
    prior, precision = np.log([max(rate, 1e-4), factor]), np.diag([_RATE_SPREAD**-2, _RARITY_SPREAD**-2])
    estimate = prior.copy()
    for _ in range(100):
        expected = seen * np.exp(design @ estimate)
        gradient = design.T @ (errors - expected) - precision @ (estimate - prior)
        estimate += np.linalg.solve(design.T @ (design * expected[:, None]) + precision, gradient).clip(-0.5, 0.5)
    return min(1.0, float(np.exp(estimate[0]))), float(np.exp(estimate[1]).clip(0.1, 10))


def bunching(errors: np.ndarray, expected: np.ndarray, prior: float) -> float:
    """The spread of sentence quality under which each sentence's count of errors is likeliest."""
    spreads = np.arange(0, 2.001, 0.02)
    # Sentences that look alike are weighed once, so time hardly grows with their number.
    alike, counts = np.unique(np.stack([errors, expected.round(1)], axis=1), axis=0, return_counts=True)
    scores = []
    for spread in spreads:
        factors = quality_factors(spread)
        log_chances = alike[:, :1] * np.log(factors) - alike[:, 1:] * factors
        scores.append(
            np.logaddexp.reduce(log_chances, axis=1) @ counts - ((spread - prior) / _BUNCHING_SPREAD) ** 2 / 2
        )
    return float(spreads[np.argmax(scores)])
