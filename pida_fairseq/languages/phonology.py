"""What tables and the analysis of errors need to know of a language's sounds and spoken numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import numpy as np


class Phonology(Protocol):
    """A *native* word is one whose kind is "syllable". Words come in lower case, without punctuation."""

    number_words: frozenset[str]  # as keys, like the next four
    number_homonyms: frozenset[str]  # the number words that usually mean something else
    sign_words: frozenset[str]  # minus, and the decimal point
    unit_words: frozenset[str]
    negators: frozenset[str]
    sounds: Mapping[str, Sequence[str]]  # each kind of sound that gets a heat map, with alike ones side by side

    def inventory(self) -> tuple[list[str], int]:
        """The keys that a table has rows for, commonest first, and how many of the first ones may be substitutes."""

    def number_value(self, keys: Sequence[str]) -> int | None:
        """The whole number that these words spell, however a speaker says it; None if they spell none, or several."""

    def rewordings(self, script: Sequence[str | int]) -> Iterable[tuple[str | int, ...]]:
        """Other right ways to say a reading, which is given as keys and whole numbers."""

    def distance(self, said: str, heard: str) -> float | None:
        """How far apart two native words sound, from 0 to 1; None for any other words."""

    def bare_letters(self, word: str) -> bytes:
        """The start of any word in plain letters, by which a name is compared with what it was heard as."""

    def classify(self, said: str, heard: str) -> str:
        """The class of error (vowel, consonant, tone, foreign or unrelated) between two words without digits."""

    def changed_sounds(self, said: str, heard: str) -> Iterable[tuple[str, str, str]]:
        """(kind, said, heard) for each of `sounds` that a vowel, consonant or tone error changes."""


class WordPhonology(Phonology, Protocol):
    """Of a language whose words are known by their pronunciation alone."""

    def pronunciation(self, key: str) -> str:
        """An IPA letter for each sound."""


class SyllablePhonology(Phonology, Protocol):
    """Of a language whose words are syllables that a parser takes apart."""

    alphabet: frozenset[str]  # the letters of native words
    word_parts: int  # how many of a word's first views are its parts, which together tell it from every other word

    def views(self, key: str) -> tuple[Any, ...]:
        """The groups that a word of the inventory is in. A fitted table learns which group is heard as which."""

    def articulation(self, keys: Sequence[str]) -> "np.ndarray":
        """A vector of articulatory features for each word of the inventory."""
