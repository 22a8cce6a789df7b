"""Numbers, dates, doses and signs are read aloud, or else stay as written. Hear leaves them alone either way."""

from bisect import bisect
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pida_fairseq.expression import Expression
from pida_fairseq.languages.protocol import Language
from pida_fairseq.noise.draws import CHOICE_MASK, CHOICE_SCALE, thresholds
from pida_fairseq.noise.say import names
from pida_fairseq.noise.say.words import AS_WRITTEN, JOINED, MISHEARD, SPOKEN, Chunk, Place, Word
from pida_fairseq.writing import split_punctuation

if TYPE_CHECKING:
    from pida_fairseq.noise.say.speaker import Speaker


class Reading:
    @classmethod
    def find(cls, chunk: Chunk, speaker: "Speaker") -> "Reading | None":
        return cls() if speaker.language.may_start_expression(chunk.text) else None

    def say(self, place: Place, draw: int) -> Sequence[Word] | None:
        voice = place.voice
        expression = voice.language.expression_at(place.chunks, place.at)
        if expression is None:
            return None
        # One draw serves for both: whether it is read, and then by which script.
        left = voice.recogniser.numbers_read - (draw & CHOICE_MASK) / CHOICE_SCALE
        if left <= 0 or not expression.scripts or (voice.protected and self._is_protected(expression, place)):
            return self._as_written(expression, place)
        left /= voice.recogniser.numbers_read
        for weight, script in expression.scripts:  # noqa: B007
            if (left := left - weight) <= 0:
                break
        dialect = bisect(_dialect_thresholds(voice.language), (draw >> 20) & CHOICE_MASK)
        spoken, letters = _spoken(voice.language, script, dialect)
        word_mark = SPOKEN
        if (
            letters
            and (draw >> 40) % CHOICE_SCALE < voice.recogniser.acronym_error * voice.settings.scale * CHOICE_SCALE
        ):
            attempts = (names.likeliest_attempt(word, voice) if word in letters else word for word in spoken.split())
            spoken, word_mark = " ".join(attempts), MISHEARD
        return [JOINED] * (expression.length - 1) + [
            voice.write(expression.prefix, spoken, expression.suffix, word_mark)
        ]

    def _is_protected(self, expression: Expression, place: Place) -> bool:
        words = (split_punctuation(chunk)[1] for chunk in place.chunks[place.at : place.at + expression.length])
        return not place.voice.protected.isdisjoint(map(place.voice.language.key, words))

    def _as_written(self, expression: Expression, place: Place) -> list[Word]:
        words, end = [], place.at + expression.length
        for at in range(place.at, end):
            prefix, suffix = expression.prefix * (at == place.at), expression.suffix * (at == end - 1)
            word = place.voice.write(prefix, place.chunks[at].removeprefix(prefix).removesuffix(suffix), suffix)
            if word.text == place.chunks[at]:
                word = Word(place.written[at], AS_WRITTEN)
            words.append(word)
        return words


@cache
def _dialect_thresholds(language: Language) -> list[int]:
    return thresholds(np.array(language.dialect_weights)).tolist()


@lru_cache(maxsize=1 << 14)
def _spoken(language: Language, script: str, dialect: int) -> tuple[str, Sequence[str]]:
    """A script in words, and those of them that are a code's letters, as in COVID-19."""
    words = [word for word in script.split() if word.isalpha() and word.isascii() and word not in language.meaningful]
    return language.speak(script, dialect), tuple([word for word in words if language.kind(word) == "foreign"])
