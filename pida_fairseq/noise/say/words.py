"""What Say works with. A sentence is a list of chunks, and each chunk's place ends up holding one `Word`."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Protocol

import numpy as np

from pida_fairseq import writing
from pida_fairseq.noise.hear import LEFT_ALONE

if TYPE_CHECKING:
    from pida_fairseq.noise.say.voice import Voice

# How a substitute is cased. 0 stands for a word that is added, which is in lower case too.
LOWER, TITLE, UPPER = 1, 2, 3
CASES = (str.lower, str.lower, str.capitalize, str.upper)

# What Hear needs of a word. Each word holds it as bytes, so that a batch's array is one join.
MARK = np.dtype([("row", "<i4"), ("case", "u1"), ("is_bare", "?"), ("is_spoken", "?"), ("is_misheard", "?")])


@cache
def mark(
    row: int = LEFT_ALONE, case: int = LOWER, is_bare: bool = True, is_spoken: bool = True, is_misheard: bool = False
) -> bytes:
    return struct.pack("<iB???", row, case, is_bare, is_spoken, is_misheard)


@cache
def _not_bare(word_mark: bytes) -> bytes:
    marks = np.frombuffer(word_mark, MARK).copy()
    marks["is_bare"] = False
    return marks.tobytes()


SPOKEN, UNSPOKEN, MISHEARD = mark(), mark(is_spoken=False), mark(is_misheard=True)


@dataclass(slots=True)
class Chunk:
    """Text between spaces, in NFC and without invisible characters."""

    text: str
    prefix: str
    word: str
    suffix: str
    key: str
    kind: writing.Kind
    is_plain: bool  # letters alone, between its punctuation


@dataclass(slots=True)
class Word:
    """What is written in a chunk's place: one word, several, or nothing."""

    text: str
    mark: bytes
    prefix: str = ""  # the punctuation that is still in `text`
    suffix: str = ""
    may_take_stop: bool = False  # a final stop only replaces punctuation, so a tokenised corpus stays tokenised
    is_as_written: bool = False
    # The rest is for a word as its chunk alone gives it.
    chunk: str = ""
    kinds: Sequence["Span"] = ()  # those that may say it in another way, in the order that they are asked

    def with_stop(self) -> "Word":
        return Word(self.text + ".", _not_bare(self.mark), self.prefix, ".")


GONE = Word("", MISHEARD)
JOINED = Word("", SPOKEN)  # said together with the next chunk


@dataclass(slots=True)
class Place:
    """A chunk in its sentence."""

    written: Sequence[str]  # the sentence's chunks as they were given
    chunks: Sequence[str]  # the same, as `Chunk.text`
    at: int
    quality: int  # of the sentence's audio


class Span(Protocol):
    """What may start with one chunk, for one voice. It is cached with them."""

    def say(self, place: Place, draw: int) -> list[Word] | None:
        """A word for each chunk of the span, in the way that is drawn; None leaves it to the next kind."""


class Kind(Span, Protocol):
    """A kind of noise."""

    @classmethod
    def find(cls, chunk: Chunk, voice: "Voice") -> "Kind | None":
        """Without context: whether a span of this kind may start with the chunk."""
