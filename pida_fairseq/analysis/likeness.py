"""How far apart two words sound, for choosing among alignments with equally many edits."""

from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from pida_fairseq.languages.protocol import Language
from pida_fairseq.writing import Kind


@lru_cache(maxsize=1 << 16)
def kind(word: str, language: Language) -> Kind:
    return language.kind(word)


def _is_numeral(word: str, language: Language) -> bool:
    """`km2` holds a digit, but its reading does not start with a number word."""
    return kind(word, language) == "number" and not word[0].isalpha()


@lru_cache(maxsize=1 << 16)
def distance(said: str, heard: str, language: Language) -> float:
    """From 0, the same sound, to at most 1."""
    phonology = language.phonology
    if (by_sound := phonology.distance(said, heard)) is not None:
        return by_sound
    others = [word for word in (said, heard) if not _is_numeral(word, language)]
    if len(others) < 2:
        return 0.1 if phonology.number_words.issuperset(map(language.key, others)) else 1.0
    letters = phonology.bare_letters(said), phonology.bare_letters(heard)
    shared = min(map(len, letters)) + 1  # a long name starts like the first syllable that it is heard as
    # Names are misheard far more often than syllables, so even a poor likeness counts for something.
    return 0.6 * Levenshtein.normalized_distance(letters[0][:shared], letters[1][:shared])


def continuation_cost(said: Kind, heard: str, language: Language) -> float:
    """How unlikely `heard` is as a further word for one spoken word of that kind; 1 if it cannot be."""
    if said == "number":
        key = language.key(heard)
        return 0.0 if key in language.phonology.number_words else 0.4 if key in language.meaningful else 0.6
    return 1.0 if said == "syllable" else 0.3
