"""Tell a language from a sample of text, by how many of its words are that language's everyday ones."""

import unicodedata
from collections.abc import Callable, Iterable

from pida_fairseq.errors import PidaError
from pida_fairseq.prose import by_function_words, is_mostly_sentences, sample_words, without_names

_EVERYDAY_ZIPF = 3.7
# Shares of everyday words. Technical prose reaches the first; so may a related language, but not the second.
_LIKELY, _CERTAIN = 0.55, 0.85


class Detector:
    def __init__(self, name: str, zipf: Callable[[str], float]) -> None:
        self._name, self._zipf = name, zipf

    def share_of(self, sentences: Iterable[str]) -> float:
        words = _words(sentences)
        return self._everyday_share(words) if self._is_own(words) else 0.0

    def require(self, sentences: Iterable[str], what: str, cure: str) -> None:
        if not self._is_own(words := _words(sentences)):
            raise PidaError(
                f"{what} is not {self._name}: {self._everyday_share(words):.0%} of a sample's words are everyday "
                f"{self._name} ones, against about 90% in {self._name}; {cure}"
            )

    def refuse_other_prose(self, sentences: Iterable[str], what: str, cure: str) -> None:
        sample = list(sentences)
        words = _words(sample)
        if not words or self._is_own(words):
            return
        other = by_function_words(words)
        is_unfamiliar = self._everyday_share(words) < _LIKELY / 2 and self._has_short_words(words)
        if other or is_unfamiliar or is_mostly_sentences(sample):
            raise PidaError(f"{what} is {other or 'in another language'}, not {self._name}; {cure}")

    def _is_own(self, words: list[str]) -> bool:
        share, guess = self._everyday_share(words), by_function_words(words)
        return guess == self._name or share >= (_CERTAIN if guess else _LIKELY)

    def _everyday_share(self, words: list[str]) -> float:
        common = without_names(words)
        return sum(self._zipf(word) >= _EVERYDAY_ZIPF for word in common) / max(1, len(common))

    @staticmethod
    def _has_short_words(words: list[str]) -> bool:
        """As prose has, and a list of drugs has not. A clause without spaces counts too."""
        return (
            sum(not word.isascii() and (len(word) <= 4 or word == word.swapcase()) for word in words) > len(words) / 5
        )


def _words(sentences: Iterable[str]) -> list[str]:
    return sample_words(unicodedata.normalize("NFC", sentence) for sentence in sentences)
