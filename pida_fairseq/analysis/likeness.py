"""How far apart two words sound, for choosing among alignments with equally many edits."""

import unicodedata
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from pida_fairseq.vietnamese.ipa import pronounce
from pida_fairseq.vietnamese.meaning import MEANINGFUL, NUMBER_WORDS
from pida_fairseq.vietnamese.spelling import kind_of, word_key
from pida_fairseq.vietnamese.syllable import parse
from pida_fairseq.writing import Kind

_PART_WEIGHTS = (0.3, 0.1, 0.3, 0.15, 0.15)  # onset, glide, vowel, coda, tone
_LETTERS_COMPARED = 40

kind = lru_cache(maxsize=1 << 16)(kind_of)


@lru_cache(maxsize=1 << 14)
def _sounds(word: str) -> tuple[tuple[str, str], ...]:
    """Each part of a syllable, as spelled and as spoken in Hanoi; nothing for another kind of word."""
    syllable = parse(word)
    return tuple(zip(syllable, pronounce(syllable), strict=True)) if syllable else ()


def _is_numeral(word: str) -> bool:
    """`km2` holds a digit, but its reading does not start with a number word."""
    return kind(word) == "number" and not word[0].isalpha()


def bare_letters(word: str) -> bytes:
    return unicodedata.normalize("NFD", word[:_LETTERS_COMPARED].replace("đ", "d").replace("ph", "f")).encode(
        "ascii", "ignore"
    )


@lru_cache(maxsize=1 << 16)
def distance(said: str, heard: str) -> float:
    """From 0, the same sound, to at most 1."""
    said_parts, heard_parts = _sounds(said), _sounds(heard)
    if said_parts and heard_parts:
        total = 0.0
        for weight, one, other in zip(_PART_WEIGHTS, said_parts, heard_parts, strict=True):
            if one[0] != other[0]:
                total += weight / 4 if one[1] == other[1] else weight
        return total
    if _is_numeral(said) or _is_numeral(heard):
        return 0.1 if all(_is_numeral(word) or word_key(word) in NUMBER_WORDS for word in (said, heard)) else 1.0
    letters = bare_letters(said), bare_letters(heard)
    shared = min(map(len, letters)) + 1  # a long name starts like the first syllable that it is heard as
    # Names are misheard far more often than syllables, so even a poor likeness counts for something.
    return 0.6 * Levenshtein.normalized_distance(letters[0][:shared], letters[1][:shared])


def continuation_cost(said: Kind, heard: str) -> float:
    """How unlikely `heard` is as a further word for one spoken word of that kind; 1 if it cannot be."""
    if said == "number":
        return 0.0 if word_key(heard) in NUMBER_WORDS else 0.4 if word_key(heard) in MEANINGFUL else 0.6
    return 1.0 if said == "syllable" else 0.3
