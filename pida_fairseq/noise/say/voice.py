"""One recogniser's way of writing down what is said."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from pida_fairseq.noise import hear
from pida_fairseq.noise.cache import Cache
from pida_fairseq.noise.draws import hashed
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.say import markup
from pida_fairseq.noise.say.abbreviations import Abbreviation, spoken_forms
from pida_fairseq.noise.say.compounds import Compound
from pida_fairseq.noise.say.expressions import Reading
from pida_fairseq.noise.say.names import Name
from pida_fairseq.noise.say.phrases import Phrase
from pida_fairseq.noise.say.slips import Slips
from pida_fairseq.noise.say.words import LOWER, SPOKEN, TITLE, UNSPOKEN, UPPER, Chunk, Kind, Place, Word, mark
from pida_fairseq.writing import split_punctuation, visible

KINDS: list[type[Kind]] = [Abbreviation, Reading, Compound, Name]

MAX_CHUNK_CHARACTERS = 64
CACHED_CHUNKS = 150_000  # shared among a profile's voices
_CACHED_PHRASES = 20_000


class Voice:
    def __init__(self, hearing: Hearing, number: int) -> None:
        self.hearing, self.settings, self.language = hearing, hearing.settings, hearing.language
        self.recogniser = self.settings.profile.recognisers[number]
        self.first_cell = number * len(hearing.keys)
        self.lowers = self.recogniser.case == "dropped"
        self.punctuates = self.recogniser.punctuation == "kept"
        self.protected = frozenset(self.settings.protected)
        self.abbreviations = spoken_forms(self)
        self._ends_with_stop = self.recogniser.punctuation == "final_stop"
        self._finders = [kind.find for kind in self.kinds()]
        share = self.settings.profile.weights[number]
        self._words = Cache(self._word, max(1000, round(CACHED_CHUNKS * share)))
        self.phrase = lru_cache(round(_CACHED_PHRASES * share))(self._phrase)
        self._slips = Slips.of(self, self._words.__getitem__)

    def kinds(self) -> list[type[Kind]]:
        return KINDS

    def say(self, written: Sequence[str], sentence_hash: int, quality: int) -> list[Word]:
        """A word for each chunk of a sentence."""
        words = list(map(self._words.__getitem__, written))
        if starts := [at for at, word in enumerate(words) if word.kinds]:
            place, end = Place(written, [word.chunk for word in words], 0, quality), 0
            for at in starts:
                if at >= end:
                    place.at, draw = at, hashed(sentence_hash, ~at)  # Hear takes the steps from 0 up
                    for kind in words[at].kinds:
                        if said := kind.say(place, draw):
                            end = at + len(said)
                            words[at:end] = said
                            break
        if self._slips:
            self._slips.make(written, words, sentence_hash)
        if self._ends_with_stop and words and words[-1].may_take_stop:
            words[-1] = words[-1].with_stop()
        return words

    def write(self, prefix: str, text: str, suffix: str, word_mark: bytes = SPOKEN) -> Word:
        """In this recogniser's case and punctuation."""
        if self.lowers:
            text = text.lower()
        if self.punctuates:
            return Word(prefix + text + suffix, word_mark, prefix, suffix)
        return Word(text, word_mark, "", "", bool(suffix or not text))

    def _phrase(self, prefix: str, text: str, suffix: str) -> Phrase:
        return Phrase(self, prefix, text, suffix)

    def _word(self, written: str) -> Word:
        """A chunk as it is written when no kind says it in another way."""
        if len(written) > 4 * MAX_CHUNK_CHARACTERS:
            return Word(written, UNSPOKEN, is_as_written=True)
        text = unicodedata.normalize("NFC", written if written.isalpha() else visible(written))
        if len(text) > MAX_CHUNK_CHARACTERS or (not text.isalpha() and markup.is_markup(written, text)):
            return Word(written, UNSPOKEN, is_as_written=True, chunk=text, kinds=markup.spans_from(text))
        prefix, core, suffix = split_punctuation(text)
        chunk = Chunk(text, prefix, core, suffix, self.language.key(core), self.language.kind(core), core.isalpha())
        if text.isalpha() or not markup.holds_sign(text):
            is_bare = not (self.punctuates and (prefix or suffix))
            core = core.replace("Ð", "Đ").replace("ð", "đ") if self.lowers and chunk.kind == "syllable" else core
            word = self.write(prefix, core, suffix, self._mark(chunk, is_bare))
        else:
            word = Word(text, UNSPOKEN)
        if word.text == text:
            word.text, word.is_as_written = written, True
        word.chunk = text
        kinds = [kind for find in self._finders if (kind := find(chunk, self))]
        word.kinds = (*kinds,) if text.isalpha() else (*markup.spans_from(text), *kinds)
        return word

    def _mark(self, chunk: Chunk, is_bare: bool) -> bytes:
        if not chunk.word:
            return UNSPOKEN
        is_heard = self.hearing.hears_any_word or (chunk.kind == "syllable" and chunk.is_plain)
        row = self.hearing.row(chunk.key) if is_heard else hear.LEFT_ALONE
        if self.lowers or not chunk.word[0].isupper():
            return mark(row, LOWER, is_bare)
        return mark(row, UPPER if chunk.word.isupper() and len(chunk.word) > 1 else TITLE, is_bare)
