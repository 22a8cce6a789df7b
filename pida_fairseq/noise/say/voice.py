"""One recogniser's way of writing down what is said."""

from functools import lru_cache

from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.say.phrases import Phrase
from pida_fairseq.noise.say.words import SPOKEN, Word, changed

_CACHED_PHRASES = 20_000  # shared among a profile's voices


class Voice:
    def __init__(self, hearing: Hearing, number: int) -> None:
        self.hearing, self.settings, self.language = hearing, hearing.settings, hearing.language
        self.number, self.recogniser = number, self.settings.profile.recognisers[number]
        self.first_cell = number * len(hearing.keys)
        self.lowers = self.recogniser.case == "dropped"
        self.punctuates = self.recogniser.punctuation == "kept"
        self.ends_with_stop = self.recogniser.punctuation == "final_stop"
        self.protected = frozenset(self.settings.protected)
        self.phrase = lru_cache(round(_CACHED_PHRASES * self.settings.profile.weights[number]))(self._phrase)

    def write(self, prefix: str, text: str, suffix: str, word_mark: bytes = SPOKEN) -> Word:
        """In this recogniser's case and punctuation."""
        if self.lowers:
            text = text.lower()
        if self.punctuates:
            return Word(prefix + text + suffix, word_mark)
        return Word(text, changed(word_mark, may_take_stop=True) if self.may_add_stop(text, suffix) else word_mark)

    def may_add_stop(self, text: str, suffix: str) -> bool:
        """A final stop only replaces punctuation, so a tokenised corpus stays tokenised."""
        return self.ends_with_stop and (suffix != "" or text == "")

    def _phrase(self, prefix: str, text: str, suffix: str) -> Phrase:
        return Phrase(self, prefix, text, suffix)
