"""The channel's second stage: a spoken unit is kept, replaced, repeated, followed by a stray word or deleted."""

import heapq
import math
import zlib
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from pida_fairseq.neighbours.table import Table
from pida_fairseq.noise.profile import COMMON_SYLLABLE, Profile
from pida_fairseq.vietnamese.frequency import zipf
from pida_fairseq.vietnamese.meaning import MEANINGFUL, may_be_heard_as
from pida_fairseq.vietnamese.spelling import kind_of, word_key
from pida_fairseq.vietnamese.syllable import compose, parse
from pida_fairseq.writing import copy_case, split_compound, split_punctuation

# One row of weights for each recogniser of the profile.
Weights = tuple[tuple[float, ...], ...]

STRAY_WORDS = ("là", "và", "thì", "của", "có", "các", "cái", "đã", "ở", "những", "mà", "à")
# A speaker's attempt at a name has no right answer, so its syllables vary far more than real words do.
NAME_SYLLABLE_ERROR = 0.3
_COMPOUND_SUBSTITUTES = 64


class Role(IntEnum):
    """What a unit stands for, which decides what may happen to it."""

    WORD = 0  # a whole written word: anything
    PART = 1  # one word of a reading: replaced only
    NAME = 2  # one syllable of a respelled name: replaced only, and often
    FIXED = 3  # nothing


class Mishearings(NamedTuple):
    texts: Sequence[str]  # "" is a deletion
    chances: Weights  # of each text, in a sentence of average quality


def softmax(scored: Sequence[tuple[str, float]], temperature: float) -> list[tuple[str, float]]:
    best = max((score for _, score in scored), default=0.0)
    weights = [math.exp((score - best) / temperature) for _, score in scored]
    total = sum(weights)
    return [(word, weight / total) for (word, _), weight in zip(scored, weights, strict=True)]


class Hearing:
    def __init__(
        self, profile: Profile, table: Table, k: int, temperature: float, scale: float, protected: frozenset[str]
    ) -> None:
        self.profile, self.table, self.k, self.temperature = profile, table, k, temperature
        self.scale, self.protected = scale, protected
        self._plain = lru_cache(maxsize=1 << 13)(self._mishearings)
        self.substitutes = lru_cache(maxsize=1 << 13)(self._substitutes)

    def hear(self, unit: str, role: Role) -> Mishearings:
        prefix, word, suffix = split_punctuation(unit)
        # A compound's many mishearings are too large to keep.
        heard = self._plain(word, role) if word.isalnum() else self._mishearings(word, role)
        if prefix or suffix:
            return Mishearings([text and prefix + text + suffix for text in heard.texts], heard.chances)
        return heard

    def _substitutes(self, key: str) -> list[tuple[str, float]]:
        """What a word is replaced by, in the profile's spelling, with probabilities."""
        if key in self.protected:
            return []
        ranked = self.table.ranked(key, self.k)
        if not self.profile.is_paper:
            ranked = [(heard, score) for heard, score in ranked if may_be_heard_as(key, heard)]
        style = self.profile.recognisers[0]
        if (style.tone_marks, style.final_i) != ("hòa", "usual"):
            ranked = [
                (compose(syllable, style.tone_marks, style.final_i) if (syllable := parse(heard)) else heard, score)
                for heard, score in ranked
            ]
        return softmax(ranked, self.temperature)

    def _error_chances(self, keys: list[str], role: Role) -> list[float]:
        recognisers = self.profile.recognisers
        if self.profile.is_paper:
            return [recogniser.rate * self.scale for recogniser in recognisers]
        if role is Role.NAME:
            return [NAME_SYLLABLE_ERROR] * len(recognisers)
        rarities = [COMMON_SYLLABLE - zipf(key) for key in keys]
        return [
            sum([recogniser.syllable_error * self.scale * recogniser.syllable_rarity**rarity for rarity in rarities])
            for recogniser in recognisers
        ]

    def _mishearings(self, word: str, role: Role) -> Mishearings:
        is_paper = self.profile.is_paper
        parts = split_compound(word)
        keys = [word_key(part) for part in parts[::2]]
        if not word or word_key(word) in self.protected or not (is_paper or kind_of(word) == "syllable"):
            return Mishearings((), ())
        if len(parts) == 1:
            substitutes = [(copy_case(word, heard), share) for heard, share in self.substitutes(keys[0])]
        else:
            substitutes = self._compound_substitutes(parts, role)
        may_vanish = role is Role.WORD and self.protected.isdisjoint(keys) and (is_paper or MEANINGFUL.isdisjoint(keys))
        may_grow = may_vanish and not is_paper
        texts = [heard for heard, _ in substitutes]
        if may_vanish:
            texts.append("")
        if may_grow:
            stray = zlib.crc32(keys[0].encode())
            texts.append(f"{word} {word if word.isupper() else word.lower()}")
            texts += [f"{word} {STRAY_WORDS[(stray + step) % len(STRAY_WORDS)]}" for step in (0, 5)]
        chances = []
        for recogniser, error in zip(self.profile.recognisers, self._error_chances(keys, role), strict=True):
            deletion = error * recogniser.deletion_share if may_vanish else 0.0
            row = [(error - deletion) * share for _, share in substitutes]
            if may_vanish:
                row.append(deletion)
            if may_grow:
                row += [recogniser.repeat * self.scale] + [recogniser.insertion * self.scale / 2] * 2
            chances.append(tuple(row))
        return Mishearings(texts, tuple(chances))

    def _compound_substitutes(self, parts: list[str], role: Role) -> list[tuple[str, float]]:
        """The likeliest ways to mishear `huyết_áp`, syllable by syllable. The paper replaces every syllable."""
        ways = [("", 1.0)]
        for part, joiner in zip(parts[::2], [*parts[1::2], ""], strict=True):
            key = word_key(part)
            options = self.substitutes(key) if part else []
            errors = self._error_chances([key], role)
            error = 0.0 if not options else 1.0 if self.profile.is_paper else min(1.0, sum(errors) / len(errors))
            written = [(copy_case(part, heard) + joiner, error * share) for heard, share in options]
            written.append((part + joiner, 1 - error))
            joined = [(head + tail, weight * share) for head, weight in ways for tail, share in written if share]
            ways = heapq.nlargest(_COMPOUND_SUBSTITUTES, joined, key=lambda way: way[1])
        word = "".join(parts)
        total = sum(weight for heard, weight in ways if heard != word)
        return [(heard, weight / total) for heard, weight in ways if heard != word and weight]
