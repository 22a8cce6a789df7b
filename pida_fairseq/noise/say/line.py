"""What a slip of the pen works with: the ordinary words of a sentence. `pida fit` counts slips in the same terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pida_fairseq.languages.protocol import Language
from pida_fairseq.writing import split_punctuation


@dataclass(slots=True)
class Spelling:
    prefix: str
    word: str
    suffix: str


class Lexicon:
    """A language's words, of which the `untouched` are never changed and never written."""

    def __init__(self, language: Language, untouched: frozenset[str]) -> None:
        self.language, self.untouched = language, untouched

    def is_free(self, word: str) -> bool:
        return self.language.key(word) not in self.untouched

    def zipf(self, word: str) -> float:
        return self.language.zipf(self.language.key(word))

    def ordinary(self, chunk: str) -> Spelling | None:
        """A word of letters, perhaps with hyphens, no part of which is untouched."""
        prefix, word, suffix = split_punctuation(chunk)
        if all(part.isalpha() and self.is_free(part) for part in word.split("-")) and self.is_free(word):
            return Spelling(prefix, word, suffix)
        return None


@dataclass
class Line:
    lexicon: Lexicon
    chunks: Sequence[str]
    ordinary: Callable[[int], Spelling | None]  # the word at a place; None if it must stay, or is past the end

    @cached_property
    def has_capitals(self) -> bool:
        """A corpus in lower case stays so."""
        return not "".join(self.chunks).islower()

    @cached_property
    def attaches_marks(self) -> bool:
        """Only then may a mark be added, so that a tokenised corpus stays tokenised."""
        _, word, suffix = split_punctuation(self.chunks[-1])
        return bool(word and suffix) and "," not in self.chunks and "." not in self.chunks


@dataclass(frozen=True)
class Slip:
    """A kind of noise in how words are written down."""

    field: str  # of `Recogniser`: its chance, wherever `edit` allows it
    changes: Literal["case", "punctuation", "words"]
    # The new spelling of the word at a place, and perhaps of the next; None if the slip cannot happen there.
    edit: Callable[[Line, int, Spelling], list[Spelling] | None]
    # Without context, whether it may happen to a word. None for a slip that may land on any word.
    suits: Callable[[Spelling, Lexicon], bool] | None = None
