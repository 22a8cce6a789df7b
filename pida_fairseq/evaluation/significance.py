"""The paired bootstrap, with sacreBLEU's draws and formulas, in memory that does not grow with the resamples."""

from collections.abc import Hashable, Sequence

import numpy as np

RESAMPLES = 1000
SEED = 12345
SIGNIFICANT = 0.05


def sum_by_id(statistics: np.ndarray, ids: Sequence[Hashable]) -> np.ndarray:
    """Add up rows that share an id. Recordings of one sentence are not independent, so they are drawn together."""
    places = {key: place for place, key in enumerate(dict.fromkeys(ids))}
    sums = np.zeros((len(places), *statistics.shape[1:]))
    np.add.at(sums, [places[key] for key in ids], statistics)
    return sums


def resample_totals(statistics: np.ndarray, resamples: int = RESAMPLES, seed: int = SEED) -> np.ndarray:
    """Draw sentences with replacement and add them up: `[sentence, ...]` gives `[resample, ...]`.

    Calls with the same seed and number of sentences draw the same sentences, so their results are paired.
    """
    generator = np.random.default_rng(seed)
    count = len(statistics)
    columns = statistics.reshape(count, -1).astype(float)
    totals = [np.bincount(generator.integers(count, size=count), minlength=count) @ columns for _ in range(resamples)]
    return np.reshape(totals, (resamples, *statistics.shape[1:]))


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The middle 95% of resampled scores."""
    ordered = np.sort(resampled)
    tail = len(ordered) // 40
    return float(ordered[tail]), float(ordered[-1 - tail])


def p_value(difference: float, resampled_differences: np.ndarray, differing_sentences: int) -> float:
    """The chance of so large a difference between two systems that are equally good.

    The bootstrap alone calls identical systems significant. So p is never below the chance that all the sentences on
    which the systems differ favour the same one; from 11 such sentences on, this changes nothing.
    """
    sizes = np.abs(resampled_differences)
    bootstrap = (np.sum(sizes - sizes.mean() > abs(difference)) + 1) / (len(sizes) + 1)
    return float(min(1.0, max(bootstrap, 2.0 ** (1 - differing_sentences))))
