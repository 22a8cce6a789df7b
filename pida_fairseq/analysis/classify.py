"""The paper's classes of substitution, plus `number`, decided by the syllable parser."""

from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from pida_fairseq.analysis.likeness import bare_letters, kind
from pida_fairseq.vietnamese.ipa import pronounce
from pida_fairseq.vietnamese.spelling import word_key
from pida_fairseq.vietnamese.syllable import Syllable, parse

CATEGORIES = ("vowel", "consonant", "tone", "foreign", "number", "unrelated", "orthographic")
_VOWEL_ENDINGS = {"", "j", "w"}


@lru_cache(maxsize=1 << 16)
def classify(said: str, heard: str) -> str:
    """The class of one substitution. docs/analysis.md gives the rule."""
    if word_key(said) == word_key(heard):
        return "orthographic"
    if "number" in (kind(said), kind(heard)) or "%" in (said, heard):
        return "number"
    said_syllable, heard_syllable = read_syllable(said), read_syllable(heard)
    if said_syllable and heard_syllable:
        return _classify_syllables(said_syllable, heard_syllable)
    if not said_syllable:
        return "foreign" if any(map(str.isalpha, said)) and said != "<unk>" else "unrelated"
    # A misspelt syllable, as character models write, keeps its marks or is one letter off, and is no foreign word.
    is_misspelt = not heard.isascii() or Levenshtein.distance(bare_letters(said), bare_letters(heard)) <= 1
    return "foreign" if heard.isalpha() and not is_misspelt else "unrelated"


def read_syllable(word: str) -> Syllable | None:
    """As `parse`, and also `môt`: a stop coda needs a tone mark, but typists and recognisers drop it."""
    if not word.isascii() and (marked := parse(word + "\u0301")):
        return marked._replace(tone="ngang")
    return parse(word)


def _classify_syllables(said: Syllable, heard: Syllable) -> str:
    onset = pronounce(said).onset != pronounce(heard).onset
    coda = said.coda != heard.coda and not {said.coda, heard.coda} <= _VOWEL_ENDINGS
    vowel = (said.glide, said.vowel) != (heard.glide, heard.vowel) or (said.coda != heard.coda and not coda)
    if (onset and vowel) or onset + vowel + coda + (said.tone != heard.tone) > 2:
        return "unrelated"
    if vowel:
        return "vowel"
    return "consonant" if coda or said.onset != heard.onset else "tone"
