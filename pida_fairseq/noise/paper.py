"""The paper's algorithm: every word is marked with one chance, then deleted or replaced, whatever it means."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pida_fairseq.noise.draws import CHOICE_SCALE, hashed
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.recogniser import Recogniser
from pida_fairseq.noise.say.abbreviations import Abbreviation
from pida_fairseq.noise.say.compounds import Compound
from pida_fairseq.noise.say.expressions import Reading
from pida_fairseq.noise.say.speaker import Speaker
from pida_fairseq.noise.say.words import GONE, Place, Word

_CERTAIN = 1 << 40  # a quality at which any risk comes true


class PaperHearing(Hearing):
    keeps_meaning = False

    def error_chances(self, recogniser: Recogniser, zipfs: np.ndarray) -> np.ndarray:
        return np.full(len(zipfs), recogniser.rate)


class MarkedCompound(Compound):
    """The word is marked as a whole, and then each of its syllables is replaced."""

    def say(self, place: Place, draw: int) -> Sequence[Word]:
        recogniser = place.voice.recogniser
        mark, chance = hashed(draw, -1) % CHOICE_SCALE / CHOICE_SCALE, recogniser.rate * place.voice.settings.scale
        if mark < chance * recogniser.deletion_share and not self.phrase(place).holds_untouched:
            return [GONE]
        return super().say(replace(place, quality=_CERTAIN * (mark < chance)), draw)


class ReadingIfAsked(Reading):
    """A number that is not read aloud is a word like any other."""

    def say(self, place: Place, draw: int) -> Sequence[Word] | None:
        return super().say(place, draw) if place.voice.recogniser.numbers_read else None


class PaperSpeaker(Speaker):
    KINDS = (Abbreviation, ReadingIfAsked, MarkedCompound)
