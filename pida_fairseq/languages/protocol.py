"""All that the rest of the package knows of a language."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Protocol

from pida_fairseq.expression import Expression
from pida_fairseq.languages.phonology import Phonology
from pida_fairseq.writing import Kind, Manner


class Language(Hashable, Protocol):
    """A *chunk* is text between spaces, a *word* is a chunk without its punctuation, and a *key* names a word."""

    code: str
    name: str
    has_syllables: bool  # and so a `SyllablePhonology`; if not, a `WordPhonology`
    keeps_apostrophes: bool  # WER tells were from we're
    meaningful: frozenset[str]  # the keys of negators, quantities and words that reverse an instruction
    never_in_names: frozenset[str]  # those of them that an attempt at a name may not spell
    stray_words: Sequence[str]  # short words that a recogniser adds
    dialect_weights: Sequence[float]  # of the ways in which speakers say numbers

    @property
    def phonology(self) -> Phonology: ...

    def __hash__(self) -> int:
        """Caches are keyed by language."""

    def key(self, word: str) -> str:
        """The same string for every way of typing one word."""

    def kind(self, word: str) -> Kind: ...

    def zipf(self, key: str) -> float:
        """log10 of the word's count in a billion words."""

    def spell(self, key: str, tone_marks: str, final_i: str) -> str:
        """A word in the spelling style that a profile asks for."""

    def require(self, sentences: Iterable[str], what: str, cure: str) -> None:
        """Refuse a sample of prose unless it is in this language."""

    def refuse_other_prose(self, sentences: Iterable[str], what: str, cure: str) -> None:
        """Refuse prose in another language. A list of names or of numbers passes."""

    def share_of(self, sentences: Iterable[str]) -> float:
        """How much a sample looks like this language, from 0 to 1."""

    def may_start_expression(self, chunk: str) -> bool:
        """Without context, so that the answer can be remembered."""

    def expression_at(self, chunks: Sequence[str], at: int) -> Expression | None:
        """The expression that starts with `chunks[at]`, if its neighbours show that one does."""

    def speak(self, script: str, dialect: int) -> str:
        """An expression's script in lower-case words, with single spaces between."""

    def abbreviations(self) -> Mapping[str, Sequence[str]]:
        """Each written form, and what is said for it."""

    def is_acronym(self, word: str) -> bool:
        """Whether a foreign word is said letter by letter."""

    def attempt(self, word: str, manner: Manner, rank: int) -> tuple[str, ...]:
        """The words that a recogniser writes for a foreign one, the likeliest at rank 0; none if it has no such way."""
