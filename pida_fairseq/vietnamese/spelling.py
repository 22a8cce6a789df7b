"""One key for a word however it is typed, and what kind of word it is."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from pida_fairseq.vietnamese.syllable import compose, parse

Kind = Literal["syllable", "number", "foreign", "symbol"]

# Unicode calls these punctuation, but they are spoken or carry meaning.
_SPOKEN_MARKS = "%‰#&@"
_ENTITY = r"&(?:quot|apos|amp|lt|gt|#\d+|#x[0-9a-fA-F]+);"
_LEADING_ENTITY = re.compile(_ENTITY)
_TRAILING_ENTITY = re.compile(_ENTITY + "$")
_SIGNED_NUMBER = re.compile(r"[-–.,]\d")
_JOINER = re.compile(r"([-–/_,.;:…]+)")
_DIGIT = re.compile(r"\d")
_LATIN = re.compile("[a-zà-öø-ɏḀ-ỿ]", re.IGNORECASE)


def fold(text: str) -> str:
    """Lower-case NFKC, with the Icelandic eth read as the đ that it stands in for."""
    return unicodedata.normalize("NFKC", text).lower().replace("ð", "đ")


@lru_cache(maxsize=1 << 15)
def word_key(word: str) -> str:
    """The same string for every way of typing one word: `HOÀ`, `hòa` and its decomposed form give `hòa`."""
    syllable = parse(word)
    return compose(syllable) if syllable else fold(word)


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] == "P" and character not in _SPOKEN_MARKS


def split_punctuation(chunk: str) -> tuple[str, str, str]:
    """Split a whitespace-delimited chunk into leading punctuation, the word, and trailing punctuation."""
    if chunk.isalnum():
        return "", chunk, ""
    start, end = 0, len(chunk)
    while start < end:
        if entity := _LEADING_ENTITY.match(chunk, start):
            start = entity.end()
        elif _is_punctuation(chunk[start]) and not _SIGNED_NUMBER.match(chunk, start):
            start += 1
        else:
            break
    while start < end:
        if chunk[end - 1] == ";" and (entity := _TRAILING_ENTITY.search(chunk, max(start, end - 12), end)):
            end = entity.start()
        elif _is_punctuation(chunk[end - 1]):
            end -= 1
        else:
            break
    return chunk[:start], chunk[start:end], chunk[end:]


def split_compound(word: str) -> list[str]:
    """Split `huyết_áp` or `Mỹ-Trung` into parts (even places) and what joins them (odd places)."""
    return _JOINER.split(word)


def kind_of(word: str) -> Kind:
    """The kind of a word without its punctuation. Case never decides; a compound of syllables is Vietnamese."""
    if parse(word):
        return "syllable"
    if _DIGIT.search(word):
        return "number"
    if not _LATIN.search(word):
        return "symbol"
    return "syllable" if all(map(parse, split_compound(word)[::2])) else "foreign"


def copy_case(model: str, word: str) -> str:
    """Write a lower-case `word` in the case of `model`."""
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
