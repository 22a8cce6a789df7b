"""How two syllables differ: by how much, in which sounds, and which class of error that makes."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from pida_fairseq.vietnamese.ipa import pronounce
from pida_fairseq.vietnamese.syllable import TONES, Syllable, parse

SOUNDS = {
    "tone": TONES,
    "coda": tuple("∅ i/y o/u m n ng nh p t c ch".split()),
    "onset": tuple("∅ h kh c g r d gi v b m p ph t th đ l n nh ng ch tr s x".split()),
}
_LABELS = {"": "∅", "j": "i/y", "w": "o/u"}
_PART_WEIGHTS = (0.3, 0.1, 0.3, 0.15, 0.15)  # onset, glide, vowel, coda, tone
_LETTERS_COMPARED = 40
_VOWEL_ENDINGS = {"", "j", "w"}

_pronounce = lru_cache(maxsize=1 << 14)(pronounce)


@lru_cache(maxsize=1 << 14)
def _parts(word: str) -> tuple[tuple[str, str], ...]:
    """Each part of a syllable, as spelled and as spoken in Hanoi; nothing for another kind of word."""
    syllable = parse(word)
    return tuple(zip(syllable, _pronounce(syllable), strict=True)) if syllable else ()


def distance(said: str, heard: str) -> float | None:
    said_parts, heard_parts = _parts(said), _parts(heard)
    if not (said_parts and heard_parts):
        return None
    total = 0.0
    for weight, (spelling, sound), (other_spelling, other_sound) in zip(
        _PART_WEIGHTS, said_parts, heard_parts, strict=True
    ):
        if spelling != other_spelling:
            total += weight / 4 if sound == other_sound else weight
    return total


def bare_letters(word: str) -> bytes:
    start = word[:_LETTERS_COMPARED].replace("đ", "d").replace("ph", "f")
    return unicodedata.normalize("NFD", start).encode("ascii", "ignore")


def classify(said: str, heard: str) -> str:
    """docs/analysis.md gives the rule."""
    said_syllable, heard_syllable = _read_syllable(said), _read_syllable(heard)
    if said_syllable and heard_syllable:
        return _classify_syllables(said_syllable, heard_syllable)
    if not said_syllable:
        return "foreign" if any(map(str.isalpha, said)) and said != "<unk>" else "unrelated"
    # A misspelt syllable, as character models write, keeps its marks or is one letter off, and is no foreign word.
    is_misspelt = not heard.isascii() or Levenshtein.distance(bare_letters(said), bare_letters(heard)) <= 1
    return "foreign" if heard.isalpha() and not is_misspelt else "unrelated"


def changed_sounds(said: str, heard: str) -> Iterator[tuple[str, str, str]]:
    syllables = _read_syllable(said), _read_syllable(heard)
    for part in SOUNDS:
        before, after = (getattr(syllable, part) for syllable in syllables)
        if before != after:
            yield part, _LABELS.get(before, before), _LABELS.get(after, after)


@lru_cache(maxsize=1 << 14)
def _read_syllable(word: str) -> Syllable | None:
    """As `parse`, and also `môt`: a stop coda needs a tone mark, but typists and recognisers drop it."""
    if not word.isascii() and (marked := parse(word + "\u0301")):
        return marked._replace(tone="ngang")
    return parse(word)


def _classify_syllables(said: Syllable, heard: Syllable) -> str:
    onset = _pronounce(said).onset != _pronounce(heard).onset
    coda = said.coda != heard.coda and not {said.coda, heard.coda} <= _VOWEL_ENDINGS
    vowel = (said.glide, said.vowel) != (heard.glide, heard.vowel) or (said.coda != heard.coda and not coda)
    if (onset and vowel) or onset + vowel + coda + (said.tone != heard.tone) > 2:
        return "unrelated"
    if vowel:
        return "vowel"
    return "consonant" if coda or said.onset != heard.onset else "tone"
