"""Tell Vietnamese from a sample of text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from pida_fairseq.errors import PidaError
from pida_fairseq.prose import by_function_words, is_mostly_sentences, sample_words, without_names
from pida_fairseq.vietnamese.syllable import compose, legal_syllables, parse

_OWN_LETTERS = re.compile("[ăđơưẠ-ỹ]", re.IGNORECASE)  # à, é and ô are French too
_LATIN_END = "\u02af"


def vietnamese_share(sentences: Iterable[str]) -> float:
    """Four words in five are syllables with a diacritic in Vietnamese, and next to none in other languages."""
    words = without_names(sample_words(sentences))
    return sum(not word.isascii() and parse(word) is not None for word in words) / max(1, len(words))


def require_vietnamese(sentences: Iterable[str], what: str, cure: str) -> None:
    if (share := vietnamese_share(sentences)) < 0.25:
        raise PidaError(
            f"{what} is not Vietnamese: {share:.0%} of a sample's words are syllables with diacritics, "
            f"against about 80% in Vietnamese; {cure}"
        )


def refuse_other_prose(sentences: Iterable[str], what: str, cure: str) -> None:
    """For text that need not be prose: a list of drug names or of numbers passes."""
    sample = [unicodedata.normalize("NFC", sentence) for sentence in sentences]
    words = sample_words(sample)
    if not words or _may_be_vietnamese(words):
        return
    language = by_function_words(words)
    if language or _is_in_another_script(words) or is_mostly_sentences(sample):
        raise PidaError(f"{what} is {language or 'in another language'}, not Vietnamese; {cure}")


def _may_be_vietnamese(words: list[str]) -> bool:
    """Also if it is thick with foreign terms, or typed without diacritics."""
    common = without_names(words)
    if sum(bool(_OWN_LETTERS.search(word) and parse(word)) for word in common) >= len(common) / 20:
        return True
    syllables = _bare_syllables()
    return sum(_bare(word) in syllables for word in words) >= 0.8 * len(words)


def _bare(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.lower())).replace("đ", "d")


@cache
def _bare_syllables() -> frozenset[str]:
    # Every syllable can take this tone.
    return frozenset(_bare(compose(syllable)) for syllable in legal_syllables() if syllable.tone == "sắc")


def _is_in_another_script(words: list[str]) -> bool:
    letters = [letter for word in words for letter in word if letter.isalpha()]
    foreign = sum(letter > _LATIN_END and not _OWN_LETTERS.match(letter) for letter in letters)
    return foreign >= 5 and foreign > len(letters) / 2
