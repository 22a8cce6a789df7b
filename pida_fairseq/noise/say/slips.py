"""Slips of the pen: wrong marks, case and spaces. They come after the rest of Say, and spare what it has read."""

import math
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import compress, count
from typing import TYPE_CHECKING

import numpy as np

from pida_fairseq.noise import draws
from pida_fairseq.noise.cache import Cache
from pida_fairseq.noise.recogniser import Recogniser
from pida_fairseq.noise.say import capitals, joins, marks, splits
from pida_fairseq.noise.say.line import Lexicon, Line, Slip, Spelling
from pida_fairseq.noise.say.words import JOINED, LOWER, MARK, MISHEARD, TITLE, UNSPOKEN, Word, mark

if TYPE_CHECKING:
    from pida_fairseq.noise.say.voice import Voice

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

_OWN_STEP = 1 << 40  # of a sentence's hash: far past those of Say and Hear, which count its words
_RISKS = draws.RISK_SCALE * draws.QUALITY_SCALE
_CACHED_CHUNKS = 50_000


def can_make(recogniser: Recogniser, slip: Slip) -> bool:
    """A recogniser that writes no capitals, or no commas, cannot get them wrong."""
    style = {"case": recogniser.case, "punctuation": recogniser.punctuation}.get(slip.changes, "kept")
    return style == "kept" and recogniser.algorithm == "channel"


class Slips:
    """One voice's. No Python runs for a word that has nothing to lose and that no draw lands on."""

    def __init__(self, voice: "Voice", alone: Callable[[str], Word], chances: dict[Slip, float]) -> None:
        self._alone = alone
        self.voice, self.lexicon = voice, Lexicon(voice.language, voice.hearing.untouched)
        self._risks = {slip: chance * _RISKS for slip, chance in chances.items() if slip.suits}
        self._suited = Cache(self._suited_to, _CACHED_CHUNKS)
        self._spellings = Cache(self.lexicon.ordinary, _CACHED_CHUNKS)
        self._anywhere = [slip for slip in chances if not slip.suits]
        weights = np.array([chances[slip] for slip in self._anywhere])
        self._thresholds = draws.thresholds(weights).tolist() if self._anywhere else []
        self._log_spared = math.log1p(-min(weights.sum(), 1 - 1e-9))

    @classmethod
    def of(cls, voice: "Voice", alone: Callable[[str], Word]) -> "Slips | None":
        """None if the voice makes none. `alone` gives the word for a chunk that no kind says in another way."""
        recogniser, scale = voice.recogniser, voice.settings.scale
        chances = {slip: getattr(recogniser, slip.field) * scale for slip in SLIPS if can_make(recogniser, slip)}
        chances = {slip: min(chance, 1) for slip, chance in chances.items() if chance * _RISKS >= 1}
        return cls(voice, alone, chances) if chances else None

    def make(self, written: Sequence[str], words: list[Word], sentence_hash: int) -> None:
        """Change some of a sentence's `words`, in place."""
        own_hash = draws.hashed(sentence_hash, _OWN_STEP)
        drawn = [*self._on_suited_words(written, own_hash), *self._on_any_word(len(words), own_hash)]
        if not drawn:
            return
        edited: dict[int, Spelling | None] = {len(words): None}

        def ordinary(at: int) -> Spelling | None:
            if at in edited:
                return edited[at]
            word = words[at]
            is_compound = word.is_as_written and "-" in word.text  # which Say has looked at, and left
            is_unread = word.mark != UNSPOKEN and (word.chunk or is_compound)
            return self._spellings[word.chunk or word.text] if is_unread else None

        line = Line(self.lexicon, written, ordinary)
        for at, slip in drawn:
            if (own := ordinary(at)) and (spellings := slip.edit(line, at, own)):
                for place, spelling in enumerate(spellings, at):
                    words[place] = self._written(spelling, words[place], slip)
                    edited[place] = None if slip.changes == "words" else spelling

    def _on_suited_words(self, written: Sequence[str], own_hash: int) -> Iterator[tuple[int, Slip]]:
        suited = list(map(self._suited.__getitem__, written))
        for at in compress(count(), suited):
            for number, risk, slip in suited[at]:
                if draws.hashed(own_hash, at * len(SLIPS) + number) >> draws.RISK_SHIFT < risk:
                    yield at, slip

    def _on_any_word(self, length: int, own_hash: int) -> Iterator[tuple[int, Slip]]:
        """Each word has the same chance, so the gaps between slips are geometric."""
        at, step = -1, 0
        while self._anywhere:
            step -= 1
            draw = draws.hashed(own_hash, step)
            at += 1 + int(math.log1p(-(draw >> draws.RISK_SHIFT) / _RISKS) / self._log_spared)
            if at >= length:
                return
            yield at, self._anywhere[bisect(self._thresholds, draw & draws.CHOICE_MASK)]

    def _suited_to(self, written: str) -> tuple[tuple[int, float, Slip], ...]:
        if not (own := self._spellings[self._alone(written).chunk]):
            return ()
        risks = enumerate(self._risks.items())
        return tuple(
            (number, risk, slip) for number, (slip, risk) in risks if slip.suits and slip.suits(own, self.lexicon)
        )

    def _written(self, spelling: Spelling, old: Word, slip: Slip) -> Word:
        """Hear may still mishear a word whose case or marks have changed."""
        if not spelling.word:
            return JOINED
        word_mark = MISHEARD
        if slip.changes != "words":
            is_bare = not (self.voice.punctuates and (spelling.prefix or spelling.suffix))
            word_mark = _marked_anew(old.mark, spelling.word[0].isupper() and not self.voice.lowers, is_bare)
        return self.voice.write(spelling.prefix, spelling.word, spelling.suffix, word_mark)


@cache
def _marked_anew(old: bytes, has_capital: bool, is_bare: bool) -> bytes:
    fields = np.frombuffer(old, MARK)[0]
    return mark(int(fields["row"]), max(int(fields["case"]), TITLE) if has_capital else LOWER, is_bare)
