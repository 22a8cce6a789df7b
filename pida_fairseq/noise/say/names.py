"""A foreign word or an acronym is misheard: spelled out, respelled as syllables, nearly right, or in pieces."""

import re
import zlib
from bisect import bisect
from collections.abc import Sequence

import numpy as np

from pida_fairseq.noise.cache import Cache
from pida_fairseq.noise.draws import CHOICE_MASK, thresholds
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.recogniser import UNLISTED_WORD, Recogniser
from pida_fairseq.noise.say.draft import Draft
from pida_fairseq.noise.say.voice import Voice
from pida_fairseq.noise.say.words import MISHEARD, Chunk
from pida_fairseq.writing import Manner, copy_case, split_compound, split_punctuation

# Every name has the same ways, weighed by rank alone. So its chances are known before any attempt is worked out.
_RANKS: dict[Manner, int] = {"spelled": 3, "respelled": 4, "near": 3, "split": 2}
_WAYS = [(manner, rank) for manner, count in _RANKS.items() for rank in range(count)]
_WAYS_IN_SYLLABLES = _RANKS["spelled"] + _RANKS["respelled"]
_AS_WRITTEN = len(_WAYS)
_VARIANTS = 3  # of each such way, since a speaker's attempt at a name has no right answer
_NAME = re.compile(r"[^\W\d_]+(?:[-–'’._/][^\W\d_]+)*")
_CACHED_ATTEMPTS = 140_000


class Names:
    """Names that are equally common share their chances, as a *group*. Group 0 stands for a word that is no name."""

    def __init__(self, voices: Sequence[Voice]) -> None:
        self._voices, self._hearing = voices, voices[0].hearing
        self._thresholds: list[list[list[int]]] = [[]]  # [group][voice]
        self._groups = Cache(self._new_group, 1 << 10)
        self._attempts = Cache(self._attempt, _CACHED_ATTEMPTS)

    def group_of(self, chunk: Chunk) -> int:
        language, untouched = self._hearing.language, self._hearing.untouched
        if chunk.kind != "foreign" or chunk.key in untouched:
            return 0
        # One attempt covers all of "insulin/ngày" or "Na+", and would lose its unit or sign.
        if not chunk.word.isalpha() and not (
            _NAME.fullmatch(chunk.word) and untouched.isdisjoint(map(language.key, split_compound(chunk.word)))
        ):
            return 0
        return self._groups[language.is_acronym(chunk.word), round(language.zipf(chunk.key) * 4) / 4]

    def mishear(self, draft: Draft) -> None:
        groups = draft.marks["name_group"]
        if not len(positions := groups.nonzero()[0]):
            return
        columns = [column[positions].tolist() for column in (groups, draft.numbers, draft.voice_numbers, draft.hashes)]
        said, keys, retyped = draft.said, draft.chunks.word_keys, draft.chunks.retyped
        for position, group, number, voice_number, draw in zip(positions.tolist(), *columns, strict=True):
            way = bisect(self._thresholds[group][voice_number], draw & CHOICE_MASK)
            if way == _AS_WRITTEN or position in said:
                continue
            variant = (draw >> 20) % _VARIANTS if way < _WAYS_IN_SYLLABLES else 0
            if attempt := self._attempts[keys[number], way, variant]:
                voice, written = self._voices[voice_number], draft.text.written[position]
                prefix, name, suffix = split_punctuation(retyped.get(written, written))
                if not voice.lowers:
                    attempt = " ".join([copy_case(name, word) for word in attempt.split(" ")])
                said[position] = voice.write(prefix, attempt, suffix, MISHEARD)

    def _new_group(self, group: tuple[bool, float]) -> int:
        scale = self._hearing.settings.scale
        self._thresholds.append([_own_thresholds(voice.recogniser, scale, *group) for voice in self._voices])
        return len(self._thresholds) - 1

    def _attempt(self, drawn: tuple[str, int, int]) -> str:
        """Another syllable is off in each variant but the first."""
        (name, way, variant), hearing = drawn, self._hearing
        if not variant:
            return _attempt(name, *_WAYS[way], hearing)
        if words := self._attempts[name, way, 0].split():
            at, draw = (variant + way) % len(words), zlib.crc32(name.encode(errors="replace"), variant + way)
            words[at] = hearing.substitute(hearing.row(words[at]), draw) or words[at]
        return " ".join(words)


def likeliest_attempt(word: str, voice: Voice) -> str:
    return _attempt(word, "spelled" if voice.language.is_acronym(word) else "respelled", 0, voice.hearing) or word


def _attempt(name: str, manner: Manner, rank: int, hearing: Hearing) -> str:
    """Empty if there is none."""
    attempt = hearing.language.attempt(name, manner, rank) or hearing.language.attempt(name, "respelled", rank)
    words = list(map(hearing.in_name, attempt))
    return " ".join(words) if all(words) else ""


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
