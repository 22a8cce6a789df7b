"""How a foreign word or an acronym is misheard: spelled out, respelled as syllables, nearly right, or in pieces."""

from functools import lru_cache

from pida_fairseq.noise.hear import Hearing, Role, Weights
from pida_fairseq.noise.profile import UNLISTED_WORD
from pida_fairseq.vietnamese import foreign
from pida_fairseq.vietnamese.frequency import zipf
from pida_fairseq.vietnamese.meaning import MEANINGFUL, may_be_heard_as
from pida_fairseq.vietnamese.spelling import word_key
from pida_fairseq.writing import fold, split_compound

MAX_UNITS = 40

Attempt = tuple[tuple[str, ...], Role]

_SPELLED, _RESPELLED = 0, 1
_KINDS = (
    (foreign.spellings, 3, Role.NAME),
    (foreign.respellings, 4, Role.NAME),
    (foreign.near_misses, 3, Role.FIXED),
    (foreign.split_misses, 2, Role.FIXED),
)
# Every name has the same slots, weighed by rank alone. So its chances are known before any attempt is worked out.
_SLOTS = [
    (kind, rank, 1 / (rank + 2) / sum(1 / (other + 2) for other in range(count)))
    for kind, (_, count, _) in enumerate(_KINDS)
    for rank in range(count)
]


class Names:
    def __init__(self, hearing: Hearing) -> None:
        self.hearing, self.recognisers = hearing, hearing.profile.recognisers
        self.are_misheard = hearing.scale > 0 and any(r.foreign_error or r.acronym_error for r in self.recognisers)
        self._chances = lru_cache(maxsize=None)(self._chances_at)
        self._attempts = lru_cache(maxsize=1 << 14)(self._harmless_attempts)

    def chances(self, word: str) -> Weights | None:
        """The chance of the word as written, then of each slot; None if it is never misheard."""
        key = fold(word)
        if not key.isalpha():  # one attempt covers all of "insulin/ngày", and would lose its unit
            parts = [word_key(part) for part in split_compound(key)]
            if not (MEANINGFUL.isdisjoint(parts) and self.hearing.protected.isdisjoint(parts)):
                return None
        return self._chances(foreign.is_acronym(word), round(zipf(key) * 4) / 4) if self.are_misheard else None

    def attempt(self, word: str, slot: int) -> Attempt | None:
        kind, rank, _ = _SLOTS[slot]
        attempts = self._attempts(word.lower(), kind) or self._attempts(word.lower(), _RESPELLED)
        return attempts[rank % len(attempts)] if attempts else None

    def likeliest_attempt(self, word: str) -> tuple[str, ...]:
        attempts = self._attempts(word, _SPELLED if foreign.is_acronym(word) else _RESPELLED)
        return attempts[0][0] if attempts else (word,)

    def _harmless_attempts(self, word: str, kind: int) -> list[Attempt]:
        """Any negator or number that an attempt would spell (ô ba ma) is moved to a neighbour."""
        propose, _, role = _KINDS[kind]
        attempts = []
        for _, units in propose(word):
            if not MEANINGFUL.isdisjoint(map(word_key, units)):
                units = tuple([self._harmless_unit(fold(word), unit) for unit in units])
            if "" not in units and len(units) <= MAX_UNITS:
                attempts.append((units, role))
        return attempts

    def _harmless_unit(self, key: str, unit: str) -> str:
        if may_be_heard_as(key, word_key(unit)):
            return unit
        neighbours = (heard for heard, _ in self.hearing.substitutes(word_key(unit)))
        return next((heard for heard in neighbours if may_be_heard_as(key, word_key(heard))), "")

    def _chances_at(self, is_acronym: bool, frequency: float) -> Weights:
        rows = []
        for recogniser in self.recognisers:
            if is_acronym:
                shares = [recogniser.acronym_spelled, 0.0, 1 - recogniser.acronym_spelled, 0.0]
            else:
                mix = (0.0, recogniser.foreign_respelled, recogniser.foreign_near_miss, recogniser.foreign_split)
                shares = [share / (sum(mix) or 1) for share in mix]
            error = recogniser.acronym_error if is_acronym else recogniser.foreign_error
            error *= self.hearing.scale * recogniser.foreign_rarity ** (UNLISTED_WORD - frequency)
            wrong = [min(1.0, error) * shares[kind] * weight for kind, _, weight in _SLOTS]
            rows.append((max(0.0, round(1 - sum(wrong), 12)), *wrong))
        return tuple(rows)
