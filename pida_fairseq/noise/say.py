"""The channel's first stage: the sequences of units that a written word is spoken and spelled as."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pida_fairseq.noise.hear import Hearing, Role, Weights
from pida_fairseq.noise.profile import UNLISTED_WORD
from pida_fairseq.vietnamese import foreign, numbers
from pida_fairseq.vietnamese.frequency import zipf
from pida_fairseq.vietnamese.meaning import MEANINGFUL, may_be_heard_as
from pida_fairseq.vietnamese.spelling import copy_case, fold, kind_of, split_compound, split_punctuation, word_key

MAX_WORD_CHARACTERS = 64
MAX_UNITS = 40

# Markup, addresses and placeholders. Also 10² and 1½, whose compatibility forms are other numbers.
_UNTOUCHABLE = re.compile(
    r"""[<>{}@=\\|]|://|__|&(?:lt|gt|amp);|%[sd(]|\#\w*[^\W\d]|\b[a-z]{2,3}_[A-Z]{2}\b|\[[A-Z_]+\]|\d[²³¹¼-¾⁰-₉⅐-⅞]
    |(?i:\bwww\.|\w\.(?:com|net|org|edu|gov|info|io|vn)\b)""",
    re.VERBOSE,
)
_UNSPOKEN_JOINERS = re.compile(r"[^\w]+")


class Way(NamedTuple):
    """One way to say a word."""

    units: tuple[str, ...]
    role: Role
    misheard: bool = False


class Saying(NamedTuple):
    written: str  # the chunk, normalised: a way that gives it back leaves the input's own bytes or pieces alone
    ways: Sequence[Way]
    chances: Weights
    is_word: bool  # as opposed to punctuation or markup


class Speech:
    def __init__(self, hearing: Hearing) -> None:
        self.hearing, self.recognisers = hearing, hearing.profile.recognisers
        self._certain: Weights = ((1.0,),) * len(self.recognisers)
        self._reads_numbers = any(recogniser.numbers_read for recogniser in self.recognisers)
        self._mishears_names = hearing.scale > 0 and any(r.foreign_error or r.acronym_error for r in self.recognisers)
        self._ways = lru_cache(maxsize=1 << 13)(self._plain_ways)
        self._name_chances = lru_cache(maxsize=1 << 12)(self._chances_of_name)
        self._surfaces = lru_cache(maxsize=1 << 10)(self._surfaces_of)

    def say(self, chunk: str, is_final: bool) -> Saying:
        """`is_final` is whether the chunk ends its sentence."""
        chunk = unicodedata.normalize("NFC", chunk) if len(chunk) <= 4 * MAX_WORD_CHARACTERS else ""
        prefix, word, suffix = split_punctuation(chunk)
        word = unicodedata.normalize("NFKC", word)
        is_plain = chunk.isalpha()
        if not 0 < len(chunk) <= MAX_WORD_CHARACTERS or " " in word or (not is_plain and _UNTOUCHABLE.search(chunk)):
            return Saying("", [Way(("",), Role.FIXED)], self._certain, False)
        ways, chances = self._ways(word)
        has_case, has_joiners = word != word.lower(), not is_plain and not word.isalnum()
        surfaces, groups = self._surfaces(prefix, suffix, is_final, bool(word), has_case, has_joiners)
        pairs, chances = _spread(chances, groups)
        written = [_write(word, ways[way], way == 0, surfaces[surface]) for surface, way in pairs]
        return Saying(prefix + word + suffix, written, chances, bool(word))

    def _surfaces_of(
        self, prefix: str, suffix: str, is_final: bool, is_word: bool, has_case: bool, has_joiners: bool
    ) -> tuple[list["_Surface"], tuple[int, ...]]:
        """The distinct ways in which the recognisers dress a word, and which one each takes."""
        surfaces = []
        for recogniser in self.recognisers:
            lowers = has_case and recogniser.case == "dropped"
            if recogniser.punctuation == "kept":
                surfaces.append(_Surface(prefix, suffix, lowers, False))
            else:
                # A stop only ever replaces punctuation, so a tokenised corpus stays tokenised.
                stops = recogniser.punctuation == "final_stop" and is_final and (suffix or not is_word)
                surfaces.append(_Surface("", "." if stops else "", lowers, has_joiners))
        distinct = list(dict.fromkeys(surfaces))
        return distinct, tuple(map(distinct.index, surfaces))

    def _plain_ways(self, word: str) -> tuple[list[Way], Weights]:
        """The ways to say a word without its punctuation. The first is the word as written."""
        kind = kind_of(word)
        role = Role.WORD if word and (kind == "syllable" or self.hearing.profile.is_paper) else Role.FIXED
        as_written = Way((word,), role)
        if word and word_key(word) not in self.hearing.protected:
            if self._reads_numbers and (readings := numbers.readings(word)):
                return self._read_aloud(as_written, readings)
            if kind == "foreign" and self._mishears_names:
                return self._misheard_name(as_written)
        return [as_written], self._certain

    def _read_aloud(self, as_written: Way, readings: list[tuple[float, tuple[str, ...]]]) -> tuple[list[Way], Weights]:
        ways = [as_written]
        rows = [[1 - recogniser.numbers_read] for recogniser in self.recognisers]
        for share, words in readings:
            # The letters of COVID-19 are misheard as a name's are.
            attempt = tuple(unit for word in words for unit in self._likeliest_attempt(word))
            attempted = attempt != words and len(attempt) <= MAX_UNITS
            ways += [Way(words, Role.PART)] + [Way(attempt, Role.PART, True)] * attempted
            for row, recogniser in zip(rows, self.recognisers, strict=True):
                read = recogniser.numbers_read * share
                error = min(1.0, recogniser.acronym_error * self.hearing.scale)
                row += [read * (1 - error), read * error] if attempted else [read]
        return ways, tuple(map(tuple, rows))

    def _likeliest_attempt(self, word: str) -> tuple[str, ...]:
        if word in MEANINGFUL or word in self.hearing.protected or kind_of(word) != "foreign":
            return (word,)
        attempts = self._harmless(word, (foreign.spellings if foreign.is_acronym(word) else foreign.respellings)(word))
        return attempts[0] if attempts else (word,)

    def _misheard_name(self, as_written: Way) -> tuple[list[Way], Weights]:
        word = as_written.units[0]
        key = fold(word)
        if not self.hearing.protected.isdisjoint(map(word_key, split_compound(key))) or not MEANINGFUL.isdisjoint(
            split_compound(key) if not key.isalpha() else ()
        ):
            return [as_written], self._certain
        is_acronym = foreign.is_acronym(word)
        attempts = (
            (self._harmless(key, foreign.spellings(word)) if is_acronym else [], Role.NAME),
            (self._harmless(key, foreign.respellings(word)), Role.NAME),
            (self._harmless(key, foreign.near_misses(word)), Role.FIXED),
            (self._harmless(key, foreign.split_misses(word)), Role.FIXED),
        )
        ways = [as_written, *(Way(units, role, True) for options, role in attempts for units in options)]
        counts = tuple([len(options) for options, _ in attempts])
        return ways, self._name_chances(is_acronym, round(zipf(key) * 4) / 4, counts)

    def _harmless(self, key: str, attempts: list[tuple[float, tuple[str, ...]]]) -> list[tuple[str, ...]]:
        """The attempts at a word, with any negator or number that they spell (ô ba ma) moved to a neighbour."""
        harmless = []
        for _, units in attempts:
            if not MEANINGFUL.isdisjoint(map(word_key, units)):
                units = tuple([self._harmless_unit(key, unit) for unit in units])
            if "" not in units and len(units) <= MAX_UNITS:
                harmless.append(units)
        return harmless

    def _harmless_unit(self, key: str, unit: str) -> str:
        if may_be_heard_as(key, word_key(unit)):
            return unit
        neighbours = self.hearing.substitutes(word_key(unit))
        return neighbours[0][0] if neighbours else ""

    def _chances_of_name(self, is_acronym: bool, frequency: float, counts: tuple[int, ...]) -> Weights:
        """`counts` is how many spellings, respellings, near misses and splits the word has."""
        rows = []
        for recogniser in self.recognisers:
            mix = (recogniser.foreign_respelled, recogniser.foreign_near_miss, recogniser.foreign_split)
            spelled = recogniser.acronym_spelled if is_acronym else 0.0
            shares = [spelled, *((1 - spelled) * share / (sum(mix) or 1) for share in mix)]
            weights = [share * rank for share, count in zip(shares, counts, strict=True) for rank in _by_rank(count)]
            error = recogniser.acronym_error if is_acronym else recogniser.foreign_error
            error *= self.hearing.scale * recogniser.foreign_rarity ** (UNLISTED_WORD - frequency)
            total = sum(weights)
            error = min(1.0, error) if total else 0.0
            rows.append((1 - error, *(error * weight / (total or 1) for weight in weights)))
        return tuple(rows)


def _by_rank(count: int) -> list[float]:
    """Attempts are weighed by rank alone, so that thousands of names share one row of weights."""
    weights = [1 / (rank + 2) for rank in range(count)]
    return [weight / sum(weights) for weight in weights]


class _Surface(NamedTuple):
    prefix: str
    suffix: str
    lowers: bool
    splits: bool  # Mỹ-Trung is written as two words


def _write(word: str, way: Way, is_as_written: bool, surface: _Surface) -> Way:
    prefix, suffix, lowers, splits = surface
    units, role, misheard = way
    if is_as_written:
        if lowers:
            units = (fold(word),)
        if splits and role is Role.WORD and kind_of(word) == "syllable":
            units = tuple(_UNSPOKEN_JOINERS.split(units[0]))
            role = Role.WORD if len(units) == 1 else Role.PART
    elif role is not Role.PART and not lowers and word[0].isupper():
        units = tuple([copy_case(word, unit) for unit in units])
    if prefix:
        units = (prefix + units[0], *units[1:])
    if suffix:
        units = (*units[:-1], units[-1] + suffix)
    return way if units is way.units else Way(units, role, misheard)


@lru_cache(maxsize=1 << 12)
def _spread(chances: Weights, groups: tuple[int, ...]) -> tuple[list[tuple[int, int]], Weights]:
    """The (surface, way) pairs that some recogniser writes, and each recogniser's weights over them."""
    rows = list(zip(groups, chances, strict=True))
    pairs = list(dict.fromkeys((group, way) for group, row in rows for way, chance in enumerate(row) if chance))
    return pairs, tuple(tuple(row[way] if surface == group else 0.0 for surface, way in pairs) for group, row in rows)
