"""Tell Vietnamese from a sample of text."""

from collections.abc import Iterable

from pida_fairseq.errors import PidaError
from pida_fairseq.vietnamese.syllable import parse
from pida_fairseq.writing import split_compound, split_punctuation

_ENGLISH = frozenset("the of and to in is a that it was for i you are with this we he she they have".split())


def sample_words(sentences: Iterable[str]) -> list[str]:
    """The syllables and other words of letters."""
    words = (split_punctuation(chunk)[1] for sentence in sentences for chunk in sentence.split())
    return [part for word in words for part in split_compound(word)[::2] if part[:1].isalpha()]


def _marked_share(words: list[str]) -> float:
    """Four words in five are syllables with a diacritic in Vietnamese, and next to none in other languages."""
    return sum(not word.isascii() and parse(word) is not None for word in words) / max(1, len(words))


def vietnamese_share(sentences: Iterable[str]) -> float:
    return _marked_share(sample_words(sentences))


def require_vietnamese(sentences: Iterable[str], what: str, cure: str) -> None:
    if (share := vietnamese_share(sentences)) < 0.25:
        raise PidaError(
            f"{what} is not Vietnamese: {share:.0%} of a sample's words are syllables with diacritics, "
            f"against about 80% in Vietnamese; {cure}"
        )


def refuse_other_prose(sentences: Iterable[str], what: str, cure: str) -> None:
    """For text that need not be prose: a list of drug names or of numbers passes."""
    words = sample_words(sentences)
    if len(words) >= 10 and _marked_share(words) < 0.05 and sum(w.lower() in _ENGLISH for w in words) > len(words) / 8:
        raise PidaError(f"{what} is English, not Vietnamese; {cure}")
