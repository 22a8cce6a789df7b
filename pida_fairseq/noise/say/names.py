"""A foreign word or an acronym is misheard: spelled out, respelled as syllables, nearly right, or in pieces."""

import re
import zlib
from bisect import bisect
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pida_fairseq.noise.draws import CHOICE_MASK, thresholds
from pida_fairseq.noise.recogniser import UNLISTED_WORD
from pida_fairseq.noise.say.words import MISHEARD, Chunk, Place, Word
from pida_fairseq.writing import Manner, copy_case, split_compound

if TYPE_CHECKING:
    from pida_fairseq.noise.say.voice import Voice

# Every name has the same ways, weighed by rank alone. So its chances are known before any attempt is worked out.
_RANKS: dict[Manner, int] = {"spelled": 3, "respelled": 4, "near": 3, "split": 2}
_WAYS = [(manner, rank) for manner, count in _RANKS.items() for rank in range(count)]
_WAYS_IN_SYLLABLES = _RANKS["spelled"] + _RANKS["respelled"]
_VARIANTS = 3  # of each such way, since a speaker's attempt at a name has no right answer
_NAME = re.compile(r"[^\W\d_]+(?:[-–'’._/][^\W\d_]+)*")


class Name:
    __slots__ = ("attempts", "chunk", "thresholds", "voice")

    def __init__(self, chunk: Chunk, voice: "Voice") -> None:
        self.chunk, self.voice = chunk, voice
        is_acronym, zipf = voice.language.is_acronym(chunk.word), round(voice.language.zipf(chunk.key) * 4) / 4
        self.thresholds = _thresholds(voice, is_acronym, zipf)
        self.attempts: dict[int, list[Word] | None] = {}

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
        if way < _WAYS_IN_SYLLABLES:
            way += len(_WAYS) * ((draw >> 20) % _VARIANTS)
        if way not in self.attempts:
            self.attempts[way] = self._work_out(*divmod(way, len(_WAYS)))
        return self.attempts[way]

    def _work_out(self, variant: int, way: int) -> list[Word] | None:
        chunk, voice = self.chunk, self.voice
        words = _attempt(chunk.key, *_WAYS[way], voice)
        if not words:
            return None
        if variant:  # another syllable is off in each variant
            at, row = (variant + way) % len(words), voice.hearing.row
            draw = zlib.crc32(chunk.key.encode(errors="replace"), variant + way)
            words[at] = voice.hearing.substitute(row(words[at]), draw) or words[at]
        if not voice.lowers:
            words = [copy_case(chunk.word, word) for word in words]
        return [voice.write(chunk.prefix, " ".join(words), chunk.suffix, MISHEARD)]


def likeliest_attempt(word: str, voice: "Voice") -> str:
    return " ".join(_attempt(word, "spelled" if voice.language.is_acronym(word) else "respelled", 0, voice)) or word


def _attempt(name: str, manner: Manner, rank: int, voice: "Voice") -> list[str]:
    """A negator, number or unit that the attempt would spell (ô ba ma) is moved to a neighbour."""
    language = voice.language
    words = list(language.attempt(name, manner, rank) or language.attempt(name, "respelled", rank))
    for at, key in enumerate(map(language.key, words)):
        if key in language.never_in_names:
            words[at] = voice.hearing.nearest(key)
    return words if all(words) else []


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
