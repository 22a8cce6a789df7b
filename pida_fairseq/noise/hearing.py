"""Build the neighbour tensor from the settings, once, and know which word each of its rows is."""

from bisect import bisect
from functools import cache, lru_cache

import numpy as np

from pida_fairseq.noise import draws, hear
from pida_fairseq.noise.recogniser import COMMON_SYLLABLE, SHORT_WORD, UNLISTED_WORD, Recogniser
from pida_fairseq.noise.settings import NoiseSettings


def softmax(scores: np.ndarray, temperature: float) -> np.ndarray:
    """Along the last axis. A row of nothing but -inf gives zeros."""
    best = np.maximum(scores.max(-1, keepdims=True), -1e30)
    weights = np.exp((scores - best) / temperature)
    return weights / np.maximum(weights.sum(-1, keepdims=True), 1)


class Hearing:
    """Rare words slip more often, and a word that carries meaning is never touched and never written."""

    keeps_meaning = True

    def __init__(self, settings: NoiseSettings) -> None:
        self.settings, self.language = settings, settings.language
        self.meaningful = self.language.meaningful if self.keeps_meaning else frozenset()
        self.untouched = self.meaningful.union(settings.protected)
        strays = [word for word in self.language.stray_words if word not in settings.table.rows]
        self.keys = [""] * hear.FIRST_WORD + settings.table.words + strays
        self.tensor = self._build()
        self.spelled = cache(self._spelled)
        self.in_name = lru_cache(1 << 14)(self._in_name)
        self._substitutes = cache(self._substitutes_of)

    def error_chances(self, recogniser: Recogniser, zipfs: np.ndarray) -> np.ndarray:
        """Of being replaced or deleted, at the profile's own rate."""
        return recogniser.syllable_error * recogniser.syllable_rarity ** (COMMON_SYLLABLE - zipfs)

    def row(self, key: str) -> int:
        if key in self.untouched:
            return hear.LEFT_ALONE
        row = self.settings.table.rows.get(key)
        return hear.ONLY_DELETED if row is None else hear.FIRST_WORD + row

    def substitute(self, row: int, draw: int) -> str:
        """For a word inside a longer reading, which may be replaced but never deleted. Empty if it has none."""
        words, thresholds = self._substitutes(row)
        return words[bisect(thresholds, draw & draws.CHOICE_MASK)]

    def _in_name(self, word: str) -> str:
        """A negator, number or unit that an attempt at a name would spell (ô ba ma) gives way to a neighbour."""
        if self.language.key(word) not in self.language.never_in_names:
            return word
        return next((near for near, _ in self.settings.table.ranked(word) if near not in self.language.meaningful), "")

    def _substitutes_of(self, row: int) -> tuple[list[str], list[int]]:
        words = self.tensor.written[row, hear.FIRST_SUBSTITUTE :].tolist()
        return list(map(self.spelled, words)), draws.thresholds(self._shares[row]).tolist()

    def _spelled(self, row: int) -> str:
        style = self.settings.profile.recognisers[0]
        return self.language.spell(self.keys[row], style.tone_marks, style.final_i)

    def _build(self) -> hear.NeighbourTensor[np.ndarray]:
        settings, table, count = self.settings, self.settings.table, len(self.keys)
        zipfs = np.array(list(map(self.language.zipf, self.keys)))
        neighbours = table.neighbours[:, : settings.k].astype(np.int32)
        is_barred = np.zeros(len(table.words), bool)
        is_barred[[table.rows[key] for key in self.meaningful if key in table.rows]] = True
        words = slice(hear.FIRST_WORD, hear.FIRST_WORD + len(table.words))
        scores = np.where(is_barred[neighbours], -np.inf, table.scores[:, : settings.k].astype(float))
        self._shares = np.zeros((count, neighbours.shape[1]), np.float32)
        self._shares[words] = softmax(scores, settings.temperature)

        rows = np.arange(count)
        strays = np.array([self.keys.index(word) for word in self.language.stray_words])
        written = np.zeros((count, hear.FIRST_SUBSTITUTE + neighbours.shape[1]), np.int32)
        written[:, hear.REPEATED] = rows * (zipfs > UNLISTED_WORD)  # so only words in use need pieces
        written[:, hear.STRAYS] = strays.take(rows[:, None] + np.array([0, len(strays) // 2]), mode="wrap")
        written[words, hear.FIRST_SUBSTITUTE :] = (neighbours + hear.FIRST_WORD) * ~is_barred[neighbours]

        risks, thresholds = [], []
        for recogniser in settings.profile.recognisers:
            errors = self.error_chances(recogniser, zipfs)
            chances = np.zeros(written.shape, np.float32)
            chances[words, hear.REPEATED] = recogniser.repeat * (written[words, hear.REPEATED] > 0)
            chances[words, hear.STRAYS] = recogniser.insertion / 2
            chances[hear.ONLY_DELETED :, hear.DELETED] = errors[hear.ONLY_DELETED :] * recogniser.deletion_share
            if recogniser.algorithm == "channel":
                chances[words, hear.DELETED] += recogniser.short_dropped * (zipfs[words] >= SHORT_WORD)
            chances[:, hear.FIRST_SUBSTITUTE :] = (errors * (1 - recogniser.deletion_share))[:, None] * self._shares
            totals = np.minimum(chances.sum(1, dtype=float) * settings.scale, draws.QUALITY_SCALE)
            risks.append((totals * draws.RISK_SCALE).round().astype(np.int64))
            thresholds.append(draws.thresholds(chances))
        return hear.NeighbourTensor(np.concatenate(risks), np.concatenate(thresholds), written)
