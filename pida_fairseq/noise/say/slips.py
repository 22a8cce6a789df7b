"""Slips of the pen: wrong marks, case and spaces. They come after the rest of Say, and spare what it has read."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from pida_fairseq.noise import draws
from pida_fairseq.noise.recogniser import Recogniser
from pida_fairseq.noise.say import capitals, joins, marks, splits
from pida_fairseq.noise.say.line import Lexicon, Line, Slip, Spelling
from pida_fairseq.noise.say.voice import Voice
from pida_fairseq.noise.say.words import AS_WRITTEN, JOINED, LOWER, MISHEARD, TITLE, UPPER, Chunk, Place, Word, changed

SLIPS = (
    marks.COMMA_DROPPED,
    marks.STOP_DROPPED,
    marks.COMMA_ADDED,
    marks.STOP_ADDED,
    capitals.CAPITAL_DROPPED,
    capitals.CAPITAL_ADDED,
    splits.HYPHEN_DROPPED,
    splits.WORD_SPLIT,
    joins.WORDS_JOINED,
)


def can_make(recogniser: Recogniser, slip: Slip) -> bool:
    """A recogniser that writes no capitals, or no commas, cannot get them wrong."""
    style = {"case": recogniser.case, "punctuation": recogniser.punctuation}.get(slip.changes, "kept")
    return style == "kept" and recogniser.algorithm == "channel"


class Slips:
    """A word makes at most one. Those that may happen to it are a set of bits, by their place in SLIPS."""

    def __init__(self, voices: Sequence[Voice]) -> None:
        self.lexicon = Lexicon(voices[0].language, voices[0].hearing.untouched)
        self._ordinary = lru_cache(1 << 15)(self.lexicon.ordinary)
        chances = np.array(
            [[getattr(one.recogniser, slip.field) * can_make(one.recogniser, slip) for slip in SLIPS] for one in voices]
        )
        chances = np.minimum(chances * voices[0].settings.scale, 1)
        self._slipping = {voice for voice, own in zip(voices, chances, strict=True) if own.any()}
        used = [(1 << number, slip.suits) for number, slip in enumerate(SLIPS) if chances[:, number].any()]
        self._tests = [(bit, suits) for bit, suits in used if suits]
        self._anywhere = sum(bit for bit, suits in used if not suits)
        by_set = chances[:, None] * (np.arange(1 << len(SLIPS))[:, None] >> np.arange(len(SLIPS)) & 1)
        self._risks = (by_set.sum(2) * draws.RISK_SCALE * draws.QUALITY_SCALE).astype(np.int64)
        self._thresholds = draws.thresholds(by_set).tolist()

    def any_of(self, voices: Sequence[Voice]) -> bool:
        return not self._slipping.isdisjoint(voices)

    def suited_to(self, chunk: Chunk) -> int:
        if not chunk.word[:1].isalpha():
            return 0
        own = Spelling(chunk.prefix, chunk.word, chunk.suffix)
        return self._anywhere + sum([bit for bit, suits in self._tests if suits(own, self.lexicon)])

    def drawn(self, word_marks: np.ndarray, voices: np.ndarray, hashes: np.ndarray) -> tuple[list[int], list[Slip]]:
        """The positions where a slip is tried, and which."""
        own, suited = draws.hashed(0, hashes), word_marks["suited_slips"]
        positions = (own >> draws.RISK_SHIFT < self._risks[voices, suited]).nonzero()[0]
        found = zip(voices[positions].tolist(), suited[positions].tolist(), own[positions].tolist(), strict=True)
        slips = [SLIPS[bisect(self._thresholds[voice][bits], draw & draws.CHOICE_MASK)] for voice, bits, draw in found]
        return positions.tolist(), slips

    def make(self, slips: Iterable[tuple[int, Place, Slip]], said: dict[int, Word]) -> None:
        """Try each at its position. `said` holds the words that are not as their chunks alone give them."""
        sentence = None
        for position, place, slip in slips:
            first = position - place.at
            if place is not sentence:
                sentence, line = place, Line(self.lexicon, place.written, partial(self._unread, place, said, first))
            own = line.ordinary(place.at)
            for at, spelling in enumerate((own and slip.edit(line, place.at, own)) or (), place.at):
                said[first + at] = _written(spelling, place.known[at].mark_in(place.voice), slip, place.voice)

    def _unread(self, place: Place, said: dict[int, Word], first: int, at: int) -> Spelling | None:
        if at == len(place.known) or not (chunk := place.known[at]).word:
            return None
        word = said.get(first + at)
        is_unread = word is None or (word.mark == AS_WRITTEN and chunk.kind == "syllable" and "-" in chunk.word)
        return self._ordinary(chunk.text) if is_unread else None


def _written(spelling: Spelling, old: bytes, slip: Slip, voice: Voice) -> Word:
    """Hear may still mishear a word whose case or marks have changed."""
    if not spelling.word:
        return JOINED
    if slip.changes == "words":
        return voice.write(spelling.prefix, spelling.word, spelling.suffix, MISHEARD)
    is_bare = not (voice.punctuates and (spelling.prefix or spelling.suffix))
    case = LOWER if voice.lowers or not spelling.word[0].isupper() else UPPER if spelling.word[1:].isupper() else TITLE
    word_mark = changed(old, case=case, is_bare=is_bare, is_rewritten=True)
    return voice.write(spelling.prefix, spelling.word, spelling.suffix, word_mark)
