"""A language written with spaces, as `languages.protocol.Language` describes a language."""

import logging
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from pida_fairseq.languages.codes import LANGUAGES
from pida_fairseq.languages.registry import load_language
from pida_fairseq.languages.spaced import names
from pida_fairseq.languages.spaced.amounts import AmountReader
from pida_fairseq.languages.spaced.description import description_path, read_description
from pida_fairseq.languages.spaced.detection import Detector
from pida_fairseq.languages.spaced.expressions import ExpressionFinder
from pida_fairseq.languages.spaced.lexicon import load_lexicon
from pida_fairseq.languages.spaced.meaning import MeaningfulWords
from pida_fairseq.languages.spaced.numbers import NumberSpeller
from pida_fairseq.writing import Kind

if TYPE_CHECKING:
    from pida_fairseq.languages.spaced.phonology import SpacedPhonology

logger = logging.getLogger(__name__)

_UNLISTED_ZIPF = 2.5
_LETTERS = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"\d")
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_])+")  # U.S and e.g


class SpacedLanguage:
    """Its own words, whose kind is "syllable", are those of its lexicon. Any other word is heard as a name is."""

    has_syllables, keeps_apostrophes = False, True

    def __init__(self, code: str) -> None:
        self.code, self.name = code, LANGUAGES[code].english
        self.description = read_description(code)
        self.lexicon = load_lexicon(code, self.description.spelling)
        self._zipfs = self.lexicon.zipfs
        self.meaningful_words = MeaningfulWords(self.description, self.lexicon)
        self.meaningful = self.meaningful_words.all
        self.never_in_names = frozenset(word for word in self.meaningful if len(word) > 1)
        commonest = islice((word for word in self._zipfs if word not in self.meaningful), 1)
        self.stray_words: Sequence[str] = self.description.speech.stray_words.split() or list(commonest)
        self.speller = NumberSpeller(code, self.description.numbers)
        self.dialect_weights: Sequence[float] = self.speller.dialect_weights

        detector = Detector(self.name, self._zipf_as_written)
        self.require, self.refuse_other_prose = detector.require, detector.refuse_other_prose
        self.share_of = detector.share_of
        expressions = ExpressionFinder(AmountReader(code, self.description), self.meaningful_words.units)
        self.may_start_expression, self.expression_at = expressions.may_start, expressions.at
        self.attempt = names.NameHearer(self.lexicon, self.meaningful_words).attempt
        if not self.description.meaning.negators:
            logger.warning(
                "%s has no list of negators and units, so noise may change what a sentence says; write %s",
                self.name,
                description_path(code),
            )

    def __reduce__(self) -> tuple[Callable[[str], object], tuple[str]]:
        return load_language, (self.code,)

    is_acronym = staticmethod(names.is_acronym)

    @cached_property
    def phonology(self) -> "SpacedPhonology":
        from pida_fairseq.languages.spaced.phonology import SpacedPhonology  # noise starts without it

        return SpacedPhonology(self)

    def key(self, word: str) -> str:
        if word in self._zipfs:
            return word
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word).replace("İ", "i").replace("’", "'")
        key = word.lower().replace("&apos;", "'")
        return self._spellings.get(key, key)

    def kind(self, word: str) -> Kind:
        key = self.key(word)
        if key in self._zipfs:
            return "syllable"
        if _DIGIT.search(word):
            return "number"
        parts = _LETTERS.findall(key)
        if not parts or _INITIALS.fullmatch(key):
            return "symbol"
        return "syllable" if all(map(self._zipfs.__contains__, parts)) else "foreign"

    def zipf(self, key: str) -> float:
        return self._zipfs.get(key, _UNLISTED_ZIPF)

    @staticmethod
    def spell(key: str, tone_marks: str, final_i: str) -> str:
        return key

    def speak(self, script: str, dialect: int) -> str:
        parts = (self.speller.words(int(item), dialect) if item.isdecimal() else [item] for item in script.split())
        return " ".join(word for words in parts for word in words)

    @staticmethod
    def abbreviations() -> Mapping[str, Sequence[str]]:
        """None: recognisers of these languages write Mr and Dr as they are."""
        return {}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """GROSS and the Swiss gross are groß."""
        return {word.casefold(): word for word in self._zipfs if "ß" in word} if self.description.spelling else {}

    def _zipf_as_written(self, word: str) -> float:
        """That of its longest run of letters, as in l'homme."""
        key = self.key(word)
        return self._zipfs.get(key) or self.zipf(max(_LETTERS.findall(key), key=len, default=""))
