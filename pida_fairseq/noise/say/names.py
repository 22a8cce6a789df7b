"""A foreign word or an acronym is misheard: spelled out, respelled as syllables, nearly right, or in pieces."""

import re
import zlib
from bisect import bisect
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pida_fairseq.noise.draws import CHOICE_MASK, thresholds
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.recogniser import UNLISTED_WORD, Recogniser
from pida_fairseq.noise.say.words import MISHEARD, Chunk, Place, Word
from pida_fairseq.writing import Manner, copy_case, split_compound

if TYPE_CHECKING:
    from pida_fairseq.noise.say.speaker import Speaker
    from pida_fairseq.noise.say.voice import Voice

# Every name has the same ways, weighed by rank alone. So its chances are known before any attempt is worked out.
_RANKS: dict[Manner, int] = {"spelled": 3, "respelled": 4, "near": 3, "split": 2}
_WAYS = [(manner, rank) for manner, count in _RANKS.items() for rank in range(count)]
_WAYS_IN_SYLLABLES = _RANKS["spelled"] + _RANKS["respelled"]
_VARIANTS = 3  # of each such way, since a speaker's attempt at a name has no right answer
_NAME = re.compile(r"[^\W\d_]+(?:[-–'’._/][^\W\d_]+)*")


@dataclass(frozen=True, eq=False)
class Name:
    """Names that are equally common share one, so that a corpus's many rare ones take little memory."""

    thresholds: list[list[int]]  # by voice

    @classmethod
    def find(cls, chunk: Chunk, speaker: "Speaker") -> "Name | None":
        language, untouched = speaker.language, speaker.hearing.untouched
        if chunk.kind != "foreign" or chunk.key in untouched:
            return None
        # One attempt covers all of "insulin/ngày" or "Na+", and would lose its unit or sign.
        if not chunk.word.isalpha() and not (
            _NAME.fullmatch(chunk.word) and untouched.isdisjoint(map(language.key, split_compound(chunk.word)))
        ):
            return None
        return _name(speaker.hearing, language.is_acronym(chunk.word), round(language.zipf(chunk.key) * 4) / 4)

    def say(self, place: Place, draw: int) -> tuple[Word] | None:
        voice = place.voice
        way = bisect(self.thresholds[voice.number], draw & CHOICE_MASK)
        if way == len(_WAYS):
            return None
        variant = (draw >> 20) % _VARIANTS if way < _WAYS_IN_SYLLABLES else 0
        return _written(place.known[place.at], way, variant, voice)


@lru_cache(maxsize=1 << 15)
def _written(chunk: Chunk, way: int, variant: int, voice: "Voice") -> tuple[Word] | None:
    if not (words := list(_attempt(chunk.key, way, voice.hearing))):
        return None
    if variant:  # another syllable is off in each variant
        at, draw = (variant + way) % len(words), zlib.crc32(chunk.key.encode(errors="replace"), variant + way)
        words[at] = voice.hearing.substitute(voice.hearing.row(words[at]), draw) or words[at]
    if not voice.lowers:
        words = [copy_case(chunk.word, word) for word in words]
    return (voice.write(chunk.prefix, " ".join(words), chunk.suffix, MISHEARD),)


def likeliest_attempt(word: str, voice: "Voice") -> str:
    way = _WAYS.index(("spelled" if voice.language.is_acronym(word) else "respelled", 0))
    return " ".join(_attempt(word, way, voice.hearing)) or word


@lru_cache(maxsize=1 << 16)
def _attempt(name: str, way: int, hearing: Hearing) -> tuple[str, ...]:
    language, (manner, rank) = hearing.language, _WAYS[way]
    attempt = language.attempt(name, manner, rank) or language.attempt(name, "respelled", rank)
    words = tuple(map(hearing.in_name, attempt))
    return words if all(words) else ()


@lru_cache(maxsize=1 << 10)
def _name(hearing: Hearing, is_acronym: bool, zipf: float) -> Name:
    settings = hearing.settings
    return Name([_own_thresholds(one, settings.scale, is_acronym, zipf) for one in settings.profile.recognisers])


def _own_thresholds(recogniser: Recogniser, scale: float, is_acronym: bool, zipf: float) -> list[int]:
    """For each way, and last for the name as written."""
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
