"""Articulatory features of a syllable's Hanoi IPA, plus its tone."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from pida_fairseq.errors import require
from pida_fairseq.vietnamese.ipa import pronounce
from pida_fairseq.vietnamese.syllable import parse

# Starts high, ends high, rises, falls, is glottalised.
_TONE_FEATURES = {
    "ngang": (1, 1, -1, -1, -1),
    "huyền": (-1, -1, -1, 1, -1),
    "sắc": (1, 1, 1, -1, -1),
    "hỏi": (1, -1, -1, 1, -1),
    "ngã": (1, 1, 1, -1, 1),
    "nặng": (1, -1, -1, 1, 1),
}


def vectors(keys: Sequence[str]) -> np.ndarray:
    feature_table = require("panphon", "tables").FeatureTable()

    @cache
    def features(segments: str) -> np.ndarray:
        rows = feature_table.word_to_vector_list(segments.replace(" ", ""), numeric=True)
        return np.mean(rows, axis=0) if segments else np.zeros(len(feature_table.names))

    def vector(word: str) -> np.ndarray:
        syllable = parse(word)
        assert syllable is not None
        sound = pronounce(syllable)
        glide = (1 if sound.glide else -1,) * 2  # as far apart as two segments that differ in two features
        parts = (features(sound.onset), glide, features(sound.vowel), features(sound.coda))
        return np.concatenate((*parts, _TONE_FEATURES[syllable.tone]))

    return np.stack([vector(key) for key in keys])
