"""For a language without a syllable parser: each word's possible substitutes, and how alike each pair is."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from pida_fairseq.languages.phonology import WordPhonology
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.sounds import consonants, grouped

SHORTLIST = 80
_SEARCHED = 20_000  # the commonest words, which are compared with every other
_REACH = 4  # any word is also a candidate for those this near to it in a sorted list
FEATURES = 22
# Common words are misheard otherwise than rare ones. There are weights for each of these, and a word's lie between.
BAND_ZIPFS = (3.0, 4.5, 6.5)
_TYPICAL_ZIPF = 4.0
_EDIT_COST, _ZIPF_GAIN = 32, 14  # in the shortlist: one sound apart weighs as much as being 200 times as common
_PLACE_BITS = 15


class WordPairs:
    """Rows and candidates are places in `words`."""

    def __init__(self, language: Language) -> None:
        phonology = cast(WordPhonology, language.phonology)
        self.words = phonology.inventory()[0]
        self.rows = {word: row for row, word in enumerate(self.words)}
        self._zipfs = np.array(list(map(language.zipf, self.words)), np.float32)
        sounds = list(map(phonology.pronunciation, self.words))
        alike = list(map(grouped, sounds))
        self._letters, self._sounds, self._alike, self._consonants = (
            np.array(texts, object) for texts in (self.words, sounds, alike, list(map(consonants, alike)))
        )
        self._letter_counts, self._sound_counts = (np.array(list(map(len, one))) for one in (self.words, sounds))
        self._has_apostrophe = np.array(["'" in word for word in self.words])
        # In these orders, a word stands beside its inflections, its rhymes, and those with other vowels.
        by_consonants = list(zip(self._consonants, alike, strict=True))
        keys: list[Sequence[Any]] = [self.words, alike, [one[::-1] for one in alike], by_consonants]
        self._orders = np.array([sorted(range(len(alike)), key=key.__getitem__) for key in keys])
        self._places = self._orders.argsort()

    def shortlist(self, rows: np.ndarray, required: Mapping[int, Sequence[int]]) -> np.ndarray:
        """`[row, SHORTLIST]`: each row's `required` ones, those sorted beside it, and the closest common words."""
        found = np.hstack([rows[:, None], self._beside(rows), self._closest_common(rows)])
        order = found.argsort(kind="stable")
        is_repeat = np.zeros(found.shape, bool)
        np.put_along_axis(is_repeat, order[:, 1:], np.diff(np.take_along_axis(found, order, 1)) == 0, 1)
        found = np.take_along_axis(found, is_repeat.argsort(kind="stable")[:, 1 : SHORTLIST + 1], 1)  # without itself
        for at, row in enumerate(rows.tolist()):
            if row in required:
                found[at] = list(dict.fromkeys([*required[row], *found[at].tolist()]))[:SHORTLIST]
        return found

    def _beside(self, rows: np.ndarray) -> np.ndarray:
        steps = np.arange(-_REACH, _REACH + 1)
        lists = zip(self._orders, self._places, strict=True)
        return np.hstack([order.take(places[rows, None] + steps, mode="clip") for order, places in lists])

    def _closest_common(self, rows: np.ndarray) -> np.ndarray:
        """In sound, with the commonest favoured."""
        common, zipfs = self._alike[:_SEARCHED], self._zipfs[:_SEARCHED]
        costs = process.cdist(self._alike[rows], common, scorer=Levenshtein.distance, dtype=np.int32)
        # The place goes in the low bits, so that ties fall alike on every machine.
        costs *= _EDIT_COST << _PLACE_BITS
        costs += (np.round(-_ZIPF_GAIN * zipfs).astype(np.int32) << _PLACE_BITS) + np.arange(len(zipfs), dtype=np.int32)
        costs.partition(SHORTLIST, axis=1)
        return np.sort(costs[:, : SHORTLIST + 1]) & ((1 << _PLACE_BITS) - 1)

    def closeness(self, rows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """By sound alone, from 0 to 1. Alike sounds are half an edit apart."""
        views = self._sounds, self._alike
        return np.mean([_compare(view, rows, candidates, Levenshtein.normalized_similarity) for view in views], 0)

    def bands(self, rows: np.ndarray) -> np.ndarray:
        """`[row, band]`: the share of each band's weights."""
        return np.column_stack([np.interp(self._zipfs[rows], BAND_ZIPFS, one) for one in np.eye(len(BAND_ZIPFS))])

    def features(self, rows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """`[row, candidate, FEATURES]`"""
        sound, alike, consonant, spelling = (
            _compare(view, rows, candidates, Levenshtein.distance)
            for view in (self._sounds, self._alike, self._consonants, self._letters)
        )
        start, end = (_compare(self._letters, rows, candidates, one.similarity) for one in (Prefix, Postfix))
        said, heard = self._letter_counts[rows, None], self._letter_counts[candidates]
        said_sounds, heard_sounds = self._sound_counts[rows, None], self._sound_counts[candidates]
        unlikeness, zipf = sound / np.maximum(said_sounds, heard_sounds), self._zipfs[candidates] - _TYPICAL_ZIPF
        by_sound = sound == 0, sound == 1, unlikeness, np.minimum(alike, 4), np.minimum(consonant, 4), consonant == 0
        by_spelling = spelling == 1, spelling / np.maximum(said, heard), start > 0, start / said, end / said
        by_affix = start == said, start == heard, end == said, end == heard, self._has_apostrophe[candidates]
        by_length = heard_sounds > said_sounds, heard_sounds < said_sounds
        is_rarer = np.maximum(self._zipfs[rows, None] - self._zipfs[candidates], 0)
        by_frequency = zipf, np.maximum(zipf - 1.5, 0), zipf * unlikeness, is_rarer
        return np.stack([*by_sound, *by_spelling, *by_affix, *by_length, *by_frequency], -1, dtype=np.float32)


def _compare(texts: np.ndarray, rows: np.ndarray, candidates: np.ndarray, scorer: Callable[..., Any]) -> np.ndarray:
    said, heard = texts[rows.repeat(candidates.shape[1])].tolist(), texts[candidates.ravel()].tolist()
    return process.cpdist(said, heard, scorer=scorer, dtype=np.float32).reshape(candidates.shape)
