"""A foreign word or an acronym is misheard: spelled out, respelled as syllables, nearly right, or in pieces."""

import re
from bisect import bisect
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pida_fairseq.noise.draws import CHOICE_MASK, hashed, thresholds
from pida_fairseq.noise.profile import UNLISTED_WORD
from pida_fairseq.noise.say.words import MISHEARD, Chunk, Place, Word
from pida_fairseq.writing import Manner, copy_case, split_compound

if TYPE_CHECKING:
    from pida_fairseq.noise.say.voice import Voice

# Every name has the same ways, weighed by rank alone. So its chances are known before any attempt is worked out.
_RANKS: dict[Manner, int] = {"spelled": 3, "respelled": 4, "near": 3, "split": 2}
_WAYS = [(manner, rank) for manner, count in _RANKS.items() for rank in range(count)]
# An attempt in syllables has no right answer, so they vary far more than real words do. Of 256:
_SYLLABLE_ERROR = 77
_IN_SYLLABLES = ("spelled", "respelled")
_NAME = re.compile(r"[^\W\d_]+(?:[-–'’._/][^\W\d_]+)*")


class Name:
    __slots__ = ("attempts", "chunk", "thresholds", "voice")

    def __init__(self, chunk: Chunk, voice: "Voice") -> None:
        self.chunk, self.voice = chunk, voice
        is_acronym, zipf = voice.language.is_acronym(chunk.word), round(voice.language.zipf(chunk.key) * 4) / 4
        self.thresholds = _thresholds(voice, is_acronym, zipf)
        self.attempts: dict[int, tuple[str, ...]] = {}

    @classmethod
    def find(cls, chunk: Chunk, voice: "Voice") -> "Name | None":
        if chunk.kind != "foreign" or chunk.key in voice.hearing.untouched:
            return None
        if not chunk.is_plain:  # one attempt covers all of "insulin/ngày" or "Na+", and would lose its unit or sign
            keys = map(voice.language.key, split_compound(chunk.word))
            if not (_NAME.fullmatch(chunk.word) and voice.hearing.untouched.isdisjoint(keys)):
                return None
        return cls(chunk, voice)

    def say(self, place: Place, draw: int) -> list[Word] | None:
        way = bisect(self.thresholds, draw & CHOICE_MASK)
        if way == len(_WAYS):
            return None
        chunk, voice, (manner, rank) = self.chunk, self.voice, _WAYS[way]
        if (words := self.attempts.get(way)) is None:
            words = self.attempts[way] = _attempt(chunk.word, manner, rank, voice)
        if not words:
            return None
        if manner in _IN_SYLLABLES:
            words = _varied(words, draw, voice)
        if not voice.lowers:
            words = tuple([copy_case(chunk.word, word) for word in words])
        return [voice.write(chunk.prefix, " ".join(words), chunk.suffix, MISHEARD)]


def likeliest_attempt(word: str, voice: "Voice") -> str:
    return " ".join(_attempt(word, "spelled" if voice.language.is_acronym(word) else "respelled", 0, voice)) or word


def _attempt(name: str, manner: Manner, rank: int, voice: "Voice") -> tuple[str, ...]:
    """A negator, number or unit that the attempt would spell (ô ba ma) is moved to a neighbour."""
    language, hearing = voice.language, voice.hearing
    words = language.attempt(name, manner, rank) or language.attempt(name, "respelled", rank)
    if not language.never_in_names.isdisjoint(map(language.key, words)):
        keys = map(language.key, words)
        words = tuple([hearing.nearest(key) if key in language.never_in_names else key for key in keys])
    return words if all(words) else ()


def _varied(words: tuple[str, ...], draw: int, voice: "Voice") -> tuple[str, ...]:
    varied, chances = list(words), draw >> 20
    for at, word in enumerate(words[:5]):
        if (chances >> 8 * at) & 255 < _SYLLABLE_ERROR:
            varied[at] = voice.hearing.substitute(voice.hearing.row(word), hashed(draw, at)) or word
    return tuple(varied)


@lru_cache(maxsize=1 << 10)
def _thresholds(voice: "Voice", is_acronym: bool, zipf: float) -> list[int]:
    """For each way, and last for the name as written."""
    recogniser, scale = voice.recogniser, voice.settings.scale
    if is_acronym:
        error = recogniser.acronym_error
        shares = {"spelled": recogniser.acronym_spelled, "near": 1 - recogniser.acronym_spelled}
    else:
        error = recogniser.foreign_error
        shares = {
            "respelled": recogniser.foreign_respelled,
            "near": recogniser.foreign_near_miss,
            "split": recogniser.foreign_split,
        }
    error = min(1.0, error * scale * recogniser.foreign_rarity ** (UNLISTED_WORD - zipf)) * any(shares.values())
    by_rank = [1 / (rank + 2) / sum(1 / (other + 2) for other in range(_RANKS[manner])) for manner, rank in _WAYS]
    by_manner = [shares.get(manner, 0.0) / (sum(shares.values()) or 1) for manner, _ in _WAYS]
    return thresholds(np.append(error * np.multiply(by_rank, by_manner), 1 - error)).tolist()
