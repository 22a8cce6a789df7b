"""A language's words, from wordfreq."""

import math
from collections import defaultdict
from typing import cast

from pida_fairseq.errors import require
from pida_fairseq.languages.phonology import SyllablePhonology
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language


def word_frequencies(language: Language) -> dict[str, float]:
    """The Zipf frequency of each word key in wordfreq's list, commonest first."""
    shares: dict[str, float] = defaultdict(float)
    for word, share in require("wordfreq", "tables").get_frequency_dict(language.code).items():
        if word.isalpha():
            shares[language.key(word)] += share
    return {key: round(math.log10(shares[key]) + 9, 2) for key in sorted(shares, key=lambda key: (-shares[key], key))}


def paper_inventory(language: Language | None = None) -> list[str]:
    """Those of wordfreq's top 50,000 that are in the language's own letters, commonest first: the paper's 9,404."""
    language = language or load_language()
    if not language.has_syllables:
        return language.phonology.inventory()[0][:50_000]
    alphabet = cast(SyllablePhonology, language.phonology).alphabet
    return list(filter(alphabet.issuperset, require("wordfreq", "tables").top_n_list(language.code, 50_000)))
