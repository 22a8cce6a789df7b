"""A batch of sentences while Say works on it."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pida_fairseq.noise.say.chunks import Chunks
from pida_fairseq.noise.say.voice import Voice
from pida_fairseq.noise.say.words import MARK, Place, Word
from pida_fairseq.noise.splitting import SplitText

_MARK_BYTES = np.dtype(f"V{MARK.itemsize}")


@dataclass(slots=True)
class Sentences:
    """Their chunks, and who hears each."""

    text: SplitText
    voices: list[Voice]  # by sentence
    qualities: list[int]  # by sentence
    voice_numbers: np.ndarray  # by position
    hashes: np.ndarray  # by position


class Draft:
    """`texts` and `marks` are the chunks as their voices plainly write them, and `said` what takes their place."""

    def __init__(self, sentences: Sentences, chunks: Chunks, voice_count: int) -> None:
        self.sentences, self.text, self.chunks = sentences, sentences.text, chunks
        self.voice_numbers, self.hashes = sentences.voice_numbers, sentences.hashes
        self.numbers = chunks.numbers(self.text.sample)[self.text.in_sample]
        cells = self.numbers * voice_count + self.voice_numbers
        self.marks = chunks.plain_marks(cells)
        self.plain_mark = self.marks.view(_MARK_BYTES).item
        self.texts = texts = self.text.written.copy()
        rewritten, plain_texts = self.marks["is_rewritten"].nonzero()[0], chunks.plain_texts
        for position, cell in zip(rewritten.tolist(), cells[rewritten].tolist(), strict=True):
            texts[position] = plain_texts[cell]
        self.said: dict[int, Word] = {}

    def places(self, positions: np.ndarray) -> Iterator[Place]:
        """The place of each of these rising positions. Those of one sentence are one object, moved along."""
        sentences, bounds, first, end = self.sentences, self.text.bounds, 0, 0
        for position in positions.tolist():
            if position >= end:
                number = bisect(bounds, position) - 1
                first, end = bounds[number], bounds[number + 1]
                written = chunks = self.text.written[first:end]
                if not self.chunks.retyped.keys().isdisjoint(written):
                    chunks = [self.chunks.retyped.get(chunk, chunk) for chunk in written]
                place = Place(written, chunks, sentences.voices[number], sentences.qualities[number], first)
            place.at = position - first
            yield place

    def finish(self) -> tuple[list[str], np.ndarray]:
        if self.said:
            for position, word in self.said.items():
                self.texts[position] = word.text
            self.marks.put(list(self.said), np.frombuffer(b"".join([word.mark for word in self.said.values()]), MARK))
        return self.texts, self.marks
