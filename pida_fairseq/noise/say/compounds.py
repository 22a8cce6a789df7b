"""`huyết_áp` and `Mỹ-Trung` are misheard syllable by syllable."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pida_fairseq.noise.say.phrases import Phrase
from pida_fairseq.noise.say.words import AS_WRITTEN, Chunk, Place, Word
from pida_fairseq.writing import split_compound

if TYPE_CHECKING:
    from pida_fairseq.noise.say.speaker import Speaker


class Compound:
    def __init__(self, chunk: Chunk, parts: list[str]) -> None:
        self.chunk = chunk
        # Where punctuation is dropped. An underscore is the corpus's tokenisation, and stays.
        self.apart = "".join([" " if at % 2 and part != "_" else part for at, part in enumerate(parts)])

    @classmethod
    def find(cls, chunk: Chunk, speaker: "Speaker") -> "Compound | None":
        if chunk.kind != "syllable" or chunk.word.isalpha() or len(parts := split_compound(chunk.word)) == 1:
            return None
        return cls(chunk, parts)

    def phrase(self, place: Place) -> Phrase:
        chunk, voice = self.chunk, place.voice
        return voice.phrase(chunk.prefix, chunk.word if voice.punctuates else self.apart, chunk.suffix)

    def say(self, place: Place, draw: int) -> Sequence[Word]:
        word = self.phrase(place).heard(draw, place.quality)
        return [Word(place.written[place.at], AS_WRITTEN) if word.text == self.chunk.text else word]
