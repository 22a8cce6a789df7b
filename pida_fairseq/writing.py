"""Case, punctuation and compounds, which are alike in every language written with spaces."""

import re
import unicodedata
from typing import Literal

# A "syllable" is a word of the language itself, which a table can hold.
Kind = Literal["syllable", "number", "foreign", "symbol"]
# How a recogniser misses a name: letter by letter, as words of its language, nearly right, or in pieces.
Manner = Literal["spelled", "respelled", "near", "split"]

# Unicode calls these punctuation, but they are spoken or carry meaning.
_SPOKEN_MARKS = "%‰#&@"
_ENTITY = r"&(?:quot|apos|amp|lt|gt|#\d+|#x[0-9a-fA-F]+);"
_LEADING_ENTITY = re.compile(_ENTITY)
_TRAILING_ENTITY = re.compile(_ENTITY + "$")
_SIGNED_NUMBER = re.compile(r"[-–.,]\d")
_JOINER = re.compile(r"([-–/_,.;:…]+)")
_INVISIBLE = re.compile("[\u00ad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]")


def visible(text: str) -> str:
    """Without soft hyphens, zero-width characters and marks of direction."""
    return _INVISIBLE.sub("", text)


def fold(text: str) -> str:
    """Lower-case NFKC, with the Icelandic eth read as the đ that it stands in for."""
    return unicodedata.normalize("NFKC", text).lower().replace("ð", "đ")


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] == "P" and character not in _SPOKEN_MARKS


def split_punctuation(chunk: str) -> tuple[str, str, str]:
    """Split a whitespace-delimited chunk into leading punctuation, the word, and trailing punctuation."""
    if chunk.isalnum():
        return "", chunk, ""
    if chunk[-1:] in ",.)" and chunk[:-1].isalnum():  # nearly all of the rest
        return "", chunk[:-1], chunk[-1]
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


def copy_case(model: str, word: str) -> str:
    """Write a lower-case `word` in the case of `model`."""
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
