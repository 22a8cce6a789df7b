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
    from pida_fairseq.noise.say.speaker import Speaker
    from pida_fairseq.noise.say.voice import Voice

# How a substitute is cased. 0 stands for a word that is added, which is in lower case too.
LOWER, TITLE, UPPER = 1, 2, 3
CASES = (str.lower, str.lower, str.capitalize, str.upper)


def case_of(word: str) -> int:
    return LOWER if not word[:1].isupper() else UPPER if word.isupper() and len(word) > 1 else TITLE


# What arrays need to know of a word. Each word holds it as bytes, so that a batch's array is one join.
_FLAGS = ("is_bare", "is_spoken", "is_misheard", "is_rewritten", "is_joined", "has_kinds", "may_take_stop")
MARK = np.dtype(
    [("row", "<i4"), ("suited_slips", "<i2"), ("name_group", "<i2"), ("case", "i1"), *((flag, "?") for flag in _FLAGS)]
)


@cache
def mark(
    row: int = LEFT_ALONE,
    suited_slips: int = 0,
    name_group: int = 0,
    case: int = LOWER,
    is_bare: bool = True,  # of punctuation
    is_spoken: bool = True,
    is_misheard: bool = False,
    is_rewritten: bool = True,  # or else the chunk's own bytes or pieces stay
    is_joined: bool = False,  # said together with the next chunk
    has_kinds: bool = False,
    may_take_stop: bool = False,
) -> bytes:
    flags = is_bare, is_spoken, is_misheard, is_rewritten, is_joined, has_kinds, may_take_stop
    return struct.pack("<ihhb7?", row, suited_slips, name_group, case, *flags)


@cache
def changed(word_mark: bytes, **fields: int) -> bytes:
    marks = np.frombuffer(word_mark, MARK).copy()
    for name, value in fields.items():
        marks[name] = value
    return marks.tobytes()


SPOKEN, MISHEARD = mark(), mark(is_misheard=True)
AS_WRITTEN, MARKUP = mark(is_rewritten=False), mark(is_spoken=False, is_rewritten=False)


@dataclass(slots=True)
class Word:
    """What is written in a chunk's place: one word, several, or nothing."""

    text: str
    mark: bytes


GONE, JOINED = Word("", MISHEARD), Word("", mark(is_joined=True))


@dataclass(slots=True)
class Chunk:
    """Text between spaces."""

    text: str  # in NFC, and without invisible characters
    prefix: str
    word: str  # empty for punctuation and markup
    suffix: str
    key: str
    kind: writing.Kind


@dataclass(slots=True)
class Place:
    """A chunk in its sentence."""

    written: Sequence[str]  # the sentence's chunks as they were given
    chunks: Sequence[str]  # and the `Chunk.text` of each
    voice: "Voice"
    quality: int  # of the sentence's audio
    first: int  # the sentence's first position in the batch
    at: int = 0


class Span(Protocol):
    """What may start with one chunk. It is cached with the chunk."""

    def say(self, place: Place, draw: int) -> Sequence[Word] | None:
        """A word for each chunk of the span, in the way that is drawn; None leaves it to the next kind."""


class Kind(Span, Protocol):
    """A kind of noise."""

    @classmethod
    def find(cls, chunk: Chunk, speaker: "Speaker") -> Span | None:
        """Without context: whether a span of this kind may start with the chunk."""
