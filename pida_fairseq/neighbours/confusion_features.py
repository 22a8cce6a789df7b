"""The log-linear part of the `confusion` encoder: a score for every (said, heard) pair of syllables."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from pida_fairseq.languages.phonology import SyllablePhonology
from pida_fairseq.languages.protocol import Language

# Hearing x as y is evidence for hearing y as x, at this discount.
_SYMMETRY = 0.5
_TYPICAL_ZIPF = 4.5


class Features:
    """Scores rows of `words` against the `candidates` among them. The score is linear in the weights.

    A pattern is a set of parts that differ. The weights open with one for each pattern, then those for how common the
    heard word is: one for each pattern, since a distant substitute owes more to being common, and one for all. Then
    each way of grouping words has a matrix, said group by heard group.
    """

    def __init__(self, words: Sequence[str], candidates: np.ndarray, language: Language) -> None:
        phonology = cast(SyllablePhonology, language.phonology)
        self._parts = phonology.word_parts
        self._patterns = 1 << self._parts
        self._all_patterns = 2 * self._patterns  # where the weight on frequency that all patterns share stands
        self._candidates = candidates
        self._groups = []
        views = [(*phonology.views(word), int(2 * language.zipf(word))) for word in words]
        for view in zip(*views, strict=True):
            numbers = {group: number for number, group in enumerate(sorted(set(view)))}
            self._groups.append(np.array([numbers[group] for group in view], np.uint8))
        self._sizes = [int(groups.max()) + 1 for groups in self._groups]
        one_hot = [np.eye(size)[groups[candidates]] for groups, size in zip(self._groups, self._sizes, strict=True)]
        self._heard = np.column_stack(one_hot).astype(np.float32)
        self._frequency = np.array([language.zipf(words[row]) - _TYPICAL_ZIPF for row in candidates], np.float32)
        self.size = self._all_patterns + 1 + sum(size * size for size in self._sizes)

    def patterns(self, rows: np.ndarray) -> np.ndarray:
        """For each row and candidate, a bit for each part that differs."""
        bits = np.zeros((len(rows), len(self._candidates)), np.uint8)
        for part, groups in enumerate(self._groups[: self._parts]):
            bits |= (groups[rows, None] != groups[self._candidates]).view(np.uint8) << part
        return bits

    def scores(self, weights: np.ndarray, rows: np.ndarray, patterns: np.ndarray) -> np.ndarray:
        said = [matrix[groups[rows]] + _SYMMETRY * matrix.T[groups[rows]] for groups, matrix in self._matrices(weights)]
        by_pattern = weights[: self._patterns].astype(np.float32)
        by_pattern[0] = -np.inf  # a syllable is not its own substitute
        slopes = (weights[self._patterns : self._all_patterns] + weights[self._all_patterns]).astype(np.float32)
        by_view = np.column_stack(said).astype(np.float32) @ self._heard.T
        return by_view + by_pattern.take(patterns) + slopes.take(patterns) * self._frequency

    def totals(self, counts: np.ndarray, rows: np.ndarray, patterns: np.ndarray) -> np.ndarray:
        """How much of `counts` falls on each weight: the gradient of the sum of `counts` times `scores`."""
        totals = np.zeros(self.size)
        totals[: self._patterns] = np.bincount(patterns.ravel(), counts.ravel(), self._patterns)
        by_frequency = np.bincount(patterns.ravel(), (counts * self._frequency).ravel(), self._patterns)
        totals[self._patterns : self._all_patterns] = by_frequency
        totals[self._all_patterns] = by_frequency.sum()
        by_view = np.split(counts @ self._heard, np.cumsum(self._sizes[:-1]), axis=1)
        for (groups, matrix), heard in zip(self._matrices(totals), by_view, strict=True):
            np.add.at(matrix, groups[rows], heard.astype(float))
            matrix += _SYMMETRY * matrix.T
        return totals

    def _matrices(self, weights: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        start = self._all_patterns + 1
        for groups, size in zip(self._groups, self._sizes, strict=True):
            yield groups, weights[start : start + size * size].reshape(size, size)
            start += size * size
