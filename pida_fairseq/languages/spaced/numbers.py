"""Whole numbers in words, and back, by num2words."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from pida_fairseq.languages.spaced.description import Numbers

_SCALES = (10**9, 10**6, 10**3)
_NUM2WORDS_CODES = {"nb": "no"}


@lru_cache(maxsize=1 << 15)
def spelled(number: int, code: str, form: str = "cardinal") -> tuple[str, ...]:
    """In lower-case words. Nothing if num2words lacks the language, the form or so large a number."""
    from num2words import num2words

    try:
        text = num2words(number, lang=_NUM2WORDS_CODES.get(code, code), to=form)
    except (NotImplementedError, OverflowError, AttributeError, TypeError):  # some languages give no ordinals
        return ()
    return tuple(re.findall(r"[^\W\d_]+", str(text).lower()))


def number_words(code: str) -> list[str]:
    """Without those that only join others, such as and."""
    rounds = [first * scale for first in (1, 2, 5) for scale in _SCALES]
    numbers = [spelled(number, code) for number in (*range(102), *range(200, 1000, 100), *rounds)]
    numbers += [spelled(number, code, "ordinal") for number in (*range(1, 32), *range(40, 101, 10), 1000)]
    return sorted({word for words in numbers for word in (*words[:1], *words[-1:])})


class NumberSpeller:
    def __init__(self, code: str, conventions: Numbers) -> None:
        self.code, self._optional_word = code, conventions.optional_word
        self.dialect_weights = (0.5, 0.5) if self._optional_word else (1.0,)

    def words(self, number: int, dialect: int) -> list[str]:
        """The first dialect leaves out the optional word. A number that cannot be spelled stays in digits."""
        words = spelled(number, self.code) or (str(number),)
        return [word for word in words if dialect or word != self._optional_word]

    def value(self, words: Sequence[str]) -> int | None:
        """Of the number that exactly these words spell."""
        words = tuple(word for word in words if word != self._optional_word)
        value = self._rough_value(words)
        return value if value is not None and tuple(self.words(value, 0)) == words else None

    def _rough_value(self, words: tuple[str, ...]) -> int | None:
        if words in self._small:
            return self._small[words]
        for scale in _SCALES:
            names = {word for count in (1, 2) for word in self.words(count * scale, 0)[-1:]}
            for at in [at for at, word in enumerate(words) if word in names][:1]:
                count = self._small.get(words[:at], 1)
                rest = self._rough_value(words[at + 1 :]) if words[at + 1 :] else 0
                return None if rest is None else count * scale + rest
        return None

    @cached_property
    def _small(self) -> dict[tuple[str, ...], int]:
        return {tuple(self.words(number, 0)): number for number in (*range(1000), *range(1000, 21_000, 1000))}
