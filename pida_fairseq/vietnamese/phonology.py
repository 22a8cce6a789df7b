"""The sounds of Vietnamese, as `languages.phonology.Phonology` describes a language's."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pida_fairseq.vietnamese import confusions, number_values, rewordings
from pida_fairseq.vietnamese.frequency import zipf_frequencies
from pida_fairseq.vietnamese.meaning import NEGATORS, NUMBER_WORDS, UNITS
from pida_fairseq.vietnamese.syllable import STOPS, TONE_MARKS, Syllable, compose, legal_syllables, parse

if TYPE_CHECKING:
    import numpy as np

_VOWEL_LETTERS = [unicodedata.normalize("NFC", vowel + mark) for vowel in "aăâeêioôơuưy" for mark in TONE_MARKS]


class VietnamesePhonology:
    alphabet = frozenset([*"bcdđghklmnpqrstvx", *_VOWEL_LETTERS])
    number_words = NUMBER_WORDS
    number_homonyms = number_values.HOMONYMS
    sign_words = frozenset({"âm", "trừ", "phẩy", "chấm"})
    unit_words = UNITS | {"năm"}
    negators = NEGATORS
    sounds: Mapping[str, Sequence[str]] = confusions.SOUNDS
    word_parts = len(Syllable._fields)

    number_value = staticmethod(number_values.number_value)
    rewordings = staticmethod(rewordings.rewordings)
    distance = staticmethod(confusions.distance)
    bare_letters = staticmethod(confusions.bare_letters)
    classify = staticmethod(confusions.classify)
    changed_sounds = staticmethod(confusions.changed_sounds)

    @staticmethod
    def inventory() -> tuple[list[str], int]:
        """Every legal syllable. Only those in use may be substitutes."""
        in_use = [key for key in zipf_frequencies() if parse(key)]
        return list(dict.fromkeys([*in_use, *map(compose, legal_syllables())])), len(in_use)

    @staticmethod
    def articulation(keys: Sequence[str]) -> "np.ndarray":
        from pida_fairseq.vietnamese.articulation import vectors  # analysis starts without numpy

        return vectors(keys)

    @staticmethod
    def views(key: str) -> tuple[Any, ...]:
        syllable = parse(key)
        assert syllable is not None
        onset, glide, vowel, coda, tone = syllable
        return (*syllable, (glide, vowel, coda), (onset, glide), (tone, coda in STOPS))
