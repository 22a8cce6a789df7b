"""The words that WER counts: no case, no punctuation, one Unicode form."""

import re
from functools import lru_cache
from itertools import chain, repeat

from pida_fairseq.writing import fold, split_punctuation, visible

_APOSTROPHE = re.compile("['’]|&apos;")
# A mark inside a word, unless it has a digit on both sides, as in 3,5 and 10:30.
_INNER_MARK = re.compile(r"(?<=\D)[\W_]|[\W_](?=\D)(?<!^.)")


def normalised_words(text: str, keeps_apostrophes: bool = False) -> list[str]:
    """`Mỹ-Trung` and `huyết_áp` are two words each; `3,5`, `10:30` and `40%` are one. `hoà` and `hòa` stay apart."""
    return list(chain.from_iterable(map(chunk_words, text.split(), repeat(keeps_apostrophes))))


@lru_cache(maxsize=1 << 16)
def chunk_words(chunk: str, keeps_apostrophes: bool = False) -> tuple[str, ...]:
    """The normalised words of one whitespace-delimited chunk."""
    words = []
    for piece in fold(visible(chunk)).split():
        word = _APOSTROPHE.sub("'" if keeps_apostrophes else "", split_punctuation(piece)[1])
        words += _INNER_MARK.sub(_in_place_of, word).split()
    return tuple(words)


def _in_place_of(mark: re.Match[str]) -> str:
    return mark[0] if mark[0] == "'" else split_punctuation(mark[0])[1] or " "
