"""One key for a word however it is typed, and what kind of word it is."""

import re
from functools import cache

from pida_fairseq.vietnamese.syllable import compose, parse
from pida_fairseq.writing import Kind, fold, split_compound

_composed = cache(compose)
_DIGIT = re.compile(r"\d")
_LATIN = re.compile("[a-zà-öø-ɏḀ-ỿ]", re.IGNORECASE)


def word_key(word: str) -> str:
    """The same string for every way of typing one word: `HOÀ`, `hòa` and its decomposed form give `hòa`."""
    syllable = parse(word)
    if syllable:
        return _composed(syllable)
    return word.lower() if word.isascii() else fold(word)


def kind_of(word: str) -> Kind:
    """The kind of a word without its punctuation. Case never decides; a compound of syllables is Vietnamese."""
    if parse(word):
        return "syllable"
    if word.isascii() and word.isalpha():
        return "foreign"
    if _DIGIT.search(word):
        return "number"
    if not _LATIN.search(word):
        return "symbol"
    return "syllable" if all(map(parse, split_compound(word)[::2])) else "foreign"
