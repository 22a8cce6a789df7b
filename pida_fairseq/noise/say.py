"""The channel's first stage: the sequences of units that a written word is spoken and spelled as."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pida_fairseq.noise.hear import Hearing, Role, Weights
from pida_fairseq.noise.names import MAX_UNITS, Names
from pida_fairseq.noise.surface import Surface, Way, surfaces
from pida_fairseq.vietnamese import numbers
from pida_fairseq.vietnamese.meaning import MEANINGFUL
from pida_fairseq.vietnamese.spelling import kind_of, word_key
from pida_fairseq.writing import split_punctuation

MAX_WORD_CHARACTERS = 64

# Markup, addresses and placeholders. Also 10² and 1½, whose compatibility forms are other numbers.
_UNTOUCHABLE = re.compile(
    r"""[<>{}@=\\|]|://|__|&(?:lt|gt|amp);|%[sd(]|\#\w*[^\W\d]|\b[a-z]{2,3}_[A-Z]{2}\b|\[[A-Z_]+\]|\d[²³¹¼-¾⁰-₉⅐-⅞]
    |(?i:\bwww\.|\w\.(?:com?|net|org|edu|gov|info|io|vn|uk|tv)\b|\w\.[a-z]{2,}/\w)""",
    re.VERBOSE,
)


class Saying(NamedTuple):
    """A chunk's ways to be said. `Speech.way` works each one out, which for most is never needed."""

    written: str  # the chunk, normalised: a way that gives it back leaves the input's own bytes or pieces alone
    word: str  # without its punctuation; empty for punctuation and markup
    plain_ways: list[Way]  # of `word`, as written first; a name's further ones are its slots
    options: list[tuple[Surface, int]]  # each way, as a surface and a plain way
    chances: Weights


class Speech:
    def __init__(self, hearing: Hearing) -> None:
        self.hearing, self.names, self.recognisers = hearing, Names(hearing), hearing.profile.recognisers
        self._styles = tuple((recogniser.case, recogniser.punctuation) for recogniser in self.recognisers)
        self._certain: Weights = ((1.0,),) * len(self.recognisers)
        self._untouched = Saying(
            "", "", [(("",), Role.FIXED, False)], [(Surface("", "", False, False), 0)], self._certain
        )
        self._reads_numbers = any(recogniser.numbers_read for recogniser in self.recognisers)
        self._ways = lru_cache(maxsize=1 << 11)(self._plain_ways)

    def say(self, chunk: str, is_final: bool) -> Saying:
        """`is_final` is whether the chunk ends its sentence."""
        chunk = unicodedata.normalize("NFC", chunk) if len(chunk) <= 4 * MAX_WORD_CHARACTERS else ""
        if not 0 < len(chunk) <= MAX_WORD_CHARACTERS or (not chunk.isalpha() and _UNTOUCHABLE.search(chunk)):
            return self._untouched
        prefix, word, suffix = split_punctuation(chunk)
        word = unicodedata.normalize("NFKC", word)
        if " " in word:
            return self._untouched
        ways, chances = self._ways(word)
        # A final stop only ever replaces punctuation, so a tokenised corpus stays tokenised.
        takes_stop = is_final and bool(suffix or not word)
        dressed = surfaces(self._styles, prefix, suffix, takes_stop, word != word.lower(), not word.isalnum())
        return Saying(prefix + word + suffix, word, ways, *_spread(chances, dressed))

    def way(self, saying: Saying, option: int) -> Way:
        _, word, ways, options, _ = saying
        surface, plain = options[option]
        if plain < len(ways):
            return surface.dress(word, ways[plain], plain == 0)
        if attempt := self.names.attempt(word, plain - 1):
            return surface.dress(word, (*attempt, True), False)
        return surface.dress(word, ways[0], True)

    def _plain_ways(self, word: str) -> tuple[list[Way], Weights]:
        kind = kind_of(word)
        role = Role.WORD if word and (kind == "syllable" or self.hearing.profile.is_paper) else Role.FIXED
        as_written: Way = ((word,), role, False)
        if word and not (self.hearing.protected and word_key(word) in self.hearing.protected):
            if self._reads_numbers and (readings := numbers.readings(word)):
                return self._read_aloud(as_written, readings)
            if kind == "foreign" and (chances := self.names.chances(word)):
                return [as_written], chances
        return [as_written], self._certain

    def _read_aloud(self, as_written: Way, readings: list[tuple[float, tuple[str, ...]]]) -> tuple[list[Way], Weights]:
        ways = [as_written]
        rows = [[1 - recogniser.numbers_read] for recogniser in self.recognisers]
        for share, words in readings:
            attempt = words if MEANINGFUL.issuperset(words) else self._with_letters_misheard(words)
            is_attempted = attempt != words and len(attempt) <= MAX_UNITS
            ways += [(words, Role.PART, False)] + [(attempt, Role.PART, True)] * is_attempted
            for row, recogniser in zip(rows, self.recognisers, strict=True):
                read = recogniser.numbers_read * share
                error = min(1.0, recogniser.acronym_error * self.hearing.scale)
                row += [read * (1 - error), read * error] if is_attempted else [read]
        return ways, tuple(map(tuple, rows))

    def _with_letters_misheard(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """The letters of COVID-19 are misheard as a name's are."""
        units: list[str] = []
        for word in words:
            is_name = kind_of(word) == "foreign" and word not in MEANINGFUL and word not in self.hearing.protected
            units += self.names.likeliest_attempt(word) if is_name else (word,)
        return tuple(units)


@lru_cache(maxsize=1 << 10)
def _spread(chances: Weights, dressed: tuple[Surface, ...]) -> tuple[list[tuple[Surface, int]], Weights]:
    """The (surface, plain way) options that some recogniser writes, and each recogniser's weights over them."""
    rows = list(zip(dressed, chances, strict=True))
    options = list(dict.fromkeys((own, way) for own, row in rows for way, chance in enumerate(row) if chance))
    return options, tuple(tuple(row[way] if surface == own else 0.0 for surface, way in options) for own, row in rows)
