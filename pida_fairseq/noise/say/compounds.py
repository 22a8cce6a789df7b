"""`huyết_áp` and `Mỹ-Trung` are misheard syllable by syllable."""

from typing import TYPE_CHECKING

from pida_fairseq.noise.say.phrases import Phrase
from pida_fairseq.noise.say.words import Chunk, Place, Word
from pida_fairseq.writing import split_compound

if TYPE_CHECKING:
    from pida_fairseq.noise.say.voice import Voice


class Compound:
    __slots__ = ("phrase",)

    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase

    @classmethod
    def find(cls, chunk: Chunk, voice: "Voice") -> "Compound | None":
        if chunk.is_plain or chunk.kind != "syllable" or len(parts := split_compound(chunk.word)) == 1:
            return None
        if not voice.punctuates:  # an underscore is the corpus's tokenisation, and stays
            parts[1::2] = [joiner if joiner == "_" else " " for joiner in parts[1::2]]
        return cls(Phrase(voice, chunk.prefix, "".join(parts), chunk.suffix))

    def say(self, place: Place, draw: int) -> list[Word]:
        word = self.phrase.heard(draw, place.quality)
        if word.text == place.chunks[place.at]:
            return [Word(place.written[place.at], word.mark, is_as_written=True)]
        return [word]
