"""The paper's algorithm: every word is marked with one chance, then deleted or replaced, whatever it means."""

from dataclasses import replace

import numpy as np

from pida_fairseq.noise.draws import CHOICE_SCALE, hashed
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.recogniser import Recogniser
from pida_fairseq.noise.say.compounds import Compound
from pida_fairseq.noise.say.expressions import Reading
from pida_fairseq.noise.say.voice import KINDS, Voice
from pida_fairseq.noise.say.words import GONE, Kind, Place, Word

_CERTAIN = 1 << 40  # a quality at which any risk comes true


class PaperHearing(Hearing):
    hears_any_word = True

    def meaningful(self) -> frozenset[str]:
        return frozenset()

    def error_chances(self, recogniser: Recogniser, zipfs: np.ndarray) -> np.ndarray:
        return np.full(len(zipfs), recogniser.rate)


class MarkedCompound(Compound):
    """The word is marked as a whole, and then each of its syllables is replaced."""

    __slots__ = ()

    def say(self, place: Place, draw: int) -> list[Word]:
        voice = self.phrase.voice
        mark, chance = hashed(draw, -1) % CHOICE_SCALE / CHOICE_SCALE, voice.recogniser.rate * voice.settings.scale
        if mark < chance * voice.recogniser.deletion_share and not self.phrase.holds_untouched:
            return [GONE]
        return super().say(replace(place, quality=_CERTAIN * (mark < chance)), draw)


class PaperVoice(Voice):
    def kinds(self) -> list[type[Kind]]:
        """A number that is not read aloud is a word like any other."""
        kinds = [MarkedCompound if kind is Compound else kind for kind in KINDS]
        return [kind for kind in kinds if kind is not Reading or self.recogniser.numbers_read]
