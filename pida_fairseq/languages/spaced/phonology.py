"""`languages.phonology.WordPhonology` from a lexicon's pronunciations."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from pida_fairseq.languages.sounds import ALL_VOWELS, CONSONANTS, VOWELS, consonants, sounds_by_letters

if TYPE_CHECKING:
    from pida_fairseq.languages.spaced.language import SpacedLanguage

_NONE = "∅"
_LETTERS_COMPARED = 40
_WORDS_THAT_SHOW_SOUNDS, _LEAST_USES = 5000, 25


class SpacedPhonology:
    def __init__(self, language: "SpacedLanguage") -> None:
        self._language, meaning = language, language.meaningful_words
        self.number_words, self.negators = meaning.numbers, meaning.negators
        self.number_homonyms = frozenset(language.description.numbers.homonyms.split())
        self.sign_words = frozenset(
            filter(None, (language.description.numbers.minus, language.description.numbers.point))
        )
        self.unit_words, self.sounds = meaning.units, self._common_sounds()

    def _common_sounds(self) -> Mapping[str, Sequence[str]]:
        uses = Counter("".join(self._language.lexicon.sounds.split("\n", _WORDS_THAT_SHOW_SOUNDS)[:-1]))
        kinds = {"vowel": "".join(VOWELS), "consonant": "".join(CONSONANTS)}
        return {kind: [_NONE, *(one for one in sounds if uses[one] >= _LEAST_USES)] for kind, sounds in kinds.items()}

    def inventory(self) -> tuple[list[str], int]:
        words = list(self._language.lexicon.zipfs)
        return words, len(words)

    def number_value(self, keys: Sequence[str]) -> int | None:
        return self._language.speller.value(keys)

    def pronunciation(self, key: str) -> str:
        return self._language.lexicon.pronunciations.get(key) or sounds_by_letters(key[:_LETTERS_COMPARED])

    @staticmethod
    def rewordings(script: Sequence[str | int]) -> Iterable[tuple[str | int, ...]]:
        return ()

    def distance(self, said: str, heard: str) -> float | None:
        if self._language.kind(said) == self._language.kind(heard) == "syllable":
            return Levenshtein.normalized_distance(*self._sounds(said, heard))
        return None

    @staticmethod
    def bare_letters(word: str) -> bytes:
        letters = unicodedata.normalize("NFD", word[:_LETTERS_COMPARED])
        return "".join(filter(str.isalpha, letters)).encode()

    def classify(self, said: str, heard: str) -> str:
        if self._language.kind(said) != "syllable":
            return "foreign" if any(map(str.isalpha, said)) and said != "<unk>" else "unrelated"
        before, after = self._sounds(said, heard)
        if before == after:  # as in their and there, so the letters decide
            before, after = said, heard
        elif Levenshtein.distance(before, after) > max(1, max(len(before), len(after)) / 2):
            return "unrelated"
        return "vowel" if consonants(before) == consonants(after) else "consonant"

    def changed_sounds(self, said: str, heard: str) -> Iterator[tuple[str, str, str]]:
        before, after = self._sounds(said, heard)
        for edit in Levenshtein.editops(before, after):
            old = _NONE if edit.tag == "insert" else before[edit.src_pos]
            new = _NONE if edit.tag == "delete" else after[edit.dest_pos]
            kinds = {"vowel" if sound in ALL_VOWELS else "consonant" for sound in (old, new) if sound != _NONE}
            if len(kinds) == 1:
                yield kinds.pop(), old, new

    def _sounds(self, said: str, heard: str) -> tuple[str, str]:
        """Both by their letters unless the lexicon has both, so that like is compared with like."""
        keys, known = (self._language.key(said), self._language.key(heard)), self._language.lexicon.pronunciations
        if keys[0] in known and keys[1] in known:
            return known[keys[0]], known[keys[1]]
        return sounds_by_letters(keys[0][:_LETTERS_COMPARED]), sounds_by_letters(keys[1][:_LETTERS_COMPARED])
