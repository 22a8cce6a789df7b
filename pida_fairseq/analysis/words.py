"""The words that WER counts: no case, no punctuation, one Unicode form."""

import re
from functools import lru_cache
from itertools import chain

from pida_fairseq.writing import fold, split_punctuation, visible

_APOSTROPHE = re.compile("['’]|&apos;")
# A mark inside a word, unless it has a digit on both sides, as in 3,5 and 10:30.
_INNER_MARK = re.compile(r"(?<=\D)[\W_]|[\W_](?=\D)(?<!^.)")


def normalised_words(text: str) -> list[str]:
    """`Mỹ-Trung` and `huyết_áp` are two words each; `3,5`, `10:30` and `40%` are one. `hoà` and `hòa` stay apart."""
    return list(chain.from_iterable(map(chunk_words, text.split())))


@lru_cache(maxsize=1 << 16)
def chunk_words(chunk: str) -> tuple[str, ...]:
    """The normalised words of one whitespace-delimited chunk."""
    words = []
    for piece in fold(visible(chunk)).split():
        word = _APOSTROPHE.sub("", split_punctuation(piece)[1])
        words += _INNER_MARK.sub(lambda mark: split_punctuation(mark[0])[1] or " ", word).split()
    return tuple(words)
