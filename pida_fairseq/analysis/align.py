"""Align a hypothesis with its reference: fewest edits first, then the closest sounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from pida_fairseq.analysis.likeness import continuation_cost, distance, kind
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.words import normalised_words
from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language

MAX_WORDS = 10_000
MAX_WORD_LENGTH = 10_000
# A wrong stretch with more ways to pair its words than this is not speech misheard, and is paired in order.
_MAX_CHOICES = 1_000
_MATCH = -1e6  # no gain in sound is worth losing a match


class Event(NamedTuple):
    """What became of one reference word."""

    position: int
    word: str
    heard: tuple[str, ...]  # itself if right, none if deleted, several for a number or name heard as several words


class Insertion(NamedTuple):
    """A hypothesis word that belongs to no reference word."""

    before: int  # the position of the reference word that follows
    word: str


@dataclass(frozen=True, slots=True)
class Alignment:
    reference: list[str]
    hypothesis: list[str]
    partners: list[int | None]  # for each reference word, the hypothesis word that it is paired with
    language: Language

    @property
    def substituted(self) -> list[tuple[str, str]]:
        """The (said, heard) pairs that count as substitutions."""
        heard = self.hypothesis
        return [
            (said, heard[at])
            for said, at in zip(self.reference, self.partners, strict=True)
            if at is not None and said != heard[at]
        ]

    @property
    def substitutions(self) -> int:
        return len(self.substituted)

    @property
    def deletions(self) -> int:
        return self.partners.count(None)

    @property
    def insertions(self) -> int:
        """The standard count, which takes in the further words of a number or name."""
        return len(self.hypothesis) - len(self.reference) + self.deletions

    def errors(self) -> tuple[list[Event], list[Insertion]]:
        """An event for each wrong reference word, and the insertions that are left standing free."""
        wrong: list[Event] = []
        free: list[Insertion] = []
        said, heard = self.reference, self.hypothesis
        end = len(heard)  # going backwards: where the next paired word stands
        for position in reversed(range(len(said))):
            word, at = said[position], self.partners[position]
            if at is None:
                wrong.append(Event(position, word, ()))
                continue
            stop = at + 1
            if word != heard[at]:
                if end > stop and kind(word, self.language) != "syllable":
                    stop = min(end, at + 2 * len(word) + 3)  # reading a word aloud takes no more; a loop does
                wrong.append(Event(position, word, tuple(heard[at:stop])))
            if end > stop:
                free += (Insertion(position + 1, extra) for extra in reversed(heard[stop:end]))
            end = at
        if end:
            free += (Insertion(0, extra) for extra in reversed(heard[:end]))
        return wrong[::-1], free[::-1]

    def events(self) -> tuple[list[Event], list[Insertion]]:
        """As `errors`, with an event for each right word too."""
        wrong, free = self.errors()
        by_position = {event.position: event for event in wrong}
        return [by_position.get(at) or Event(at, word, (word,)) for at, word in enumerate(self.reference)], free

    @property
    def is_runaway(self) -> bool:
        """Whether the recogniser looped or made text up: six free insertions or more, and one for every four words."""
        limit = max(6, len(self.reference) / 4)
        return self.insertions >= limit and len(self.errors()[1]) >= limit


def align(pair: Pair, language: Language | None = None) -> Alignment:
    """The counts of substitutions, deletions and insertions are jiwer's on the same normalised words."""
    check_size(pair)
    language = language or load_language()
    said, heard = (normalised_words(text, language.keeps_apostrophes) for text in (pair.reference, pair.hypothesis))
    return align_words(said, heard, language)


def align_words(said: list[str], heard: list[str], language: Language) -> Alignment:
    if said == heard:
        return Alignment(said, heard, list(range(len(said))), language)
    partners: list[int | None] = []
    offset = 0
    for start, end, heard_start, heard_end in _wrong_stretches(said, heard):
        partners += range(len(partners) + offset, heard_start)
        paired = _pair(said[start:end], heard[heard_start:heard_end], language)
        partners += (at if at is None else heard_start + at for at in paired)
        offset = heard_end - end
    partners += range(len(partners) + offset, len(heard))
    return Alignment(said, heard, partners, language)


def check_size(pair: Pair) -> None:
    for text in (pair.reference, pair.hypothesis):
        if len(text) <= min(MAX_WORDS, MAX_WORD_LENGTH):
            continue
        if max(map(len, text.split()), default=0) > MAX_WORD_LENGTH:
            raise PidaError(
                f"{pair.origin}: over {MAX_WORD_LENGTH:,} characters without a space; mend or remove that row"
            )
        if (count := len(normalised_words(text))) > MAX_WORDS:
            raise PidaError(f"{pair.origin}: {count:,} words, over the limit of {MAX_WORDS:,}; split it into sentences")


def _wrong_stretches(said: list[str], heard: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """The spans of `said` and `heard` between runs of matching words."""
    held = None
    start = heard_start = 0
    for end, heard_end, length in Levenshtein.editops(said, heard).as_matching_blocks():
        if end > start or heard_end > heard_start:
            stretch = (start, end, heard_start, heard_end)
            if held and _could_rematch(held, stretch, said, heard):
                stretch = (held[0], end, held[2], heard_end)
            elif held:
                yield held
            held = stretch
        start, heard_start = end + length, heard_end + length
    if held:
        yield held


def _could_rematch(left: tuple[int, ...], right: tuple[int, ...], said: list[str], heard: list[str]) -> bool:
    """Whether the one word between two stretches has a twin in them that it could match at no extra cost."""
    if right[0] - left[1] != 1:
        return False
    growth = [(span[3] - span[2]) - (span[1] - span[0]) for span in (left, right)]
    if growth[0] * growth[1] < 0 or _choices(right[1] - left[0], right[3] - left[2]) > _MAX_CHOICES:
        return False
    longer = heard[left[2] : right[3]] if sum(growth) > 0 else said[left[0] : right[1]]
    return any(growth) and longer.count(said[left[1]]) > 1


def _choices(said: int, heard: int) -> int:
    return min(said, heard) * (abs(said - heard) + 1)


def _pair(said: list[str], heard: list[str], language: Language) -> list[int | None]:
    """Pair every word of the shorter side, in order, so that the pairs sound most alike."""
    if len(said) == len(heard):
        return list(range(len(said)))
    if not 0 < _choices(len(said), len(heard)) <= _MAX_CHOICES:
        return [at if at < len(heard) else None for at in range(len(said))]
    grows = len(heard) > len(said)
    short, long = (said, heard) if grows else (heard, said)
    spare = len(long) - len(short)
    # best[n]: the cost and the places chosen so far, with n words of the longer side passed over.
    best: list[tuple[float, tuple[int, ...]]] = [(float(passed), ()) for passed in range(spare + 1)]
    for index, word in enumerate(short):
        word_kind = kind(word, language) if grows else "syllable"
        for passed in range(spare + 1):
            other = long[index + passed]
            one, another = (word, other) if grows else (other, word)
            cost = _MATCH if word == other else distance(one, another, language)
            choice = (best[passed][0] + cost, (*best[passed][1], index + passed))
            if passed:
                before, places = best[passed - 1]
                before += 1.0 if long[places[-1]] == word else continuation_cost(word_kind, other, language)
                if before <= choice[0]:
                    choice = (before, places)
            best[passed] = choice
    places = best[spare][1]
    if grows:
        return list(places)
    partner_of = {place: at for at, place in enumerate(places)}
    return [partner_of.get(place) for place in range(len(said))]
