"""Slips of the pen: wrong marks, case and spaces. They come after the rest of Say, and spare what it has read."""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from pida_fairseq.noise import draws
from pida_fairseq.noise.recogniser import Recogniser
from pida_fairseq.noise.say import capitals, joins, marks, splits
from pida_fairseq.noise.say.draft import Draft
from pida_fairseq.noise.say.line import Lexicon, Line, Slip, Spelling
from pida_fairseq.noise.say.voice import Voice
from pida_fairseq.noise.say.words import AS_WRITTEN, JOINED, LOWER, MISHEARD, Chunk, Place, Word, case_of, changed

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

    def suited_to(self, chunk: Chunk) -> int:
        if not chunk.word[:1].isalpha():
            return 0
        own = Spelling(chunk.prefix, chunk.word, chunk.suffix)
        return self._anywhere + sum([bit for bit, suits in self._tests if suits(own, self.lexicon)])

    def make(self, draft: Draft) -> None:
        if self._slipping.isdisjoint(draft.sentences.voices):
            return
        hashes, suited = draws.hashed(0, draft.hashes), draft.marks["suited_slips"]
        positions = (hashes >> draws.RISK_SHIFT < self._risks[draft.voice_numbers, suited]).nonzero()[0]
        sentence = None
        found = zip(draft.places(positions), suited[positions].tolist(), hashes[positions].tolist(), strict=True)
        for place, suited_slips, draw in found:
            if place is not sentence:
                sentence, line = place, Line(self.lexicon, place.written, partial(self._unread, draft, place))
            slip = SLIPS[bisect(self._thresholds[place.voice.number][suited_slips], draw & draws.CHOICE_MASK)]
            own = line.ordinary(place.at)
            for position, spelling in enumerate((own and slip.edit(line, place.at, own)) or (), place.first + place.at):
                draft.said[position] = _written(spelling, draft.plain_mark(position), slip, place.voice)

    def _unread(self, draft: Draft, place: Place, at: int) -> Spelling | None:
        """An ordinary word that no earlier step has said in another way. A compound may have been asked."""
        if at == len(place.chunks) or not (own := self._ordinary(place.chunks[at])):
            return None
        if (word := draft.said.get(place.first + at)) is None:
            return own if draft.marks["is_spoken"][place.first + at] else None
        is_compound = "-" in own.word and self.lexicon.language.kind(own.word) == "syllable"
        return own if is_compound and word.mark == AS_WRITTEN else None


def _written(spelling: Spelling, old: bytes, slip: Slip, voice: Voice) -> Word:
    """Hear may still mishear a word whose case or marks have changed."""
    if not spelling.word:
        return JOINED
    if slip.changes == "words":
        return voice.write(spelling.prefix, spelling.word, spelling.suffix, MISHEARD)
    is_bare = not (voice.punctuates and (spelling.prefix or spelling.suffix))
    case = LOWER if voice.lowers else case_of(spelling.word)
    word_mark = changed(old, case=case, is_bare=is_bare, is_rewritten=True)
    return voice.write(spelling.prefix, spelling.word, spelling.suffix, word_mark)
