"""The words that a table covers, from wordfreq."""

import math
import unicodedata
from collections import defaultdict

from pida_fairseq.errors import require
from pida_fairseq.vietnamese.frequency import zipf_frequencies
from pida_fairseq.vietnamese.spelling import word_key
from pida_fairseq.vietnamese.syllable import TONE_MARKS, compose, legal_syllables, parse

_VIETNAMESE_LETTERS = {
    *"bcdđghklmnpqrstvx",
    *(unicodedata.normalize("NFC", vowel + mark) for vowel in "aăâeêioôơuưy" for mark in TONE_MARKS),
}


def word_frequencies() -> dict[str, float]:
    """The Zipf frequency of each word key in wordfreq's Vietnamese list, commonest first."""
    shares: dict[str, float] = defaultdict(float)
    for word, share in require("wordfreq", "tables").get_frequency_dict("vi").items():
        if word.isalpha():
            shares[word_key(word)] += share
    return {key: round(math.log10(shares[key]) + 9, 2) for key in sorted(shares, key=lambda key: (-shares[key], key))}


def syllable_inventory() -> tuple[list[str], int]:
    """Every legal syllable, and how many of the first ones are in use: only those may be substitutes."""
    in_use = [key for key in zipf_frequencies() if parse(key)]
    return list(dict.fromkeys([*in_use, *map(compose, legal_syllables())])), len(in_use)


def paper_inventory() -> list[str]:
    """The paper's 9,404 entries, commonest first: wordfreq's top 50,000 that are written in Vietnamese letters."""
    words = require("wordfreq", "tables").top_n_list("vi", 50_000)
    return [word for word in words if _VIETNAMESE_LETTERS.issuperset(word)]
